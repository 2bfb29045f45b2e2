% Which bridges need repair? The data is made up, and three labels are wrong.
:- set(clauselength, 4).
:- set(minpos, 2).

:- modeh(1, needs_repair(+bridge)).
:- modeb(*, span(+bridge, -span)).
:- modeb(1, material(+span, #material)).
:- modeb(1, age(+bridge, -years)).
:- modeb(1, crosses(+bridge, #obstacle)).
:- modeb(1, gteq(+years, #years)).
:- modeb(1, lteq(+years, #years)).

:- determination(needs_repair/1, span/2).
:- determination(needs_repair/1, material/2).
:- determination(needs_repair/1, age/2).
:- determination(needs_repair/1, crosses/2).
:- determination(needs_repair/1, gteq/2).
:- determination(needs_repair/1, lteq/2).

gteq(X, X) :- number(X).
gteq(X, Y) :- number(X), number(Y), X > Y.
lteq(X, X) :- number(X).
lteq(X, Y) :- number(X), number(Y), X < Y.

:- discontiguous age/2, crosses/2, span/2, material/2.
age(b1,50). crosses(b1,sea). span(b1,s1a). material(s1a,steel). span(b1,s1b). material(s1b,stone).
age(b2,40). crosses(b2,sea). span(b2,s2a). material(s2a,stone).
age(b3,20). crosses(b3,road). span(b3,s3a). material(s3a,stone). span(b3,s3b). material(s3b,stone).
age(b4,90). crosses(b4,river). span(b4,s4a). material(s4a,steel).
age(b5,40). crosses(b5,road). span(b5,s5a). material(s5a,stone). span(b5,s5b). material(s5b,stone).
age(b6,30). crosses(b6,river). span(b6,s6a). material(s6a,stone).
age(b7,30). crosses(b7,river). span(b7,s7a). material(s7a,steel).
age(b8,40). crosses(b8,river). span(b8,s8a). material(s8a,stone).
age(b9,50). crosses(b9,road). span(b9,s9a). material(s9a,stone).
age(b10,30). crosses(b10,sea). span(b10,s10a). material(s10a,stone).
age(b11,50). crosses(b11,river). span(b11,s11a). material(s11a,stone). span(b11,s11b). material(s11b,stone).
age(b12,30). crosses(b12,road). span(b12,s12a). material(s12a,concrete).
age(b13,50). crosses(b13,sea). span(b13,s13a). material(s13a,concrete).
age(b14,20). crosses(b14,road). span(b14,s14a). material(s14a,concrete). span(b14,s14b). material(s14b,stone).
age(b15,60). crosses(b15,river). span(b15,s15a). material(s15a,stone). span(b15,s15b). material(s15b,stone).
age(b16,10). crosses(b16,road). span(b16,s16a). material(s16a,concrete).
age(b17,70). crosses(b17,river). span(b17,s17a). material(s17a,concrete). span(b17,s17b). material(s17b,stone).
age(b18,10). crosses(b18,road). span(b18,s18a). material(s18a,stone).
age(b19,40). crosses(b19,river). span(b19,s19a). material(s19a,stone).
age(b20,60). crosses(b20,sea). span(b20,s20a). material(s20a,concrete). span(b20,s20b). material(s20b,stone).
age(b21,20). crosses(b21,sea). span(b21,s21a). material(s21a,concrete). span(b21,s21b). material(s21b,steel).
age(b22,70). crosses(b22,river). span(b22,s22a). material(s22a,concrete).
age(b23,90). crosses(b23,sea). span(b23,s23a). material(s23a,stone). span(b23,s23b). material(s23b,concrete).
age(b24,50). crosses(b24,sea). span(b24,s24a). material(s24a,concrete).
age(b25,60). crosses(b25,road). span(b25,s25a). material(s25a,steel).
age(b26,30). crosses(b26,sea). span(b26,s26a). material(s26a,stone). span(b26,s26b). material(s26b,stone).
age(b27,10). crosses(b27,river). span(b27,s27a). material(s27a,steel). span(b27,s27b). material(s27b,stone).
age(b28,60). crosses(b28,road). span(b28,s28a). material(s28a,stone). span(b28,s28b). material(s28b,stone).
age(b29,10). crosses(b29,sea). span(b29,s29a). material(s29a,stone).
age(b30,60). crosses(b30,river). span(b30,s30a). material(s30a,stone).
age(b31,70). crosses(b31,river). span(b31,s31a). material(s31a,stone).
age(b32,60). crosses(b32,river). span(b32,s32a). material(s32a,stone).
age(b33,50). crosses(b33,river). span(b33,s33a). material(s33a,stone). span(b33,s33b). material(s33b,stone).
age(b34,80). crosses(b34,sea). span(b34,s34a). material(s34a,stone). span(b34,s34b). material(s34b,concrete).
age(b35,50). crosses(b35,road). span(b35,s35a). material(s35a,stone). span(b35,s35b). material(s35b,steel).
age(b36,70). crosses(b36,sea). span(b36,s36a). material(s36a,stone).
age(b37,60). crosses(b37,river). span(b37,s37a). material(s37a,stone).
age(b38,50). crosses(b38,sea). span(b38,s38a). material(s38a,steel). span(b38,s38b). material(s38b,concrete).
age(b39,10). crosses(b39,road). span(b39,s39a). material(s39a,concrete). span(b39,s39b). material(s39b,stone).
age(b40,50). crosses(b40,sea). span(b40,s40a). material(s40a,concrete). span(b40,s40b). material(s40b,stone).
age(b41,10). crosses(b41,road). span(b41,s41a). material(s41a,concrete). span(b41,s41b). material(s41b,concrete).
age(b42,80). crosses(b42,road). span(b42,s42a). material(s42a,concrete). span(b42,s42b). material(s42b,concrete).
age(b43,60). crosses(b43,sea). span(b43,s43a). material(s43a,concrete). span(b43,s43b). material(s43b,stone).
age(b44,80). crosses(b44,road). span(b44,s44a). material(s44a,stone). span(b44,s44b). material(s44b,stone).
age(b45,40). crosses(b45,road). span(b45,s45a). material(s45a,concrete). span(b45,s45b). material(s45b,steel).
age(b46,70). crosses(b46,river). span(b46,s46a). material(s46a,concrete). span(b46,s46b). material(s46b,concrete).
age(b47,10). crosses(b47,river). span(b47,s47a). material(s47a,stone).
age(b48,30). crosses(b48,river). span(b48,s48a). material(s48a,steel).
age(b49,80). crosses(b49,river). span(b49,s49a). material(s49a,steel).
age(b50,30). crosses(b50,river). span(b50,s50a). material(s50a,stone). span(b50,s50b). material(s50b,stone).
age(b51,40). crosses(b51,sea). span(b51,s51a). material(s51a,stone).
age(b52,80). crosses(b52,road). span(b52,s52a). material(s52a,steel). span(b52,s52b). material(s52b,stone).
age(b53,40). crosses(b53,sea). span(b53,s53a). material(s53a,steel). span(b53,s53b). material(s53b,concrete).
age(b54,70). crosses(b54,road). span(b54,s54a). material(s54a,steel). span(b54,s54b). material(s54b,concrete).
age(b55,10). crosses(b55,sea). span(b55,s55a). material(s55a,steel). span(b55,s55b). material(s55b,concrete).
age(b56,90). crosses(b56,sea). span(b56,s56a). material(s56a,concrete). span(b56,s56b). material(s56b,concrete).
age(b57,30). crosses(b57,road). span(b57,s57a). material(s57a,concrete). span(b57,s57b). material(s57b,stone).
age(b58,30). crosses(b58,river). span(b58,s58a). material(s58a,stone). span(b58,s58b). material(s58b,stone).
age(b59,30). crosses(b59,sea). span(b59,s59a). material(s59a,concrete).
age(b60,10). crosses(b60,road). span(b60,s60a). material(s60a,concrete).
age(b61,90). crosses(b61,river). span(b61,s61a). material(s61a,stone). span(b61,s61b). material(s61b,stone).
age(b62,70). crosses(b62,river). span(b62,s62a). material(s62a,concrete). span(b62,s62b). material(s62b,stone).
age(b63,70). crosses(b63,road). span(b63,s63a). material(s63a,concrete).
age(b64,50). crosses(b64,road). span(b64,s64a). material(s64a,stone). span(b64,s64b). material(s64b,steel).
age(b65,60). crosses(b65,road). span(b65,s65a). material(s65a,concrete). span(b65,s65b). material(s65b,stone).
age(b66,80). crosses(b66,river). span(b66,s66a). material(s66a,stone).
age(b67,40). crosses(b67,road). span(b67,s67a). material(s67a,stone).
age(b68,70). crosses(b68,river). span(b68,s68a). material(s68a,concrete). span(b68,s68b). material(s68b,stone).
age(b69,80). crosses(b69,river). span(b69,s69a). material(s69a,stone).
age(b70,50). crosses(b70,river). span(b70,s70a). material(s70a,concrete). span(b70,s70b). material(s70b,stone).
age(b71,80). crosses(b71,sea). span(b71,s71a). material(s71a,steel).
age(b72,30). crosses(b72,road). span(b72,s72a). material(s72a,concrete). span(b72,s72b). material(s72b,concrete).
age(b73,90). crosses(b73,river). span(b73,s73a). material(s73a,concrete). span(b73,s73b). material(s73b,concrete).
age(b74,30). crosses(b74,river). span(b74,s74a). material(s74a,concrete).
age(b75,90). crosses(b75,road). span(b75,s75a). material(s75a,stone).
age(b76,10). crosses(b76,road). span(b76,s76a). material(s76a,stone). span(b76,s76b). material(s76b,stone).
age(b77,80). crosses(b77,road). span(b77,s77a). material(s77a,concrete).
age(b78,80). crosses(b78,river). span(b78,s78a). material(s78a,steel). span(b78,s78b). material(s78b,stone).
age(b79,50). crosses(b79,sea). span(b79,s79a). material(s79a,concrete). span(b79,s79b). material(s79b,stone).
age(b80,30). crosses(b80,road). span(b80,s80a). material(s80a,concrete). span(b80,s80b). material(s80b,stone).
