pos(reachable(gate, market)).
pos(reachable(gate, church)).
pos(reachable(market, market)).
pos(reachable(church, mill)).
pos(reachable(farm, mill)).

neg(reachable(market, gate)).
neg(reachable(bridge, well)).
neg(reachable(church, farm)).
neg(reachable(bridge, bridge)).
neg(reachable(gate, gate)).
