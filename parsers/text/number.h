/* Numbers as logs print them, in any locale, each with the size of its last printed digit. */
#pragma once

#include "parsers/text/span.h"

typedef struct {
    double value;
    double quantum;
} Number;

/* What the comma in "1,234" does. In "0,234", "1,23" and "1.234,5" it is always decimal. */
typedef enum {
    COMMA_IS_DECIMAL,
    COMMA_GROUPS_THOUSANDS,
    COMMA_IS_NO_POINT,         /* it groups thousands, or else ends the number */
    ANY_MARK_GROUPS_THOUSANDS, /* the number is whole: "1.234", "1'234" and "1 234" too */
} CommaRole;

/* Reads the unsigned decimal that starts `text`. Returns its end, or NULL if there is none. */
const char *number_scan(Span text, CommaRole comma, Number *number);

typedef struct {
    Number number;    /* in seconds, if it is a duration */
    bool is_duration; /* "1:02:03", "120ms", "1m 30s" */
    bool is_scaled;   /* "1.2k" */
} Quantity;

/* The same, with any multiplier or units of time. It takes no word that labels what follows. */
const char *quantity_scan(Span text, CommaRole comma, Quantity *quantity);

/* A quantity that is known to be one. Takes "1.2k", and gives "1:02:03", "120ms" and "1m 30s" in
 * seconds. */
bool number_parse(Span text, CommaRole comma, Number *number);

/* The leading number of a table cell, or NAN for "[N/A]", "-" and the like. */
double number_in_cell(Span cell, CommaRole comma);

/* The seconds in the unit that `word` names, such as "min"; 0 if it names none. */
double seconds_in_unit(Span word);
