"""Long stretches of facts bypass consult. A background must not be able to tell."""

import subprocess

from support.product import InFolder, counts, lakatos

EDGES = "".join(f"edge({n},{n + 1}).\n" for n in range(50))
TEXT = EDGES.replace("\n", " ")
# Each background is paired with a goal that holds after it.
BACKGROUNDS = {
    "order": (f"edge(X,X) :- X = first.\n{EDGES}edge(\"s\",0).\n{EDGES}",
              "findall(X,edge(X,_),[first,0,1|L]), length(L,99), nth0(48,L,\"s\")"),
    "modes": (EDGES + "edge(7,7). edge(f([a]),2.5). r :- true.",
              "edge(X,X), X == 7, findall(Y,edge(Y,7),[6,7]), edge(f([Z]),2.5), Z == a,"
              " \\+ edge(1.0,2), dif(W,0), once(edge(W,_)), W == 1"),
    "retract": (f":- dynamic edge/2.\n{EDGES}:- retract(edge(3,4)).", "\\+ edge(3,_), edge(4,5)"),
    "assert": (f":- dynamic edge/2.\n{EDGES}:- asserta(edge(3,9)).", "findall(Y,edge(3,Y),[9,4])"),
    "changed by a later file": (":- [edges], [change].", "\\+ edge(3,_), edge(4,5)"),
    "clause": (EDGES + "r :- true.", "clause(edge(3,Y),true), Y == 4"),
    "expansion": (f"term_expansion(edge(A,B),edge(B,A)).\n{EDGES}", "edge(1,0), \\+ edge(0,1)"),
    "condition": (f":- if(fail).\n{EDGES}:- else.\nedge(a,b).\n:- endif.", "\\+ edge(0,1)"),
    "table": (f":- table edge/2.\nedge(A,B) :- edge(B,A).\n{EDGES}", "edge(1,0), \\+ edge(0,2)"),
    "quoted": (f"t(0'\", \"\\x41\\\", 'a. {TEXT}'). t(0''', 0'., \"b. {TEXT}\"). r :- true.",
               "t(_,_,A), sub_atom(A,_,_,_,'edge(7,8)'), \\+ current_predicate(edge/2)"),
    "nested comment": (f"/* /* */ r. {EDGES} */ edge(a,b).", "\\+ edge(0,1)"),
    "end": (f"edge(a,b).\nend_of_file.\n{EDGES}", "\\+ edge(0,1)"),
    "library name": (EDGES.replace("edge", "succ") + "r :- true.", "succ(3,4), \\+ succ(70,_)"),
    "escapes": (EDGES + r"""edge('it''s\\', "a\"b"). r :- true.""",
                "edge(A,B), atom(A), atom_length(A,5), string(B), string_length(B,3)"),
    "codes": (':- set_prolog_flag(double_quotes,codes), consult(edges).', "edge(text,[0'a])"),
    "thread": (EDGES + "r :- true.", "thread_create(edge(3,4),T), thread_join(T,true)"),
}


class Facts(InFolder):
    def test_goals_hold_as_in_plain_prolog(self):
        self.write("edges.pl", EDGES + 'edge(text,"a").')
        self.write("change.pl", ":- dynamic edge/2.\n:- retractall(edge(3,_)).")
        for name, (background, goal) in BACKGROUNDS.items():
            with self.subTest(name):
                self.task(bk=background, exs="pos(holds).")
                program = self.write("program.pl", f"holds :- {goal}.\n")
                plain = ["swipl", "-g", "holds", "-t", "halt", self.folder / "bk.pl", program]
                self.assertNotIn(b"-g holds", subprocess.run(plain, capture_output=True).stderr)
                self.assertEqual(counts(self.report("test", self.folder, program)), (1, 0, 0, 0))

    def test_facts_are_the_same_once_they_are_busy(self):
        hops = EDGES.replace("edge", "hop")
        self.task(bk=f":- table hop/2.\n{EDGES}edge(X,far) :- X == 9.\n{hops}",
                  exs="pos(f(N)) :- between(0,49,N).")
        program = "f(N) :- forall(edge(A,B), hop(A,B)), findall(M,edge(N,M),[_])."
        report = self.report("test", self.folder, self.write("program.pl", program))
        self.assertEqual((counts(report), report["rules"][0]["tp"]), ((49, 1, 0, 0), 49))

    def test_lines_are_kept(self):
        self.task(bk=f"r :- true.\n{EDGES}q(a b).\n")
        self.assert_refused(lakatos("learn", self.folder), "bk.pl:52:")

    def test_the_search_sees_facts_from_every_stretch(self):
        self.task(bias="head_pred(f,1). body_pred(edge,2). body_pred(big,1).",
                  bk=f"{EDGES}big(X) :- edge(X,_), X > 47.\nedge(far,48).",
                  exs="pos(f(47)). pos(f(far)). neg(f(3)). neg(f(49)).")
        self.assertEqual(self.report("learn", self.folder)["size"], 3)
