/* A resolved event: what the later stages rewrite, judge and open. */
#ifndef PPE_RESOLVE_EVENT_H
#define PPE_RESOLVE_EVENT_H

#include "parse/modifiers.h"
#include "pmu/owners.h"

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
		PPE_CONFIG_WHOLE,   /* configN=1, or a raw code before the slashes */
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

/* One written event. All the events that it fans out to share it. */
struct ppe_written_event {
	const struct ppe_event_node *node;
	const struct ppe_terms *terms; /* never NULL */
	const char *name;	       /* NULL if each event goes by its definition's name */
	struct ppe_modifiers modifiers;
	uint16_t group_letters;
	uint8_t bp_type;
	bool has_own_modifiers;
	uint32_t further_instances; /* in a listing */
};

/* Beside enum ppe_event_flag. */
enum {
	PPE_EVENT_PUBLIC_FLAGS = (1 << 24) - 1,
	PPE_EVENT_LEADS = 1 << 24,
	PPE_EVENT_RECORDED = 1 << 25,	 /* resolved under PPE_RECORD */
	PPE_EVENT_CORE_UNSAID = 1 << 26, /* a raw or generic event that does not name its PMU */
	PPE_EVENT_DROPPED = 1 << 27,
};

struct ppe_event {
	struct ppe_pmu *pmu;
	const struct ppe_written_event *written;
	const struct ppe_definition *definition; /* never NULL */
	const struct ppe_cpuset *cpus;
	uint64_t config[PPE_CONFIG_WORDS];
	uint32_t type;
	uint32_t flags;
	uint32_t leader; /* set last, once the order is final */
	struct ppe_modifiers modifiers;
};

struct ppe_events {
	struct ppe_event **items;
	size_t count, capacity;
};

/* What the stages of one ppe_resolve() share. */
struct ppe_job {
	struct ppe_call call;
	struct ppe_report *report;
	struct ppe_options options;
	const char *text;
	struct ppe_events events;
	size_t unresolved; /* written events still to come, each of which will add at least one */
	ppe_definitions scratch;
	const struct ppe_diagnostic **verdicts; /* by event; NULL until one predicts an errno */
};

static inline struct ppe_span ppe_event_span(const struct ppe_event *event)
{
	return event->written->node->span;
}

static inline const struct ppe_group_node *ppe_written_group(const struct ppe_event *event)
{
	return event->written->node->group;
}

/* event.c */
const char *ppe_job_text(const struct ppe_job *job, struct ppe_span span);
/* The event as written, cut short for a message. */
const char *ppe_event_shown(const struct ppe_job *job, const struct ppe_event *event);
/* A copy to fill in; NULL once the limit on events is passed, which is reported. */
struct ppe_event *ppe_job_add_event(struct ppe_job *job, struct ppe_events *events,
				    const struct ppe_event *event);
/* The last such term, or NULL. */
const struct ppe_built_in *ppe_find_term(const struct ppe_event *event, enum ppe_term_id id);
/* The later of `period=` and `freq=`, or NULL. */
const struct ppe_built_in *ppe_rate_term(const struct ppe_event *event);
void ppe_build_attr(const struct ppe_event *event, struct ppe_attr *attr);

#endif
