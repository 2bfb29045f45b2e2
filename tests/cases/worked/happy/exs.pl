pos(happy(ada)).
neg(happy(ben)).
neg(happy(cho)).
neg(happy(dev)).
