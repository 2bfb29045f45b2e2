/* Whole files in and out. A path that the caller provided from memory hides the disk's. */
#ifndef LAKATOS_RUNTIME_FILE_H
#define LAKATOS_RUNTIME_FILE_H

#include "runtime/run.h"

#include <stdio.h>

/* From now on, relative paths here start at the present working directory, even if a background
 * changes that. */
void file_keep_directory(void);
/* From now on, this process and its forks write there each path that they read or look for, and a
 * NUL after it. A folder that they list is FOLDER/. there. */
void file_log_inputs(int descriptor);

bool file_exists(const Run *run, const char *path);
bool file_exists_in(const Run *run, const char *folder, const char *name);
bool folder_exists(const char *path);
char *path_join(const char *folder, const char *name);

/* Whether a file starts with these bytes. A pipe never does, as looking would use them up. */
bool file_starts_with(const Run *run, const char *path, const char *bytes, size_t length);
/* NULL if the path is the disk's. */
const ProvidedFile *file_provided(const Run *run, const char *path);

typedef VEC(char *) FileNames;
/* The names in a folder, in no order. Provided files hide all that the disk has there. */
FileNames folder_list(const Run *run, const char *folder);
void file_names_free(FileNames *names);

/* These fail the run, naming the file. */
FILE *file_open(Run *run, const char *path);
/* Appends the contents, without a UTF-8 byte order mark. */
bool file_read(Run *run, const char *path, Text *contents);
/* Refuses what a parser must not see: bytes that are not UTF-8, and brackets nested too deeply. */
bool check_program_text(Run *run, const char *path, const Text *text, long deepest);
bool has_output_file(const Run *run);
/* Refuses to go on if an output option names this input. Opening a file does so too. */
bool file_check_input(Run *run, const char *path);

/* Adds a regular file to the run's `input_digest`, as file_read() does, if that will be needed. */
void file_digest_input(Run *run, const char *path);

/* Has the host write the file (api/output.h). A failure is the command's error. */
void file_write(Run *run, const char *path, const char *bytes, size_t length);

/* The line, from 1, that holds `position`. */
size_t line_at(const char *text, const char *position);

#endif
