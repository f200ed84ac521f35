/* Closes the ledger: the wall time, each part of it, and each pattern's share. */
#pragma once

#include "analyzer/detect/diagnose.h"

/* Drops the patterns that cost too little to report; their seconds count as unaccounted. */
void budget_draw_up(Series *series, Diagnosis *diagnosis);
