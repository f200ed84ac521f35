/* A pool of threads that works a little ahead of the caller, with a line of progress. */
#include "analyzer/base/parallel.h"

#include <stdio.h>
#include <unistd.h>

enum {
    AHEAD_PER_THREAD = 4,         /* results in waiting: enough to even out the items' sizes */
    QUIET_MICROSECONDS = 500000,  /* shorter work needs no line of progress */
    REDRAW_MICROSECONDS = 100000, /* as fast as anyone reads */
};

typedef struct {
    void *result;
    bool done;
} Slot;

typedef struct {
    const Batch *batch;
    GMutex lock;
    GCond finished, room;
    Slot *slots;
    guint next, taken;
    bool stopped;
} Shared;

typedef struct {
    const Batch *batch;
    gint64 due; /* never, if standard error is no terminal */
    bool drawn;
} Progress;

static void show(Progress *progress, guint done) {
    if (progress->due == G_MAXINT64 || g_get_monotonic_time() < progress->due)
        return;
    fprintf(stderr, "\r%s %u of %u\x1B[K", progress->batch->activity, done + 1,
            progress->batch->count);
    progress->due = g_get_monotonic_time() + REDRAW_MICROSECONDS;
    progress->drawn = true;
}

static gpointer work(gpointer data) {
    Shared *shared = data;
    const Batch *batch = shared->batch;
    guint ahead = batch->take ? (guint)batch->threads * AHEAD_PER_THREAD : batch->count;
    g_mutex_lock(&shared->lock);
    while (!shared->stopped && shared->next < batch->count) {
        if (shared->next - shared->taken >= ahead) {
            g_cond_wait(&shared->room, &shared->lock);
            continue;
        }
        guint item = shared->next++;
        g_mutex_unlock(&shared->lock);
        void *result = batch->work(batch->context, item);
        g_mutex_lock(&shared->lock);
        shared->slots[item] = (Slot){result, true};
        if (item == shared->taken && (batch->take || shared->next == batch->count))
            g_cond_signal(&shared->finished);
    }
    g_cond_signal(&shared->finished);
    g_mutex_unlock(&shared->lock);
    return NULL;
}

static void *await(Shared *shared, guint item, Progress *progress) {
    g_mutex_lock(&shared->lock);
    while (!shared->slots[item].done) {
        g_cond_wait_until(&shared->finished, &shared->lock,
                          g_get_monotonic_time() + REDRAW_MICROSECONDS);
        show(progress, item);
    }
    shared->taken = item + 1;
    g_cond_signal(&shared->room);
    g_mutex_unlock(&shared->lock);
    return shared->slots[item].result;
}

bool parallel_run(const Batch *batch) {
    Progress progress = {batch,
                         batch->activity && isatty(STDERR_FILENO)
                             ? g_get_monotonic_time() + QUIET_MICROSECONDS
                             : G_MAXINT64,
                         false};
    g_autofree Slot *slots = g_new0(Slot, batch->count + 1);
    Shared shared = {.batch = batch, .slots = slots};
    g_mutex_init(&shared.lock);
    g_cond_init(&shared.finished);
    g_cond_init(&shared.room);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    guint wanted = MIN((guint)batch->threads, batch->count);
    for (guint i = 0; (wanted > 1 || progress.due != G_MAXINT64) && i < wanted; i++) {
        GThread *thread = g_thread_try_new("worker", work, &shared, NULL);
        if (thread)
            g_ptr_array_add(threads, thread);
    }
    bool going = true;
    guint item = 0;
    for (; going && item < batch->count; item++) {
        void *result =
            threads->len > 0 ? await(&shared, item, &progress) : batch->work(batch->context, item);
        going = !batch->take || batch->take(batch->context, item, result);
        show(&progress, item);
    }
    g_mutex_lock(&shared.lock);
    shared.stopped = true;
    g_cond_broadcast(&shared.room);
    g_mutex_unlock(&shared.lock);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    for (; item < shared.next; item++)
        batch->discard(slots[item].result);
    g_mutex_clear(&shared.lock);
    g_cond_clear(&shared.finished);
    g_cond_clear(&shared.room);
    if (progress.drawn)
        fputs("\r\x1B[K", stderr);
    return going;
}
