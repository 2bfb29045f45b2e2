head_pred(happy,1).
body_pred(lego_builder,1).
body_pred(estate_agent,1).
body_pred(enjoys_lego,1).
