enable_recursion.

head_pred(total, 2).  type(total, (list, int)).    direction(total, (in, out)).
body_pred(first, 2).  type(first, (list, int)).    direction(first, (in, out)).
body_pred(rest, 2).   type(rest, (list, list)).    direction(rest, (in, out)).
body_pred(empty, 1).  type(empty, (list,)).        direction(empty, (in,)).
body_pred(zero, 1).   type(zero, (int,)).          direction(zero, (out,)).
body_pred(add, 3).    type(add, (int, int, int)).  direction(add, (in, in, out)).
