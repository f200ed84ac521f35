/* The one pass over a training log: feeds its bars and its lines, then chooses between them. */
#pragma once

#include "parsers/io/reader.h"
#include "parsers/log/survey.h"

typedef struct Pass Pass;

/* The survey must be settled. Both arguments must outlive the pass. */
Pass *pass_new(const Intake *intake, const Survey *survey);
void pass_free(Pass *pass);

/* A RecordSink's `take`. */
bool pass_take(void *pass, const Record *record, GError **error);

/* Gives the source its timeline, or says why there is none. */
bool pass_finish(Pass *pass, GError **error);
