pos(total([], 0)).
pos(total([7], 7)).
pos(total([3, 9], 12)).
pos(total([5, 1, 8], 14)).
pos(total([2, 6, 4, 11], 23)).

neg(total([], 1)).
neg(total([7], 14)).
neg(total([3, 9], 3)).
neg(total([3, 9], 9)).
neg(total([5, 1, 8], 6)).
