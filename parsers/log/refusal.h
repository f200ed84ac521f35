/* Says why a text is no training log, or holds no timing, and what to do about it. */
#pragma once

#include "parsers/log/survey.h"

/* The reason, if the text is surely no log: one of our own outputs, or a document that only quotes
 * a few lines of one. Else NULL. */
const char *refusal_of_document(const Survey *survey);

/* For a log in which nothing timed the training. Caller frees. */
char *refusal_of_log(const Survey *survey, const GArray *facts);
