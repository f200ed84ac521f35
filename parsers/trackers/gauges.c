/* Trackers list every card of the machine, idle or someone else's, and seldom say which is whose.
 */
#include "parsers/trackers/gauges.h"

#include "parsers/model/values.h"

enum {
    MOST_CARDS = 64
};

#define MIB (1.0 / (1 << 20))

static const double ONE_SAMPLE = 0.5; /* seconds: MLflow stamps each of a sample's values */
static const double IDLE_PERCENT = 1;
static const double ALIKE = 1.15;   /* a factor: the cards of one job hold about as much */
static const double NOT_YET = 0.25; /* of its usual memory: the job has still to load */

/* A card's key has its index between the two parts. W&B's come first, then MLflow's. */
static const struct {
    const char *start, *end;
    Measure measure;
    double scale;
} KEYS[] = {
    {"gpu.", ".gpu", GPU_UTIL, 1},
    {"gpu.", ".memoryAllocatedBytes", GPU_MEMORY_USED, MIB},
    {"gpu.", ".temp", GPU_TEMPERATURE, 1},
    {"gpu.", ".powerWatts", GPU_POWER, 1},
    {"gpu.", ".enforcedPowerLimitWatts", GPU_POWER_LIMIT, 1},
    {"gpu.", ".smClock", GPU_CLOCK, 1},
    {"proc.memory.rssMB", NULL, JOB_MEMORY, 1},
    {"proc.cpu.threads", NULL, JOB_THREADS, 1},
    {"proc.memory.availableMB", NULL, MACHINE_MEMORY_FREE, 1},
    {"system/gpu_", "_utilization_percentage", GPU_UTIL, 1},
    {"system/gpu_", "_memory_usage_megabytes", GPU_MEMORY_USED, 1e6 * MIB},
    {"system/gpu_", "_power_usage_watts", GPU_POWER, 1},
    {"system/cpu_utilization_percentage", NULL, MACHINE_CPU, 1},
    {"system/system_memory_usage_megabytes", NULL, MACHINE_MEMORY_USED, 1e6 * MIB},
};

static const Curve *gauge(const Board *board, const char *start, int card, const char *end) {
    g_autofree char *tag = end ? g_strdup_printf("%s%d%s", start, card, end) : g_strdup(start);
    return board_find(board, CURVE_GAUGE, tag);
}

static double usual_value(const Curve *curve) {
    g_autoptr(GArray) values = values_new();
    for (guint i = 0; curve && i < curve->points->len; i++)
        values_add(values, curve_at(curve, i)->value);
    return quantile_of(values, 0.5);
}

typedef struct {
    double clock;
    Measure measure;
    float value;
} Mention;

static int by_clock(gconstpointer left, gconstpointer right) {
    double a = ((const Mention *)left)->clock;
    double b = ((const Mention *)right)->clock;
    return (a > b) - (a < b);
}

/* NULL if nothing of it was measured. */
static Entity *entity_of(const Board *board, EntityKind kind, int card) {
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    for (size_t k = 0; k < G_N_ELEMENTS(KEYS); k++) {
        const Curve *curve = measure_info(KEYS[k].measure)->kind == kind
                                 ? gauge(board, KEYS[k].start, card, KEYS[k].end)
                                 : NULL;
        for (guint i = 0; curve && i < curve->points->len; i++) {
            double value = curve_at(curve, i)->value * KEYS[k].scale;
            if (value >= 0 && value < G_MAXFLOAT)
                g_array_append_vals(
                    mentions, &(Mention){curve_at(curve, i)->clock, KEYS[k].measure, (float)value},
                    1);
        }
    }
    if (mentions->len == 0)
        return NULL;
    g_array_sort(mentions, by_clock);
    g_autofree char *name = kind == ENTITY_GPU ? g_strdup_printf("%d", card) : g_strdup("");
    Entity *entity = entity_new(kind, "", name);
    entity->clock_kind = CLOCK_DATED;
    const Mention *all = (const Mention *)mentions->data;
    for (guint m = 0; m < mentions->len;) {
        Sample sample = sample_blank(all[m].clock, entity_length(entity) + 1);
        for (; m < mentions->len && all[m].clock - sample.clock < ONE_SAMPLE; m++)
            sample.value[all[m].measure] = all[m].value;
        entity_append(entity, &sample);
    }
    return entity;
}

typedef struct {
    Entity *entity;
    bool is_marked; /* as one on which the process runs */
    bool loads;     /* its memory fills only after the run's first sample */
    double util, memory;
} Card;

static Card card_of(const Board *board, int index) {
    Card card = {.entity = entity_of(board, ENTITY_GPU, index),
                 .is_marked = gauge(board, "gpu.process.", index, ".gpu") != NULL};
    const Curve *memory = gauge(board, "gpu.", index, ".memoryAllocated");
    memory = memory ? memory : gauge(board, "system/gpu_", index, "_memory_usage_megabytes");
    card.memory = usual_value(memory);
    card.loads = memory && curve_at(memory, 0)->value < NOT_YET * card.memory;
    Mean util = {0};
    for (guint i = 0; card.entity && i < entity_length(card.entity); i++)
        mean_add(&util, entity_value(card.entity, GPU_UTIL, i), 1);
    card.util = mean_of(util);
    return card;
}

static bool are_alike(double a, double b) {
    return fabs(log(a / b)) < log(ALIKE);
}

/* The best sign that any card shows decides: a mark, else memory that fills, else any work. A sign
 * may show on only one of a job's cards, so those that work as it does count too. */
static bool is_the_runs(const Card *card, const Card *cards, int count) {
    bool any_marked = false;
    bool any_loads = false;
    bool any_works = false;
    bool like_marked = card->is_marked;
    bool like_loading = false;
    for (const Card *other = cards; other < cards + count; other++) {
        bool loads = other->loads && other->util > IDLE_PERCENT;
        any_marked |= other->is_marked;
        any_loads |= loads;
        any_works |= other->util > IDLE_PERCENT;
        like_marked |= other->is_marked && are_alike(card->util, other->util) &&
                       are_alike(card->memory, other->memory);
        like_loading |= loads && are_alike(card->util, other->util);
    }
    return any_marked  ? like_marked
           : any_loads ? like_loading
                       : card->util > IDLE_PERCENT || !any_works;
}

void gauges_to_entities(const Board *board, GPtrArray *entities) {
    Card cards[MOST_CARDS];
    int count = 0;
    for (int index = 0; index < MOST_CARDS; index++) {
        cards[count] = card_of(board, index);
        count += cards[count].entity != NULL;
    }
    for (int c = 0; c < count; c++) {
        if (is_the_runs(&cards[c], cards, count))
            g_ptr_array_add(entities, cards[c].entity);
        else
            entity_free(cards[c].entity);
    }
    for (EntityKind kind = ENTITY_MACHINE; kind <= ENTITY_JOB; kind++) {
        Entity *entity = entity_of(board, kind, 0);
        if (entity)
            g_ptr_array_add(entities, entity);
    }
}
