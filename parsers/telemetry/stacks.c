/* py-spy's raw profile: a line for each stack, with its count. Stacks are sorted by the kind of
 * work that their packages show, and summed by the deepest line of the user's own code. */
#include "parsers/telemetry/capture.h"
#include "parsers/telemetry/readers.h"

enum {
    LONGEST_PLACE = 120
};

/* The first that fits anywhere in a stack is its kind. The words are in formats/processes.md. */
static const struct {
    Word word;
    const char *kind;
} KINDS[] = {{WORD_IMPORT_FRAME, "import"},         {WORD_WORKER_FRAME, "worker"},
             {WORD_LOGGER_FRAME, "logging"},        {WORD_SAVER_FRAME, "save"},
             {WORD_LOADER_FRAME, "loading"},        {WORD_OPTIMIZER_FRAME, "optimizer"},
             {WORD_NETWORK_FRAME, "communication"}, {WORD_MODEL_FRAME, "model"}};

typedef struct {
    const Intake *intake;
    GHashTable *places; /* Entity by label and name */
    uint32_t lines;
} Profile;

static bool knows(Lexicon lexicon, Span line) {
    return lexicon_finds(lexicon, WORD_STACK, line);
}

static void *start(const Intake *intake) {
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){
        intake, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)entity_free),
        0};
    return profile;
}

static void profile_free(void *state) {
    g_hash_table_unref(((Profile *)state)->places);
    g_free(state);
}

/* The user's deepest frame, else the deepest of all; and the package that is called there. */
static Span place_in(Lexicon lexicon, Span stack, Span *package) {
    Span own = {0};
    Span frame = span_of("");
    *package = span_of("");
    for (const char *at = stack.start; at < span_end(stack); at = span_end(frame) + 1) {
        const char *end = memchr(at, ';', (size_t)(span_end(stack) - at));
        frame = span_between(at, end ? end : span_end(stack));
        if (!lexicon_finds(lexicon, WORD_FRAME, frame))
            continue;
        if (!lexicon_finds(lexicon, WORD_LIBRARY_FRAME, frame)) {
            own = frame;
            *package = span_of("");
        } else if (package->length == 0 && matcher_group(lexicon.matcher, 1).length > 0) {
            *package = matcher_group(lexicon.matcher, 1);
        }
    }
    return own.start ? own : lexicon_finds(lexicon, WORD_FRAME, frame) ? frame : span_of("");
}

static void add_stack(Profile *profile, Span stack, double count) {
    Lexicon lexicon = profile->intake->lexicon;
    Span package;
    Span place = place_in(lexicon, stack, &package);
    size_t k = 0;
    while (k < G_N_ELEMENTS(KINDS) && !lexicon_finds(lexicon, KINDS[k].word, stack))
        k++;
    if (k < G_N_ELEMENTS(KINDS) && matcher_group(lexicon.matcher, 1).length > 0)
        package = matcher_group(lexicon.matcher, 1);
    g_autofree char *name = span_to_text(span_head(place, LONGEST_PLACE));
    g_autofree char *library = span_to_text(package);
    g_autofree char *label = g_strchomp(
        g_strconcat(k < G_N_ELEMENTS(KINDS) ? KINDS[k].kind : "own", " ", library, NULL));
    g_autofree char *key = g_strconcat(label, "\n", name, NULL);
    Entity *entity = g_hash_table_lookup(profile->places, key);
    if (!entity) {
        Sample sample = sample_blank(NAN, 1);
        entity = entity_new(ENTITY_CODE, "", name);
        entity->label = g_steal_pointer(&label);
        entity_append(entity, &sample);
        g_hash_table_insert(profile->places, g_steal_pointer(&key), entity);
    }
    entity_set(entity, CODE_SAMPLES, 0,
               (float)(fmax(entity_value(entity, CODE_SAMPLES, 0), 0) + count));
}

static Uptake take(void *state, const Record *record, G_GNUC_UNUSED GError **error) {
    Profile *profile = state;
    Span line = span_trim(record->text);
    const char *blank = g_strrstr_len(line.start, (gssize)line.length, " ");
    double count =
        blank ? number_in_cell(span_between(blank, span_end(line)), COMMA_IS_DECIMAL) : NAN;
    if (count > 0 && count < G_MAXINT) {
        add_stack(profile, span_between(line.start, blank), count);
        profile->lines++;
    }
    return RECORD_TAKEN;
}

static int busiest_first(gconstpointer left, gconstpointer right) {
    const Entity *a = left;
    const Entity *b = right;
    float more = entity_value(b, CODE_SAMPLES, 0) - entity_value(a, CODE_SAMPLES, 0);
    int by_name = strcmp(a->name, b->name);
    return more != 0 ? (more > 0) - (more < 0) : by_name ? by_name : strcmp(a->label, b->label);
}

static bool finish(void *state, G_GNUC_UNUSED GError **error) {
    const Profile *profile = state;
    Source *source = profile->intake->source;
    g_autoptr(GList) places = g_list_sort(g_hash_table_get_values(profile->places), busiest_first);
    for (const GList *place = places; place; place = place->next) {
        const Entity *entity = place->data;
        Entity *copy = entity_new(ENTITY_CODE, "", entity->name);
        Sample sample = entity_sample(entity, 0);
        copy->label = g_strdup(entity->label);
        entity_append(copy, &sample);
        g_ptr_array_add(source->entities, copy);
    }
    if (places)
        source_name_format(source, stacks_reader.name, NULL);
    source->records_used += profile->lines;
    return true;
}

const Reader stacks_reader = {.name = "py-spy",
                              .title = "py-spy record --format raw",
                              .knows = knows,
                              .take = take,
                              .start = start,
                              .finish = finish,
                              .free = profile_free};
