/* The outputs saved in a Jupyter notebook, as the text that the cells printed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool notebook_recognise(const GString *head);

/* Caller frees. */
GString *notebook_outputs(const GString *notebook, GError **error);
