head_pred(f,1).  body_pred(colour,2).
magic_value(colour,1).  max_vars(2).  max_body(2).
