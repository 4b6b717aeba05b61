/* From what a log shows to events, names and verdicts. */
#ifndef PPE_DECODE_DECODE_H
#define PPE_DECODE_DECODE_H

#include "decode/log.h"
#include "resolve/job.h"

/* The job is empty, and takes the log's text. `flags` are those of ppe_decode_log(). */
void ppe_decode_calls(struct ppe_job *job, const struct ppe_log *log, uint64_t flags);

#endif
