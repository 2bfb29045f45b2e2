"""The layouts of Aleph's and Progol's files, through every command."""

from support.aleph import COLOUR, EVEN, ITEMS, RED, WEIGHT, AlephFolder, facts
from support.product import counts, lakatos, rules

POSITIVES = facts(f"f(i{n})" for n in EVEN)
NEGATIVES = facts(f"f(i{n + 1})" for n in EVEN)
ONE_FILE = f""":- use_module(library(aleph)).
:- if(current_predicate(use_rendering/1)).
:- use_rendering(prolog).
:- endif.
:- aleph.
{COLOUR}:-begin_bg.
{ITEMS}:-end_bg.
:- begin_in_pos. % a comment
{POSITIVES}:- end_in_pos.
:- begin_in_neg.
{NEGATIVES}:- end_in_neg.
:- induce(_).
"""
PROGOL_MODES = COLOUR.replace(".\n", "?\n")
DENIALS = NEGATIVES.replace("f(", ":- f(")


class Layouts(AlephFolder):
    def assert_works(self, path):
        report = self.learned(path)
        self.assertEqual((rules(report), counts(report)), (RED, (6, 0, 6, 0)))
        self.assertNotIn("warning", report["stderr"])
        self.report("check", path)
        proof = lakatos("explain", path, self.folder / "program.pl", "f(i2)")
        self.assertIn("colour(i2,red)", proof.stdout, proof.stderr)
        page = self.folder / "report.html"
        folded = self.report("learn", path, "--folds", 2, "--report", page)
        self.assertEqual(folded["cross_validation"]["accuracy"], 1)
        self.assertIn("colour", page.read_text())

    def test_one_file_with_sections(self):
        self.assert_works(self.write("one.pl", ONE_FILE))
        saved = self.write("crlf.b", ONE_FILE.replace("\n", "\r\n"))
        self.assertEqual(rules(self.learned(saved)), RED)

    def test_progols_three_files(self):
        self.items(PROGOL_MODES)
        self.write("t.n", DENIALS)
        self.assert_works(self.folder)

    def test_progols_one_file(self):
        self.assert_works(self.write("one.pl", PROGOL_MODES + ITEMS + POSITIVES + DENIALS))

    def test_only_the_end_of_a_directive_is_progols(self):
        odd = r"""say('why? :- a'). say("a. :- begin_in_pos. "). code(0'"). code(0'.). code(0'%).
            escape('\x41\'). /* :- begin_in_neg. */ :- op(200, xf, ?). :- assertz(ask(it?
            )).
            """
        self.assertEqual(rules(self.learned(self.items(PROGOL_MODES + odd))), RED)

    def test_settings_name_the_examples(self):
        half = len(POSITIVES) // 2 + POSITIVES[len(POSITIVES) // 2:].index("f")
        self.write("first.txt", POSITIVES[:half])
        self.write("more/second.txt", POSITIVES[half:])
        self.write("wrong", NEGATIVES)
        named = ":- set(train_pos,['first.txt','more/second.txt']), set(train_neg,wrong).\n"
        self.assert_works(self.write("t.b", COLOUR + named + ITEMS))
        self.write("held.f", "f(i0). f(i1).\n")
        task = self.write("t.b", COLOUR + named + ":- set(test_pos,'held.f').\n" + ITEMS)
        self.assertEqual(counts(self.report("learn", task)), (6, 0, 6, 0))
        tested = self.report("test", task, self.folder / "program.pl")
        self.assertEqual(counts(tested), (1, 1, 0, 0))

    def test_the_background_may_use_alephs_words(self):
        more = """:- set(least,2), set(least,6), modeb(1,big(+mass)), modeb(1,colour(+item,_)).
            big(N) :- setting(least,L), aleph_setting(clauselength,4), N >= L.
            note(big because heavy).\n"""
        self.assertEqual(rules(self.learned(self.items(WEIGHT + more, range(6, 12)))),
                         ["f(A) :- weight(A,B), big(B)."])

    def test_errors_name_the_line_of_the_one_file(self):
        line = ONE_FILE[:ONE_FILE.index("f(i3)")].count("\n") + 1
        for old, new, cause in (("f(i3)", "g(i3)", "modeh"), ("f(i3)", "f(i3", "yntax")):
            path = self.write("one.pl", ONE_FILE.replace(old, new))
            self.assert_refused(lakatos("learn", path), f"one.pl:{line}:", cause)
        path = self.write("one.pl", ONE_FILE[:ONE_FILE.index(":- end_in_neg")])
        self.assert_refused(lakatos("learn", path), f"one.pl:{line - 2}:", "no end")
        self.items(COLOUR + ":- set(train_pos,'lost.f').\n")
        self.assert_refused(lakatos("learn", self.folder), "lost.f: No such file")
