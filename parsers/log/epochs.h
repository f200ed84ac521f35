/* Corrects a finished timeline by what the log's other lines say of its epochs. */
#pragma once

#include "parsers/lines/remarks.h"

/* `given_length` is the user's steps in an epoch, or 0. */
void epochs_settle(Timeline *timeline, const Remarks *remarks, int given_length);
