/* From an encoding back to a name. */
#ifndef PPE_DECODE_DECODE_H
#define PPE_DECODE_DECODE_H

#include "resolve/job.h"

/* If the job's text shows attrs, it becomes an event string for them. */
void ppe_decode_text(struct ppe_job *job);

#endif
