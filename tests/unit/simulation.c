/* Draws the noise of a healthy run, adds a fault, and logs the steps in the chosen style. */
#include "tests/unit/simulation.h"

enum {
    LOG_STRIDE = 10,
    WORKERS = 8,
    SAMPLES = 300
};

PatternKind fault_pattern(Fault fault) {
    static const PatternKind kinds[FAULT_KINDS] = {
        [FAULT_PERIODIC] = PATTERN_PERIODIC,
        [FAULT_BOUNDARY] = PATTERN_BOUNDARY,
        [FAULT_STALL] = PATTERN_STALL,
        [FAULT_RAMP] = PATTERN_RAMP,
        [FAULT_SHIFT] = PATTERN_SHIFT,
        [FAULT_DRIFT] = PATTERN_DRIFT,
        [FAULT_DATA_WAIT] = PATTERN_DATA_WAIT,
        [FAULT_UNTIMED] = PATTERN_UNTIMED,
        [FAULT_STRAGGLER] = PATTERN_STRAGGLER,
        [FAULT_GPU_IDLE] = PATTERN_GPU_IDLE,
        [FAULT_GPU_THROTTLE] = PATTERN_GPU_THROTTLE,
        [FAULT_GPU_MEMORY] = PATTERN_GPU_MEMORY,
        [FAULT_DISK_WAIT] = PATTERN_DISK_WAIT,
    };
    return kinds[fault];
}

bool pattern_warns(const Pattern *pattern) {
    return pattern->share >= 0.05 && g_strcmp0(pattern->figures.announced, "evaluation") != 0;
}

Scenario scenario_healthy(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Scenario scenario = {.seed = seed, .scale = 0.1, .first_step = 1};
    scenario.steps = (int)lround(20 * pow(5000, g_rand_double(random)));
    int epochs = g_rand_int_range(random, 1, 21);
    scenario.epochs = CLAMP(scenario.steps / 20, 1, epochs);
    scenario.noise = g_rand_double_range(random, 0.01, 0.15);
    scenario.autocorrelation = g_rand_double_range(random, 0, 0.9);
    scenario.heavy_tails = g_rand_boolean(random);
    scenario.bucketed = g_rand_double(random) < 0.3;
    scenario.validates = g_rand_boolean(random);
    scenario.warm_up_steps = g_rand_int_range(random, 0, 5);
    scenario.style = (LogStyle)g_rand_int_range(random, 0, scenario.steps >= 100 ? LOG_STYLES : 1);
    /* As in public logs: most have next to none of either, and one in ten 4% and 2%. */
    scenario.wander = 0.06 * pow(g_rand_double(random), 3);
    scenario.hiccups = 0.03 * pow(g_rand_double(random), 4);
    return scenario;
}

Scenario scenario_faulty(guint32 seed, Fault fault, double strength) {
    return (Scenario){.seed = seed,
                      .steps = 1000,
                      .epochs = 4,
                      .noise = 0.05,
                      .autocorrelation = 0.5,
                      .heavy_tails = true,
                      .warm_up_steps = 1,
                      .fault = fault,
                      .strength = strength,
                      .scale = 0.1,
                      .first_step = 1};
}

static double normal(GRand *random) {
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}

/* With a variance of one. */
static double shock(GRand *random, bool heavy_tails) {
    double value = normal(random);
    double squares = 0;
    for (int i = 0; heavy_tails && i < 3; i++)
        squares += pow(normal(random), 2);
    return heavy_tails ? value / sqrt(squares) : value;
}

/* Of the log of the step time. */
typedef struct {
    double quick, slow;
} Sway;

static double follow(double before, double memory, double shock) {
    return memory * before + sqrt(1 - memory * memory) * shock;
}

/* One healthy step's time, about 1. */
static double draw_work(const Scenario *scenario, GRand *random, Sway *noise) {
    noise->quick = follow(noise->quick, scenario->autocorrelation,
                          scenario->noise * shock(random, scenario->heavy_tails));
    noise->slow =
        follow(noise->slow, exp(-10.0 / scenario->steps), scenario->wander * normal(random));
    return exp(noise->quick + noise->slow) *
           (scenario->bucketed ? 1 + g_rand_int_range(random, 0, 4) / 3.0 : 1) *
           (g_rand_double(random) < scenario->hiccups ? g_rand_double_range(random, 1.5, 3) : 1);
}

/* What the fault adds to one step, in healthy steps. It averages `strength` over the run. */
static double fault_at(const Scenario *scenario, int step, int in_epoch, int epoch_length) {
    double strength = scenario->strength;
    switch (scenario->fault) {
    case FAULT_PERIODIC:
        return in_epoch % WORKERS == 0 ? WORKERS * strength : 0;
    case FAULT_RAMP:
        return 2 * strength * in_epoch / epoch_length;
    case FAULT_DRIFT:
        return 2 * strength * step / scenario->steps;
    case FAULT_SHIFT:
        return step >= scenario->steps * 0.6 ? strength / 0.4 : 0;
    case FAULT_BOUNDARY:
        return in_epoch == 0 ? strength * epoch_length : 0;
    case FAULT_STALL:
        return step == scenario->steps * 2 / 5 ? strength * scenario->steps : 0;
    case FAULT_DATA_WAIT:
    case FAULT_UNTIMED:
    case FAULT_STRAGGLER:
        return strength;
    default:
        return 0;
    }
}

static void log_step(const Scenario *scenario, Timeline *timeline, Interval step) {
    GArray *steps = timeline->steps;
    Interval *last = steps->len ? &g_array_index(steps, Interval, steps->len - 1) : NULL;
    if (scenario->style == LOG_SAMPLES && (step.epoch_step - 1) % LOG_STRIDE != 0)
        return;
    if (scenario->style == LOG_WINDOWS && last && (step.epoch_step - 1) % LOG_STRIDE != 0) {
        step.steps += last->steps;
        step.seconds += last->seconds;
        step.flags = last->flags;
        *last = step;
    } else {
        g_array_append_val(steps, step);
    }
}

static void note_fault(Truth *truth, int step, double seconds) {
    if (seconds > 0) {
        truth->first_step = truth->fault > 0 ? truth->first_step : step;
        truth->last_step = step;
        truth->fault += seconds;
    }
}

static void simulate_steps(const Scenario *scenario, GRand *random, Timeline *timeline,
                           Truth *truth) {
    int epoch_length = scenario->steps / scenario->epochs;
    Sway noise = {scenario->noise * normal(random), scenario->wander * normal(random)};
    double warm_up = g_rand_double_range(random, 2, 100);
    for (int i = 0; i < epoch_length * scenario->epochs; i++) {
        int in_epoch = i % epoch_length;
        double work =
            draw_work(scenario, random, &noise) * (in_epoch == epoch_length - 1 ? 0.5 : 1);
        double fault = fault_at(scenario, i, in_epoch, epoch_length);
        double extra = i < scenario->warm_up_steps ? warm_up / pow(4, i) : 0;
        truth->healthy += work * scenario->scale;
        truth->warm_up += extra * scenario->scale;
        note_fault(truth, scenario->first_step + i, fault * scenario->scale);
        uint32_t record = 2 * (uint32_t)i + 2;
        if (scenario->validates && in_epoch == 0 && i > 0) {
            double validation = epoch_length * g_rand_double_range(random, 0.14, 0.16);
            truth->validation += validation * scenario->scale;
            extra += validation;
            g_array_append_vals(timeline->marks,
                                &(Mark){g_intern_string("evaluation"), record - 1, record - 1, NAN,
                                        false, false, false},
                                1);
        }
        Interval step = {
            .clock = NAN,
            .step = scenario->first_step + i,
            .steps = 1,
            .epoch = i / epoch_length,
            .epoch_step = in_epoch + 1,
            .record = record,
            .seconds = (float)((work + fault + extra) * scenario->scale),
            .data_seconds =
                scenario->fault == FAULT_DATA_WAIT ? (float)(fault * scenario->scale) : NAN,
            .timer =
                scenario->fault == FAULT_UNTIMED ? (float)((work + extra) * scenario->scale) : NAN,
            .flags = (i == 0 ? STARTS_ATTEMPT : 0) | (in_epoch == 0 ? STARTS_EPOCH : 0)};
        log_step(scenario, timeline, step);
    }
    for (int rank = 0; scenario->fault == FAULT_STRAGGLER && rank < 4; rank++) {
        double pace =
            scenario->scale * (1 + 0.005 * normal(random) + (rank == 2 ? scenario->strength : 0));
        g_array_append_vals(timeline->ranks, &(RankPace){rank, scenario->steps, pace, NAN}, 1);
    }
}

/* The fault shows in each sample with a chance that makes `strength` the ratio of bad to good. */
static void simulate_telemetry(const Scenario *scenario, GRand *random, GPtrArray *entities) {
    Entity *card = entity_new(ENTITY_GPU, "", "0");
    Entity *storage = entity_new(ENTITY_STORAGE, "", "");
    g_ptr_array_add(entities, card);
    g_ptr_array_add(entities, storage);
    for (int i = 0; i < SAMPLES; i++) {
        Fault fault = g_rand_double(random) < scenario->strength / (1 + scenario->strength)
                          ? scenario->fault
                          : FAULT_NONE;
        Sample sample = sample_blank(NAN, (uint32_t)i + 1);
        sample.value[GPU_REASONS] =
            fault == FAULT_GPU_THROTTLE ? REASON_SOFT_THERMAL : REASON_POWER_CAP;
        sample.value[GPU_UTIL] =
            fault == FAULT_GPU_IDLE ? 0 : (float)g_rand_int_range(random, 90, 101);
        sample.value[GPU_CLOCK] =
            fault == FAULT_GPU_THROTTLE ? 900 : (float)g_rand_int_range(random, 1650, 1750);
        sample.value[GPU_MEMORY_TOTAL] = 24576;
        sample.value[GPU_MEMORY_USED] = fault == FAULT_GPU_MEMORY ? 24400 : 20000;
        sample.value[GPU_POWER] = fault == FAULT_GPU_MEMORY ? 120 : 330;
        sample.value[STORAGE_WAITERS] = fault == FAULT_DISK_WAIT ? WORKERS : 0;
        entity_append(card, &sample);
        entity_append(storage, &sample);
    }
}

Run *simulate_with_truth(const Scenario *scenario, Truth *truth) {
    *truth = (Truth){.period = scenario->fault == FAULT_PERIODIC ? WORKERS : 0};
    g_autoptr(GRand) random = g_rand_new_with_seed(scenario->seed ^ 0x5EED);
    Run *run = run_new("simulated");
    if (scenario->fault >= FAULT_GPU_IDLE) {
        simulate_telemetry(scenario, random, run->entities);
        truth->share = scenario->strength / (1 + scenario->strength);
        truth->share_error = sqrt(truth->share * (1 - truth->share) / SAMPLES);
    } else {
        simulate_steps(scenario, random, run->timeline, truth);
    }
    return run;
}

Run *simulate(const Scenario *scenario) {
    Truth truth;
    return simulate_with_truth(scenario, &truth);
}
