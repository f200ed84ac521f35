/* For a capture that lists processes: tells the trainers from their loaders' workers, and sums both
 * up into the tracks of the job. A reader's own state opens with a JobCapture. */
#pragma once

#include "parsers/telemetry/capture.h"

typedef struct {
    Capture capture;
    GPtrArray *members; /* in the order of their births */
    GHashTable *by_id;  /* the latest to have each */
} JobCapture;

/* What is known of a process. Any of the texts may be empty. */
typedef struct {
    Span id, parent;
    bool only_forked; /* it runs its parent's program */
    Span name, program;
} Lineage;

void *job_capture_new(const Intake *intake, size_t size);
void job_capture_free(void *job);

/* Unless it `is_born`, this describes the process that has the id already, if one has. */
void job_describe_process(JobCapture *job, bool is_born, Lineage lineage);

/* Ignored unless the process has been described. */
void job_add_process(JobCapture *job, Span id, const Sample *sample);

/* Call it once, after the last poll. It labels each process, and adds the job's and the storage's
 * tracks and the count of workers. */
void job_sum_up(JobCapture *job);
