/* Divides the samples by the pattern's windows, takes means, and names the limit that they show. */
#include "analyzer/detect/host_evidence.h"

static const double FAULTING = 20;     /* major faults a second, which make the paging this job's */
static const double LEAST_WAIT = 0.15; /* a trainer on a machine with room waits a few percent */
static const double CAPPED = 0.25;
static const double NEIGHBOUR_SHARE = 0.25; /* of the job's cores */
static const double NEVER_RESTS = 0.85;     /* a worker that is ahead sleeps on a full queue */
static const double CROWDED = 1.5;          /* ready threads for each core */

/* One side of the comparison. */
typedef struct {
    Mean of[MEASURE_COUNT];
    Mean worker_demand;
} Side;

static double side_mean(const Side *side, Measure measure) {
    return mean_of(side->of[measure]);
}

static void divide(Side sides[2], const Host *host, const Entity *entity, const GArray *slow) {
    for (guint i = 0; entity && i < entity_length(entity); i++) {
        if (!host_is_training(host, entity, i))
            continue;
        Side *side = &sides[windows_touch(slow, host_stretch(entity, i))];
        for (Measure m = entity->first; m < entity->end; m++)
            mean_add(&side->of[m], entity_value(entity, m, i), 1);
        double demand = demand_of(entity_value(entity, JOB_WORKER_CPU, i),
                                  entity_value(entity, JOB_WORKER_CPU_WAIT, i));
        mean_add(&side->worker_demand, fmax(demand, 0), entity_value(entity, JOB_WORKERS, i) > 0);
    }
}

static double wait_share(double cpu, double wait) {
    return wait / fmax(cpu + wait, 100); /* a process that mostly sleeps loses little by it */
}

static double other_cores(const Side *side) {
    double busy = side_mean(side, MACHINE_CPU) * side_mean(side, MACHINE_CORES);
    double others = (busy - side_mean(side, MACHINE_JOB_CPU)) / 100;
    return others < 0 ? 0 : others;
}

static void publish_sides(Figures *figures, const Side *during, const Side *before) {
    figures->cores = side_mean(during, MACHINE_CORES);
    figures->job_cores = side_mean(during, JOB_CPU) / 100;
    figures->free_cores = figures->cores * (1 - side_mean(during, MACHINE_CPU) / 100);
    figures->other_cores = other_cores(during);
    figures->other_cores_before = other_cores(before);
    figures->cpu_wait =
        wait_share(side_mean(during, JOB_TRAINER_CPU), side_mean(during, JOB_TRAINER_CPU_WAIT));
    figures->cpu_wait_before =
        wait_share(side_mean(before, JOB_TRAINER_CPU), side_mean(before, JOB_TRAINER_CPU_WAIT));
    figures->capped = side_mean(during, MACHINE_THROTTLED) / 100;
    figures->trainer_demand =
        demand_of(side_mean(during, JOB_TRAINER_CPU), side_mean(during, JOB_TRAINER_CPU_WAIT));
    figures->threads = round(side_mean(during, JOB_THREADS));
    figures->worker_demand = mean_of(during->worker_demand);
    if (during->of[JOB_BIRTHS].weight > 0 &&
        !isnan(figures->cores)) { /* only a recording sees births */
        figures->worker_births = during->of[JOB_BIRTHS].sum;
        figures->worker_births_before = before->of[JOB_BIRTHS].sum;
    }
    figures->write_rate = side_mean(during, JOB_WRITE);
    figures->write_rate_before = side_mean(before, JOB_WRITE);
    figures->swap_in = side_mean(during, MACHINE_SWAP_IN);
    figures->swap_in_before = side_mean(before, MACHINE_SWAP_IN);
    figures->major_faults = side_mean(during, JOB_FAULTS);
}

/* What holds as much in the rest of the run does not explain a change. */
static const char *limit_shown(const Figures *figures, bool is_a_change) {
    bool waits = figures->cpu_wait >= LEAST_WAIT &&
                 !(is_a_change && figures->cpu_wait - figures->cpu_wait_before < LEAST_WAIT);
    if (figures->swap_in >= SWAPPING && !(figures->major_faults < FAULTING) &&
        !(figures->swap_in < 2 * figures->swap_in_before))
        return "swap";
    if (waits && figures->capped >= CAPPED)
        return "quota";
    if (waits && figures->other_cores >= NEIGHBOUR_SHARE * figures->cores)
        return "neighbour";
    if (figures->worker_demand >= NEVER_RESTS)
        return "workers";
    if (waits && figures->trainer_demand >= CROWDED * figures->cores)
        return "threads";
    return waits ? "cores" : NULL;
}

static double memory_jump(const Host *host) {
    double least = INFINITY;
    double most = -INFINITY;
    double most_rise = 0;
    double before = NAN;
    for (guint i = 0; host->job && i < entity_length(host->job); i++) {
        double held = entity_value(host->job, JOB_MEMORY, i);
        if (isnan(held) || !host_is_training(host, host->job, i))
            continue;
        least = fmin(least, held);
        most = fmax(most, held);
        most_rise = fmax(most_rise, held - before);
        before = held;
    }
    return most > least ? most_rise / (most - least) : NAN;
}

void evidence_from_host(Pattern *pattern, const Host *host) {
    if (!(host->job || host->machine) || !(host->is_aligned || pattern->slow->len == 0))
        return;
    Figures *figures = &pattern->figures;
    Side sides[2] = {0};
    divide(sides, host, host->job, pattern->slow);
    divide(sides, host, host->machine, pattern->slow);
    publish_sides(figures, &sides[true], &sides[false]);
    figures->host_limit = limit_shown(figures, pattern->slow->len > 0);
    if (pattern_is(pattern, TRAIT_LASTING)) {
        figures->host_memory = side_mean(&sides[true], JOB_MEMORY);
        figures->host_memory_before = side_mean(&sides[false], JOB_MEMORY);
        figures->host_memory_jump = memory_jump(host);
    }
}

void summarise_host(const Host *host, Figures *summary) {
    const Entity *sampled = host->job ? host->job : host->machine;
    if (!sampled)
        return;
    summary->host_samples = entity_length(sampled);
    summary->cores = host_mean(host, MACHINE_CORES);
    summary->job_cores = host_mean(host, JOB_CPU) / 100;
    summary->cpu_wait =
        wait_share(host_mean(host, JOB_TRAINER_CPU), host_mean(host, JOB_TRAINER_CPU_WAIT));
    summary->machine_cpu = host_mean(host, MACHINE_CPU);
    summary->machine_io_wait = host_mean(host, MACHINE_IO_WAIT);
}
