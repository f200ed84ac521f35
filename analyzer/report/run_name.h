/* A run's name in a table or heading: short, unless that would be another run's too. */
#pragma once

#include "analyzer/report/tree.h"

/* In `room` characters if that keeps it distinct among the report's runs. Caller frees. */
json_t *run_name(Report *report, const json_t *run, glong room);
