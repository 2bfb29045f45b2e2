"""Constants, numbers, negation and metarules, from the files to a program that Prolog runs."""

import random

from support.product import InFolder, counts, lakatos, rules

THRESHOLDS = "numerical_pred(geq,2). numerical_pred(leq,2).\n"
FAMILY = "".join(f"parent(p{n // 2},p{n}).\n" for n in range(2, 16))
LISTS = "head([H|_],H). tail([_|T],T). empty([]).\n"
LIST_BIAS = """body_pred(head,2). body_pred(tail,2). body_pred(empty,1). enable_recursion.
    type(head,(list,int)). type(tail,(list,list)). type(empty,(list,)).
    direction((head;tail),(in,out)). direction(empty,(in,)).\n"""


def examples(positives, negatives):
    return "".join([f"pos(f({args})).\n" for args in positives]
                   + [f"neg(f({args})).\n" for args in negatives])


class Learning(InFolder):
    def learn(self, bias, bk, positives, negatives, status="optimal"):
        """The rules, once SWI-Prolog has agreed with their score."""
        task = self.task(bias, bk, examples(positives, negatives))
        self.last = self.report("learn", task, "--timeout", 30,
                                status=int(status == "no_solution"))
        self.assertEqual(self.last["status"], status)
        judged = self.report("test", task, self.write("program.pl", self.last["program"]))
        self.assertEqual((counts(judged), judged["size"], judged["unfinished"]),
                         (counts(self.last), self.last["size"], 0))
        return rules(self.last)


class Constants(Learning):
    def test_an_output_of_a_rule_comes_from_the_positives(self):
        bias = "head_pred(f,1). body_pred(long,2). direction(long,(in,out)). enable_constants."
        found = self.learn(bias, "long(A,N) :- atom_length(A,M), N is M * 1000.",
                           ["abc", "xyz", "one"], ["ab", "four"])
        self.assertEqual(found, ["f(A) :- long(A,3000)."])

    def test_a_value_that_a_rule_of_the_background_denies(self):
        bias = "head_pred(f,1). body_pred(lacks,2). magic_value(lacks,1). max_vars(1)."
        facts = "colour(a,red). colour(b,blue). colour(c,green).\n"
        for body in ("\\+ colour(X,Y)", "not(colour(X,Y))", "colour(X,Z), Z \\== Y",
                     "forall(colour(X,Z), Z \\= Y)", "(colour(X,Y) -> fail ; true)"):
            self.assertEqual(self.learn(bias, f"{facts}lacks(X,Y) :- {body}.", "ab", "c"),
                             ["f(A) :- lacks(A,green)."])

    def test_a_value_that_a_rule_of_the_background_compares_with(self):
        bias = """head_pred(f,1). body_pred(weighs,2). magic_value(weighs,1). max_vars(1).
                  direction(f,(in,)). direction(weighs,(in,out))."""
        facts = "weight(a,7). weight(b,7). weight(c,4).\n"
        for test in "W >= Y", "Y =:= W":
            self.assertEqual(
                self.learn(bias, f"{facts}weighs(X,Y) :- weight(X,W), {test}.", "ab", "c"),
                ["f(A) :- weighs(A,7)."])

    def test_a_magic_value_opens_one_position(self):
        bk = "p(a,x,u). p(b,x,u). p(c,y,u). p(d,x,v)."
        bias = "head_pred(f,1). body_pred(p,3). max_body(1). magic_value(p,1)."
        self.assertEqual(self.learn(bias, bk, "ab", "c"), ["f(A) :- p(A,x,_)."])
        self.learn(bias, bk, "ab", "d", status="no_solution")
        self.assertEqual(self.learn(bias + " magic_value(p,2).", bk, "ab", "cd"),
                         ["f(A) :- p(A,x,u)."])
        self.assert_refused(lakatos("learn", self.task(bias + "\nmagic_value(p,3).", bk)),
                            "bias.pl", "counting from 0")

    def test_a_constant_that_only_negatives_lead_to(self):
        bias = """head_pred(f,1). body_pred(len,2). direction(f,(in,)). direction(len,(in,out)).
                  type(f,(word,)). type(len,(word,n)). magic_value_type(n). max_body(2)."""
        bk = "len(W,N) :- atom_length(W,N). gt(A,B) :- A > B."
        compares = "body_pred(gt,2). direction(gt,(in,in)). type(gt,(n,n)). max_vars(2)."
        self.assertEqual(self.learn(f"{bias} {compares}", bk, ["four", "fives"], ["two", "to"]),
                         ["f(A) :- len(A,B), gt(B,3)."])
        self.assertEqual(self.learn(f"{bias} enable_negation.", bk, ["to", "four"], ["two"]),
                         ["f(A) :- \\+ len(A,3)."])

    def test_an_input_takes_the_values_of_its_type(self):
        bias = """head_pred(f,1). body_pred(divides,2). direction(divides,(in,in)).
                  type(f,(n,)). type(divides,(n,n)). magic_value_type(n)."""
        found = self.learn(bias, "divides(D,N) :- N mod D =:= 0.", [7, 14, 35], [2, 5, 15])
        self.assertEqual(found, ["f(A) :- divides(7,A)."])

    def test_constants_read_back_the_same(self):
        bias = "head_pred(f,1). body_pred(p,2). enable_constants."
        for constant in ["'New York'", '"text"', "-3", "2.0", "[a,b]", "g(1,'X')", "'it\\'s'"]:
            bk = f"p(a,{constant}). p(b,{constant}). p(c,2). p(d,text)."
            self.assertEqual(self.learn(bias, bk, "ab", "cd"), [f"f(A) :- p(A,{constant})."])

    def test_examples_are_not_listed(self):
        bias = "head_pred(f,1). body_pred(name,2). enable_constants."
        bk = "name(a,x). name(b,y). name(c,z)."
        self.assertEqual(self.learn(bias, bk, "ab", "c", "no_solution"), [])

    def test_a_constant_is_not_a_variable(self):
        bias = "head_pred(f,2). body_pred(p,2). enable_constants. max_vars(1)."
        found = self.learn(bias, "p(a,x). p(b,x). p(c,y).", ["a,hot", "b,hot"], ["c,hot", "a,cold"])
        self.assertEqual(found, ["f(A,hot) :- p(A,x)."])

    def test_constraints_see_literals_with_constants(self):
        bias = "head_pred(f,1). body_pred(p,2). body_pred(q,2). enable_constants. max_vars(1).\n"
        bk = "p(a,x). p(b,x). p(c,y). q(a,u). q(b,u). q(c,v)."
        for banned, rule in [("p", "f(A) :- q(A,u)."), ("q", "f(A) :- p(A,x).")]:
            constraint = f":- body_literal(_,{banned},2,(0,_))."
            self.assertEqual(self.learn(bias + constraint, bk, "ab", "c"), [rule])

    def test_rules_of_wide_cover_are_found_among_chance_ones(self):
        dice = random.Random(0)
        pages = [{*dice.sample(range(400), 12), *dice.sample("wxyz", 2)} for _ in range(500)]
        bk = "".join(f"has(p{n},{word}).\n" for n, page in enumerate(pages)
                     for word in sorted(page, key=str))
        bias = """head_pred(f,1). body_pred(has,2). type(has,(page,word)). magic_value_type(word).
                  max_vars(1)."""
        wanted = {f"p{n}" for n, page in enumerate(pages) if {"x", "y"} <= page}
        self.learn(bias, bk, sorted(wanted), sorted({f"p{n}" for n in range(500)} - wanted))
        self.assertEqual(self.last["size"], 3)

    def test_a_base_rule_has_a_constant_that_no_example_has(self):
        bias = LIST_BIAS + """head_pred(f,2). type(f,(list,n)). direction(f,(in,out)).
            body_pred(succ,2). type(succ,(n,n)). direction(succ,(in,out)). magic_value_type(n)."""
        found = self.learn(bias, LISTS, [f"{[7] * n},{n}" for n in (1, 2, 4, 7)],
                           ["[7],2", "[7,7,7],2", "[7,7],4"])
        self.assertEqual(found, ["f(A,0) :- empty(A).", "f(A,B) :- tail(A,C), f(C,D), succ(D,B)."])

    def test_a_sample_of_the_constants_proves_nothing(self):
        bias = "head_pred(f,1). body_pred(p,2). direction(p,(in,in)). enable_constants."
        bk = "p(X,Y) :- X > Y."
        self.learn(bias + " max_body(1).", bk, range(9000, 9003), range(2100), "heuristic")
        self.assertIn("too many constants", self.last["stderr"])


class Numbers(Learning):
    def test_thresholds_lie_midway_and_are_short(self):
        found = self.learn("head_pred(f,1).\n" + THRESHOLDS, "", [1.2683, 4.1, 7.7312],
                           [-5, 1.2311, 12.4])
        self.assertEqual(found, ["f(A) :- A >= 1.25, A =< 10."])

    def test_an_integer_type_gets_integers(self):
        bias = "head_pred(f,1). numerical_pred(leq,2). type(leq,(int,int))."
        self.assertEqual(self.learn(bias, "", [-9, -4], [-3, 8]), ["f(A) :- A =< -4."])

    def test_neighbouring_floats_are_told_apart(self):
        self.learn("head_pred(f,1).\n" + THRESHOLDS, "", ["0.30000000000000004"], ["0.3"])

    def test_bounds_hold(self):
        bias = "head_pred(f,1). numerical_pred(geq,2). bounds(geq,1,(0,%d))."
        self.assertEqual(self.learn(bias % 12, "", [50, 60], [10]), ["f(A) :- A >= 11."])
        self.assertEqual(self.learn(bias % 10, "", [50, 60], [10], "no_solution"), [])

    def test_a_half_plane(self):
        bias = THRESHOLDS + """head_pred(f,2). numerical_pred(add,3). numerical_pred(mult,3).
            type(mult,(int,int,int)). bounds(mult,1,(-5,5)). max_numeric(3). max_body(3)."""
        points = [(x, y) for x in range(-4, 5) for y in range(-9, 10)]
        found = self.learn(bias, "", [f"{x},{y}" for x, y in points if 3 * x + y <= 2],
                           [f"{x},{y}" for x, y in points if 3 * x + y > 2])
        self.assertEqual(found, ["f(A,B) :- C is A * 3, D is B + C, D =< 2.5."])
        self.assertNotIn("proviso", self.last)

    def test_a_real_multiplier_comes_from_the_positives(self):
        found = self.learn("head_pred(f,2). numerical_pred(mult,3).", "",
                           [f"{n},{n * 2.54}" for n in (1, 3, 10, 12)], ["2,4.0", "5,5.0"])
        self.assertEqual(found, ["f(A,B) :- B is A * 2.54."])
        self.assertIn("multipliers", self.last["proviso"])

    def test_a_real_slope_is_fitted(self):
        bias = """head_pred(f,2). numerical_pred(leq,2). numerical_pred((add;mult),3).
                  max_numeric(3). max_body(3)."""
        found = self.learn(bias, "", ["0,999", "100,629", "200,259", "50,0"],
                           ["0,1001", "100,631", "200,261", "300,900"])
        self.assertEqual(found, ["f(A,B) :- C is A * 3.7, D is B + C, D =< 1000."])

    def test_a_threshold_in_a_recursive_program_lies_midway(self):
        bias = LIST_BIAS + "head_pred(f,1). type(f,(list,)). numerical_pred(geq,2)."
        found = self.learn(bias, LISTS, [[70], [1, 80, 2], [3, 9, 4, 95], [5, 5, 71, 0], [90, 1]],
                           [[], [30, 2], [4, 8, 16, 23], [1]])
        self.assertEqual(found, ["f(A) :- head(A,B), B >= 50.", "f(A) :- tail(A,B), f(B)."])

    def test_a_sum_in_a_recursive_program(self):
        bias = LIST_BIAS + """head_pred(f,2). type(f,(list,int)). direction(f,(in,out)).
            numerical_pred(add,3). type(add,(int,int,int)). magic_value_type(int). max_magic(1)."""
        lists = [[4, 7], [10, 2, 5], [3], [8, 8, 1, 6], [9, 2]]
        self.learn(bias, LISTS, [f"{items},{sum(items)}" for items in lists],
                   [f"{items},{sum(items) + 1}" for items in lists] + ["[4,7],4", "[4,7],7"])
        self.assertEqual(self.last["size"], 7)
        self.assertIn("f(A,0) :- empty(A).", self.last["program"])

    def test_a_noisy_threshold_among_many_values(self):
        labels = {n: (n > 617) != (n % 50 == 0) for n in range(1000)}
        task = self.task("head_pred(f,1). numerical_pred(geq,2).", "", examples(
            [n for n in labels if labels[n]], [n for n in labels if not labels[n]]))
        report = self.report("learn", task, "--noisy")
        self.assertEqual((rules(report), report["status"]), (["f(A) :- A >= 617.5."], "optimal"))

    def test_an_operand_ranges_over_a_long_relation(self):
        bias = """head_pred(f,1). body_pred(low,1). body_pred(high,1). numerical_pred(add,3).
                  direction(high,(in,)). max_vars(3). max_body(3)."""
        bk = "".join(f"low({1000 * n}).\n" for n in range(300)) + "high(500000)."
        found = self.learn(bias, bk, [201000, 333000, 499000], [2000, 333500, 600000])
        self.assertEqual(found, ["f(A) :- low(B), C is A + B, high(C)."])

    def test_a_threshold_guards_a_call(self):
        bias = """head_pred(f,1). body_pred(v,2). body_pred(divides,1). numerical_pred(geq,2).
                  direction(f,(in,)). direction(v,(in,out)). direction(divides,(in,)).
                  type(f,(e,)). type(v,(e,int)). type(geq,(int,int)). max_vars(2). max_body(3)."""
        bk = "divides(X) :- 12 mod X =:= 0. v(b,1). v(c,6). v(x,5). v(y,7).\n"
        for zero in ("v(a,0). v(a,2).", "v(a,2). v(x,0)."):
            found = self.learn(bias, bk + zero, "abc", "xy")
            self.assertEqual(found, ["f(A) :- v(A,B), B >= 1, divides(B)."])
            by_cost = self.report("learn", self.folder, "--cost", "fn,fp,size", "--search", "exact")
            self.assertEqual((rules(by_cost), by_cost["status"]), (found, "optimal"))

    def test_a_threshold_guards_a_call_in_a_recursive_program(self):
        bias = LIST_BIAS + """head_pred(f,1). type(f,(list,)). direction(f,(in,)).
            body_pred(divides,1). type(divides,(int,)). direction(divides,(in,)).
            numerical_pred(geq,2). type(geq,(int,int))."""
        found = self.learn(bias, LISTS + "divides(X) :- 12 mod X =:= 0.",
                           [[1], [0, 5, 2], [7, 7, 7, 6], [5, 0, 5, 5, 3], [9, 4]],
                           [[5, 0], [7, 8, 9], [0], [5, 5, 5, 7]])
        self.assertIn("f(A) :- head(A,B), B >= 1, divides(B).", found)

    def test_no_comparison_throws(self):
        bias = "head_pred(f,1). body_pred(age,2). body_pred(known,1).\n" + THRESHOLDS
        bk = "age(a,30). age(b,40). age(c,10). age(d,missing). known(a). known(b). known(c)."
        self.assertEqual(self.learn(bias, bk, "ab", "cd"), ["f(A) :- known(A), age(A,B), B >= 20."])


class Negation(Learning):
    def test_animals_but_ducks_have_four_legs(self):
        bias = "head_pred(f,1). body_pred((animal;dog;cat;duck),1). enable_negation."
        bk = "dog(rex). cat(tom). duck(puddle).\nanimal(X) :- dog(X) ; cat(X) ; duck(X)."
        self.assertEqual(self.learn(bias, bk, ["rex", "tom"], ["puddle", "oak"]),
                         ["f(A) :- animal(A), \\+ duck(A)."])

    def test_a_literal_with_a_constant_is_negated(self):
        bias = "head_pred(f,1). body_pred(colour,2). enable_negation. enable_constants."
        bk = "colour(a,blue). colour(b,green). colour(c,red). colour(d,red)."
        self.assertEqual(self.learn(bias, bk, "ab", "cd"), ["f(A) :- \\+ colour(A,red)."])

    def test_a_constant_in_no_fact_fills_a_shape(self):
        bias = """head_pred(f,1). body_pred((colour;likes),2). body_pred(p,1). enable_negation.
                  type((colour;likes),(t,c)). type((f;p),(t,)). magic_value_type(c). max_vars(1).
                  metarule("P(A) :- p(A), \\\\+ colour(A)")."""
        bk = "colour(a,red). colour(b,blue). likes(c,green). p(a). p(b)."
        self.assertEqual(self.learn(bias, bk, "ab", "c"), ["f(A) :- p(A), \\+ colour(A,green)."])

    def test_only_the_negation_ties_a_variable_to_the_head(self):
        bias = "head_pred(f,1). body_pred(required,1). body_pred(passed,2). enable_negation."
        bk = """required(x). required(y). passed(a,x). passed(b,y). passed(b,z).
                passed(c,x). passed(c,y). passed(d,x). passed(d,y). passed(d,z)."""
        self.assertEqual(self.learn(bias, bk, "ab", "cd"),
                         ["f(A) :- required(B), \\+ passed(A,B)."])

    def test_a_large_relation_is_scanned_if_nothing_else_fits(self):
        bias = """head_pred(f,1). body_pred(required,1). body_pred(waived,2). enable_negation.
                  type(f,(s,)). type(required,(c,)). type(waived,(s,c)).
                  max_vars(2). max_body(2)."""
        bk = "".join(f"required({n}).\n" for n in range(400))
        bk += "waived(S,C) :- S mod 2 =:= 0 ; C =\\= S.\n"
        exs = "".join(f"{'pos' if n % 2 else 'neg'}(f({n})).\n" for n in range(300))
        report = self.report("learn", self.task(bias, bk, exs))
        self.assertEqual(rules(report), ["f(A) :- required(B), \\+ waived(A,B)."])

    def test_every_piece_is_red(self):
        bias = """head_pred(f,1). body_pred(piece,2). body_pred(colour,2). enable_negation.
                  enable_pi. type(colour,(piece,hue)). magic_value_type(hue)."""
        scenes = ["r", "rr", "rrr", "rg", "b", "rrb", "yr", "gg"]
        bk = "".join(f"piece({scene},{scene}{n}). colour({scene}{n},{hue}).\n"
                     for scene in scenes for n, hue in enumerate(scene))
        self.assertEqual(self.learn(bias, bk, scenes[:3], scenes[3:]),
                         ["f(A) :- \\+ inv1(A).", "inv1(A) :- piece(A,B), \\+ colour(B,r)."])

    def test_nothing_depends_on_its_own_negation(self):
        bias = """head_pred(f,1). body_pred(move,2). enable_negation. enable_pi. enable_recursion.
                  max_invented(1). max_vars(2). max_body(2)."""
        bk = "".join(f"move(n{n + 1},n{n}).\n" for n in range(9))
        labels = examples([f"n{n}" for n in range(1, 10, 2)], [f"n{n}" for n in range(0, 10, 2)])
        # f(A) :- move(A,B), \+ inv1(B) with inv1(A) :- f(A) would fit in five literals.
        report = self.report("learn", self.task(bias, bk, labels), "--max-literals", 5, status=1)
        self.assertGreater(report["fn"], 0)


class Metarules(Learning):
    def test_rules_keep_to_the_shapes(self):
        bias = "head_pred(f,2). body_pred(parent,2). body_pred(shortcut,2).\n"
        bk = FAMILY + "shortcut(p4,p1). shortcut(p9,p2)."
        labelled = ["p1,p4", "p2,p9"], ["p1,p2", "p4,p1", "p2,p12"]
        self.assertEqual(self.learn(bias, bk, *labelled), ["f(A,B) :- shortcut(B,A)."])
        self.learn(bias + 'metarule("P(A,B) :- Q(A,C), Q(C,B)").', bk, *labelled)
        self.assertEqual(self.last["size"], 3)
        self.learn(bias + 'metarule("P(A,B) :- parent(B,A).").', bk, *labelled, "no_solution")

    def test_one_symbol_stands_for_a_predicate_with_any_constants(self):
        bias = "head_pred(f,1). body_pred(is_a,2). magic_value(is_a,1). enable_negation.\n"
        bk = """is_a(a,red). is_a(a,big). is_a(b,red). is_a(b,big). is_a(c,red). is_a(c,old).
                is_a(d,big)."""
        for second in "Q(A)", "\\\\+ Q(A)":
            self.learn(bias + f'metarule("P(A) :- Q(A), {second}").', bk, ["a", "b"], ["c", "d"])
            self.assertEqual(self.last["size"], 3)

    def test_recursive_rules_keep_to_them(self):
        bias = """head_pred(f,2). body_pred(parent,2). enable_recursion.
                  metarule("P(A,B) :- Q(A,B)"). metarule("P(A,B) :- P(A,C), Q(C,B)")."""
        found = self.learn(bias, FAMILY, ["p1,p2", "p1,p4", "p1,p9", "p3,p13"], ["p2,p3", "p4,p1"])
        self.assertEqual(found, ["f(A,B) :- parent(A,B).", "f(A,B) :- parent(C,B), f(A,C)."])

    def test_invented_rules_keep_to_them(self):
        bias = """head_pred(f,2). body_pred(next,2). enable_pi.
                  metarule("P(A,B) :- Q(A,C), R(C,B)")."""
        bk = "".join(f"next({n},{n + 1}).\n" for n in range(9))
        self.learn(bias, bk, ["0,4", "3,7"], ["0,2", "0,3", "1,6"])
        self.assertEqual([rule["size"] for rule in self.last["rules"]], [3, 3])


class Declarations(InFolder):
    def test_bad_declarations_are_refused_with_their_line(self):
        for declaration, cause in [
            ("numerical_pred(greater,2).", "one of (geq,2)"),
            ("numerical_pred(add,2).", "one of (geq,2)"),
            ("bounds(geq,2,(0,9)).", "position 1"),
            ("bounds(geq,1,(9,0)).", "the lower first"),
            ("bounds(geq,1,9).", "a pair"),
            ("bounds(p,1,(0,9)).", "geq, leq and mult"),
            ("max_magic(many).", "takes a number"),
            ("max_numeric(-1).", "takes a number"),
            ("magic_value_type(color).", "did you mean colour?"),
            ('metarule("P(A,B) :- Q(A,C) R(C,B)").', "commas"),
            ('metarule("P(A,A) :- Q(A)").', "repeats a variable"),
            ('metarule("P(A) :- Q(A,b)").', "must be a variable"),
            ('metarule("P(A,B) :- Q(A)").', "non_datalog"),
            ('metarule("P(A) :- nothing(A)").', "does not declare"),
            ('metarule("P(A) :- Q(A), \\\\+ R(A)").', "enable_negation"),
            ("metarule(chain).", "followed by :-"),
        ]:
            bias = ('head_pred(f,1). body_pred(p,2). type(p,(thing,colour)).\n'
                    f'metarule("P(A) :- Q(A,B)").\n{declaration}\n')
            with self.subTest(declaration):
                self.assert_refused(lakatos("learn", self.task(bias)), "bias.pl:3:", cause)
