/* A model's rules in English, for readers who know no Prolog. */
#ifndef LAKATOS_MODEL_SENTENCES_H
#define LAKATOS_MODEL_SENTENCES_H

#include "model/model.h"

/* A column or a concept; in quotes only where it could be misread. */
void write_plain_name(Text *text, const char *name);
/* The same for one of the model's columns. The name of a computed one is a phrase already. */
void write_column_name(Text *text, const Model *model, uint32_t column);
/* As in: risk is "high" */
void write_class_phrase(Text *text, const char *column, const char *value);
/* As in: age is at most 30 or missing */
void write_condition_phrase(Text *text, const Model *model, const Condition *condition);
/* As in: +3 for risk is "high", -200 for price */
void write_awards_phrase(Text *text, const Model *model, const Awards *awards);
/* Whether the rule is of a class, and says only that no other class of its target holds. */
bool is_default_rule(const Model *model, uint32_t predicate, const ModelRule *rule);
/* IF ... AND ... THEN ..., with `space` before each AND and the THEN. */
void write_rule_sentence(Text *text, const Model *model, uint32_t predicate, const ModelRule *rule,
                         const char *space);
/* Its place in the file, from 1. */
size_t rule_number(const Model *model, uint32_t predicate, const ModelRule *rule);
/* Why a row of an evaluated batch has its class: the most precise of the rules that give it, by its
 * number in the file, with the conditions that made its concepts hold. For a score, it is the total
 * and the rules that count the most towards it. */
void write_deciding_rule(Text *text, const Coverage *coverage, const Model *model,
                         const ModelTarget *target, size_t row);

#endif
