/* Aggregates in English, in the database's own names. */
#include "model/linked/schema.h"

#include "model/model_columns.h"
#include "model/sentences.h"

static const Link *link_to(const Model *model, const Aggregate *aggregate, uint32_t row) {
  return &model->schema->links.items[aggregate->join.steps[row - 1].link];
}

uint32_t subject_row(const Model *model, const Aggregate *aggregate) {
  uint32_t row = last_of_many(model->schema, &aggregate->join);
  return row ? row : takes_value(aggregate) ? aggregate->row : aggregate->join.count;
}

static bool counts_days(const Model *model) {
  return model_column_type(model, model->schema->tables.items->time) == TYPE_DATE;
}

static void write_window(Text *text, const Model *model, const Aggregate *aggregate,
                         const RowFilter *filter) {
  if (filter->row != subject_row(model, aggregate))
    text_printf(text, "%s in the ", link_to(model, aggregate, filter->row)->name);
  text_add(text, "last ");
  cell_write(text, TYPE_NUMBER, filter->window);
  text_add(text, !counts_days(model) ? "" : filter->window == 1 ? " day" : " days");
}

/* A column's name gives its table, which is not enough where several links lead there. */
static void write_which_row(Text *text, const Model *model, const Aggregate *aggregate,
                            uint32_t row) {
  const Link *link = link_to(model, aggregate, row);
  if (row != subject_row(model, aggregate) &&
      strcmp(link->name, model->schema->tables.items[link->to].name) != 0)
    text_printf(text, " at %s", link->name);
}

static void write_test(Text *text, const Model *model, const Aggregate *aggregate,
                       const RowFilter *filter) {
  write_condition_phrase(text, model, &filter->test);
  write_which_row(text, model, aggregate, filter->row);
}

static void write_links(Text *text, const Model *model, const Aggregate *aggregate) {
  for (uint32_t row = subject_row(model, aggregate); row;) {
    text_add(text, link_to(model, aggregate, row)->name);
    row = aggregate->join.steps[row - 1].from;
    text_add(text, row ? " of " : "");
  }
}

void write_existence_phrase(Text *text, const Model *model, const Aggregate *count, bool exists) {
  text_add(text, exists ? "there is a linked row in " : "there is no linked row in ");
  write_links(text, model, count);
  for (uint32_t i = 0; i < count->filter_count; i++) {
    const RowFilter *filter = &count->filters[i];
    text_add(text, i ? " and " : " such that ");
    if (filter->window > 0)
      text_add(text, filter->row == subject_row(model, count) ? "it is in the " : "it has its ");
    (filter->window > 0 ? write_window : write_test)(text, model, count, filter);
  }
}

void write_linked_rows_phrase(Text *text, const Model *model, const Aggregate *aggregate) {
  write_links(text, model, aggregate);
  for (uint32_t i = 0; i < aggregate->filter_count; i++) {
    const RowFilter *filter = &aggregate->filters[i];
    text_add(text, i ? ", " : " (");
    (filter->window > 0 ? write_window : write_test)(text, model, aggregate, filter);
  }
  text_add(text, aggregate->filter_count ? ")" : "");
}

static void write_value(Text *text, const Model *model, const Aggregate *aggregate) {
  uint32_t table = table_of_row(model->schema, &aggregate->join, aggregate->row);
  if (aggregate->row != subject_row(model, aggregate))
    text_printf(text, "%s.", model->schema->tables.items[table].name);
  text_add(text, aggregate->value != ROW_AGE ? name_in_table(model, table, aggregate->value)
                 : counts_days(model)        ? "age in days"
                                             : "age");
  write_which_row(text, model, aggregate, aggregate->row);
}

void write_aggregate_phrase(Text *text, const Model *model, const Aggregate *aggregate) {
  if (aggregate->function != AGGREGATE_VALUE)
    text_printf(text, "%s%s",
                aggregate->function == AGGREGATE_SUM ? "total" : function_name(aggregate->function),
                takes_value(aggregate) ? " " : "");
  if (takes_value(aggregate))
    write_value(text, model, aggregate);
  text_add(text, " of ");
  write_linked_rows_phrase(text, model, aggregate);
  if (aggregate->function == AGGREGATE_SHARE) {
    text_add(text, " where ");
    write_test(text, model, aggregate, &aggregate->counted);
  }
  if (aggregate->comparison)
    text_printf(text, " %s %s", aggregate->comparison == MINUS_OWN ? "minus" : "divided by",
                model->columns.items[aggregate->own]);
}
