shop(ashby, bakery).    shop(ashby, dairy).
shop(brill, dairy).     shop(brill, grocer).
shop(corby, grocer).    shop(corby, ironmonger).

sells(bakery, bread).   sells(bakery, buns).
sells(dairy, milk).     sells(dairy, cheese).
sells(grocer, apples).  sells(grocer, bread).   sells(grocer, tea).
sells(ironmonger, nails).

perishable(bread).  perishable(buns).  perishable(milk).  perishable(apples).
