/* One event as it was written, with its terms sorted and checked. */
#ifndef PPE_RESOLVE_WRITTEN_H
#define PPE_RESOLVE_WRITTEN_H

#include "base/cpuset.h"
#include "parse/modifiers.h"
#include "pmu/definition.h"

/* perf's built-in terms, other than those that set config bits. */
enum ppe_term_id {
	PPE_TERM_NAME,
	PPE_TERM_METRIC_ID,
	PPE_TERM_CPU,
	PPE_TERM_PERIOD,
	PPE_TERM_FREQ,
	PPE_TERM_TIME,
	PPE_TERM_BRANCH_TYPE,
	PPE_TERM_CALL_GRAPH,
	PPE_TERM_STACK_SIZE,
	PPE_TERM_MAX_STACK,
	PPE_TERM_NR,
	PPE_TERM_INHERIT,
	PPE_TERM_NO_INHERIT,
	PPE_TERM_OVERWRITE,
	PPE_TERM_NO_OVERWRITE,
	PPE_TERM_PERCORE,
	PPE_TERM_AUX_OUTPUT,
	PPE_TERM_AUX_ACTION,
	PPE_TERM_AUX_SAMPLE_SIZE,
	PPE_TERM_RATIO_TO_PREV,
	PPE_TERM_SINK,
};

/* The meanings of call-graph. */
enum { PPE_GRAPH_NONE, PPE_GRAPH_FP, PPE_GRAPH_DWARF, PPE_GRAPH_LBR, PPE_GRAPH_FP_DEFERRED };

struct ppe_built_in {
	struct ppe_term term;
	enum ppe_term_id id;
	uint64_t meaning; /* of a text value: the attr bits that it stands for */
	struct ppe_span span;
};

/* A term whose meaning depends on the PMU. */
struct ppe_config_term {
	const struct ppe_pair *pair;
	enum {
		PPE_CONFIG_BARE,    /* a field, an event or a raw code */
		PPE_CONFIG_NUMBER,  /* field=1 */
		PPE_CONFIG_TEXT,    /* field=text, good only as event=name */
		PPE_CONFIG_WHOLE,   /* configN=1 */
		PPE_CONFIG_GENERIC, /* hw:name */
	} kind;
	struct ppe_word name; /* less any modifiers */
	uint64_t value;
	const struct ppe_definition *generic;
};

struct ppe_terms {
	PPE_VECTOR(struct ppe_built_in) built_in;
	PPE_VECTOR(struct ppe_config_term) config;
	const struct ppe_cpuset *cpus; /* NULL without `cpu=` */
	struct ppe_span cpus_span;
};

extern const struct ppe_terms ppe_no_terms;

/* An attr that a log or a program gave whole. No stage changes it. */
struct ppe_given_attr {
	struct ppe_attr attr;
	uint64_t unknown; /* a set of fields */
	struct ppe_calls calls;
};

/* All the events that it fans out to share it. */
struct ppe_written_event {
	const struct ppe_event_node *node; /* NULL if it came from no text, as in a listing */
	const char *source;   /* the text that the spans of `node` and `terms` are in */
	struct ppe_span span; /* in the result's text; for a metric's event, that of the metric */
	const struct ppe_terms *terms;	    /* never NULL */
	const char *name;		    /* NULL if each event goes by its definition's name */
	const struct ppe_given_attr *given; /* NULL for an event of a string */
	struct ppe_modifiers modifiers;
	uint16_t group_letters;
	uint8_t bp_type;
	bool has_own_modifiers, is_of_metric;
	uint32_t further_instances; /* in a listing */
};

/* The last such term, or NULL. */
const struct ppe_built_in *ppe_find_term(const struct ppe_terms *terms, enum ppe_term_id id);
/* The later of `period=` and `freq=`, or NULL. */
const struct ppe_built_in *ppe_rate_term(const struct ppe_terms *terms);
/* The later of `inherit` and `no-inherit`, or NULL. */
const struct ppe_built_in *ppe_inherit_term(const struct ppe_terms *terms);
bool ppe_has_config_term(const struct ppe_terms *terms, const char *name);

#endif
