/* The syntax tree, and the parser that makes it. */
#ifndef PPE_PARSE_TREE_H
#define PPE_PARSE_TREE_H

#include "base/attr.h"
#include "base/report.h"
#include "base/text.h"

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

/* ---- modifiers.c ---- */

/* The first six have the bits of the excludes that they are about. */
enum ppe_modifier {
	PPE_MOD_USER = PPE_EXCLUDE_USER,
	PPE_MOD_KERNEL = PPE_EXCLUDE_KERNEL,
	PPE_MOD_HYPERVISOR = PPE_EXCLUDE_HV,
	PPE_MOD_GUEST = PPE_EXCLUDE_GUEST,
	PPE_MOD_HOST = PPE_EXCLUDE_HOST,
	PPE_MOD_NOT_IDLE = PPE_EXCLUDE_IDLE,
	PPE_MOD_PINNED = 1 << 6,
	PPE_MOD_EXCLUSIVE = 1 << 7,
	PPE_MOD_WEAK = 1 << 8,
	PPE_MOD_PRECISE_MAX = 1 << 9,
	PPE_MOD_SAMPLE_READ = 1 << 10,
	PPE_MOD_BPF = 1 << 11,
	PPE_MOD_RETIRE_LATENCY = 1 << 12,
	PPE_MOD_NO_REGROUP = 1 << 13,

	PPE_MOD_LEVELS = PPE_MOD_USER | PPE_MOD_KERNEL | PPE_MOD_HYPERVISOR,
	PPE_MOD_SIDES = PPE_MOD_GUEST | PPE_MOD_HOST,
	PPE_MOD_LEADER_ONLY = PPE_MOD_PINNED | PPE_MOD_EXCLUSIVE,
	PPE_MAX_PRECISE = 3,
};

struct ppe_modifiers {
	uint16_t letters;
	uint16_t precise;
};

bool ppe_looks_like_modifiers(const char *text);
/* Whether the event has one word after one colon, and nothing else, as in `cycles:u`. */
bool ppe_parts_may_be_modifiers(const struct ppe_event_node *node);
/* Reports what is wrong and returns false. */
bool ppe_parse_modifiers(struct ppe_report *report, struct ppe_word word, bool on_group,
			 struct ppe_modifiers *modifiers);
/* A member's modifiers once its group's apply. D and e are left to the rewriter. */
struct ppe_modifiers ppe_inherit_modifiers(struct ppe_modifiers member, struct ppe_modifiers group);
void ppe_append_modifiers(struct ppe_buffer *buffer, struct ppe_modifiers modifiers);

/* The exclude_* bits of `family` for these modifiers. With no modifier, nothing is excluded. */
static inline unsigned int ppe_excluded(struct ppe_modifiers modifiers, unsigned int family)
{
	return modifiers.letters & family ? family & ~modifiers.letters : 0;
}

/* ---- parse.c ---- */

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
