/* Where an Aleph task keeps its examples: in files that its settings name, in its own text, or in
 * NAME.f and NAME.n. */
#include "base/hash.h"
#include "base/numbers.h"
#include "runtime/file.h"
#include "source/aleph/aleph.h"
#include "source/aleph/aleph_text.h"

#include <libgen.h>

KHASH_SET_INIT_INT(atoms)

typedef struct {
  Run *run;
  Terms *terms;
  Prolog *prolog;
  const char *stem;
  char *background; /* NULL for a folder of held-out examples, which no setting describes */
  ExampleFiles *files;
} ExampleReader;

/* Takes the path, and the text if it is not NULL. */
static bool add_file(ExampleReader *reader, char *path, Text *text, bool positive) {
  VEC_PUSH(*reader->files, (ExampleFile){{path, text ? *text : (Text){0}}, .positive = positive});
  ExampleFile *file = &VEC_LAST(*reader->files);
  if (text)
    *text = (Text){0};
  else if (!file_read(reader->run, path, &file->source.text))
    return false;
  if (!positive)
    aleph_text_strip_denials(&file->source.text);
  return read_example_atoms(reader->run, reader->terms, reader->prolog, &file->source,
                            &file->atoms);
}

/* Aleph is run from the task's folder, so a name is looked for there first. */
static char *named_path(const ExampleReader *reader, const char *name) {
  char *copy = duplicate_string(reader->background), *beside = path_join(dirname(copy), name);
  free(copy);
  if (*name != '/' && (file_exists(reader->run, beside) || !file_exists(reader->run, name)))
    return beside;
  free(beside);
  return duplicate_string(name);
}

static Numbers setting_values(const ExampleReader *reader, const char *name) {
  return reader->background ? aleph_setting(reader->terms, reader->prolog, name) : (Numbers){0};
}

static bool add_named(ExampleReader *reader, const char *setting, bool positive) {
  Numbers names = setting_values(reader, setting);
  bool read = true;
  VEC_EACH (name, names) {
    const char *text = term_string(reader->terms, *name);
    read = read &&
           (*text ? add_file(reader, named_path(reader, text), NULL, positive)
                  : run_bad_input(reader->run, reader->background, 0,
                                  "%s takes a file's name in quotes, or a list of them", setting));
  }
  VEC_FREE(names);
  return read;
}

/* A command reads either the training or the held-out files, and no output may replace any. */
static bool protect_named(const ExampleReader *reader) {
  static const char *const SETTINGS[] = {"train_pos", "train_neg", "test_pos", "test_neg"};
  bool safe = true;
  for (size_t i = 0; has_output_file(reader->run) && i < COUNT_OF(SETTINGS); i++) {
    Numbers names = setting_values(reader, SETTINGS[i]);
    VEC_EACH (name, names) {
      char *path = named_path(reader, term_string(reader->terms, *name));
      safe = safe && file_check_input(reader->run, path);
      free(path);
    }
    VEC_FREE(names);
  }
  return safe;
}

/* Only the positives must be somewhere. */
static bool add_training(ExampleReader *reader, AlephText *own, bool positive) {
  size_t before = reader->files->count;
  if (!add_named(reader, positive ? "train_pos" : "train_neg", positive))
    return false;
  if (reader->files->count > before)
    return true;
  Text *section = positive ? &own->positives : &own->negatives;
  bool listed = section->count || (own->has_examples && positive);
  if (listed && !add_file(reader, duplicate_string(reader->background), section, positive))
    return false;
  char *path = format_string("%s.%c", reader->stem, positive ? 'f' : 'n');
  if (file_exists(reader->run, path) || (positive && !listed && !aleph_is_one_file(reader->stem)))
    return add_file(reader, path, NULL, positive);
  free(path);
  return true;
}

static bool add_training_files(ExampleReader *reader) {
  Source source = {0};
  AlephText own = {0};
  bool read = !reader->background ||
              source_read(reader->run, duplicate_string(reader->background), &source);
  if (read && reader->background)
    own = aleph_source_split(reader->run, &source);
  read = read && add_training(reader, &own, true) && add_training(reader, &own, false);
  aleph_text_free(&own);
  source_free(&source);
  return read;
}

static Term with_argument(Terms *terms, Term atom, size_t position, Term value) {
  Term *args = duplicate(term_args(terms, atom), term_arity(terms, atom), sizeof *args);
  args[position] = value;
  Term changed = term_compound(terms, term_name(terms, atom), args, term_arity(terms, atom));
  free(args);
  return changed;
}

/* Where one argument is declared to be the class and no negative is given, an example with another
 * class is one. */
static void add_wrong_classes(ExampleReader *reader, size_t position) {
  Terms *terms = reader->terms;
  Labelled given = {0};
  example_files_list(reader->files, &given);
  Numbers classes = setting_values(reader, "classes");
  ExampleFile wrong = {{.path = duplicate_string(reader->background)}, .positive = false};
  khash_t(atoms) *seen = kh_init(atoms);
  int unseen;
  VEC_EACH (atom, given.positives) {
    kh_put(atoms, seen, *atom, &unseen);
    if (position < term_arity(terms, *atom))
      numbers_include(&classes, term_args(terms, *atom)[position]);
  }
  VEC_EACH (atom, given.positives)
    for (size_t i = 0;
         !given.negatives.count && position < term_arity(terms, *atom) && i < classes.count; i++) {
      Term other = with_argument(terms, *atom, position, classes.items[i]);
      kh_put(atoms, seen, other, &unseen);
      if (unseen)
        VEC_PUSH(wrong.atoms, other);
    }
  VEC_PUSH(*reader->files, wrong);
  kh_destroy(atoms, seen);
  VEC_FREE(classes);
  labelled_free(&given);
}

bool read_aleph_examples(Run *run, Terms *terms, Prolog *prolog, const char *stem, bool held_out,
                         ExampleFiles *files) {
  char *background = aleph_background_path(stem);
  ExampleReader reader = {
      run, terms, prolog, stem, file_exists(run, background) ? background : NULL, files};
  bool read = protect_named(&reader) && (!held_out || (add_named(&reader, "test_pos", true) &&
                                                       add_named(&reader, "test_neg", false)));
  if (read && files->count)
    run_note(run, "these are the held-out examples that test_pos and test_neg name");
  else
    read = read && add_training_files(&reader);
  size_t dependent = read && reader.background ? aleph_dependent(terms, prolog) : 0;
  if (dependent)
    add_wrong_classes(&reader, dependent - 1);
  free(background);
  return read;
}

void example_files_list(const ExampleFiles *files, Labelled *examples) {
  VEC_EACH (file, *files)
    VEC_APPEND(*(file->positive ? &examples->positives : &examples->negatives), file->atoms.items,
               file->atoms.count);
}

void example_files_free(ExampleFiles *files) {
  VEC_EACH (file, *files) {
    source_free(&file->source);
    VEC_FREE(file->atoms);
  }
  VEC_FREE(*files);
}
