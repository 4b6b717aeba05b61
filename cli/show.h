/* Events for a person to read. */
#ifndef PPE_CLI_SHOW_H
#define PPE_CLI_SHOW_H

#include "cli/options.h"

/* More than perf_event_attr has. */
enum { MOST_ATTR_FIELDS = 96 };

void print_events(const struct settings *settings, const struct ppe_result *result);
/* For `count` groups that are alike. `groups` is how many have been printed. */
void print_group_heading(const struct ppe_event *leader, size_t count, size_t *groups);
/* Indented, and broken at spaces. Frees `text`. */
void print_line(int indent, char *text);
char *canonical_text(const struct ppe_event *event);
char *counters_text(const struct ppe_event *event);
/* "type=4 config=0x3c config1=0x3" */
char *encoding_text(const struct ppe_event *event, bool with_flags);

#endif
