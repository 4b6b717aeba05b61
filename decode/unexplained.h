/* What can be said of a failed call from its errno alone. */
#ifndef PPE_DECODE_UNEXPLAINED_H
#define PPE_DECODE_UNEXPLAINED_H

#include "decode/log.h"
#include "resolve/evlist.h"

/* Gives the event its verdict. `instead` is what the machine would say of the call, or NULL. */
void ppe_report_bare_errno(struct ppe_evlist *evlist, struct ppe_event *event,
			   const struct ppe_logged_call *call, const char *instead);

#endif
