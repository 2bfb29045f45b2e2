/* The plain program has no other ranks; lakatos-mpi links mpi/relay.c in this file's place. */
#include "cli.h"

void start_ranks(void) {}
