#include "decode/decode.h"

#include "decode/attr-text.h"
#include "pmu/catalog.h"
#include "pmu/names.h"
#include "pmu/tracefs.h"
#include "resolve/resolve.h"
#include "verdict/try-fixes.h"

struct named_encoding {
	const struct ppe_definition *definition;
	uint64_t config[PPE_CONFIG_WORDS];
};

typedef PPE_VECTOR(struct named_encoding) encoding_list;

static const encoding_list *encodings_of(const struct ppe_call *call, struct ppe_map *cache,
					 struct ppe_pmu *pmu)
{
	void **slot = ppe_map_at(call->arena, cache, (struct ppe_key){ .a = (uintptr_t)pmu });
	ppe_definitions events = { 0 };
	encoding_list *list = *slot;

	if (list)
		return list;
	*slot = list = PPE_NEW(call->arena, encoding_list);
	if (pmu == call->machine->tracepoint)
		ppe_find_tracepoints(call, "*", "*", &events);
	else
		ppe_pmu_events(call, pmu, &events);
	for (size_t i = 0; i < events.count; i++) {
		struct named_encoding entry = { .definition = events.items[i] };
		struct ppe_encoding encoding;

		if (!ppe_encode(call, (struct ppe_match){ pmu, entry.definition }, &ppe_no_terms,
				&encoding, NULL))
			continue;
		memcpy(entry.config, encoding.config.words, sizeof(entry.config));
		PPE_PUSH(call->arena, list, entry);
	}
	return list;
}

/* 0 if the entry is another event; more for a better name. */
static int likeness(const struct ppe_event *event, const struct named_encoding *entry)
{
	bool exact = !memcmp(entry->config + 1, event->config + 1,
			     sizeof(entry->config) - sizeof(uint64_t));

	if ((entry->config[0] ^ event->config[0]) & ~event->driver->ignored_config)
		return 0;
	/* The kernel's own names are the ones that terms such as ldlat are meant to adjust. */
	if (!exact && entry->definition->source != PPE_SOURCE_SYSFS)
		return 0;
	return 1 + 2 * exact + !(entry->definition->flags & PPE_EVENT_DEPRECATED);
}

static void identify(const struct ppe_call *call, struct ppe_map *cache, struct ppe_event *event)
{
	const struct ppe_definition *best = NULL;
	int best_likeness = 0;

	/* What the driver has by default needs no modifier. */
	if (event->driver->default_excludes & PPE_EXCLUDE_GUEST &&
	    (event->modifiers.letters & PPE_MOD_SIDES) == PPE_MOD_HOST)
		event->modifiers.letters &= ~PPE_MOD_HOST;
	if (event->definition->name)
		return;
	if (ppe_is_generic_type(event->type)) {
		best = ppe_generic_numbered(call->arena, event->type,
					    ppe_generic_config(event->config[0]));
	} else {
		const encoding_list *list = encodings_of(call, cache, event->pmu);

		for (size_t i = 0; i < list->count; i++) {
			int found = likeness(event, &list->items[i]);

			if (found > best_likeness) {
				best = list->items[i].definition;
				best_likeness = found;
			}
		}
	}
	if (best)
		event->definition = best;
}

void ppe_decode_text(struct ppe_job *job)
{
	const char *translated = ppe_attrs_as_string(job);
	struct ppe_map cache = { 0 };

	if (job->report->errors)
		return;
	if (translated) {
		job->text = translated;
		job->options.text_length = strlen(translated);
	}
	job->options.flags |= PPE_LINES;
	ppe_resolve_text(job);
	if (job->report->errors)
		job->events.count = 0;
	for (size_t i = 0; i < job->events.count; i++) {
		struct ppe_event *event = job->events.items[i];

		event->flags |= PPE_EVENT_LEADS;
		identify(&job->call, &cache, event);
		if (!ppe_pmu_exists(event->pmu))
			ppe_report(
				job->report, PPE_CODE_NO_PMU, ppe_event_span(event),
				"no PMU of this machine counts this; was the attr made on another?");
	}
	ppe_report_sort(job->report);
	ppe_try_fixes(job);
}
