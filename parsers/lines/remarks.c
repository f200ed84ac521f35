/* Tries the catalog's cues on a line, remembering by its wording which can fit. */
#include "parsers/lines/remarks.h"

#include "parsers/base/limits.h"
#include "parsers/model/facts.h"

/* Cues past the 62nd share a bit; the top bit stands for naming an epoch. */
enum {
    LAST_CUE_BIT = 62,
    EPOCH_BIT = 63
};

enum {
    FIRST_LINES = 8, /* of the banner */
    LEAST_STATED = 5 /* evaluations; fewer may be the banner's talk of a test set */
};

void remarks_init(Remarks *remarks, Lexicon lexicon, GArray *facts, GArray *marks) {
    *remarks = (Remarks){.lexicon = lexicon, .facts = facts, .marks = marks, .epoch = NO_EPOCH};
}

static void add_mark(Remarks *remarks, const Cue *cue, const Record *record) {
    Stamp stamp;
    bool message = cue->kind == CUE_MESSAGE;
    Mark mark = {cue->name,
                 record->index,
                 record->line,
                 lexicon_stamp(remarks->lexicon, record->text, &stamp) ? stamp.time_of_day : NAN,
                 message,
                 !message && lexicon_finds(remarks->lexicon, WORD_RESULT, record->text),
                 g_strcmp0(cue->value, "implied") == 0};
    Mark *last =
        remarks->marks->len ? &g_array_index(remarks->marks, Mark, remarks->marks->len - 1) : NULL;
    if (last && last->name == mark.name && last->record > remarks->last_step_record) {
        mark.concludes |= last->concludes;
        mark.implied = last->implied = mark.implied && last->implied;
        if (!message && (!isnan(mark.time_of_day) || isnan(last->time_of_day)))
            *last = mark;
    } else if (remarks->marks->len < LIMIT_MARKS) {
        g_array_append_val(remarks->marks, mark);
    }
}

void remarks_mark(Remarks *remarks, const char *name, const Record *record) {
    add_mark(remarks, &(Cue){.kind = CUE_MARK, .name = name}, record);
}

void remarks_note_restart(Remarks *remarks, const Record *record) {
    remarks_mark(remarks, g_intern_static_string("restart"), record);
    remarks->restarts++;
    remarks->launch.kind = CLOCK_NONE;
}

void remarks_note_work_size(Remarks *remarks, int *last, Span text, const Record *record) {
    int size = *last < 0 ? -1 : lexicon_number(remarks->lexicon, WORD_WORK_SIZE, text);
    if (*last > 0 && size > 0 && size != *last)
        remarks_mark(remarks, g_intern_static_string("schedule"), record);
    *last = size < 0 && *last > 0 ? *last : size;
}

static void act_on(Remarks *remarks, const Cue *cue, const Record *record) {
    if (cue->kind == CUE_FACT) {
        facts_add(remarks->facts, cue->name,
                  cue->value ? span_of(cue->value) : matcher_group(remarks->lexicon.matcher, 1),
                  record->line);
    } else if (strcmp(cue->name, "restart") == 0) {
        remarks_note_restart(remarks, record);
    } else {
        add_mark(remarks, cue, record);
    }
}

void remarks_note_facts(Remarks *remarks, const Record *record) {
    const GArray *cues = remarks->lexicon.catalog->cues;
    for (guint i = 0; i < cues->len; i++) {
        const Cue *cue = &g_array_index(cues, Cue, i);
        if (cue->kind == CUE_FACT &&
            matcher_find(remarks->lexicon.matcher, cue->regex, record->text))
            act_on(remarks, cue, record);
    }
}

void remarks_hear_label(Remarks *remarks, Span label, const Record *record) {
    const GArray *cues = remarks->lexicon.catalog->cues;
    for (guint i = 0; label.length > 0 && i < cues->len; i++) {
        const Cue *cue = &g_array_index(cues, Cue, i);
        if (strcmp(cue->name, "checkpoint") == 0 &&
            matcher_find(remarks->lexicon.matcher, cue->regex, label))
            act_on(remarks, cue, record);
    }
}

static bool note_epoch(Remarks *remarks, const Record *record) {
    int epoch = lexicon_number(remarks->lexicon, WORD_EPOCH_LINE, record->text);
    if (epoch >= 0) {
        remarks->epochs_named += epoch == remarks->epoch + 1 || remarks->epoch == NO_EPOCH;
        remarks->epoch = epoch;
        remarks->epoch_lines++;
        return true;
    }
    if (!lexicon_finds(remarks->lexicon, WORD_EPOCH_FRACTION, record->text))
        return false;
    remarks->epoch_fraction =
        number_in_cell(matcher_group(remarks->lexicon.matcher, 1), COMMA_IS_DECIMAL);
    remarks->fraction_record = record->index;
    return true;
}

/* Returns which of the `candidates` fitted. */
static uint64_t try_cues(Remarks *remarks, const Record *record, uint64_t candidates) {
    const GArray *cues = remarks->lexicon.catalog->cues;
    uint64_t fitted = 0;
    bool marked = false;
    Grams grams;
    bool is_new = candidates == UINT64_MAX;
    if (is_new)
        grams_collect(&grams, record->text);
    for (guint i = 0; i < cues->len; i++) {
        const Cue *cue = &g_array_index(cues, Cue, i);
        uint64_t bit = UINT64_C(1) << MIN(i, (guint)LAST_CUE_BIT);
        if (!(candidates & bit) || (marked && cue->kind != CUE_FACT) ||
            (is_new && !regex_may_fit(cue->regex, &grams)) ||
            !matcher_find(remarks->lexicon.matcher, cue->regex, record->text))
            continue;
        fitted |= bit;
        marked |= cue->kind != CUE_FACT;
        act_on(remarks, cue, record);
    }
    if (candidates >> EPOCH_BIT && note_epoch(remarks, record))
        fitted |= UINT64_C(1) << EPOCH_BIT;
    return fitted;
}

/* All but one of its first few lines, or half of them all: settings and warnings come and go. */
static bool is_whole_banner(uint64_t heard, unsigned count) {
    return __builtin_popcountll(heard & ((1U << FIRST_LINES) - 1)) >= FIRST_LINES - 1 ||
           __builtin_popcountll(heard) >= MAX(FIRST_LINES, (int)count / 2);
}

/* The lines that opened the log, again between two steps, are a restart. */
static void listen_for_banner(Remarks *remarks, const Record *record, uint64_t wording) {
    unsigned line = 0;
    while (line < remarks->banner.count && remarks->banner.wordings[line] != wording)
        line++;
    if (remarks->last_step_record == 0) {
        if (line == remarks->banner.count && line < BANNER_LINES)
            remarks->banner.wordings[remarks->banner.count++] = wording;
        return;
    }
    if (line == remarks->banner.count)
        return;
    uint64_t heard = remarks->banner.since == remarks->last_step_record ? remarks->banner.heard : 0;
    remarks->banner.since = remarks->last_step_record;
    remarks->banner.heard = heard | UINT64_C(1) << line;
    if (!is_whole_banner(heard, remarks->banner.count) &&
        is_whole_banner(remarks->banner.heard, remarks->banner.count))
        remarks_note_restart(remarks, record);
}

void remarks_hear(Remarks *remarks, const Record *record) {
    uint64_t wording = span_letters_hash(span_head(record->text, LIMIT_MATCHED_BYTES));
    listen_for_banner(remarks, record, wording);
    size_t slot = wording % REMARK_CACHE_SLOTS;
    bool known = remarks->cache[slot].wording == wording;
    uint64_t candidates = known ? remarks->cache[slot].cues : UINT64_MAX;
    uint64_t fitted = candidates ? try_cues(remarks, record, candidates) : 0;
    if (!known) {
        remarks->cache[slot].wording = wording;
        remarks->cache[slot].cues = fitted;
    }
    Stamp stamp;
    if (remarks->launch.kind == CLOCK_NONE && remarks->last_step_record == 0 &&
        lexicon_stamp(remarks->lexicon, record->text, &stamp))
        remarks->launch = stamp;
}

void remarks_settle(Remarks *remarks, guint intervals) {
    Mark *all = (Mark *)remarks->marks->data;
    guint implied = 0;
    guint stated = 0;
    for (guint m = 0; m < remarks->marks->len; m++) {
        implied += all[m].implied;
        stated += !all[m].implied && g_str_equal(all[m].name, "evaluation");
    }
    if (implied <= intervals / 2 || stated < LEAST_STATED)
        return;
    guint kept = 0;
    for (guint m = 0; m < remarks->marks->len; m++) {
        if (!all[m].implied)
            all[kept++] = all[m];
    }
    g_array_set_size(remarks->marks, kept);
}
