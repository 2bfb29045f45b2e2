head_pred(can_buy,3).
direction(can_buy,(in,in,out)).
body_pred(include,3).
body_pred(shop,2).
body_pred(sells,2).
body_pred(perishable,1).
