/* A resolved event: what the later stages rewrite, judge and open. */
#ifndef PPE_RESOLVE_EVENT_H
#define PPE_RESOLVE_EVENT_H

#include "driver/driver.h"
#include "resolve/template.h"
#include "resolve/written.h"

/* Beside enum ppe_event_flag. */
enum {
	PPE_EVENT_PUBLIC_FLAGS = (1 << 24) - 1,
	PPE_EVENT_LEADS = 1 << 24,
	PPE_EVENT_RECORDED = 1 << 25,	 /* resolved under PPE_RECORD */
	PPE_EVENT_CORE_UNSAID = 1 << 26, /* a raw or generic event that does not name its PMU */
	PPE_EVENT_DROPPED = 1 << 27,
	PPE_EVENT_WHOLE_FAMILY = 1 << 28, /* to be spelt once for all the instances of its PMU */
	PPE_EVENT_STAYS_ZERO = 1 << 30,	  /* a verdict says that it opens and cannot count */
	PPE_EVENT_PLANNED = 1 << 29,	  /* a plan has placed and named it */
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

void ppe_build_attr(const struct ppe_event *event, struct ppe_attr *attr);
void ppe_describe_member(const struct ppe_event *event, struct ppe_member *member);

#endif
