#include "source/database/inference.h"

#include "base/numbers.h"
#include "source/table/settle.h"

KeyInference inference_start(RelationalDatabase *database) {
  KeyInference inference = {database, NEW(TableClues, database->tables.count)};
  VEC_EACH (table, database->tables) {
    uint32_t index = index_of(database, table);
    TableClues *clues = &inference.clues[index];
    clues->name = table_stem(table->name);
    clues->columns = NEW(NameStem, table->sources.count + 1);
    for (uint32_t c = 0; c < table->sources.count; c++) {
      SourceColumn *source = &table->sources.items[c];
      clues->columns[c] = column_stem(column_at(table, c)->name);
      IdMark enough = source->is_ignored ? MARKED_IN_WORD : MARKED_AS_ID;
      source->is_keyed |= clues->columns[c].mark >= enough && may_be_key(database, index, c);
    }
  }
  return inference;
}

static bool is_whole(double number) { return number == floor(number) && fabs(number) < 0x1p53; }

bool make_keyed(const KeyInference *inference, uint32_t index, uint32_t c) {
  DatabaseTable *table = &inference->database->tables.items[index];
  SourceColumn *source = &table->sources.items[c];
  const Column *column = column_at(table, c);
  if (source->is_keyed)
    return true;
  /* Such dates have lost their texts. */
  if (!column->keep || source->has_blobs || !may_be_key(inference->database, index, c) ||
      (type_is_temporal(column->type) && column->numbers.count))
    return false;
  VEC_EACH (number, column->numbers)
    if (!isnan(*number) && !is_whole(*number))
      return false;
  KeyCell *by_code = NEW(KeyCell, column->values.count + 1);
  for (size_t i = 0; i < column->values.count; i++)
    by_code[i + 1] = key_of_text(column->values.items[i], &table->key_texts);
  for (size_t row = 0; row < table->table->rows; row++) {
    double number = column_number(column, row);
    VEC_PUSH(source->keys,
             isnan(number) ? by_code[column_code(column, row)] : key_of_integer((int64_t)number));
  }
  free(by_code);
  return source->is_keyed = true;
}

static size_t count_missing(const DatabaseTable *table, const Numbers *columns) {
  KeyColumns key = key_columns(table, columns);
  size_t missing = 0;
  for (size_t row = 0; row < key.rows; row++)
    missing += key_is_missing(&key, row);
  return missing;
}

static bool names_other_table(const KeyInference *inference, uint32_t table, const NameStem *name) {
  for (uint32_t other = 0; other < inference->database->tables.count; other++)
    if (other != table && match_names(name, &inference->clues[other].name) >= NAME_ENDS_ALIKE)
      return true;
  return false;
}

KeyClaim claim_of(const KeyInference *inference, uint32_t table, uint32_t column) {
  const TableClues *clues = &inference->clues[table];
  const NameStem *name = &clues->columns[column];
  bool is_id = name->mark == MARKED_AS_ID || (name->mark && !column);
  if ((is_id && !*name->stem) || ((name->mark || !column) && !strcmp(name->stem, clues->name.stem)))
    return OWN_NAME;
  if (names_other_table(inference, table, name))
    return is_id ? BORROWED_NAME : NO_CLAIM;
  if (is_id || (name->mark && match_names(name, &clues->name)))
    return MARKED_NAME;
  return column ? NO_CLAIM : COMES_FIRST;
}

/* A column that is plainly named as the key may lack some cells. */
static bool names_rows(const KeyInference *inference, uint32_t index, uint32_t column,
                       KeyClaim claim) {
  const DatabaseTable *table = &inference->database->tables.items[index];
  Numbers columns = {&column, 1, 1};
  size_t most_missing = claim >= MARKED_NAME ? table->table->rows / ENOUGH_CELLS + 1 : 0;
  return make_keyed(inference, index, column) && count_missing(table, &columns) <= most_missing &&
         find_repeat(table, &columns) == NO_ROW;
}

/* What --link refers to is as good as declared. */
static bool take_referred_key(RelationalDatabase *database, uint32_t index) {
  DatabaseTable *table = &database->tables.items[index];
  VEC_EACH (link, database->foreign_keys)
    if (link->parent == index && !table->key.count)
      VEC_APPEND(table->key, link->parent_columns.items, link->parent_columns.count);
  return table->key.count;
}

static void infer_single_key(KeyInference *inference, uint32_t index) {
  DatabaseTable *table = &inference->database->tables.items[index];
  table->key_origin = KEY_INFERRED;
  for (KeyClaim claim = OWN_NAME; claim > NO_CLAIM; claim--) {
    if (claim == COMES_FIRST && take_referred_key(inference->database, index))
      return;
    for (uint32_t c = 0; c < table->sources.count; c++)
      if (claim_of(inference, index, c) == claim && names_rows(inference, index, c, claim)) {
        VEC_PUSH(table->key, c);
        return;
      }
  }
}

Numbers unique_prefix(const KeyInference *inference, uint32_t index) {
  enum { WIDEST = 4 };
  const DatabaseTable *table = &inference->database->tables.items[index];
  Numbers prefix = {0};
  for (uint32_t c = 0; c < MIN(table->sources.count, WIDEST) && make_keyed(inference, index, c);
       c++) {
    VEC_PUSH(prefix, c);
    if (c && !count_missing(table, &prefix) && find_repeat(table, &prefix) == NO_ROW)
      return prefix;
  }
  VEC_FREE(prefix);
  return prefix;
}

static bool is_referred_to(const RelationalDatabase *database, uint32_t table) {
  VEC_EACH (link, database->foreign_keys)
    if (link->parent == table && *link->parent_columns.items == 0)
      return true;
  return false;
}

/* Amounts may differ from row to row by chance, and repeat when the model is applied. */
bool looks_like_a_name(const DatabaseTable *table, uint32_t column) {
  const char *text = first_key_text(&table->sources.items[column]);
  Readings readings;
  return text && table->table->rows >= ENOUGH_CELLS && !read_amount(text, &readings) &&
         !read_date(text, &readings) && !read_time(text, &readings);
}

/* Predictions are given by key, so the target's table is worth one of several columns. */
static void infer_target_key(KeyInference *inference) {
  RelationalDatabase *database = inference->database;
  DatabaseTable *table = &database->tables.items[database->target];
  table->key = unique_prefix(inference, database->target);
  bool plausible = true;
  VEC_EACH (column, table->key)
    plausible &= inference->clues[database->target].columns[*column].mark >= MARKED_AS_CODE ||
                 is_linking(database, database->target, *column) ||
                 may_be_time(database, table, *column);
  table->key.count = plausible ? table->key.count : 0;
}

static void confirm_key(KeyInference *inference, uint32_t index) {
  RelationalDatabase *database = inference->database;
  DatabaseTable *table = &database->tables.items[index];
  bool is_target = has_target(database) && index == database->target;
  if (table->key_origin == KEY_INFERRED && inference->clues[index].claim == COMES_FIRST &&
      !is_referred_to(database, index) && !(is_target && looks_like_a_name(table, 0)))
    VEC_FREE(table->key);
  if (is_target && !table->key.count)
    infer_target_key(inference);
}

/* A column that is named for a table that was left out is still no quantity. */
static void mark_lost_references(const KeyInference *inference) {
  const RelationalDatabase *database = inference->database;
  VEC_EACH (name, database->left_out) {
    NameStem lost = table_stem(*name);
    VEC_EACH (table, database->tables)
      for (uint32_t c = 0; c < table->sources.count; c++) {
        const NameStem *column = &inference->clues[index_of(database, table)].columns[c];
        table->sources.items[c].is_reference |=
            column->mark && match_names(column, &lost) >= NAME_ENDS_ALIKE;
      }
    name_stem_free(&lost);
  }
}

static void note_inferences(const RelationalDatabase *database) {
  Text keys = {0}, links = {0};
  VEC_EACH (table, database->tables)
    if (table->key.count && table->key_origin == KEY_INFERRED) {
      text_add(&keys, keys.count ? ", " : "");
      add_column_names(&keys, table, &table->key);
    }
  VEC_EACH (link, database->foreign_keys)
    if (link->origin == KEY_INFERRED) {
      text_add(&links, links.count ? ", " : "");
      add_link_name(&links, database, link);
    }
  if (keys.count)
    run_note(database->run, "inferred keys: %s", keys.items);
  if (links.count)
    run_note(database->run, "inferred links, which --link and --ignore can correct: %s",
             links.items);
  VEC_FREE(keys);
  VEC_FREE(links);
}

static void free_clues(KeyInference *inference) {
  for (size_t t = 0; t < inference->database->tables.count; t++) {
    TableClues *clues = &inference->clues[t];
    for (size_t c = 0; c < inference->database->tables.items[t].sources.count; c++)
      name_stem_free(&clues->columns[c]);
    free(clues->columns);
    name_stem_free(&clues->name);
    key_index_free(&clues->index);
  }
  free(inference->clues);
}

void inference_finish(KeyInference *inference) {
  RelationalDatabase *database = inference->database;
  for (uint32_t t = 0; t < database->tables.count; t++) {
    const Numbers *key = &database->tables.items[t].key;
    if (!key->count)
      infer_single_key(inference, t);
    /* A key that is known from elsewhere needs no name. */
    KeyClaim claim = key->count == 1 ? claim_of(inference, t, *key->items) : NO_CLAIM;
    inference->clues[t].claim = key->count == 1 && !claim ? MARKED_NAME : claim;
  }
  infer_composite_links(inference);
  infer_single_links(inference);
  for (uint32_t t = 0; t < database->tables.count; t++)
    confirm_key(inference, t);
  mark_lost_references(inference);
  sort_links(database);
  note_inferences(database);
  free_clues(inference);
}
