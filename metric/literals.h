/* The facts about a machine and a run that a formula names with '#'. */
#ifndef PPE_METRIC_LITERALS_H
#define PPE_METRIC_LITERALS_H

#include "resolve/evlist.h"

struct ppe_literal {
	const char *name;
	const char *source; /* what would have told its value */
	double value;	    /* NaN if the machine does not tell */
	bool is_assumed;    /* it does not tell, but nearly every machine has this value */
	bool is_read;
};

struct ppe_literals {
	struct ppe_evlist *evlist;
	struct ppe_pmu *core; /* may be NULL */
	struct ppe_literal *items;
};

/* `given` ends with NULL, and may be NULL. One that is not NAME=VALUE raises EINVAL. */
struct ppe_literals ppe_start_literals(struct ppe_evlist *evlist, struct ppe_pmu *core,
				       const char *const *given);
/* In any case, and without its '#'. NULL if there is none of that name. */
const struct ppe_literal *ppe_literal(struct ppe_literals *literals, const char *name);
/* NULL past the last. */
const char *ppe_literal_name(size_t index);

#endif
