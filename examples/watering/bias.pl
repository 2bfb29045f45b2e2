% Which beds of a garden need water? The rules need a constant, two thresholds and a negation.
head_pred(needs_water, 1).
body_pred(crop, 2).
body_pred(moisture, 2).
body_pred(shaded, 1).

type(needs_water, (bed,)).
type(crop, (bed, plant)).
type(moisture, (bed, percent)).
type(shaded, (bed,)).

magic_value_type(plant).
numerical_pred(geq, 2).
numerical_pred(leq, 2).
type(geq, (percent, percent)).
type(leq, (percent, percent)).
enable_negation.
