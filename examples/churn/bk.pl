% Customers, their plans, and their calls to support.

monthly(c1). monthly(c5). monthly(c6). monthly(c8). monthly(c9). monthly(c10). monthly(c12).
monthly(c13). monthly(c16). monthly(c17). monthly(c18). monthly(c19). monthly(c20). monthly(c21).
monthly(c22). monthly(c23). monthly(c25). monthly(c26). monthly(c27). monthly(c28). monthly(c29).
monthly(c30). monthly(c35). monthly(c38). monthly(c39). monthly(c40). monthly(c41). monthly(c42).
monthly(c44). monthly(c47). monthly(c49). monthly(c52). monthly(c53). monthly(c55). monthly(c56).
monthly(c60). monthly(c61). monthly(c62). monthly(c63). monthly(c67). monthly(c69). monthly(c70).
monthly(c71). monthly(c73). monthly(c74). monthly(c75). monthly(c77). monthly(c78). monthly(c79).
monthly(c81). monthly(c89). monthly(c91). monthly(c92). monthly(c93). monthly(c94). monthly(c100).
monthly(c101). monthly(c102). monthly(c103). monthly(c106). monthly(c107). monthly(c110).
monthly(c113). monthly(c115). monthly(c117). monthly(c118). monthly(c119). monthly(c120).

moved(c1). moved(c2). moved(c3). moved(c5). moved(c7). moved(c10). moved(c11). moved(c15).
moved(c17). moved(c20). moved(c24). moved(c25). moved(c26). moved(c29). moved(c38). moved(c41).
moved(c46). moved(c49). moved(c50). moved(c52). moved(c54). moved(c56). moved(c57). moved(c58).
moved(c61). moved(c63). moved(c65). moved(c66). moved(c67). moved(c69). moved(c72). moved(c77).
moved(c79). moved(c80). moved(c89). moved(c92). moved(c93). moved(c95). moved(c97). moved(c98).
moved(c99). moved(c102). moved(c103). moved(c105). moved(c107). moved(c111). moved(c112).
moved(c115). moved(c117). moved(c120).

senior(c4). senior(c5). senior(c6). senior(c7). senior(c13). senior(c16). senior(c17).
senior(c20). senior(c21). senior(c24). senior(c26). senior(c29). senior(c30). senior(c36).
senior(c37). senior(c46). senior(c50). senior(c51). senior(c59). senior(c60). senior(c62).
senior(c64). senior(c67). senior(c77). senior(c79). senior(c80). senior(c83). senior(c90).
senior(c93). senior(c94). senior(c104). senior(c113). senior(c114).

called(c2,t1). called(c2,t2). called(c4,t3). called(c4,t4). called(c5,t5). called(c8,t6).
called(c10,t7). called(c11,t8). called(c12,t9). called(c12,t10). called(c15,t11). called(c15,t12).
called(c17,t13). called(c17,t14). called(c18,t15). called(c21,t16). called(c22,t17).
called(c22,t18). called(c23,t19). called(c23,t20). called(c26,t21). called(c27,t22).
called(c28,t23). called(c29,t24). called(c29,t25). called(c30,t26). called(c30,t27).
called(c36,t28). called(c36,t29). called(c38,t30). called(c38,t31). called(c39,t32).
called(c39,t33). called(c40,t34). called(c43,t35). called(c46,t36). called(c48,t37).
called(c48,t38). called(c49,t39). called(c50,t40). called(c50,t41). called(c51,t42).
called(c51,t43). called(c53,t44). called(c53,t45). called(c54,t46). called(c55,t47).
called(c57,t48). called(c57,t49). called(c59,t50). called(c60,t51). called(c61,t52).
called(c61,t53). called(c62,t54). called(c63,t55). called(c63,t56). called(c65,t57).
called(c67,t58). called(c67,t59). called(c68,t60). called(c69,t61). called(c72,t62).
called(c72,t63). called(c74,t64). called(c74,t65). called(c75,t66). called(c76,t67).
called(c78,t68). called(c78,t69). called(c79,t70). called(c81,t71). called(c82,t72).
called(c82,t73). called(c83,t74). called(c83,t75). called(c86,t76). called(c86,t77).
called(c87,t78). called(c89,t79). called(c89,t80). called(c91,t81). called(c93,t82).
called(c93,t83). called(c95,t84). called(c97,t85). called(c97,t86). called(c99,t87).
called(c99,t88). called(c101,t89). called(c104,t90). called(c105,t91). called(c109,t92).
called(c109,t93). called(c110,t94). called(c111,t95). called(c112,t96). called(c113,t97).
called(c113,t98). called(c115,t99). called(c116,t100). called(c117,t101). called(c119,t102).
called(c119,t103). called(c120,t104).

billing(t1). billing(t2). billing(t3). billing(t4). billing(t8). billing(t10). billing(t12).
billing(t13). billing(t16). billing(t20). billing(t23). billing(t24). billing(t26). billing(t27).
billing(t33). billing(t34). billing(t35). billing(t41). billing(t42). billing(t43). billing(t44).
billing(t47). billing(t48). billing(t49). billing(t51). billing(t52). billing(t53). billing(t54).
billing(t56). billing(t58). billing(t60). billing(t61). billing(t63). billing(t64). billing(t66).
billing(t68). billing(t71). billing(t77). billing(t79). billing(t81). billing(t83). billing(t84).
billing(t86). billing(t89). billing(t90). billing(t93). billing(t94). billing(t95). billing(t96).
billing(t98). billing(t99). billing(t100). billing(t101). billing(t102).

outage(t5). outage(t6). outage(t7). outage(t9). outage(t11). outage(t14). outage(t15).
outage(t17). outage(t18). outage(t19). outage(t21). outage(t22). outage(t25). outage(t28).
outage(t29). outage(t30). outage(t31). outage(t32). outage(t36). outage(t37). outage(t38).
outage(t39). outage(t40). outage(t45). outage(t46). outage(t50). outage(t55). outage(t57).
outage(t59). outage(t62). outage(t65). outage(t67). outage(t69). outage(t70). outage(t72).
outage(t73). outage(t74). outage(t75). outage(t76). outage(t78). outage(t80). outage(t82).
outage(t85). outage(t87). outage(t88). outage(t91). outage(t92). outage(t97). outage(t103).
outage(t104).

unresolved(t1). unresolved(t2). unresolved(t7). unresolved(t10). unresolved(t11). unresolved(t13).
unresolved(t14). unresolved(t15). unresolved(t16). unresolved(t19). unresolved(t20).
unresolved(t21). unresolved(t23). unresolved(t24). unresolved(t28). unresolved(t42).
unresolved(t43). unresolved(t44). unresolved(t47). unresolved(t48). unresolved(t50).
unresolved(t55). unresolved(t59). unresolved(t60). unresolved(t62). unresolved(t66).
unresolved(t68). unresolved(t69). unresolved(t70). unresolved(t71). unresolved(t74).
unresolved(t77). unresolved(t85). unresolved(t86). unresolved(t89). unresolved(t90).
unresolved(t91). unresolved(t99).
