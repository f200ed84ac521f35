/* Writes a diagnosed run, and the findings that the rules then make of it. */
#pragma once

#include "analyzer/detect/diagnose.h"
#include "analyzer/store/store.h"
#include "rules/engine.h"

typedef struct {
    Store *store;
    Engine *engine;
    const Catalog *catalog;
    const char *analysis;
    bool keep_details; /* every step and sample; else only if a rule reads them */
} Saver;

/* Inside the caller's transaction. Replaces any run with that id. */
bool save_run(const Saver *saver, int64_t id, const Run *run, const Diagnosis *diagnosis,
              GError **error);
