/* Tells which kind of task a path names. */
#include "bias/bias.h"
#include "runtime/file.h"
#include "source/readers.h"

#include <dirent.h>
#include <libgen.h>
#include <unistd.h>

static const char *const POPPER_FILES[] = {"bias.pl", "bk.pl", "exs.pl"};

static bool is_popper_folder(const Run *run, const char *folder) {
  bool found = false;
  for (size_t i = 0; !found && i < COUNT_OF(POPPER_FILES); i++)
    found = file_exists_in(run, folder, POPPER_FILES[i]);
  return found;
}

static bool has_extension(const char *path, const char *letters) {
  size_t length = strlen(path);
  return length > 2 && path[length - 2] == '.' && strchr(letters, path[length - 1]);
}

static char *stem_of(const char *path) { return allocated(strndup(path, strlen(path) - 2)); }

static int is_aleph_background(const struct dirent *entry) {
  return *entry->d_name != '.' && has_extension(entry->d_name, "b");
}

/* Returns how many Aleph tasks the folder holds, and sets the stem of the first. */
static int aleph_stems(const char *folder, char **first) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_aleph_background, alphasort);
  if (count > 0) {
    char *file = path_join(folder, entries[0]->d_name);
    *first = stem_of(file);
    free(file);
  }
  for (int i = 0; i < count; i++)
    free(entries[i]);
  free(entries);
  return MAX(count, 0);
}

bool is_task_folder(const Run *run, const char *folder) {
  char *stem = NULL;
  bool found = run->options.bias_file || run->options.bk_file || run->options.ex_file ||
               is_popper_folder(run, folder) || aleph_stems(folder, &stem);
  free(stem);
  return found;
}

static bool is_aleph_stem(const Run *run, const char *path) {
  char *background = format_string("%s.b", path);
  bool found = file_exists(run, background);
  free(background);
  return found;
}

static bool is_task_file(const char *name) {
  bool found = has_extension(name, "bfn");
  for (size_t i = 0; i < COUNT_OF(POPPER_FILES); i++)
    found |= !strcmp(name, POPPER_FILES[i]);
  return found;
}

/* `levels` of subfolders are included. */
static bool protect_folder(Run *run, const char *folder, int levels) {
  DIR *entries = opendir(folder);
  bool safe = true;
  for (const struct dirent *entry; safe && entries && (entry = readdir(entries));) {
    char *path = path_join(folder, entry->d_name);
    /* Only a regular file can be read twice. */
    if (!strcmp(entry->d_name, "bias.pl") && entry->d_type == DT_REG && levels &&
        !access(path, R_OK))
      safe = file_check_input(run, path) && bias_protect_included(run, path);
    else if (is_task_file(entry->d_name))
      safe = file_check_input(run, path);
    else if (levels && *entry->d_name != '.' && entry->d_type != DT_REG)
      safe = protect_folder(run, path, levels - 1);
    free(path);
  }
  if (entries)
    closedir(entries);
  return safe;
}

bool task_protect_files(Run *run, const char *path) {
  if (!has_output_file(run))
    return true;
  char *copy = duplicate_string(path);
  uint64_t digest = run->input_digest;
  bool safe = protect_folder(run, folder_exists(path) ? path : dirname(copy), 1);
  run->input_digest = digest; /* what was only looked at is no part of the task */
  free(copy);
  return safe;
}

/* Returns NULL, or a complaint that the caller frees. */
static char *locate(Run *run, const char *path, TaskPlace *place) {
  static const char WANTED[] = "a task is a folder with bk.pl, exs.pl and bias.pl, or Aleph's "
                               "NAME.b, NAME.f and NAME.n, or its one file NAME.pl";
  bool is_file = file_exists(run, path);
  int stems = file_exists_in(run, path, "bias.pl") ? 0 : aleph_stems(path, &place->path);
  place->aleph = true;
  if (stems > 1)
    return format_string("this folder holds %d Aleph tasks; name one, such as %s", stems,
                         place->path);
  if (stems)
    return NULL;
  if (is_popper_folder(run, path))
    *place = (TaskPlace){duplicate_string(path), false};
  else if (is_aleph_stem(run, path) || is_aleph_file(run, path))
    place->path = duplicate_string(path);
  else if (is_file && has_extension(path, "bfn"))
    place->path = stem_of(path);
  else
    return format_string("%s; %s",
                         is_file               ? "this file is not a task"
                         : folder_exists(path) ? "this folder holds no task"
                                               : "no such file or folder",
                         WANTED);
  return NULL;
}

/* Fails the run if the path names no task, or several. */
static bool task_locate(Run *run, const char *path, TaskPlace *place) {
  *place = (TaskPlace){0};
  if (!task_protect_files(run, path))
    return false;
  if (run->options.bias_file || run->options.bk_file || run->options.ex_file)
    return (place->path = duplicate_string(path));
  char *complaint = locate(run, path, place);
  if (!complaint)
    return true;
  run_bad_input(run, path, 0, "%s", complaint);
  free(complaint);
  free(place->path);
  *place = (TaskPlace){0};
  return false;
}

Task *task_read_again(Run *run, const char *path, const Task *loaded) {
  TaskPlace place;
  if (!task_locate(run, path, &place))
    return NULL;
  Task *task = task_new(run);
  if (loaded && loaded->prolog) {
    task->terms = loaded->terms;
    task->prolog = loaded->prolog;
  }
  bool read = (place.aleph ? read_aleph_task : read_popper_task)(task, place.path);
  free(place.path);
  if (!read)
    task_free(task);
  return read ? task : NULL;
}

Task *task_read(Run *run, const char *path) { return task_read_again(run, path, NULL); }

static TaskPlace background_of(const TaskPlace *task) {
  return (TaskPlace){task->aleph ? aleph_background_path(task->path)
                                 : path_join(task->path, "bk.pl"),
                     task->aleph};
}

/* Held-out examples are in exs.pl, or in files named like those of the Aleph task above. */
static void locate_held_out(const Run *run, const char *folder, const TaskPlace *above,
                            TaskPlace *examples) {
  const char *slash = strrchr(above->path, '/');
  char *stem = path_join(folder, slash ? slash + 1 : above->path);
  char *positives = format_string("%s.f", stem);
  if (file_exists_in(run, folder, "exs.pl"))
    *examples = (TaskPlace){duplicate_string(folder), false};
  else if (above->aleph && file_exists(run, positives))
    *examples = (TaskPlace){duplicate_string(stem), true};
  free(positives);
  free(stem);
}

bool examples_locate(Run *run, const char *path, TaskPlace *examples, TaskPlace *background) {
  TaskPlace own = {0}, above = {0};
  if (run->options.bk_file) {
    background->path = duplicate_string(run->options.bk_file);
    return task_locate(run, path, examples);
  }
  char *parent = path_join(path, "..");
  free(locate(run, path, &own));
  if (own.path)
    *background = background_of(&own);
  if (!(own.path && file_exists(run, background->path))) {
    char *complaint = locate(run, parent, &above);
    if (!complaint)
      locate_held_out(run, path, &above, examples);
    free(complaint);
  }
  if (examples->path) {
    free(background->path);
    *background = background_of(&above);
  }
  free(own.path);
  free(above.path);
  free(parent);
  return examples->path ? task_protect_files(run, background->path)
                        : task_locate(run, path, examples);
}
