/* A link is inferred where names and values agree. The less the name says, the more the values
 * must. Small whole numbers say nothing, since every table that is numbered from 1 has them. */
#include "source/database/inference.h"

#include "base/numbers.h"

/* Why a column may refer to a parent, from the weakest reason to the strongest. */
typedef enum {
  NO_REASON,
  BY_VALUES,    /* texts, or numbers that are too scattered to meet by chance */
  BY_ROLE,      /* `sender_id` for `users` */
  BY_HIERARCHY, /* `parent_id` or `manager_id` for its own table */
  BY_SHORT_NAME,
  BY_ENDING,
  BY_NAME
} LinkReason;

typedef struct {
  uint32_t child, column, parent;
  LinkReason reason;
  bool is_trusted; /* the name is that of a key, and not of a quantity or a position */
  double share;
} LinkCandidate;

static NameMatch match_parent(const KeyInference *inference, const NameStem *name,
                              uint32_t parent) {
  const TableClues *clues = &inference->clues[parent];
  const NameStem *key = &clues->columns[*inference->database->tables.items[parent].key.items];
  NameMatch by_key = match_names(name, key);
  return MAX(match_names(name, &clues->name), by_key >= NAME_ENDS_ALIKE ? by_key : NAMES_DIFFER);
}

static LinkReason reason_in_role(const KeyInference *inference, const LinkCandidate *link) {
  const NameStem *name = &inference->clues[link->child].columns[link->column];
  const DatabaseTable *table = &inference->database->tables.items[link->child];
  bool to_people = holds_people(&inference->clues[link->parent].name);
  if (link->child != link->parent)
    return to_people && names_person(name) ? BY_ROLE : BY_VALUES;
  /* Somebody is at the top of a hierarchy, whereas every shop has a manager. */
  bool has_top = false;
  VEC_EACH (cell, table->sources.items[link->column].keys)
    has_top |= !cell->bits;
  if (names_relative(name) || (to_people && names_person(name)))
    return BY_HIERARCHY;
  return names_superior(name) && has_top ? BY_ROLE : BY_VALUES;
}

static LinkCandidate propose(const KeyInference *inference, uint32_t child, uint32_t column,
                             uint32_t parent) {
  static const LinkReason REASONS[] = {
      [NAME_IS_SHORTER] = BY_SHORT_NAME, [NAME_ENDS_ALIKE] = BY_ENDING, [NAME_IS_SAME] = BY_NAME};
  const DatabaseTable *tables = inference->database->tables.items;
  const TableClues *clues = &inference->clues[parent];
  const NameStem *name = &inference->clues[child].columns[column];
  LinkCandidate link = {child, column, parent, .reason = NO_REASON};
  bool is_own_key = tables[child].key.count == 1 && *tables[child].key.items == column;
  if (clues->claim < COMES_FIRST ||
      (is_own_key && (child == parent || !outranks(inference, parent, child))))
    return link;
  NameMatch match = match_parent(inference, name, parent);
  link.reason = match ? REASONS[match] : reason_in_role(inference, &link);
  link.is_trusted = name->mark == MARKED_AS_ID || name->mark == MARKED_IN_WORD ||
                    (name->mark && name->mark == clues->columns[*tables[parent].key.items].mark);
  return link;
}

/* Saves converting the columns that nothing speaks for. */
static bool is_worth_measuring(const KeyInference *inference, const LinkCandidate *link) {
  const DatabaseTable *tables = inference->database->tables.items, *parent = &tables[link->parent];
  const NameStem *name = &inference->clues[link->child].columns[link->column];
  if (link->reason != BY_VALUES)
    return link->reason;
  const char *text = first_key_text(&parent->sources.items[*parent->key.items]);
  Readings readings;
  if (!text)
    return name->mark >= MARKED_AS_CODE;
  return !read_date(text, &readings) && !read_time(text, &readings) &&
         (name->mark || column_at(&tables[link->child], link->column)->values.count);
}

static const KeyIndex *index_of_key(KeyInference *inference, uint32_t table) {
  TableClues *clues = &inference->clues[table];
  const DatabaseTable *parent = &inference->database->tables.items[table];
  if (!clues->is_indexed) {
    KeyColumns key = key_columns(parent, &parent->key);
    clues->index = key_index_new(&key);
    clues->is_indexed = true;
  }
  return &clues->index;
}

static double range_of(const KeyColumns *key) {
  double least = INFINITY, most = -INFINITY;
  for (size_t row = 0; row < key->rows; row++)
    if (key_is_integer(key->columns[0][row])) {
      least = fmin(least, (double)key_integer(key->columns[0][row]));
      most = fmax(most, (double)key_integer(key->columns[0][row]));
    }
  return most - least + 1;
}

/* References range over the parent's keys, whereas a count or a grade stays among the lowest. */
static bool numbers_agree(const KeyInference *inference, const LinkCandidate *link,
                          const KeyOverlap *overlap, const KeyColumns *parents) {
  enum { SCATTERED = 10, ENOUGH_VALUES = 10 };
  const NameStem *name = &inference->clues[link->child].columns[link->column];
  if (link->reason == BY_HIERARCHY || (link->reason >= BY_ENDING && link->is_trusted) ||
      (link->reason == BY_ROLE && link->child == link->parent))
    return true;
  double range = range_of(parents), spread = (double)(overlap->most - overlap->least + 1) / range;
  if (link->reason == BY_VALUES)
    return range >= SCATTERED * (double)parents->rows && overlap->distinct >= ENOUGH_VALUES;
  return !name->is_plural && spread >= (link->reason == BY_NAME || link->is_trusted ? 0.5 : 0.8);
}

/* A few short words, such as grades, may be in two unrelated columns. */
static bool texts_agree(const KeyInference *inference, const LinkCandidate *link,
                        const KeyOverlap *overlap) {
  enum { ENOUGH_FOR_AN_ID = 3, ENOUGH_VALUES = 10 };
  bool is_marked = inference->clues[link->child].columns[link->column].mark >= MARKED_AS_CODE;
  return link->reason > BY_VALUES ||
         overlap->distinct >= (is_marked ? ENOUGH_FOR_AN_ID : ENOUGH_VALUES);
}

/* Texts seldom match by chance, so more of them may dangle. */
static double least_share(const LinkCandidate *link, const SourceColumn *column) {
  if (first_key_text(column))
    return link->reason >= BY_ENDING ? 0.5 : 0.8;
  return link->reason >= BY_HIERARCHY ? 0.8 : 0.9;
}

/* A table may be a sample, so under a plain name most keys may dangle, or there may be none yet. */
static bool values_agree(KeyInference *inference, LinkCandidate *link) {
  const DatabaseTable *child = &inference->database->tables.items[link->child];
  bool is_plain = link->reason == BY_NAME && link->is_trusted &&
                  inference->clues[link->parent].claim >= MARKED_NAME;
  double enough = is_plain ? 0.1 : least_share(link, &child->sources.items[link->column]);
  const KeyIndex *parents = index_of_key(inference, link->parent);
  KeyColumns children = key_columns(child, &(Numbers){&link->column, 1, 1});
  KeyOverlap overlap = measure_overlap(&children, parents, enough);
  link->share = matched_share(&overlap);
  if (!overlap.present || !parents->key.rows)
    return is_plain && link->child != link->parent;
  if (link->share < enough || (link->child == link->parent && 2 * overlap.own > overlap.matched))
    return false;
  return overlap.least <= overlap.most ? numbers_agree(inference, link, &overlap, &parents->key)
                                       : texts_agree(inference, link, &overlap);
}

static int compare_candidates(const LinkCandidate *a, const LinkCandidate *b) {
  return a->reason != b->reason ? COMPARE(a->reason, b->reason) : COMPARE(a->share, b->share);
}

/* Parents that fit equally well are the same things if the name or the texts say so. */
static bool may_break_tie(const RelationalDatabase *database, const LinkCandidate *link) {
  return link->reason >= BY_ENDING ||
         first_key_text(&database->tables.items[link->child].sources.items[link->column]);
}

static void note_tie(const RelationalDatabase *database, const LinkCandidate *link,
                     uint32_t other) {
  const DatabaseTable *tables = database->tables.items;
  run_note(database->run,
           "%s.%s may refer to %s or to %s, so it is not linked; --link can say which",
           tables[link->child].name, column_at(&tables[link->child], link->column)->name,
           tables[link->parent].name, tables[other].name);
}

static LinkCandidate best_parent(KeyInference *inference, uint32_t child, uint32_t column) {
  LinkCandidate best = {0};
  int tied = NO_TABLE;
  for (uint32_t parent = 0; parent < inference->database->tables.count; parent++) {
    LinkCandidate link = propose(inference, child, column, parent);
    if (link.reason < best.reason || !is_worth_measuring(inference, &link) ||
        !make_keyed(inference, child, column) || !values_agree(inference, &link))
      continue;
    int order = compare_candidates(&link, &best);
    if (order > 0)
      tied = NO_TABLE;
    else if (!order && !may_break_tie(inference->database, &link))
      tied = (int)parent;
    else if (!order && outranks(inference, parent, best.parent))
      order = 1;
    best = order > 0 ? link : best;
  }
  if (tied != NO_TABLE)
    note_tie(inference->database, &best, (uint32_t)tied);
  return tied == NO_TABLE ? best : (LinkCandidate){0};
}

/* A column of texts may refer to a namesake that is not its table's key, as `sku` or `email` do. */
static bool link_to_namesake(KeyInference *inference, uint32_t child, uint32_t column,
                             uint32_t parent) {
  enum { ENOUGH_VALUES = 10 };
  static const double ENOUGH = 0.9;
  RelationalDatabase *database = inference->database;
  const DatabaseTable *from = &database->tables.items[child], *to = &database->tables.items[parent];
  const Column *own = column_at(from, column), *same = table_find(to->table, own->name);
  if (parent == child || !same || own->values.count < ENOUGH_VALUES ||
      same->values.count != to->table->rows || has_link(database, child, parent) ||
      has_link(database, parent, child) ||
      (own->values.count == from->table->rows && !outranks(inference, parent, child)))
    return false;
  uint32_t key = (uint32_t)(same - to->table->columns.items);
  if (!make_keyed(inference, parent, key) || !make_keyed(inference, child, column) ||
      !looks_like_a_name(to, key))
    return false;
  KeyColumns parents = key_columns(to, &(Numbers){&key, 1, 1});
  KeyColumns children = key_columns(from, &(Numbers){&column, 1, 1});
  KeyIndex index = key_index_new(&parents);
  KeyOverlap overlap = measure_overlap(&children, &index, ENOUGH);
  key_index_free(&index);
  if (index.repeated != NO_ROW || matched_share(&overlap) < ENOUGH)
    return false;
  add_inferred(database, child, &(Numbers){&column, 1, 1}, parent, &(Numbers){&key, 1, 1});
  return true;
}

static void warn_of_repeats(const KeyInference *inference, uint32_t child, uint32_t column,
                            uint32_t parent) {
  const DatabaseTable *tables = inference->database->tables.items, *table = &tables[parent];
  const NameStem *name = &inference->clues[child].columns[column];
  if (parent == child || !name->mark || inference->clues[parent].claim >= MARKED_NAME ||
      match_names(name, &inference->clues[parent].name) != NAME_IS_SAME)
    return;
  for (uint32_t c = 0; c < table->sources.count; c++) {
    bool is_named = claim_of(inference, parent, c) == OWN_NAME && table->sources.items[c].is_keyed;
    uint32_t row = is_named ? find_repeat(table, &(Numbers){&c, 1, 1}) : NO_ROW;
    if (row == NO_ROW)
      continue;
    Text key = {0};
    key_text(&key, table, c, row);
    run_warn(inference->database->run,
             "%s:%u: the key '%s' is in several rows of %s.%s, so %s.%s is not linked to it; "
             "remove the repeats",
             table->table->path, table->table->lines.items[row], key.items, table->name,
             column_at(table, c)->name, tables[child].name,
             column_at(&tables[child], column)->name);
    VEC_FREE(key);
    return;
  }
}

/* A row of the same time is not visible, so a link through a time cannot stand in for one through
 * its other columns. */
static bool is_linked_already(const RelationalDatabase *database, uint32_t child, uint32_t column) {
  VEC_EACH (link, database->foreign_keys) {
    bool covers = link->child == child && numbers_have(&link->child_columns, column);
    VEC_EACH (part, link->child_columns)
      covers = covers &&
               (*part == column || !may_be_time(database, &database->tables.items[child], *part));
    if (covers)
      return true;
  }
  return false;
}

static void link_column(KeyInference *inference, uint32_t child, uint32_t column) {
  RelationalDatabase *database = inference->database;
  LinkCandidate best = best_parent(inference, child, column);
  if (best.reason) {
    add_inferred(database, child, &(Numbers){&column, 1, 1}, best.parent,
                 &database->tables.items[best.parent].key);
    return;
  }
  for (uint32_t parent = 0; parent < database->tables.count; parent++) {
    if (link_to_namesake(inference, child, column, parent))
      return;
    warn_of_repeats(inference, child, column, parent);
  }
}

void infer_single_links(KeyInference *inference) {
  RelationalDatabase *database = inference->database;
  for (uint32_t child = 0; child < database->tables.count; child++) {
    const DatabaseTable *table = &database->tables.items[child];
    for (uint32_t c = 0; !table->declares_links && c < table->sources.count; c++)
      if (!run_stopped(database->run) && is_free(database, child, c) &&
          !is_linked_already(database, child, c))
        link_column(inference, child, c);
  }
}
