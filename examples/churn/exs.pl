% Customers leave after an unresolved billing call, or on a monthly plan if they moved house.
% One label in twelve is wrong.

pos(leaves(c1)). pos(leaves(c2)). pos(leaves(c5)). pos(leaves(c10)). pos(leaves(c17)).
pos(leaves(c20)). pos(leaves(c21)). pos(leaves(c23)). pos(leaves(c24)). pos(leaves(c25)).
pos(leaves(c26)). pos(leaves(c28)). pos(leaves(c29)). pos(leaves(c36)). pos(leaves(c38)).
pos(leaves(c41)). pos(leaves(c48)). pos(leaves(c49)). pos(leaves(c51)). pos(leaves(c52)).
pos(leaves(c53)). pos(leaves(c55)). pos(leaves(c56)). pos(leaves(c57)). pos(leaves(c60)).
pos(leaves(c61)). pos(leaves(c63)). pos(leaves(c67)). pos(leaves(c68)). pos(leaves(c69)).
pos(leaves(c72)). pos(leaves(c75)). pos(leaves(c77)). pos(leaves(c78)). pos(leaves(c79)).
pos(leaves(c81)). pos(leaves(c84)). pos(leaves(c86)). pos(leaves(c89)). pos(leaves(c92)).
pos(leaves(c93)). pos(leaves(c96)). pos(leaves(c97)). pos(leaves(c101)). pos(leaves(c102)).
pos(leaves(c103)). pos(leaves(c104)). pos(leaves(c107)). pos(leaves(c108)). pos(leaves(c115)).
pos(leaves(c117)).

neg(leaves(c3)). neg(leaves(c4)). neg(leaves(c6)). neg(leaves(c7)). neg(leaves(c8)).
neg(leaves(c9)). neg(leaves(c11)). neg(leaves(c12)). neg(leaves(c13)). neg(leaves(c14)).
neg(leaves(c15)). neg(leaves(c16)). neg(leaves(c18)). neg(leaves(c19)). neg(leaves(c22)).
neg(leaves(c27)). neg(leaves(c30)). neg(leaves(c31)). neg(leaves(c32)). neg(leaves(c33)).
neg(leaves(c34)). neg(leaves(c35)). neg(leaves(c37)). neg(leaves(c39)). neg(leaves(c40)).
neg(leaves(c42)). neg(leaves(c43)). neg(leaves(c44)). neg(leaves(c45)). neg(leaves(c46)).
neg(leaves(c47)). neg(leaves(c50)). neg(leaves(c54)). neg(leaves(c58)). neg(leaves(c59)).
neg(leaves(c62)). neg(leaves(c64)). neg(leaves(c65)). neg(leaves(c66)). neg(leaves(c70)).
neg(leaves(c71)). neg(leaves(c73)). neg(leaves(c74)). neg(leaves(c76)). neg(leaves(c80)).
neg(leaves(c82)). neg(leaves(c83)). neg(leaves(c85)). neg(leaves(c87)). neg(leaves(c88)).
neg(leaves(c90)). neg(leaves(c91)). neg(leaves(c94)). neg(leaves(c95)). neg(leaves(c98)).
neg(leaves(c99)). neg(leaves(c100)). neg(leaves(c105)). neg(leaves(c106)). neg(leaves(c109)).
neg(leaves(c110)). neg(leaves(c111)). neg(leaves(c112)). neg(leaves(c113)). neg(leaves(c114)).
neg(leaves(c116)). neg(leaves(c118)). neg(leaves(c119)). neg(leaves(c120)).
