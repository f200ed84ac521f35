/* One diagnosis, as its page gives it: when it applies, and what to tell the user. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Mustache text under the page's headings. */
typedef enum {
    TEXT_HEADLINE,
    TEXT_EVIDENCE,
    TEXT_CANDIDATES,
    TEXT_CONFIRM,
    TEXT_FIX,
    TEXT_FUTILE,
    TEXT_COUNT
} RuleText;

typedef struct {
    char *name;
    char *path; /* for error messages */
    int query_line;
    GStrv patterns; /* those it can explain; "run" means it is asked once about the whole run */
    char *cause;
    int rank;     /* of the rules that apply to a pattern, the highest explains it */
    bool is_work; /* the time is spent, not lost: never more than `info` */
    char *query;
    char *text[TEXT_COUNT]; /* NULL where the page has no such section */
    int text_line[TEXT_COUNT];
} Rule;

typedef struct {
    GPtrArray *rules;   /* highest rank first */
    json_t *frameworks; /* for each framework, and for "default", how it spells each option */
} RuleBook;

void rule_free(Rule *rule);
bool rule_explains(const Rule *rule, const char *pattern);

/* The page's heading for it, and the key under which a finding holds it. */
const char *rule_text_heading(RuleText text);
const char *rule_text_key(RuleText text);

RuleBook *rule_book_new(void);
void rule_book_free(RuleBook *book);

/* Takes the rule, which replaces any of the same name. */
void rule_book_add(RuleBook *book, Rule *rule);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rule, rule_free)
