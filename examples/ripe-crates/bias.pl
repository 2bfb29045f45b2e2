% A crate is ready if every tomato in it is red. "Every" takes a negated invented predicate.
head_pred(ready, 1).
body_pred(holds, 2).
body_pred(red, 1).

type(ready, (crate,)).
type(holds, (crate, tomato)).
type(red, (tomato,)).

enable_negation.
enable_pi.
