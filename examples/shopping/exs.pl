% can_buy(Town, List, Items): the items of a shopping list that a town has.
pos(can_buy(ashby, [bread, nails, milk], [bread, milk])).
pos(can_buy(ashby, [tea, cheese], [cheese])).
pos(can_buy(brill, [buns, tea, milk, bread], [tea, milk, bread])).
pos(can_buy(corby, [nails, cheese, apples], [nails, apples])).
pos(can_buy(corby, [buns], [])).
neg(can_buy(ashby, [bread, nails], [bread, nails])).
neg(can_buy(brill, [buns, milk], [buns, milk])).
neg(can_buy(brill, [tea, milk], [milk])).
neg(can_buy(corby, [nails, milk], [])).
