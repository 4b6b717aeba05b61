/* Text to a syntax tree. */
#ifndef PPE_PARSE_PARSE_H
#define PPE_PARSE_PARSE_H

#include "parse/tree.h"

/* An event string, which is the part of `text` at `span`. A plan's text has several. */
struct ppe_string {
	const char *text;
	struct ppe_span span;
	const struct ppe_event_node *tree; /* its first event, once it is parsed; may be NULL */
};

static inline struct ppe_string ppe_whole_string(const char *text)
{
	return (struct ppe_string){ .text = text, .span.end = strlen(text) };
}

/* Sets the string's `tree`, and returns it. `flags` are of enum ppe_flag. */
struct ppe_event_node *ppe_parse(struct ppe_report *report, struct ppe_string *string,
				 uint64_t flags);

#endif
