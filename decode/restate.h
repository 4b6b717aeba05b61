/* ppe_decode() promises that attrs become the result's text as an event string. */
#ifndef PPE_DECODE_RESTATE_H
#define PPE_DECODE_RESTATE_H

#include "resolve/job.h"

/* Replaces the log's text with a list of its events, and moves every range there. */
void ppe_restate_as_string(struct ppe_job *job);

#endif
