/* Puts every clue beside one stream's counter, and has the jury hear them. */
#pragma once

#include "parsers/infer/evidence.h"

enum {
    MOST_WITNESSES = 32
};

static const double LEAST_BELIEF = 0.25; /* in a witness, for it to be used */

typedef struct {
    const Evidence *evidence;
    Trial *trial;
    Progression progression;
    GArray *positions; /* of Position */
    GArray *rows;      /* of guint, beside them: each line's row in the stream */
    Witness witnesses[MOST_WITNESSES];
    Use uses[MOST_WITNESSES];
    guint count;
    bool runs_on; /* the counter does, across epochs */
} Hearing;

/* Fills in what the trial's counter shows. With no `lines`, there are no witnesses. */
Hearing *hearing_hold(const Evidence *evidence, Trial *trial);
void hearing_free(Hearing *hearing);

/* What a part of the step would mean if it were the only timer. Its numbers are not kept. */
Witness hearing_alone(const Hearing *hearing, const Use *part);

/* What the clue claims of this counter's steps; NO_FIELD if it is about others. */
Field claim_of(const Hearing *hearing, const Clue *clue);

/* A line belongs to the counter before it, unless one stands before every counter and none after.
 */
LineRole role_of(const Stream *other, const Stream *stream);

/* Whether it measures all the time that passes, and not only that of the steps. */
bool encloses(const Witness *witness);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hearing, hearing_free)
