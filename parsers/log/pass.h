/* The one pass over a training log: feeds its bars and its lines, then chooses between them. */
#pragma once

#include "parsers/io/reader.h"
#include "parsers/log/survey.h"

typedef struct Pass Pass;

/* The intake must outlive the pass. */
Pass *pass_new(const Intake *intake);
void pass_free(Pass *pass);

/* From now on, reads by the survey's layouts too. Takes their recipes. */
void pass_follow(Pass *pass, Survey *survey);

/* A RecordSink's `take`. */
bool pass_take(void *pass, const Record *record, GError **error);

/* Whether so many records have been neither a frame nor a timed line that the layout may have
 * changed. */
bool pass_has_lost_track(const Pass *pass);

/* Gives the source its timeline. False if nothing timed any steps. */
bool pass_finish(Pass *pass);
