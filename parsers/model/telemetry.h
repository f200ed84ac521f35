/* Samples from nvidia-smi, iotop and iostat. A figure that was not measured is NAN, never 0. */
#pragma once

#include "parsers/io/records.h"
#include "parsers/text/clock.h"

typedef enum {
    GPU_UTIL,
    GPU_MEMORY_USED,
    GPU_MEMORY_TOTAL,
    GPU_TEMPERATURE,
    GPU_POWER,
    GPU_POWER_LIMIT,
    GPU_CLOCK,
    GPU_CLOCK_MAX,
    GPU_MEASURES
} GpuMeasure;

enum {
    REASONS_UNKNOWN = -1,
    REASON_POWER_CAP = 0x4,
    REASON_HARDWARE = 0x8,
    REASON_SOFT_THERMAL = 0x20,
    REASON_HARD_THERMAL = 0x40,
    REASON_POWER_BRAKE = 0x80,
    REASONS_AT_FAULT =
        REASON_HARDWARE | REASON_SOFT_THERMAL | REASON_HARD_THERMAL | REASON_POWER_BRAKE,
};

typedef struct {
    double clock;
    int gpu;
    int reasons;               /* the driver's mask, or REASONS_UNKNOWN */
    float value[GPU_MEASURES]; /* in %, MiB, degrees, W and MHz */
} GpuSample;

/* One sample of iotop or one report of iostat, summed up. */
typedef enum {
    IO_READ,      /* bytes a second, all tasks or the busiest device */
    IO_TASK_READ, /* the most that one task read */
    IO_WAIT,      /* % of its time that the worst task waited */
    IO_WAITERS,   /* tasks that waited much of the time */
    IO_WAITER_WAIT,
    IO_WAITER_READ, /* their means */
    IO_BUSY,        /* % of its time that the busiest device worked */
    IO_LATENCY,     /* its milliseconds a read */
    IO_MEASURES,
} IoMeasure;

typedef struct {
    double clock;
    float value[IO_MEASURES];
} IoSample;

typedef struct {
    GArray *gpu; /* of GpuSample */
    GArray *io;  /* of IoSample */
    ClockKind gpu_clock, io_clock;
} Telemetry;

Telemetry *telemetry_new(void);
void telemetry_free(Telemetry *telemetry);

GpuSample gpu_sample_blank(void);
IoSample io_sample_blank(void);

/* What a telemetry reader is given, and fills. */
typedef struct {
    Telemetry *telemetry;
    GArray *facts;
    Clock clock;
    double now;          /* the latest timestamp on a line of its own, or NAN */
    const char *format;  /* set by the reader that recognised the file */
    const char *assumed; /* a guess that the report must state, or NULL */
} Capture;

/* Reads the line's timestamp into `now`, if it has one. */
bool capture_note_time(Capture *capture, Span line, Stamp *stamp);

/* One tool's output. `take` returns whether the record was its own; `finish` frees the state. */
typedef struct {
    void *(*start)(void);
    bool (*take)(void *state, Capture *capture, const Record *record);
    void (*finish)(void *state, Capture *capture);
} TelemetryReader;

extern const TelemetryReader smi_csv_reader, smi_dmon_reader, smi_table_reader, iotop_reader,
    iostat_reader;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Telemetry, telemetry_free)
