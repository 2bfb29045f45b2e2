"""RuleClassifier."""

import datetime
import itertools
import pickle
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
from lakatos import InputError, InputWarning, RuleClassifier
from scipy import sparse
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from support.product import InFolder, lakatos

BITS = np.array(list(itertools.product([0, 1], repeat=4)) * 8)


def loans():
    choose = np.random.RandomState(0)
    frame = pd.DataFrame(
        {
            "income": choose.randint(10, 90, 300).astype(float),
            "job, it's": choose.choice(["a,b", "it's", "back\\slash", "né"], 300),
            "grade": pd.Categorical(choose.choice([1, 2, 3], 300)),
            "owner": choose.rand(300) < 0.5,
        }
    )
    frame.loc[::10, "income"] = np.nan
    earns = (frame.income > 50) & (frame["job, it's"] != "it's")
    granted = earns | (frame.grade == 2) & frame.owner
    return frame, granted.map({True: "yes", False: "no"}).rename("granted")


class Classifier(InFolder):
    def test_passes_the_estimator_checks(self):
        check_estimator(RuleClassifier(effort=0.1))

    def test_frames_keep_their_names_and_types(self):
        frame, granted = loans()
        model = pickle.loads(pickle.dumps(RuleClassifier().fit(frame, granted)))
        self.assertEqual(model.score(frame, granted), 1)
        for test in ("number(R, income,", "text(R, grade,", "text(R, owner,"):
            self.assertIn(test, model.program_)

    def test_the_command_line_reads_its_model(self):
        frame, granted = loans()
        model = self.write("model.pl", RuleClassifier().fit(frame, granted).program_)
        done = lakatos("predict", model, self.write("rows.csv", frame.to_csv(index=False)))
        self.assertEqual(done.stdout.split(), ["granted", *granted])

    def test_exports_a_function_that_agrees(self):
        frame, granted = loans()
        model, names = RuleClassifier().fit(frame, granted), {}
        self.assertIn("IF ", model.export())
        exec(model.export("python"), names)
        self.assertEqual([names["predict"](row) for row in frame.to_dict("records")], list(granted))

    def test_a_row_of_missing_values_gets_a_class(self):
        model = RuleClassifier().fit(BITS, BITS[:, 0])
        self.assertEqual(model.predict([[np.nan] * 4, [1, 0, 0, 0]]).shape, (2,))

    def test_any_label_comes_back_as_it_was(self):
        for labels in (["?", "", " a", "=f(x)"], ["a", "A", "a,b", 'x"y'], [-1, 0, 7, 10**12],
                       ["NA", "-ve", "'=x", "e\u0301"], ["1", "1.0", "true", "TRUE"]):
            y = np.array(labels)[2 * BITS[:, 0] + BITS[:, 1]]
            model = RuleClassifier().fit(BITS, y)
            np.testing.assert_array_equal(model.predict(BITS), y)
            np.testing.assert_array_equal(model.classes_[model.predict_proba(BITS).argmax(1)], y)

    def test_several_labels(self):
        y = np.column_stack([BITS[:, 0] ^ BITS[:, 1], BITS[:, 2] & BITS[:, 3], 0 * BITS[:, 0]])
        np.testing.assert_array_equal(RuleClassifier().fit(BITS, y).predict(BITS), y)

    def test_pipelines_and_cross_validation(self):
        pipeline = make_pipeline(StandardScaler(), RuleClassifier())
        scores = cross_val_score(pipeline, BITS, BITS.sum(axis=1) % 2, cv=KFold(2))
        self.assertEqual(list(scores), [1, 1])


class Columns(InFolder):
    STEPS = np.arange(0, 200, 2)

    def test_ordered_values_get_thresholds(self):
        day = pd.Timestamp("2024-01-01")
        for make, test in (
            (lambda n: [Decimal(int(i)) / 10 for i in n], "number"),
            (lambda n: pd.array([None, *n[1:]], "Int64"), "number"),
            (lambda n: ["?", "", *(n[2:] / 7)], "number"),
            (lambda n: (n / 10).astype(np.float32), "number"),
            (lambda n: pd.to_timedelta(n, "h"), "number"),
            (lambda n: day + pd.to_timedelta([None, *n[1:]], "D"), "date"),
            (lambda n: (day + pd.to_timedelta(n, "min")).tz_localize("Asia/Kolkata"), "date"),
            (lambda n: [day.date() + datetime.timedelta(int(i)) for i in n], "date"),
            (lambda n: pd.PeriodIndex([pd.Period("2001-01") + i for i in n]), "date"),
            (lambda n: (day + pd.to_timedelta(n, "D")).strftime("%m/%d/%Y"), "date"),
            (lambda n: (day + pd.to_timedelta(n, "D")).strftime("%d.%m.%Y"), "date"),
            (lambda n: [None, *(f"${i * 10.5:,.2f}" for i in n[1:])], "number"),
            (lambda n: [datetime.time(*divmod(i, 60)) for i in n], "time"),
        ):
            seen, unseen = (pd.DataFrame({"x": make(n)}) for n in (self.STEPS, self.STEPS + 1))
            model = RuleClassifier(effort=0.1).fit(seen, self.STEPS > 120)
            self.assertIn(f"{test}(R, x, A)", model.program_)
            self.assertGreaterEqual(model.score(unseen, self.STEPS + 1 > 120), 0.99)

    def test_codes_stay_distinct(self):
        for codes in (["7", "007"], [2**60, 2**60 + 1], [Decimal(10**17), Decimal(10**17 + 1)]):
            frame, y = pd.DataFrame({"x": codes * 10}), [0, 1] * 10
            self.assertEqual(RuleClassifier().fit(frame, y).score(frame, y), 1)

    def test_types_override_the_dtype(self):
        frame = pd.DataFrame({"x": [f"{n}" for n in self.STEPS]})
        model = RuleClassifier(types={"x": "number"}).fit(frame, self.STEPS > 120)
        self.assertEqual(list(model.predict(pd.DataFrame({"x": ["5", "1000"]}))), [False, True])

    def test_strings_with_two_readings_need_one_named(self):
        frame = pd.DataFrame({"x": [f"{n % 12 + 1}/{n // 12 + 1}/2024" for n in range(48)]})
        y = np.arange(48) >= 24
        with self.assertRaisesRegex(InputError, "dmy"):
            RuleClassifier().fit(frame, y)
        model = RuleClassifier(dates="dmy").fit(frame, y)
        self.assertEqual(list(model.predict(pd.DataFrame({"x": ["1/9/2024", "9/1/2024"]}))),
                         [True, False])

    def test_an_export_reads_durations(self):
        frame, names = pd.DataFrame({"x": pd.to_timedelta(self.STEPS, "h")}), {}
        exec(RuleClassifier().fit(frame, self.STEPS > 120).export("python"), names)
        self.assertEqual([names["predict"](row) == "true" for row in frame.to_dict("records")],
                         list(self.STEPS > 120))

    def test_a_column_that_changed_is_refused(self):
        model = RuleClassifier().fit(pd.DataFrame({"x": ["yes", "no"] * 10}), [1, 0] * 10)
        with self.assertRaisesRegex(InputError, "column 'x'"):
            model.predict(pd.DataFrame({"x": [1, 0]}))

    def test_only_a_named_column_is_taken_for_an_identifier(self):
        X, y = np.c_[np.arange(100), self.STEPS % 3], np.arange(100) > 50
        self.assertEqual(RuleClassifier().fit(X, y).score(X, y), 1)
        with self.assertWarnsRegex(InputWarning, "'id' identifies the rows"):
            RuleClassifier().fit(pd.DataFrame(X, columns=["id", "x"]), y)

    def test_sparse_data_gives_the_dense_model(self):
        y = BITS[:, 0] & BITS[:, 1] | BITS[:, 2]
        frame = pd.DataFrame(BITS, columns=["x0", "x1", "x2", "x3"])
        expected = RuleClassifier().fit(BITS, y).program_
        for X in (sparse.csr_matrix(BITS), sparse.coo_matrix(BITS.astype(bool)),
                  frame.astype({"x0": "Sparse[int]", "x2": "Sparse[int]"})):
            model = RuleClassifier().fit(X, y)
            self.assertEqual((model.program_, model.score(X, y)), (expected, 1))

    def test_sparse_data_stays_sparse(self):
        rows = np.arange(4000)
        X = sparse.csr_matrix((np.ones(4000), (rows, rows * (rows % 2))), (4000, 4000))
        tracemalloc.start()
        score = RuleClassifier(effort=0.01).fit(X, rows % 2).score(X, rows % 2)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        self.assertEqual(score, 1)
        self.assertLess(peak, 4000 * 4000)


class Costs(InFolder):
    """Where x is 1, a quarter of the rows are fraud."""

    X = np.array([[0]] * 200 + [[1]] * 80)
    Y = np.array(["fine"] * 260 + ["fraud"] * 20)

    def flagged(self, sample_weight=None, **parameters):
        model = RuleClassifier(**parameters).fit(self.X, self.Y, sample_weight)
        return [guess == "fraud" for guess in model.predict([[0], [1]])]

    def test_each_way_to_weigh_a_class(self):
        self.assertEqual(self.flagged(), [False, False])
        for way in ({"class_weight": "balanced"}, {"class_weight": {"fraud": 9}},
                    {"sample_weight": 1 + 8 * (self.Y == "fraud")},
                    {"sample_weight": ~np.isin(np.arange(280), range(200, 258))},
                    {"positive": "fraud", "fn_weight": 9}):
            self.assertEqual(self.flagged(**way), [False, True], way)

    def test_the_weights_of_classes_leave_the_probabilities_true(self):
        for weight in ("balanced", {"fraud": 9}, {"fine": 0}):
            model = RuleClassifier(class_weight=weight).fit(self.X, self.Y)
            self.assertAlmostEqual(model.predict_proba(self.X)[:, 1].mean(), 20 / 280, delta=0.02)

    def test_probabilities_follow_the_rules_precision(self):
        y = np.array(["fine"] * 220 + ["fraud"] * 60)
        scores = RuleClassifier().fit(self.X, y).predict_proba([[0], [1]])
        np.testing.assert_allclose(scores, [[1, 0], [0.25, 0.75]], atol=0.05)

    def test_limits_are_obeyed(self):
        y = BITS.sum(axis=1) % 2
        self.assertLessEqual(RuleClassifier(max_literals=6).fit(BITS, y).result_.size, 6)
