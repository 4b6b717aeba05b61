/* Parsers for what is inside a PMU's files. Each returns NULL, or what is wrong. */
#ifndef PPE_SYSFS_CONTENTS_H
#define PPE_SYSFS_CONTENTS_H

#include "base/arena.h"

enum { PPE_CONFIG_WORDS = 5 };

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

/* 0 for "config", 1 for "config1" and so on; -1 for any other name. */
int ppe_config_word(const char *name);
const char *ppe_config_word_name(unsigned int word);

/* "config1:0-7,32-35" */
const char *ppe_parse_format(struct ppe_arena *arena, const char *text, struct ppe_field *field);
/* "event=0x3c,edge,core=?" */
const char *ppe_parse_settings(struct ppe_arena *arena, const char *text,
			       struct ppe_settings *settings);

#endif
