pos(strong(jo)).
neg(strong(ivy)).
neg(strong(kim)).
neg(strong(lee)).
