/* Skylake's off-core responses, which libpfm4 puts together from a request and a response. */
#ifndef PPE_RESOLVE_FOREIGN_OFFCORE_H
#define PPE_RESOLVE_FOREIGN_OFFCORE_H

#include "resolve/foreign/spelling.h"

/* The value of offcore_rsp, or 0 if the unit masks make none. */
uint64_t ppe_compose_offcore(const struct ppe_foreign_spelling *spelling);

#endif
