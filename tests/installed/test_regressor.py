"""RuleRegressor."""

import numpy as np
import pandas as pd
from lakatos import RuleClassifier, RuleRegressor
from sklearn.utils.estimator_checks import check_estimator
from support.product import InFolder

FRAME = pd.DataFrame({"rooms": np.arange(120) % 6, "town": ["a", "b", "c", "d"] * 30})
PRICES = pd.Series(100 + 50 * (FRAME.rooms > 2) - 20 * (FRAME.town == "a"), name="price")


class Regressor(InFolder):
    def test_passes_the_estimator_checks(self):
        check_estimator(RuleRegressor(max_rules=8))

    def test_few_values_are_still_numbers(self):
        model = RuleRegressor().fit(FRAME, PRICES)
        np.testing.assert_allclose(model.predict(FRAME), PRICES)
        self.assertIn("score(price, number).", model.program_)
        self.assertIn("training R²", model.result_._repr_html_())

    def test_a_classifier_may_be_a_score(self):
        model = RuleClassifier(model="score").fit(FRAME, PRICES)
        self.assertIn("points(R,", model.program_)
        likeliest = model.classes_[model.predict_proba(FRAME).argmax(axis=1)]
        np.testing.assert_array_equal(likeliest, PRICES)
