/* A byte at a time, which is enough: only records that are used get checked. */
#include "parsers/trackers/crc.h"

void crc_init(Crc *crc, uint32_t reflected_polynomial) {
    for (uint32_t byte = 0; byte < G_N_ELEMENTS(crc->table); byte++) {
        uint32_t rest = byte;
        for (int bit = 0; bit < 8; bit++)
            rest = rest >> 1 ^ (rest & 1 ? reflected_polynomial : 0);
        crc->table[byte] = rest;
    }
}

uint32_t crc_of(const Crc *crc, Span bytes) {
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < bytes.length; i++)
        sum = sum >> 8 ^ crc->table[(sum ^ (uint8_t)bytes.start[i]) & 0xFF];
    return ~sum;
}
