pos(storey(a,l3)).  pos(storey(b,l4)).  pos(storey(c,l5)).  pos(storey(d,l6)).  pos(storey(e,l7)).
neg(storey(a,l4)).  neg(storey(b,l3)).  neg(storey(b,l5)).  neg(storey(c,l4)).  neg(storey(c,l6)).
neg(storey(d,l5)).  neg(storey(d,l7)).  neg(storey(e,l6)).  neg(storey(e,l8)).
