/* The shares of a run from which a loss has each severity, as docs/diagnoses.md defines them. */
#pragma once

static const double WARNING_SHARE = 0.05;
static const double CRITICAL_SHARE = 0.25;
