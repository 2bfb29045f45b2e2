lifts(ivy). lifts(jo). lifts(lee).
sleeps_well(ivy). sleeps_well(jo). sleeps_well(kim).
eats_well(jo). eats_well(kim). eats_well(lee).
funny(ivy). funny(lee).
