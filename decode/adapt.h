/* Puts what a log says of its machine over the machine that it is decoded on. */
#ifndef PPE_DECODE_ADAPT_H
#define PPE_DECODE_ADAPT_H

#include "decode/log.h"
#include "resolve/evlist.h"

/* The job gets a new machine, if it needs one. `stand_in` is PPE_DECODE_STAND_IN. */
void ppe_adapt_machine(struct ppe_evlist *evlist, const struct ppe_log *log, bool stand_in);

#endif
