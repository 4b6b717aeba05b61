/* Parsers for what is inside a PMU's files. Each returns NULL, or what is wrong. */
#ifndef PPE_SYSFS_CONTENTS_H
#define PPE_SYSFS_CONTENTS_H

#include "base/attr.h"
#include "base/vector.h"

/* One `name=value` of a named event. */
struct ppe_setting {
	const char *name;
	uint64_t value;
	bool is_parameter; /* name=? */
};

struct ppe_settings {
	struct ppe_setting *items;
	size_t count, capacity;
};

/* "config1:0-7,32-35" */
const char *ppe_parse_format(struct ppe_arena *arena, const char *text, struct ppe_field *field);
/* "event=0x3c,edge,core=?" */
const char *ppe_parse_settings(struct ppe_arena *arena, const char *text,
			       struct ppe_settings *settings);

#endif
