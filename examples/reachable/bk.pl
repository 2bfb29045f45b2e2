% One-way streets, with a loop round the old town.
street(gate, market).
street(market, church).
street(church, well).
street(well, market).
street(well, bridge).
street(bridge, mill).
street(farm, gate).
