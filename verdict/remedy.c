#include "verdict/remedy.h"

#include "base/text.h"
#include "pmu/catalog.h"
#include "pmu/cores.h"
#include "pmu/names.h"

#include <inttypes.h>

struct ppe_edit ppe_edit_modifiers(struct ppe_evlist *evlist, const struct ppe_event_node *node,
				   const char *remove, const char *add)
{
	struct ppe_buffer letters = { .arena = evlist->call.arena };
	struct ppe_word word = node->tail->modifiers;
	bool slashes = ppe_node_has_slashes(node), changed = *add;
	const struct ppe_pair *last = slashes ? NULL : node->tail->parts;

	/* Other tools put each after a colon of its own, and none can be taken out. */
	if (node->is_translated)
		return (struct ppe_edit){ ppe_span_at(node->span.end),
					  *add ? ppe_sprintf(letters.arena, ":%s", add) : NULL };
	while (last && last->next)
		last = last->next;
	if (last && ppe_looks_like_modifiers(last->name.text))
		word = last->name;
	for (const char *c = word.text; c && *c; c++) {
		if (strchr(remove, *c))
			changed = true;
		else
			ppe_append_bytes(&letters, c, 1);
	}
	ppe_append(&letters, add);
	if (!changed)
		return (struct ppe_edit){ ppe_span_at(node->span.end), NULL };
	word.span.start = slashes   ? node->tail->slashes.end :
			  word.text ? word.span.start - 1 :
				      node->span.end;
	return (struct ppe_edit){ { word.span.start, node->span.end },
				  ppe_sprintf(letters.arena, "%s%s",
					      slashes || !letters.length ? "" : ":",
					      letters.data) };
}

static void offer_modifiers(struct ppe_evlist *evlist, const struct ppe_event *event,
			    struct ppe_diag *diag, const char *remove, const char *add)
{
	struct ppe_edit edit = ppe_edit_modifiers(evlist, event->written->node, remove, add);

	ppe_report_fix(evlist->report, diag, edit.span, edit.text, NULL);
}

/* The first level that works, from `highest` down. */
static void offer_precision(struct ppe_evlist *evlist, struct ppe_diag *diag,
			    const struct ppe_event *event, unsigned int highest)
{
	offer_modifiers(evlist, event, diag, "p", &"ppp"[PPE_MAX_PRECISE - highest]);
	for (unsigned int level = highest; level--;) {
		struct ppe_edit edit = ppe_edit_modifiers(evlist, event->written->node, "p",
							  &"ppp"[PPE_MAX_PRECISE - level]);

		ppe_report_fallback_fix(evlist->report, diag, edit.span, edit.text, NULL);
	}
}

static const char *letters_of(struct ppe_arena *arena, unsigned int modifiers)
{
	struct ppe_buffer letters = { .arena = arena };

	ppe_append_modifiers(&letters, (struct ppe_modifiers){ .letters = modifiers });
	return ppe_buffer_text(&letters);
}

/* A level or a side is left out by naming the others of its family; idle time by naming it. */
static unsigned int modifiers_that_exclude(unsigned int excludes)
{
	static const unsigned int families[] = { PPE_EXCLUDE_LEVELS, PPE_EXCLUDE_SIDES };
	unsigned int modifiers = excludes & PPE_EXCLUDE_IDLE;

	for (size_t i = 0; i < PPE_COUNT(families); i++) {
		unsigned int excluded = excludes & families[i];

		if (excluded)
			modifiers |=
				excluded == families[i] ? families[i] : families[i] & ~excluded;
	}
	return modifiers;
}

static void offer_excluding(struct ppe_evlist *evlist, struct ppe_diag *diag,
			    const struct ppe_event *event, unsigned int excludes)
{
	/* With no level named, all are counted. */
	unsigned int added = excludes & PPE_EXCLUDE_KERNEL ? PPE_MOD_USER : 0;

	offer_modifiers(evlist, event, diag, letters_of(evlist->call.arena, excludes | added),
			letters_of(evlist->call.arena, added));
}

static void offer_writes(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event)
{
	const struct ppe_pair *access = event->written->node->tail->parts;

	if (access && *access->name.text == 'r')
		ppe_report_fix(evlist->report, diag, ppe_span_at(access->name.span.start + 1), "w",
			       NULL);
}

static void offer_length(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event, uint64_t length)
{
	struct ppe_word written = event->written->node->tail->length;

	if (written.text)
		ppe_report_fix(evlist->report, diag, written.span,
			       ppe_sprintf(evlist->call.arena, "%" PRIu64, length), NULL);
}

static void offer_sibling(struct ppe_evlist *evlist, struct ppe_diag *diag,
			  const struct ppe_event *event, const char *sibling)
{
	struct ppe_span span = ppe_event_span(event);

	ppe_report_fix(evlist->report, diag, span,
		       ppe_sprintf(evlist->call.arena,
				   ppe_written_group(event) ? "%s/%s/,%s" : "{%s/%s/,%s}",
				   event->pmu->name, sibling, ppe_event_text(evlist, event)),
		       NULL);
}

static void offer_first_listed(struct ppe_evlist *evlist, struct ppe_diag *diag,
			       const struct ppe_event *event, const char *const *names)
{
	while (*names && !ppe_find_on_pmu(&evlist->call, event->pmu, *names))
		names++;
	if (*names)
		ppe_offer_event(evlist, diag, event, *names, NULL);
}

void ppe_offer_remedy(struct ppe_evlist *evlist, struct ppe_diag *diag,
		      const struct ppe_event *event, struct ppe_remedy remedy)
{
	switch (remedy.kind) {
	case PPE_CLEAR_EXCLUDES:
		offer_modifiers(
			evlist, event, diag,
			letters_of(evlist->call.arena, modifiers_that_exclude(remedy.value)), "");
		break;
	case PPE_SET_EXCLUDES:
		offer_excluding(evlist, diag, event, remedy.value);
		break;
	case PPE_SET_PRECISE_IP:
		offer_precision(evlist, diag, event, remedy.value);
		break;
	case PPE_WATCH_WRITES:
		offer_writes(evlist, diag, event);
		break;
	case PPE_UNPIN:
		offer_modifiers(evlist, event, diag, "De", "");
		break;
	case PPE_REGROUP:
		offer_modifiers(evlist, event, diag, "X", "");
		break;
	case PPE_ADD_SIBLING:
		offer_sibling(evlist, diag, event, remedy.event);
		break;
	case PPE_SET_FIELD:
		if (remedy.field == PPE_ATTR_CONFIG2)
			offer_length(evlist, diag, event, remedy.value);
		break;
	case PPE_USE_EVENT:
		offer_first_listed(evlist, diag, event, remedy.events);
		break;
	case PPE_NO_REMEDY:
		break;
	}
}

void ppe_offer_core_pmus(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event)
{
	const struct ppe_pmus *cores = ppe_core_pmus(&evlist->call);

	for (size_t i = 0; i < cores->count; i++)
		ppe_offer_on_pmu(evlist, diag, event->written->node, cores->items[i]);
}

void ppe_offer_relatives(struct ppe_evlist *evlist, struct ppe_diag *diag,
			 const struct ppe_event *event)
{
	const char *generic = event->definition->name ? ppe_usual_name(event->definition) : NULL;
	const struct ppe_generic_alias *relative = event->driver->relatives;
	struct ppe_span span = event->written->node->head.span;
	const struct ppe_terms *terms = event->written->terms;

	if (event->written->node->is_translated)
		return;
	for (size_t i = 0; i < terms->config.count; i++)
		if (terms->config.items[i].kind == PPE_CONFIG_GENERIC)
			span = terms->config.items[i].name.span;
	for (; generic && relative && relative->generic; relative++)
		if (ppe_equal(relative->generic, generic) &&
		    ppe_find_on_pmu(&evlist->call, event->pmu, relative->own))
			ppe_report_fallback_fix(
				evlist->report, diag, span, relative->own,
				ppe_sprintf(
					evlist->call.arena,
					"an event that %s has, which is close to '%s' but not the same",
					event->pmu->name, generic));
}
