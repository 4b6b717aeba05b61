/* The syntax tree. It says what was written and where, and knows nothing of any machine. */
#ifndef PPE_PARSE_TREE_H
#define PPE_PARSE_TREE_H

#include "base/report.h"

/* `text` is NULL if the word is absent. The span includes quotes; the text does not. */
struct ppe_word {
	const char *text;
	struct ppe_span span;
};

/* `name` or `name=value`, between slashes or after a colon. */
struct ppe_pair {
	struct ppe_word name, value;
	struct ppe_pair *next;
	bool is_sink; /* @name */
};

struct ppe_group_node {
	struct ppe_span span;
	struct ppe_word name, modifiers;
	const struct ppe_event_node *first;
	bool broken;
};

/* What may follow an event's head. Most events have none of it, so it is kept apart. */
struct ppe_event_tail {
	/* After colons. Only a machine can tell `cycles:u` from a tracepoint. */
	struct ppe_pair *parts;
	struct ppe_pair *terms;
	struct ppe_span slashes;   /* from the opening slash to the closing one; empty if none */
	struct ppe_word modifiers; /* after the closing slash */
	struct ppe_word length;	   /* of a breakpoint */
};

struct ppe_event_node {
	struct ppe_span span;
	struct ppe_word head;		   /* a name, a number, or a breakpoint's address */
	const struct ppe_event_tail *tail; /* never NULL */
	const struct ppe_group_node *group;
	struct ppe_event_node *next;
	bool is_breakpoint;
	bool is_translated; /* from another tool's spelling; only `span` is of the text */
	bool broken;	    /* it holds a syntax error, which has been reported */
};

static inline bool ppe_node_has_slashes(const struct ppe_event_node *node)
{
	return node->tail->slashes.end != 0;
}

static inline struct ppe_span ppe_pair_span(const struct ppe_pair *pair)
{
	return pair->value.text ? ppe_span_join(pair->name.span, pair->value.span) :
				  pair->name.span;
}

#endif
