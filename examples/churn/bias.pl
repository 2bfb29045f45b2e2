max_vars(3).
max_body(4).

head_pred(leaves,1).
body_pred(monthly,1).
body_pred(moved,1).
body_pred(senior,1).
body_pred(called,2).
body_pred(billing,1).
body_pred(outage,1).
body_pred(unresolved,1).
