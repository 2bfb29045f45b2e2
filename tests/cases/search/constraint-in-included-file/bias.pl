head_pred(f,1).
body_pred(p,1).
body_pred(q,1).
body_pred(r,1).
#include "more.lp".
