/* A poll shows as a repeated header, a tight group of timestamps, or a cycle of models. */
#include "parsers/telemetry/smi_polls.h"

#include "parsers/model/values.h"

enum {
    MOST_CARDS = 16 /* in one machine; a longer block is many polls */
};

static const double POLL_SECONDS = 0.1;   /* the rows of one poll lie a few milliseconds apart */
static const double AGREEING_SHARE = 0.8; /* a capture may be cut, or a poll may fail */

/* Where each poll begins, if the timestamps come in tight groups with clear gaps between them. */
static void find_polls(const GArray *clocks, GArray *starts) {
    const double *at = (const double *)clocks->data;
    double mean_gap = (at[clocks->len - 1] - at[0]) / clocks->len;
    g_array_set_size(starts, 0);
    for (guint i = 0; mean_gap > 0 && i < clocks->len; i++) {
        if (i == 0 || at[i] - at[i - 1] > fmin(mean_gap / 4, POLL_SECONDS))
            g_array_append_val(starts, i);
    }
}

/* The length that nearly all blocks have, or 0. */
static guint usual_length(const GArray *starts, guint count) {
    g_autofree double *lengths = g_new(double, starts->len + 1);
    for (guint b = 0; b < starts->len; b++) {
        lengths[b] = (b + 1 < starts->len ? g_array_index(starts, guint, b + 1) : count) -
                     g_array_index(starts, guint, b);
    }
    double usual = median(lengths, starts->len);
    guint agreeing = 0;
    for (guint b = 0; b < starts->len; b++)
        agreeing += lengths[b] == usual;
    return starts->len >= 2 && usual <= MOST_CARDS && agreeing >= AGREEING_SHARE * starts->len
               ? (guint)usual
               : 0;
}

/* The shortest cycle in which GPUs of different models repeat. */
static guint name_cycle(const GArray *names) {
    const guint *name = (const guint *)names->data;
    for (guint cycle = 1; cycle <= MOST_CARDS; cycle++) {
        guint i = cycle;
        while (i < names->len && name[i] == name[i - cycle])
            i++;
        if (i >= names->len)
            return cycle;
    }
    return 1;
}

void smi_deal_by_position(Capture *capture, const Entity *rows, GArray *starts,
                          const GArray *names) {
    guint gpus = usual_length(starts, entity_length(rows));
    if (gpus == 0) {
        find_polls(rows->clocks, starts);
        gpus = usual_length(starts, entity_length(rows));
    }
    if (gpus == 0) {
        g_array_set_size(starts, 0);
        gpus = name_cycle(names);
    }
    for (guint i = 0, block = 0, first = 0; i < entity_length(rows); i++) {
        for (; block < starts->len && g_array_index(starts, guint, block) <= i; block++)
            first = g_array_index(starts, guint, block);
        Sample sample = entity_sample(rows, i);
        capture_add_gpu(capture, (i - first) % gpus, &sample);
    }
}
