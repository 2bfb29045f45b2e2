head_pred(strong,1).
body_pred(lifts,1).
body_pred(sleeps_well,1).
body_pred(eats_well,1).
body_pred(funny,1).
