/* A pattern is what was measured; the rules give it a cause. Also the ledger of lost time. */
#pragma once

#include "analyzer/detect/stats.h"

#include <jansson.h>
#include <stdint.h>

/* Seconds, kept by equal parts of the run so that their scatter gives an uncertainty. */
enum {
    ACCOUNT_PARTS = 12
};

typedef struct {
    double part[ACCOUNT_PARTS];
} Account;

double account_total(const Account *account);
void account_add(Account *sum, const Account *other, double sign);

/* A stretch of the log's clock. */
typedef struct {
    double from, to;
} Window;

typedef struct {
    const char *name;
    json_t *figures; /* docs/rules.md lists them */
    Account lost;
    double share;      /* of the run, or of the samples; NAN until the budget is drawn up */
    bool from_log;     /* `lost`, `first`, `last` and `focus` apply */
    guint first, last; /* the intervals that it spans */
    guint focus;       /* the one that shows it best */
    uint32_t record;   /* a line that announces it, or 0 */
    GArray *slow;      /* of Window: when it was at work; empty if throughout */
} Pattern;

/* Appends a pattern to `patterns`, which owns it. */
Pattern *pattern_add(GPtrArray *patterns, const char *name);
GPtrArray *patterns_new(void);
Pattern *patterns_find(const GPtrArray *patterns, const char *name);

/* Figures that are not known (NAN, NULL) are left out. */
void figure_set(json_t *figures, const char *name, double value);
void figure_set_count(json_t *figures, const char *name, double value);
void figure_set_text(json_t *figures, const char *name, const char *value);
void figure_set_flag(json_t *figures, const char *name, bool value);
double figure_get(const json_t *figures, const char *name);
