/* A resolved event, and the list of them that the later stages work on. */
#ifndef PPE_RESOLVE_EVENT_H
#define PPE_RESOLVE_EVENT_H

#include "driver/driver.h"
#include "parse/tree.h"

/* ---- event.c ---- */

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

/* One event as it was written. All the events that it resolves to share it. */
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

struct ppe_attr_template {
	struct ppe_attr attr;
	bool is_whole; /* it was given as an attr, so the caller will set no other field */
	bool has_no_driver_defaults; /* a stock perf knows nothing of `default_excludes` */
};

/*
 * From `attr_template`, or from the sample_* options that are short for one. NULL if neither is
 * set.
 */
struct ppe_attr_template *ppe_make_template(struct ppe_arena *arena,
					    const struct ppe_options *options);

/* Private flags of an event, above those of enum ppe_event_flag. */
enum {
	PPE_EVENT_PUBLIC_FLAGS = (1 << 20) - 1,
	PPE_EVENT_MAY_FAIL = 1 << 20,	   /* an assumption decides whether it opens and counts */
	PPE_EVENT_NO_GROUP_NAME = 1 << 21, /* its group is formatted without its name */
	PPE_EVENT_UNPARSED = 1 << 22,	   /* a stock perf makes its attr without the parser */
	PPE_EVENT_LEFT_OUT = 1 << 23, /* a stock perf could not open it, and goes on without it */
	PPE_EVENT_LEADS = 1 << 24,
	PPE_EVENT_RECORDED = 1 << 25,	 /* resolved under PPE_RECORD */
	PPE_EVENT_CORE_UNSAID = 1 << 26, /* a raw or generic event that does not name its PMU */
	PPE_EVENT_DROPPED = 1 << 27,
	PPE_EVENT_WHOLE_FAMILY = 1 << 28, /* formatted once for all its PMU's instances */
	PPE_EVENT_STAYS_ZERO = 1 << 29,	  /* a verdict says that it opens and cannot count */
	PPE_EVENT_PLANNED = 1 << 30,	  /* a plan has placed and named it */
};

struct ppe_event {
	struct ppe_pmu *pmu;
	const struct ppe_driver *driver;
	const struct ppe_written_event *written;
	const struct ppe_definition *definition; /* never NULL */
	const struct ppe_cpuset *cpus;
	struct ppe_diag *verdict; /* that predicts an errno, or NULL */
	uint64_t config[PPE_CONFIG_WORDS];
	const struct ppe_attr_template *attr_template; /* the call's, or NULL */
	const uint64_t *written_bits; /* by config word: those that terms or settings set */
	uint32_t type;
	uint32_t flags;
	uint32_t leader; /* right only once the order is final */
	struct ppe_modifiers modifiers;
};

struct ppe_events {
	struct ppe_event **items;
	size_t count, capacity;
};

static inline struct ppe_span ppe_event_span(const struct ppe_event *event)
{
	return event->written->span;
}

static inline const struct ppe_group_node *ppe_written_group(const struct ppe_event *event)
{
	return event->written->node ? event->written->node->group : NULL;
}

/* The `name=` term, else the event as it was written. */
static inline const char *ppe_name_of(const struct ppe_event *event)
{
	return event->written->name ? event->written->name : event->definition->name;
}

static inline unsigned int ppe_event_role(const struct ppe_call *call,
					  const struct ppe_event *event)
{
	return ppe_role_of(call, event->driver, event->pmu, event->type, event->config[0]);
}

/* Whether its verdict would hold outside its group too. */
static inline bool ppe_is_refused_alone(const struct ppe_event *event)
{
	return event->verdict && event->verdict->code != PPE_CODE_TOO_FEW_COUNTERS &&
	       event->verdict->code != PPE_CODE_TOO_FEW_REGISTERS;
}

void ppe_build_attr(const struct ppe_event *event, struct ppe_attr *attr);
void ppe_describe_member(const struct ppe_event *event, struct ppe_member *member);

/* ---- evlist.c ---- */

struct ppe_evlist {
	struct ppe_call call;
	struct ppe_report *report;
	struct ppe_options options; /* without the sampling fields, which `attr_template` has */
	struct ppe_attr_template *attr_template; /* may be NULL */
	bool notes_translations; /* each foreign spelling gets a note, with its translation */
	bool is_for_plan;	 /* the planner will choose the leaders */
	bool is_for_region; /* the groups only save reads, so members may join and leave them */
	struct ppe_events events;
};

/* The event as it was written. */
const char *ppe_event_text(const struct ppe_evlist *evlist, const struct ppe_event *event);
/* The same, cut short for a message. */
const char *ppe_event_shown(const struct ppe_evlist *evlist, const struct ppe_event *event);
/* Whether the result, as it stands, has the events in it. */
bool ppe_gives_events(const struct ppe_evlist *evlist);
/* Offers the PMU's event of this name in its place, with the same built-in terms and modifiers. */
void ppe_offer_event(struct ppe_evlist *evlist, struct ppe_diag *diag,
		     const struct ppe_event *event, const char *name, const char *reason);
/* A generic event's name as it was written: before the slashes, or with its hw:. */
struct ppe_word ppe_generic_word(const struct ppe_event *event);
/* Offers the node's bare name or raw code between the slashes of this PMU. */
void ppe_offer_on_pmu(struct ppe_evlist *evlist, struct ppe_diag *diag,
		      const struct ppe_event_node *node, const struct ppe_pmu *pmu,
		      const char *reason);
/* The message, with the event's name before it if the event's range shows only its metric. */
const char *ppe_event_message(const struct ppe_evlist *evlist, const struct ppe_event *event,
			      const char *message);
/* As ppe_report(), at the event's range. The events of one metric are reported apart. */
struct ppe_diag *ppe_report_event(struct ppe_evlist *evlist, enum ppe_code code,
				  const struct ppe_event *event, const char *format, ...)
	PPE_PRINTF(4, 5);

/* Events share their `written`, so this gives the event a copy of its own, which may be changed. */
struct ppe_written_event *ppe_unshare_written(struct ppe_arena *arena, struct ppe_event *event);

/* Adds the term to `event` alone, after its others. */
void ppe_add_term(struct ppe_arena *arena, struct ppe_event *event, struct ppe_built_in term);

/* The `subject` of the event's diagnostics, for ppe_report_subject(). */
static inline const void *ppe_event_subject(const struct ppe_event *event)
{
	return event->written->is_of_metric ? event->written->source : NULL;
}

#endif
