holds(c1, t1).  holds(c1, t2).
holds(c2, t3).
holds(c3, t4).  holds(c3, t5).  holds(c3, t6).
holds(c4, t7).  holds(c4, t8).  holds(c4, t9).  holds(c4, t10).
holds(c5, t11).  holds(c5, t12).
holds(c6, t13).
holds(c7, t14).  holds(c7, t15).  holds(c7, t16).
holds(c8, t17).  holds(c8, t18).
holds(c9, t19).  holds(c9, t20).
holds(c10, t21).  holds(c10, t22).  holds(c10, t23).  holds(c10, t24).
holds(c11, t25).  holds(c11, t26).

red(t1).  red(t2).  red(t3).  red(t4).  red(t5).  red(t6).
red(t7).  red(t8).  red(t9).  red(t10).  red(t11).  red(t15).
red(t16).  red(t17).  red(t21).  red(t22).  red(t23).
