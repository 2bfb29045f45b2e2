"""RuleClassifier."""

import itertools
import pickle

import numpy as np
import pandas as pd
from lakatos import RuleClassifier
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

    def test_a_row_of_missing_values_gets_a_class(self):
        model = RuleClassifier().fit(BITS, BITS[:, 0])
        self.assertEqual(model.predict([[np.nan] * 4, [1, 0, 0, 0]]).shape, (2,))

    def test_any_label_comes_back_as_it_was(self):
        for labels in (["?", "", " a", "=f(x)"], ["a", "A", "a,b", 'x"y'], [-1, 0, 7, 10**12]):
            y = np.array(labels)[2 * BITS[:, 0] + BITS[:, 1]]
            np.testing.assert_array_equal(RuleClassifier().fit(BITS, y).predict(BITS), y)

    def test_several_labels(self):
        y = np.column_stack([BITS[:, 0] ^ BITS[:, 1], BITS[:, 2] & BITS[:, 3], 0 * BITS[:, 0]])
        np.testing.assert_array_equal(RuleClassifier().fit(BITS, y).predict(BITS), y)

    def test_pipelines_and_cross_validation(self):
        pipeline = make_pipeline(StandardScaler(), RuleClassifier())
        scores = cross_val_score(pipeline, BITS, BITS.sum(axis=1) % 2, cv=KFold(2))
        self.assertEqual(list(scores), [1, 1])
