/* Text to a syntax tree. */
#ifndef PPE_PARSE_PARSE_H
#define PPE_PARSE_PARSE_H

#include "parse/tree.h"

/* Returns the events in written order. `flags` may hold PPE_LINES and PPE_COMMENTS. */
struct ppe_event_node *ppe_parse(struct ppe_report *report, const char *text, size_t length,
				 uint64_t flags);
/* The same for a part of the text. Ranges still count from the start of the whole. */
struct ppe_event_node *ppe_parse_span(struct ppe_report *report, const char *text,
				      struct ppe_span span, uint64_t flags);

#endif
