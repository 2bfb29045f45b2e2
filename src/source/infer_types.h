/* Types that the data suggests: columns that share a value have the same type. */
#ifndef LAKATOS_SOURCE_INFER_TYPES_H
#define LAKATOS_SOURCE_INFER_TYPES_H

#include "bias/task.h"

/* Gives each argument of each signature with `facts` a type named t1, t2 and so on. Columns of
 * different types never join, so these types rule out no rule that holds of anything. */
void infer_types(Terms *terms, Signature *signatures, size_t count);

#endif
