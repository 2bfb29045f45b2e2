/* Makes programs smaller by inventing predicates for what their rules share. A stopped run leaves
 * each of these with the smallest equivalent so far. */
#ifndef LAKATOS_REWRITE_COMPRESS_COMPRESS_H
#define LAKATOS_REWRITE_COMPRESS_COMPRESS_H

#include "bias/task.h"
#include "logic/program.h"
#include "model/model.h"

/* Each clause keeps its place, and is all zeroes if it was merged into another; invented ones
 * follow. No predicate that is named in the term `pinned` changes. If the program was learned from
 * a `task`, no invented predicate takes a name from that. Rules are not added past --max-rules. */
void compress_program(Run *run, Terms *terms, Program *program, Term pinned, const Task *task);
/* The model loses its probabilities, which belong to the rules as they were. */
void compress_model(Run *run, Model *model);

/* The command, on a program or a table model. */
void compress_file(Run *run, const char *path);
/* Compresses the program that a run has learned from a task, and publishes it again if
 * SWI-Prolog then gives each example the same answer. */
void compress_result(const Task *task);

#endif
