/* The background's own judgement of rules: Aleph's prune/1, and its constraints on false/0. */
#ifndef LAKATOS_SOURCE_ALEPH_HOOKS_H
#define LAKATOS_SOURCE_ALEPH_HOOKS_H

#include "bias/task.h"
#include "logic/program.h"

/* Whether prune/1 holds for none of these clauses, nor for any beginning of one's body, and no
 * constraint holds once they are added to the background. They are in the task's own words. A
 * prune/1 that throws fails the run. Any thread may ask. */
bool hooks_allow(Task *task, const ProgramClause *clauses, size_t count);
/* These narrow what hooks_allow() accepts, until the caller restores `hooks.decided`: it then
 * judges all clauses beside this one too, or refuses this one. */
void hooks_assume(Task *task, const ProgramClause *clause);
void hooks_exclude(Task *task, const ProgramClause *clause);
bool hooks_have_decided(const Task *task, const ProgramClause *clause);

/* Call it once the targets are known. Where their determinations differ, hooks_allow() then also
 * keeps each to its own. */
void hooks_note_targets(Task *task);

#endif
