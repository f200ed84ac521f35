/* The outputs saved in a Jupyter notebook, read as the text that the cells printed. */
#pragma once

#include "parsers/io/reader.h"

extern const Reader notebook_reader;
