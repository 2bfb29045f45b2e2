% A complete kit has six tools, each of the right size.

pos(complete(k1)). pos(complete(k2)). pos(complete(k3)). pos(complete(k4)). pos(complete(k5)).
pos(complete(k6)).

neg(complete(k7)). neg(complete(k8)). neg(complete(k9)). neg(complete(k10)). neg(complete(k11)).
neg(complete(k12)). neg(complete(k13)). neg(complete(k14)). neg(complete(k15)).
neg(complete(k16)). neg(complete(k17)). neg(complete(k18)).
