/* Puts a log's calls to the judge, and holds what it says against the kernel's answers. */
#ifndef PPE_DECODE_EXPLAIN_H
#define PPE_DECODE_EXPLAIN_H

#include "decode/fold.h"

void ppe_explain_calls(struct ppe_decoding *decoding);

#endif
