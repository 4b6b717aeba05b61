/* Values that are spread over the bits of a mask, as format fields are. */
#ifndef PPE_BASE_BITS_H
#define PPE_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

/* Spreads `value` over the mask's bits, lowest first. False if it does not fit. */
bool ppe_deposit(uint64_t value, uint64_t mask, uint64_t *bits);
uint64_t ppe_extract(uint64_t word, uint64_t mask);

#endif
