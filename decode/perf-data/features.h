/* The optional parts of a perf.data's header, which perf calls features. */
#ifndef PPE_DECODE_PERF_DATA_FEATURES_H
#define PPE_DECODE_PERF_DATA_FEATURES_H

#include "decode/perf-data/source.h"

struct ppe_recorded_group {
	const char *name;
	uint32_t leader, size;
};

typedef PPE_VECTOR(struct ppe_logged_attr *) ppe_recorded_attrs;

struct ppe_recording {
	struct ppe_source_file source;
	ppe_recorded_attrs attrs;
	ppe_recorded_attrs described; /* the same again, with their names */
	PPE_VECTOR(struct ppe_recorded_group) groups;
	bool has_features;
};

/* Takes an attr that has `room` bytes in the section, and adds it to the list. */
struct ppe_logged_attr *ppe_take_attr(struct ppe_section *section, uint64_t room,
				      ppe_recorded_attrs *attrs);
/* What a message calls the feature. NULL if it is of no use here. */
const char *ppe_feature_title(uint64_t feature);
/* It must have a title. */
void ppe_read_feature(struct ppe_recording *recording, uint64_t feature,
		      struct ppe_section section);

#endif
