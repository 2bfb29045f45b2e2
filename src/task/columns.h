/* Types that the data suggests: columns that share a value have the same type. */
#ifndef LAKATOS_TASK_COLUMNS_H
#define LAKATOS_TASK_COLUMNS_H

#include "task/task.h"

/* Gives each argument of each signature with `facts` a type named t1, t2 and so on. Columns of
 * different types never join, so these types rule out no rule that holds of anything. */
void infer_types(Terms *terms, Signature *signatures, size_t count);

#endif
