/* GPUs that stand idle, or work little, for longer than the log's patterns explain. */
#include "analyzer/detect/inquiry.h"

#include "parsers/model/values.h"

enum {
    LEAST_IDLE_SAMPLES = 3 /* one or two may fall between steps by chance */
};

static const double LEAST_IDLE_SHARE = 0.15; /* validation and saving idle a healthy GPU somewhat */
static const double LOW_UTIL = 50;           /* a well-fed card stays far above it */

/* Between these, a process has opened the card and put no model on it. */
static const double LEAST_CONTEXT_MIB = 30, LEAST_MODEL_MIB = 500;

Pattern *detect_gpu_idle(const Inquiry *inquiry) {
    Mean idle = {0};
    Mean util = {0};
    for (guint g = 0; g < inquiry->gpus->len; g++) {
        const Gpu *gpu = &g_array_index(inquiry->gpus, Gpu, g);
        for (guint i = 0; i < gpu_length(gpu); i++) {
            mean_add(&idle, gpu_is_idle(gpu, i), !isnan(gpu_value(gpu, GPU_UTIL, i)));
            mean_add(&util, gpu_value(gpu, GPU_UTIL, i), 1);
        }
    }
    bool dips = mean_of(idle) >= LEAST_IDLE_SHARE;
    double share = dips ? mean_of(idle) : mean_of(util) < LOW_UTIL ? 1 - mean_of(util) / 100 : 0;
    double unexplained = share - inquiry->lost_share - inquiry->work_share;
    /* A difference of two estimates needs twice the margin. */
    if (idle.weight < LEAST_IDLE_SAMPLES ||
        unexplained < (inquiry->lost_share > 0 ? 2 : 1) * LEAST_IDLE_SHARE)
        return NULL;
    Pattern *pattern =
        inquiry_add(inquiry, PATTERN_GPU_IDLE, unexplained, inquiry->gpu, inquiry->throughout);
    pattern->figures.gpu_idle = mean_of(idle);
    pattern->figures.util = mean_of(util);
    pattern->figures.steadily_low = !dips;
    return pattern;
}

void detect_gpu_unused(const Inquiry *inquiry) {
    const GPtrArray *entities = inquiry->run->entities;
    Mean util = {0};
    double memory = 0;
    for (guint e = 0; e < entities->len; e++) {
        const Entity *card = entities->pdata[e];
        for (guint i = 0; card->kind == ENTITY_GPU && i < entity_length(card); i++) {
            mean_add(&util, entity_value(card, GPU_UTIL, i), 1);
            memory = fmax(memory, entity_value(card, GPU_MEMORY_USED, i));
        }
    }
    bool holds_no_model =
        mean_of(util) == 0 && memory >= LEAST_CONTEXT_MIB && memory <= LEAST_MODEL_MIB;
    bool barely_works =
        mean_of(util) > 0 && entities_first(entities, ENTITY_JOB); /* so a job ran */
    if (!(holds_no_model || barely_works) || run_has_steps(inquiry->run))
        return;
    Pattern *pattern = inquiry_add(inquiry, PATTERN_GPU_IDLE, 1, NULL, inquiry->throughout);
    pattern->figures.gpu_idle = 1;
    pattern->figures.util = mean_of(util);
    pattern->figures.steadily_low = barely_works;
    pattern->figures.memory = holds_no_model ? memory : NAN;
    pattern->figures.count = util.weight;
}
