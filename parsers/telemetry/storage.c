/* For each poll: the worst task, the tasks that wait, and the busiest disk. */
#include "parsers/telemetry/storage.h"

/* A task that waits this share of its time is held up by the disk. */
static const float WAITING_PERCENT = 30;

static Entity *storage_of(Capture *capture) {
    return capture_entity(capture, ENTITY_STORAGE, span_of(""));
}

Entity *storage_begin_poll(Capture *capture) {
    Sample poll = sample_blank(capture->now, ++capture->number);
    capture_add(capture, ENTITY_STORAGE, span_of(""), &poll);
    return storage_of(capture);
}

void storage_drop_first_poll(Capture *capture) {
    for (guint e = 0; capture->number > 1 && e < capture->entities->len; e++)
        entity_drop_first_poll(capture->entities->pdata[e]);
}

static void raise_to(Entity *storage, Measure measure, guint poll, float value) {
    entity_set(storage, measure, poll, fmaxf(entity_value(storage, measure, poll), value));
}

static void add_to_mean(Entity *storage, Measure measure, guint poll, float value, float count) {
    float mean = count > 1 ? entity_value(storage, measure, poll) : 0;
    entity_set(storage, measure, poll, mean + (value - mean) / count);
}

static void add_task(Entity *storage, const Sample *task, bool of_kernel) {
    guint poll = task->number - 1;
    raise_to(storage, STORAGE_TASK_READ, poll, task->value[TASK_READ]);
    raise_to(storage, STORAGE_WAIT, poll, task->value[TASK_WAIT]);
    if (!(task->value[TASK_WAIT] >= WAITING_PERCENT) || of_kernel ||
        is_mostly_writes(task->value[TASK_READ], task->value[TASK_WRITE]))
        return;
    float waiters = fmaxf(entity_value(storage, STORAGE_WAITERS, poll), 0) + 1;
    entity_set(storage, STORAGE_WAITERS, poll, waiters);
    add_to_mean(storage, STORAGE_WAITER_WAIT, poll, task->value[TASK_WAIT], waiters);
    add_to_mean(storage, STORAGE_WAITER_READ, poll, task->value[TASK_READ], waiters);
}

static void add_disk(Entity *storage, const Sample *disk) {
    guint poll = disk->number - 1;
    if (!(disk->value[DISK_BUSY] > fmaxf(entity_value(storage, STORAGE_BUSY, poll), -1)))
        return;
    entity_set(storage, STORAGE_BUSY, poll, disk->value[DISK_BUSY]);
    entity_set(storage, STORAGE_LATENCY, poll, disk->value[DISK_LATENCY]);
    entity_set(storage, STORAGE_READ, poll, disk->value[DISK_READ]);
    entity_set(storage, STORAGE_WRITE, poll, disk->value[DISK_WRITE]);
}

void storage_sum_up(Capture *capture) {
    Entity *storage = storage_of(capture);
    for (guint e = 0; e < capture->entities->len; e++) {
        const Entity *entity = capture->entities->pdata[e];
        bool of_kernel = entity->label && lexicon_finds(capture->intake->lexicon,
                                                        WORD_KERNEL_THREAD, span_of(entity->label));
        for (guint i = 0; entity != storage && i < entity_length(entity); i++) {
            Sample sample = entity_sample(entity, i);
            if (entity->kind == ENTITY_TASK) {
                add_task(storage, &sample, of_kernel);
            } else {
                add_disk(storage, &sample);
            }
        }
    }
    /* Where waits are measured at all, a poll that lists none had none. */
    for (guint poll = 0; storage->tracks[STORAGE_WAIT] && poll < entity_length(storage); poll++) {
        raise_to(storage, STORAGE_WAIT, poll, 0);
        raise_to(storage, STORAGE_WAITERS, poll, 0);
    }
}
