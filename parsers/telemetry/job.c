/* Adds each poll's processes up by role. */
#include "parsers/telemetry/job.h"

#include "parsers/model/values.h"
#include "parsers/telemetry/members.h"

static const float WORKING_PERCENT = 2; /* a validation loader's workers sleep meanwhile */

void *job_capture_new(const Intake *intake, size_t size) {
    JobCapture *job = capture_new(intake, size);
    job->members = g_ptr_array_new_with_free_func(g_free);
    job->by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return job;
}

void job_capture_free(void *job) {
    g_ptr_array_unref(((JobCapture *)job)->members);
    g_hash_table_unref(((JobCapture *)job)->by_id);
    capture_free(job);
}

static Member *member_with(const JobCapture *job, Span id) {
    char key[24];
    g_snprintf(key, sizeof key, "%.*s", (int)MIN(id.length, sizeof key), id.start);
    return g_hash_table_lookup(job->by_id, key);
}

void job_describe_process(JobCapture *job, bool is_born, Lineage lineage) {
    Member *member = member_with(job, lineage.id);
    if (!member || is_born) {
        g_autofree char *id = g_strndup(lineage.id.start, MIN(lineage.id.length, (size_t)16));
        g_autofree char *name =
            member ? g_strdup_printf("%s.%u", id, job->members->len) : g_strdup(id);
        member = g_new(Member, 1);
        *member = (Member){.entity = capture_entity(&job->capture, ENTITY_PROCESS, span_of(name)),
                           .parent = member_with(job, lineage.parent),
                           .is_born = is_born && job->capture.number > 0};
        g_ptr_array_add(job->members, member);
        g_hash_table_insert(job->by_id, g_steal_pointer(&id), member);
    }
    g_autofree char *name = span_to_text(lineage.name);
    g_autofree char *program = span_to_text(lineage.program);
    member->only_forked = lineage.only_forked;
    g_free(member->entity->label);
    member->entity->label = g_strchomp(g_strconcat(name, " ", program, NULL));
}

void job_add_process(JobCapture *job, Span id, const Sample *sample) {
    const Member *member = member_with(job, id);
    if (member) {
        entity_append(member->entity, sample);
        job->capture.samples++;
    }
}

/* The sums of one poll. Its worker's and trainer's measures are divided by their counts at the end.
 */
typedef struct {
    double clock;
    float sum[JOB_MEASURES];
    float trainers, working, waiting;
} Poll;

static void add_to(Poll *poll, Measure measure, float value) {
    float *sum = &poll->sum[measure - JOB_CPU];
    *sum = isnan(*sum) ? value : *sum + (isnan(value) ? 0 : value);
}

static void add_sample(Poll *poll, const Member *member, const float *value, bool is_first) {
    add_to(poll, JOB_CPU, value[PROCESS_CPU]);
    add_to(poll, JOB_CPU_WAIT, value[PROCESS_CPU_WAIT]);
    add_to(poll, JOB_FAULTS, value[PROCESS_FAULTS]);
    add_to(poll, JOB_WORKERS, (float)(member->role == ROLE_WORKER));
    add_to(poll, JOB_BIRTHS, (float)(member->role == ROLE_WORKER && member->is_born && is_first));
    if (member->role == ROLE_TRAINER) {
        poll->trainers++;
        add_to(poll, JOB_TRAINER_CPU, value[PROCESS_CPU]);
        add_to(poll, JOB_TRAINER_CPU_WAIT, value[PROCESS_CPU_WAIT]);
        add_to(poll, JOB_THREADS, value[PROCESS_THREADS]);
        add_to(poll, JOB_MEMORY, value[PROCESS_MEMORY]);
        add_to(poll, JOB_WRITE, value[PROCESS_WRITE]);
    } else if (member->role == ROLE_WORKER &&
               (value[PROCESS_CPU] >= WORKING_PERCENT || value[PROCESS_DISK_WAIT] > 0)) {
        poll->working++;
        add_to(poll, JOB_WORKER_CPU, value[PROCESS_CPU]);
        add_to(poll, JOB_WORKER_CPU_WAIT, value[PROCESS_CPU_WAIT]);
        add_to(poll, JOB_WORKER_DISK_WAIT, value[PROCESS_DISK_WAIT]);
        add_to(poll, JOB_WORKER_READ, value[PROCESS_READ]);
        poll->waiting += (float)(value[PROCESS_DISK_WAIT] > 0);
    }
}

static Poll *sum_polls(const JobCapture *job) {
    Poll *polls = g_new0(Poll, (size_t)job->capture.number + 1);
    for (uint32_t p = 0; p <= job->capture.number; p++) {
        for (int m = 0; m < JOB_MEASURES; m++)
            polls[p].sum[m] = NAN;
    }
    for (guint m = 0; m < job->members->len; m++) {
        const Member *member = job->members->pdata[m];
        for (guint i = 0; i < entity_length(member->entity); i++) {
            Sample sample = entity_sample(member->entity, i);
            polls[sample.number].clock = sample.clock;
            add_sample(&polls[sample.number], member, sample.value, i == 0);
        }
    }
    return polls;
}

/* Workers in an uninterruptible sleep wait for storage, a network share included. */
static void add_storage(Capture *capture, const Poll *poll, const Sample *job) {
    Sample storage = sample_blank(job->clock, job->number);
    storage.value[STORAGE_WAITERS] = poll->waiting;
    storage.value[STORAGE_WAIT] = storage.value[STORAGE_WAITER_WAIT] =
        job->value[JOB_WORKER_DISK_WAIT];
    storage.value[STORAGE_WAITER_READ] = job->value[JOB_WORKER_READ];
    if (poll->waiting * 4 < poll->working) /* among many, one is always in a read */
        storage.value[STORAGE_WAITERS] = 0;
    if (!isnan(storage.value[STORAGE_WAIT]))
        capture_add(capture, ENTITY_STORAGE, span_of(""), &storage);
}

void job_sum_up(JobCapture *job) {
    Capture *capture = &job->capture;
    members_cast(job->members, capture->intake->lexicon);
    g_autofree Poll *polls = sum_polls(job);
    g_autoptr(GArray) counts = values_new();
    for (uint32_t p = 0; p <= capture->number; p++) {
        const Poll *poll = &polls[p];
        if (isnan(poll->sum[JOB_WORKERS - JOB_CPU]))
            continue;
        Sample sample = sample_blank(poll->clock, p);
        for (Measure m = JOB_CPU; m < JOB_CPU + JOB_MEASURES; m++) {
            float among = m >= JOB_WORKER_CPU    ? poll->working
                          : m >= JOB_TRAINER_CPU ? poll->trainers
                                                 : 1;
            sample.value[m] = poll->sum[m - JOB_CPU] / among;
        }
        capture_add(capture, ENTITY_JOB, span_of(""), &sample);
        add_storage(capture, poll, &sample);
        values_add(counts, poll->working > 0 ? poll->working / fmaxf(poll->trainers, 1) : NAN);
    }
    g_autofree char *workers = g_strdup_printf("%.0f", quantile_of(counts, 0.5));
    if (counts->len > 0)
        facts_add(capture->intake->source->facts, "workers", span_of(workers), 0);
}
