/* A reader for each tool whose output is telemetry. */
#pragma once

#include "parsers/io/reader.h"

extern const Reader smi_csv_reader, smi_dmon_reader, smi_table_reader, iotop_reader, iostat_reader,
    recording_reader, top_reader, stacks_reader;
