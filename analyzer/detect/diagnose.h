/* One ordered pass over a run: the patterns compete, and each second goes to one of them.
 * It reads nothing but the run, so runs may be diagnosed on several threads. */
#pragma once

#include "analyzer/detect/diagnosis.h"

Diagnosis *diagnose(const Run *run);
void diagnosis_free(Diagnosis *diagnosis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)
