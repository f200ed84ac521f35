/* Everything that telemetry can measure, and of what. */
#pragma once

#include <stdbool.h>

/* Kinds and the order of each kind's measures are stored, so only append to them. */
#define ENTITY_KINDS(X)                                                                            \
    X(GPU, "gpu")                                                                                  \
    X(STORAGE, "storage") /* a machine's disks and their users, summed up */                       \
    X(TASK, "task")                                                                                \
    X(DISK, "disk")                                                                                \
    X(MACHINE, "machine")                                                                          \
    X(PROCESS, "process") /* one of the job's; its label opens with its role */                    \
    X(JOB, "job")         /* its processes on one machine, summed up */                            \
    X(CODE, "code")       /* a line of the job's; its label is the kind of work, and the package */

/* The enum's name, the kind of entity, the stored name, the unit. A kind's stand together. */
#define MEASURES(X)                                                                                \
    X(GPU_UTIL, GPU, "util", "%")                                                                  \
    X(GPU_MEMORY_USED, GPU, "memory_used", "MiB")                                                  \
    X(GPU_MEMORY_TOTAL, GPU, "memory_total", "MiB")                                                \
    X(GPU_TEMPERATURE, GPU, "temperature", "C")                                                    \
    X(GPU_POWER, GPU, "power", "W")                                                                \
    X(GPU_POWER_LIMIT, GPU, "power_limit", "W")                                                    \
    X(GPU_CLOCK, GPU, "sm_clock", "MHz")                                                           \
    X(GPU_CLOCK_MAX, GPU, "sm_clock_max", "MHz")                                                   \
    X(GPU_REASONS, GPU, "reasons", "mask")                                                         \
    X(STORAGE_READ, STORAGE, "read", "B/s")                                                        \
    X(STORAGE_TASK_READ, STORAGE, "top_task_read", "B/s")                                          \
    X(STORAGE_WAIT, STORAGE, "top_task_wait", "%")                                                 \
    X(STORAGE_WAITERS, STORAGE, "waiters", "tasks")                                                \
    X(STORAGE_WAITER_WAIT, STORAGE, "waiter_wait", "%")                                            \
    X(STORAGE_WAITER_READ, STORAGE, "waiter_read", "B/s")                                          \
    X(STORAGE_BUSY, STORAGE, "top_disk_busy", "%")                                                 \
    X(STORAGE_LATENCY, STORAGE, "top_disk_latency", "ms")                                          \
    X(STORAGE_WRITE, STORAGE, "top_disk_write", "B/s")                                             \
    X(TASK_READ, TASK, "read", "B/s")                                                              \
    X(TASK_WRITE, TASK, "write", "B/s")                                                            \
    X(TASK_WAIT, TASK, "io_wait", "%")                                                             \
    X(DISK_READ, DISK, "read", "B/s")                                                              \
    X(DISK_BUSY, DISK, "busy", "%")                                                                \
    X(DISK_LATENCY, DISK, "read_latency", "ms")                                                    \
    X(DISK_WRITE, DISK, "write", "B/s")                                                            \
    X(MACHINE_CPU, MACHINE, "cpu", "%")                                                            \
    X(MACHINE_IO_WAIT, MACHINE, "io_wait", "%")                                                    \
    X(MACHINE_SWAP_IN, MACHINE, "swap_in", "B/s")                                                  \
    X(MACHINE_SWAP_OUT, MACHINE, "swap_out", "B/s")                                                \
    X(MACHINE_DISK_READ, MACHINE, "disk_read", "B/s")                                              \
    X(MACHINE_DISK_WRITE, MACHINE, "disk_write", "B/s")                                            \
    X(MACHINE_NETWORK_IN, MACHINE, "network_in", "B/s")                                            \
    X(MACHINE_NETWORK_OUT, MACHINE, "network_out", "B/s")                                          \
    X(MACHINE_CPU_PRESSURE, MACHINE, "cpu_pressure", "%")                                          \
    X(MACHINE_IO_PRESSURE, MACHINE, "io_pressure", "%")                                            \
    X(MACHINE_MEMORY_PRESSURE, MACHINE, "memory_pressure", "%")                                    \
    X(MACHINE_THROTTLED, MACHINE, "throttled", "%")                                                \
    X(MACHINE_CORES, MACHINE, "cores", "cores")                                                    \
    X(MACHINE_RUNNABLE, MACHINE, "runnable", "tasks")                                              \
    X(MACHINE_MEMORY_USED, MACHINE, "memory_used", "MiB")                                          \
    X(MACHINE_MEMORY_FREE, MACHINE, "memory_available", "MiB")                                     \
    X(MACHINE_JOB_CPU, MACHINE, "job_cpu", "%")                                                    \
    X(PROCESS_CPU, PROCESS, "cpu", "%")                                                            \
    X(PROCESS_CPU_WAIT, PROCESS, "cpu_wait", "%")                                                  \
    X(PROCESS_DISK_WAIT, PROCESS, "disk_wait", "%")                                                \
    X(PROCESS_READ, PROCESS, "read", "B/s")                                                        \
    X(PROCESS_DISK_READ, PROCESS, "disk_read", "B/s")                                              \
    X(PROCESS_WRITE, PROCESS, "write", "B/s")                                                      \
    X(PROCESS_MEMORY, PROCESS, "memory", "MiB")                                                    \
    X(PROCESS_FAULTS, PROCESS, "major_faults", "/s")                                               \
    X(PROCESS_THREADS, PROCESS, "threads", "threads")                                              \
    X(JOB_CPU, JOB, "cpu", "%")                                                                    \
    X(JOB_CPU_WAIT, JOB, "cpu_wait", "%")                                                          \
    X(JOB_FAULTS, JOB, "major_faults", "/s")                                                       \
    X(JOB_WORKERS, JOB, "workers", "processes")                                                    \
    X(JOB_BIRTHS, JOB, "worker_births", "processes")                                               \
    X(JOB_WRITE, JOB, "trainer_write", "B/s")                                                      \
    X(JOB_TRAINER_CPU, JOB, "trainer_cpu", "%")                                                    \
    X(JOB_TRAINER_CPU_WAIT, JOB, "trainer_cpu_wait", "%")                                          \
    X(JOB_THREADS, JOB, "trainer_threads", "threads")                                              \
    X(JOB_MEMORY, JOB, "trainer_memory", "MiB")                                                    \
    X(JOB_WORKER_CPU, JOB, "worker_cpu", "%")                                                      \
    X(JOB_WORKER_CPU_WAIT, JOB, "worker_cpu_wait", "%")                                            \
    X(JOB_WORKER_DISK_WAIT, JOB, "worker_disk_wait", "%")                                          \
    X(JOB_WORKER_READ, JOB, "worker_read", "B/s")                                                  \
    X(CODE_SAMPLES, CODE, "samples", "samples")

#define AS_ENTITY_KIND(id, name) ENTITY_##id,
typedef enum {
    ENTITY_KINDS(AS_ENTITY_KIND) ENTITY_KIND_COUNT
} EntityKind;

#define AS_MEASURE(id, kind, name, unit) id,
typedef enum {
    MEASURES(AS_MEASURE) MEASURE_COUNT
} Measure;

enum {
    JOB_MEASURES = CODE_SAMPLES - JOB_CPU
};

/* The bits of GPU_REASONS, as the driver sets them. */
enum {
    REASON_POWER_CAP = 0x4,
    REASON_HARDWARE = 0x8,
    REASON_SOFT_THERMAL = 0x20,
    REASON_HARD_THERMAL = 0x40,
    REASON_POWER_BRAKE = 0x80,
    REASONS_AT_FAULT =
        REASON_HARDWARE | REASON_SOFT_THERMAL | REASON_HARD_THERMAL | REASON_POWER_BRAKE,
};

/* Then the writes are what keeps a task or a disk busy, and its waits say nothing of reading. */
static inline bool is_mostly_writes(float read, float written) {
    const float tenfold = 10;
    return written > tenfold * read;
}

typedef struct {
    EntityKind kind;
    const char *name, *unit;
} MeasureInfo;

const MeasureInfo *measure_info(Measure measure);

const char *entity_kind_name(EntityKind kind);

/* ENTITY_KIND_COUNT if there is none of that name. */
EntityKind entity_kind_named(const char *name);

/* A kind's measures run from its first up to the next kind's. */
Measure entity_kind_first_measure(EntityKind kind);
