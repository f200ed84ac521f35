/* The two 32-bit checksums that trackers put on their records. */
#pragma once

#include "parsers/text/span.h"

#define CRC_ZLIB 0xEDB88320U
#define CRC_CASTAGNOLI 0x82F63B78U

typedef struct {
    uint32_t table[256];
} Crc;

void crc_init(Crc *crc, uint32_t reflected_polynomial);
uint32_t crc_of(const Crc *crc, Span bytes);
