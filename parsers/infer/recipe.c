/* Copies a trial's choices out of its streams, and says them in words. */
#include "parsers/infer/recipe.h"

#include "parsers/base/limits.h"

typedef struct {
    uint64_t key;
    Field field;
    double scale, offset;
} Binding;

/* What is read from one stream's lines. */
typedef struct {
    const Stream *stream; /* only while the recipe is made */
    Heading *heading;
    LineRole role;
    bool stamped;
    GArray *bindings;
} Part;

static void part_free(gpointer data) {
    Part *part = data;
    heading_free(part->heading);
    g_array_unref(part->bindings);
    g_free(part);
}

static Part *part_for(Recipe *recipe, const Stream *stream, LineRole role) {
    for (guint p = 0; p < recipe->parts->len; p++) {
        if (((Part *)recipe->parts->pdata[p])->stream == stream)
            return recipe->parts->pdata[p];
    }
    Part *part = g_new(Part, 1);
    *part = (Part){stream, heading_copy(stream->heading), role, false,
                   g_array_new(FALSE, FALSE, sizeof(Binding))};
    g_ptr_array_add(recipe->parts, part);
    for (guint w = 0; w < stream->wordings->len; w++)
        g_hash_table_insert(
            recipe->by_wording,
            g_memdup2(&g_array_index(stream->wordings, uint64_t, w), sizeof(uint64_t)), part);
    return part;
}

static void bind(Part *part, const Column *column, Binding binding) {
    if (!column)
        return;
    binding.key = column->key;
    part->stamped |= column->key == STAMP_KEY;
    if (column->key != STAMP_KEY)
        g_array_append_val(part->bindings, binding);
}

static void describe(GString *title, const char *what, const Column *column) {
    if (!column)
        return;
    g_autofree char *label = span_to_text(
        span_of(*column->label || !strchr(column->unit, '/') ? column->label : column->unit));
    g_strstrip(g_strdelimit(label, "\"':=[]()`#|{}", ' '));
    g_string_append_printf(title, "%s%s from ", title->len ? ", " : "", what);
    g_string_append_printf(title,
                           column->key == STAMP_KEY ? "the timestamps%s"
                           : *label                 ? "`%s`"
                                                    : "an unlabelled number%s",
                           label);
}

static const char *in_words(Field field, bool by_epoch) {
    static const char *const words[FIELD_COUNT] = {
        [FIELD_LAST] = "one step's time",    [FIELD_WINDOW] = "the mean step",
        [FIELD_MEAN] = "a running mean",     [FIELD_INTERVAL] = "the time since the line before",
        [FIELD_ELAPSED] = "the time so far", [FIELD_RATE] = "steps a second",
        [FIELD_SAMPLE_RATE] = "throughput",  [FIELD_ETA] = "the time left",
        [FIELD_DATA] = "data time",          [FIELD_CLOCK] = "the clock"};
    return by_epoch && field == FIELD_LAST ? "the epoch's time"
           : words[field]                  ? words[field]
                                           : field_name(field);
}

static void bind_counters(Recipe *recipe, const Trial *trial, GString *title) {
    const Counters *counters = &trial->counters;
    Part *part = part_for(recipe, trial->stream, LINE_COUNTS);
    Format *format = recipe->format;
    format->unit = counters->unit == UNIT_SAMPLE || (counters->unit == UNIT_LINE && trial->per_step)
                       ? UNIT_STEP
                       : counters->unit;
    format->unit_is_sure = counters->unit != UNIT_LINE || trial->per_step;
    format->newest_first = counters->newest_first;
    bind(
        part, counters->step,
        (Binding){.field = counters->unit == UNIT_SAMPLE ? FIELD_SAMPLES : FIELD_STEP, .scale = 1});
    bind(part, counters->total, (Binding){.field = FIELD_TOTAL, .scale = 1});
    bind(part, counters->epoch, (Binding){.field = FIELD_EPOCH, .scale = 1});
    bind(part, counters->epochs, (Binding){.field = FIELD_EPOCHS, .scale = 1});
    describe(title, unit_name(counters->unit), counters->step);
    describe(title, "epoch", counters->epoch);
    if (counters->unit == UNIT_LINE)
        g_string_append_printf(title, "%sno step counter, so lines are counted",
                               title->len ? ", " : "");
}

/* "16, 1616, 3216" shows the batch. If the counter does not, each line is taken for one. */
static int likely_batch(const Trial *trial) {
    const Counters *counters = &trial->counters;
    bool times_steps = trial->timed_by == FIELD_LAST || trial->timed_by == FIELD_WINDOW ||
                       trial->timed_by == FIELD_MEAN;
    if (counters->unit != UNIT_SAMPLE || !trial->per_step || !times_steps)
        return 0;
    return (int)fmin(counters->batch > 1 ? counters->batch : counters->stride, LIMIT_COUNTER);
}

Recipe *recipe_new(Lexicon lexicon, const Trial *trial) {
    const Stream *stream = trial->stream;
    Recipe *recipe = g_new(Recipe, 1);
    *recipe = (Recipe){format_new("inferred", NULL),
                       g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                       g_ptr_array_new_with_free_func(part_free),
                       trial->confirmed,
                       trial->ambiguous,
                       stream->evaluates,
                       trial->epoch_length,
                       trial->epoch_total,
                       likely_batch(trial),
                       stream_row(stream, 0),
                       stream_row(stream, stream->rows->len - 1),
                       trial->lines};
    recipe->ambiguous |= recipe->likely_batch > 0 && recipe->likely_batch == trial->counters.stride;
    GString *title = g_string_new(NULL);
    bind_counters(recipe, trial, title);
    for (guint u = 0; u < trial->uses->len; u++) {
        const Use *use = &g_array_index(trial->uses, Use, u);
        const Clue *clue = use->clue;
        Part *part = part_for(recipe, clue->stream, use->role);
        bind(part, clue->column, (Binding){0, use->field, use->scale, clue->offset});
        if (use->field == FIELD_LAST || use->field == FIELD_DATA)
            bind(part, clue->mean,
                 (Binding){0, use->field == FIELD_DATA ? FIELD_DATA_MEAN : FIELD_MEAN, use->scale,
                           0});
        if (use->field == FIELD_SAMPLE_RATE)
            recipe->format->throughput_unit = clue_throughput_unit(lexicon, clue);
        describe(title, in_words(use->field, trial->counters.unit == UNIT_EPOCH), clue->column);
        g_string_append(title, use->scale == 1e-3 && clue->unit == 0 ? " (in ms)"
                               : use->scale == 60 && clue->unit == 0 ? " (in minutes)"
                                                                     : "");
    }
    recipe->format->title = g_string_free(title, FALSE);
    return recipe;
}

void recipe_free(Recipe *recipe) {
    if (recipe) {
        format_free(recipe->format);
        g_hash_table_unref(recipe->by_wording);
        g_ptr_array_unref(recipe->parts);
        g_free(recipe);
    }
}

bool recipe_read(const Recipe *recipe, Lexicon lexicon, Span line, Reading *reading, Stamp *stamp,
                 LineRole *role) {
    uint64_t wording = wording_of(line);
    const Part *part = g_hash_table_lookup(recipe->by_wording, &wording);
    if (!part)
        return false;
    Cells cells;
    cells_read(lexicon, part->heading, line, &cells);
    *stamp = part->stamped ? cells.stamp : (Stamp){.kind = CLOCK_NONE};
    *role = part->role;
    reading->present = 0;
    for (guint b = 0; b < part->bindings->len; b++) {
        const Binding *binding = &g_array_index(part->bindings, Binding, b);
        for (size_t c = 0; c < cells.count; c++) {
            Number number = cells.at[c].quantity.number;
            if (cells.at[c].key == binding->key)
                reading_put(
                    reading, binding->field,
                    (Number){number.value + binding->offset / binding->scale, number.quantum},
                    binding->scale);
        }
    }
    return reading->present || stamp->kind != CLOCK_NONE;
}
