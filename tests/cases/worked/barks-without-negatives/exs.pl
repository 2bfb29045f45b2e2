pos(barks(rex)).
