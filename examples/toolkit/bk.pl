% Kits, and the tools that they hold.

holds(k1,t1). holds(k1,t2). holds(k1,t3). holds(k1,t4). holds(k1,t5). holds(k1,t6). holds(k1,t7).
holds(k2,t8). holds(k2,t9). holds(k2,t10). holds(k2,t11). holds(k2,t12). holds(k2,t13).
holds(k2,t14). holds(k3,t15). holds(k3,t16). holds(k3,t17). holds(k3,t18). holds(k3,t19).
holds(k3,t20). holds(k3,t21). holds(k4,t22). holds(k4,t23). holds(k4,t24). holds(k4,t25).
holds(k4,t26). holds(k4,t27). holds(k4,t28). holds(k5,t29). holds(k5,t30). holds(k5,t31).
holds(k5,t32). holds(k5,t33). holds(k5,t34). holds(k5,t35). holds(k6,t36). holds(k6,t37).
holds(k6,t38). holds(k6,t39). holds(k6,t40). holds(k6,t41). holds(k6,t42). holds(k7,t43).
holds(k7,t44). holds(k7,t45). holds(k7,t46). holds(k7,t47). holds(k7,t48). holds(k8,t49).
holds(k8,t50). holds(k8,t51). holds(k8,t52). holds(k8,t53). holds(k8,t54). holds(k9,t55).
holds(k9,t56). holds(k9,t57). holds(k9,t58). holds(k9,t59). holds(k9,t60). holds(k10,t61).
holds(k10,t62). holds(k10,t63). holds(k10,t64). holds(k10,t65). holds(k10,t66). holds(k11,t67).
holds(k11,t68). holds(k11,t69). holds(k11,t70). holds(k11,t71). holds(k11,t72). holds(k12,t73).
holds(k12,t74). holds(k12,t75). holds(k12,t76). holds(k12,t77). holds(k12,t78). holds(k13,t79).
holds(k13,t80). holds(k13,t81). holds(k13,t82). holds(k13,t83). holds(k14,t84). holds(k14,t85).
holds(k14,t86). holds(k14,t87). holds(k14,t88). holds(k15,t89). holds(k15,t90). holds(k15,t91).
holds(k15,t92). holds(k15,t93). holds(k16,t94). holds(k16,t95). holds(k16,t96). holds(k16,t97).
holds(k16,t98). holds(k17,t99). holds(k17,t100). holds(k17,t101). holds(k17,t102).
holds(k17,t103). holds(k18,t104). holds(k18,t105). holds(k18,t106). holds(k18,t107).
holds(k18,t108).

hammer(t1). hammer(t7). hammer(t8). hammer(t15). hammer(t22). hammer(t29). hammer(t36).
hammer(t43). hammer(t49). hammer(t55). hammer(t61). hammer(t67). hammer(t73). hammer(t84).
hammer(t89). hammer(t94). hammer(t99). hammer(t104).

saw(t2). saw(t9). saw(t14). saw(t16). saw(t23). saw(t30). saw(t37). saw(t44). saw(t50). saw(t56).
saw(t62). saw(t68). saw(t74). saw(t79). saw(t90). saw(t95). saw(t100). saw(t105).

drill(t3). drill(t10). drill(t17). drill(t21). drill(t24). drill(t31). drill(t38). drill(t45).
drill(t51). drill(t57). drill(t63). drill(t69). drill(t75). drill(t80). drill(t85). drill(t96).
drill(t101). drill(t106).

wrench(t4). wrench(t11). wrench(t18). wrench(t25). wrench(t28). wrench(t32). wrench(t39).
wrench(t46). wrench(t52). wrench(t58). wrench(t64). wrench(t70). wrench(t76). wrench(t81).
wrench(t86). wrench(t91). wrench(t102). wrench(t107).

pliers(t5). pliers(t12). pliers(t19). pliers(t26). pliers(t33). pliers(t35). pliers(t40).
pliers(t47). pliers(t53). pliers(t59). pliers(t65). pliers(t71). pliers(t77). pliers(t82).
pliers(t87). pliers(t92). pliers(t97). pliers(t108).

level(t6). level(t13). level(t20). level(t27). level(t34). level(t41). level(t42). level(t48).
level(t54). level(t60). level(t66). level(t72). level(t78). level(t83). level(t88). level(t93).
level(t98). level(t103).

small(t2). small(t4). small(t5). small(t7). small(t9). small(t11). small(t12). small(t16).
small(t18). small(t19). small(t21). small(t23). small(t25). small(t26). small(t30). small(t32).
small(t33). small(t37). small(t39). small(t40). small(t42). small(t43). small(t44). small(t46).
small(t47). small(t52). small(t53). small(t56). small(t57). small(t58). small(t59). small(t62).
small(t65). small(t68). small(t70). small(t74). small(t76). small(t77). small(t78). small(t79).
small(t81). small(t82). small(t86). small(t87). small(t90). small(t91). small(t92). small(t95).
small(t97). small(t100). small(t102). small(t105). small(t107). small(t108).

large(t1). large(t3). large(t6). large(t8). large(t10). large(t13). large(t14). large(t15).
large(t17). large(t20). large(t22). large(t24). large(t27). large(t28). large(t29). large(t31).
large(t34). large(t35). large(t36). large(t38). large(t41). large(t45). large(t48). large(t49).
large(t50). large(t51). large(t54). large(t55). large(t60). large(t61). large(t63). large(t64).
large(t66). large(t67). large(t69). large(t71). large(t72). large(t73). large(t75). large(t80).
large(t83). large(t84). large(t85). large(t88). large(t89). large(t93). large(t94). large(t96).
large(t98). large(t99). large(t101). large(t103). large(t104). large(t106).
