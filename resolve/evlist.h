/* The events that one call of the library makes, on their way through the stages. */
#ifndef PPE_RESOLVE_EVLIST_H
#define PPE_RESOLVE_EVLIST_H

#include "resolve/event.h"

struct ppe_evlist {
	struct ppe_call call;
	struct ppe_report *report;
	struct ppe_options options; /* without the sampling fields, which `attr_template` has */
	struct ppe_attr_template *attr_template; /* may be NULL */
	bool notes_translations; /* each foreign spelling gets a note, whose fix is the translation
				  */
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
/* Offers the node's bare name or raw code between the slashes of this PMU. */
void ppe_offer_on_pmu(struct ppe_evlist *evlist, struct ppe_diag *diag,
		      const struct ppe_event_node *node, const struct ppe_pmu *pmu);
/* The message, with the event's name before it if the event's range shows only its metric. */
const char *ppe_event_message(const struct ppe_evlist *evlist, const struct ppe_event *event,
			      const char *message);
/* As ppe_report(), at the event's range. The events of one metric are reported apart. */
struct ppe_diag *ppe_report_event(struct ppe_evlist *evlist, enum ppe_code code,
				  const struct ppe_event *event, const char *format, ...)
	PPE_PRINTF(4, 5);

/* For the `subject` of a diagnostic. */
static inline const void *ppe_event_subject(const struct ppe_event *event)
{
	return event->written->is_of_metric ? event->written->source : NULL;
}

#endif
