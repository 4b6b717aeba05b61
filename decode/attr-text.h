/* Reads attrs from the logs of strace and perf. */
#ifndef PPE_DECODE_ATTR_TEXT_H
#define PPE_DECODE_ATTR_TEXT_H

#include "resolve/job.h"

/*
 * If the job's text shows attrs, as strace and perf print them, returns an event string for them.
 * Returns NULL if it shows none, or after reporting a mistake.
 */
const char *ppe_attrs_as_string(struct ppe_job *job);

#endif
