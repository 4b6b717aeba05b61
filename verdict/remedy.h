/* Turns a driver's remedy into an edit of the user's text. */
#ifndef PPE_VERDICT_REMEDY_H
#define PPE_VERDICT_REMEDY_H

#include "resolve/evlist.h"

struct ppe_edit {
	struct ppe_span span;
	const char *text; /* NULL if nothing changes */
};

/* Takes these letters off the event's own modifiers, and adds those. */
struct ppe_edit ppe_edit_modifiers(struct ppe_evlist *evlist, const struct ppe_event_node *node,
				   const char *remove, const char *add);
void ppe_offer_remedy(struct ppe_evlist *evlist, struct ppe_diag *diag,
		      const struct ppe_event *event, struct ppe_remedy remedy);
/* For a raw code that names no PMU: the same code on each core PMU. */
void ppe_offer_core_pmus(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event);
/* For a generic event that the driver does not map: the PMU's events that count nearly the same. */
void ppe_offer_relatives(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event);

#endif
