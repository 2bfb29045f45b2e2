/* The part of libclingo's interface that we call, since Debian ships no header. Each of these is
 * the same from version 5.4 to 5.8. */
#ifndef LAKATOS_BIAS_CLINGO_H
#define LAKATOS_BIAS_CLINGO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Control Control;
typedef struct SymbolicAtoms SymbolicAtoms;
typedef struct SolveHandle SolveHandle;
typedef uint64_t Symbol, AtomIterator;

enum { SYMBOL_NUMBER = 1, SYMBOL_STRING = 4, SYMBOL_FUNCTION = 5 };
enum { LOG_UNDEFINED_OPERATION, LOG_ERROR, LOG_UNDEFINED_ATOM };
enum { SOLVED_SATISFIABLE = 1 };

typedef struct {
  int32_t literal, weight;
} WeightedLiteral;

typedef struct {
  const char *name;
  const Symbol *parameters;
  size_t count;
} ProgramPart;

/* Versions differ only among the callbacks that we leave NULL. */
typedef struct {
  void *before[3];
  bool (*rule)(bool choice, const uint32_t *heads, size_t head_count, const int32_t *body,
               size_t body_count, void *data);
  bool (*weight_rule)(bool choice, const uint32_t *heads, size_t head_count, int32_t bound,
                      const WeightedLiteral *body, size_t body_count, void *data);
  void *after[32];
} GroundObserver;

const char *clingo_error_message(void);
bool clingo_control_new(const char *const *arguments, size_t count,
                        void (*logger)(int code, const char *message, void *data), void *data,
                        unsigned most_messages, Control **control);
void clingo_control_free(Control *control);
bool clingo_control_register_observer(Control *control, const GroundObserver *observer,
                                      bool replace, void *data);
bool clingo_control_add(Control *control, const char *part, const char *const *parameters,
                        size_t count, const char *program);
bool clingo_control_load(Control *control, const char *path);
bool clingo_control_ground(Control *control, const ProgramPart *parts, size_t count, void *callback,
                           void *data);
bool clingo_control_solve(Control *control, unsigned mode, const int32_t *assumptions, size_t count,
                          void *callback, void *data, SolveHandle **handle);
bool clingo_solve_handle_get(SolveHandle *handle, unsigned *result);
bool clingo_solve_handle_close(SolveHandle *handle);

bool clingo_control_symbolic_atoms(const Control *control, const SymbolicAtoms **atoms);
bool clingo_symbolic_atoms_begin(const SymbolicAtoms *atoms, const void *signature,
                                 AtomIterator *at);
bool clingo_symbolic_atoms_next(const SymbolicAtoms *atoms, AtomIterator at, AtomIterator *next);
bool clingo_symbolic_atoms_is_valid(const SymbolicAtoms *atoms, AtomIterator at, bool *valid);
bool clingo_symbolic_atoms_is_fact(const SymbolicAtoms *atoms, AtomIterator at, bool *fact);
bool clingo_symbolic_atoms_symbol(const SymbolicAtoms *atoms, AtomIterator at, Symbol *symbol);
bool clingo_symbolic_atoms_literal(const SymbolicAtoms *atoms, AtomIterator at, int32_t *literal);

int clingo_symbol_type(Symbol symbol);
bool clingo_symbol_number(Symbol symbol, int *number);
bool clingo_symbol_string(Symbol symbol, const char **string);
bool clingo_symbol_name(Symbol symbol, const char **name);
bool clingo_symbol_arguments(Symbol symbol, const Symbol **arguments, size_t *count);

#endif
