/* Makes programs smaller by inventing predicates for what their rules share. */
#ifndef LAKATOS_REWRITE_COMPRESS_COMPRESS_H
#define LAKATOS_REWRITE_COMPRESS_COMPRESS_H

#include "logic/program.h"
#include "model/model.h"

/* Makes an entry of a result's `rules`. */
typedef json_t *(*DescribeClause)(const Terms *terms, const ProgramClause *clause);

/* A stopped run leaves each of these with the smallest equivalent so far. */

void compress_model(Run *run, Model *model);

/* The command, on a program or a table model. */
void compress_file(Run *run, const char *path, DescribeClause describe);
/* Compresses the program that a run has learned from a task, and publishes it again. */
void compress_result(Run *run, DescribeClause describe);

#endif
