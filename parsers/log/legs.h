/* Makes one timeline of the layouts in which a log was read. */
#pragma once

#include "parsers/lines/line_reader.h"

/* The longest of the legs (of Leg), joined by those that continue its count before or after it.
 * The others' lines are noted as unused. Takes all their timelines. There must be one leg at least.
 */
Leg legs_join(GArray *legs);
