head_pred(storey,2).  body_pred(lobby,1).  body_pred(above,2).  body_pred(next,2).
type(storey,(room,level)).  type(lobby,(room,)).  type(above,(room,room)).  type(next,(level,level)).
direction(storey,(in,out)).  direction(next,(in,out)).
magic_value_type(level).  max_vars(4).  max_body(3).  enable_recursion.
