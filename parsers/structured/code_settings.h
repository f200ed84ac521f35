/* The settings that a notebook's code gives, such as `num_workers=4`. */
#pragma once

#include "parsers/formats/catalog.h"

/* Adds those on which all of the code agrees, since nothing shows which cell ran the training. */
void code_settings_note(Lexicon lexicon, Span code, GArray *facts);
