/* Turns a driver's remedy into a change of an attr, and that into an edit of the log. */
#ifndef PPE_DECODE_MEND_H
#define PPE_DECODE_MEND_H

#include "decode/log.h"
#include "driver/core/simulate.h"
#include "resolve/evlist.h"

/* A group as it was put to the judge. */
struct ppe_logged_group {
	const struct ppe_simulation *sim;
	struct ppe_member *members;
	const struct ppe_logged_call **calls;
	struct ppe_event **events;
	size_t count;
};

/* Offers the fix only if the judge finds that it works. `diag` may be NULL. */
void ppe_offer_attr_fix(struct ppe_evlist *evlist, const struct ppe_log *log, struct ppe_diag *diag,
			const struct ppe_logged_group *group,
			const struct ppe_open_error *open_error);

#endif
