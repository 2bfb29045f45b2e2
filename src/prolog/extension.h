/* Our own Prolog modules, for work that is best done beside the background. */
#ifndef LAKATOS_PROLOG_EXTENSION_H
#define LAKATOS_PROLOG_EXTENSION_H

#include "prolog/prolog.h"

/* Loads the source of a module, once for the whole process. */
bool prolog_extend(Prolog *prolog, const char *module, const char *source);
/* Calls module:name(Background, question, Answer) once. NO_TERM if it fails or throws. */
Term prolog_ask(Prolog *prolog, const char *module, const char *name, Term question);

#endif
