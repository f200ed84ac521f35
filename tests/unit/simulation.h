/* Simulated runs with a known truth. The same seed gives the same run on every machine. */
#pragma once

#include "analyzer/detect/diagnose.h"

typedef enum {
    LOG_EVERY_STEP,
    LOG_WINDOWS,
    LOG_SAMPLES,
    LOG_STYLES
} LogStyle;

typedef enum {
    FAULT_NONE,
    FAULT_PERIODIC,
    FAULT_RAMP,
    FAULT_DRIFT,
    FAULT_SHIFT,
    FAULT_BOUNDARY,
    FAULT_STALL,
    FAULT_DATA_WAIT,
    FAULT_UNTIMED,
    FAULT_STRAGGLER,
    FAULT_GPU_IDLE,
    FAULT_GPU_THROTTLE,
    FAULT_GPU_MEMORY,
    FAULT_DISK_WAIT,
    FAULT_KINDS
} Fault;

typedef struct {
    guint32 seed;
    int steps, epochs;
    double noise; /* the standard deviation of log step time */
    double autocorrelation;
    double wander;    /* the deviation of a slow swell, which lasts about a tenth of the run */
    double hiccups;   /* the share of the steps that take 1.5 to 3 times as long */
    bool heavy_tails; /* Student's t with three degrees of freedom */
    bool bucketed;    /* batches of four lengths, from 1 to 2 times the shortest */
    bool validates;
    int warm_up_steps;
    LogStyle style;
    Fault fault;
    double strength; /* the time that the fault adds, as a share of the healthy time */
    double scale;    /* seconds in a healthy step */
    int first_step;
} Scenario;

/* A healthy run of 20 to 100,000 steps, with every kind of noise drawn at random. */
Scenario scenario_healthy(guint32 seed);

/* 1,000 steps in 4 epochs, every step logged, with 5% noise, and the given fault. */
Scenario scenario_faulty(guint32 seed, Fault fault, double strength);

Run *simulate(const Scenario *scenario);

/* What the simulation put into a run, logged or not. */
typedef struct {
    double healthy, warm_up, validation, fault; /* seconds, which add up to the run's */
    int first_step, last_step;                  /* that the fault slowed */
    int period;                                 /* 0 if it has none */
    double share, share_error;                  /* of the samples that a telemetry fault shows in */
} Truth;

Run *simulate_with_truth(const Scenario *scenario, Truth *truth);

PatternKind fault_pattern(Fault fault);

/* Whether the built-in rules would make it a warning or worse. */
bool pattern_warns(const Pattern *pattern);
