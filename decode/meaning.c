/*
 * Says what the hardware counts for an event. A generic event is first mapped as its driver does.
 * The config is then named, in the first of these ways that works:
 *
 *	longest_lat_cache.miss			an event of the PMU has it
 *	offcore_response, offcore_rsp=...	one has its event and unit mask, with more terms
 *	l2_request_g1.rd_blk_l+rd_blk_x		several have its event, and together its unit mask
 */
#include "decode/decode.h"
#include "driver/quantities.h"
#include "pmu/table.h"
#include "print/print.h"
#include "verdict/verdict.h"

struct naming {
	const struct ppe_call *call;
	struct ppe_event event; /* a copy, in the PMU's own terms */
	const char *generic;	/* the usual name of the event that was written, if it is generic */
	struct ppe_meaning *meaning;
};

/* The terms that turn `base` into the event. NULL if there is no difference. */
static const char *terms_beyond(struct naming *naming, const uint64_t base[PPE_CONFIG_WORDS])
{
	struct ppe_formatted formatted = ppe_start_formatting(naming->call, &naming->event);

	ppe_format_differences(&formatted, base);
	return formatted.terms.data;
}

static void take_name(struct naming *naming, const struct ppe_definition *definition)
{
	const struct ppe_call *call = naming->call;
	const struct ppe_definition *described =
		ppe_described_as(call, naming->event.pmu, definition);
	struct ppe_meaning *meaning = naming->meaning;

	meaning->name = described->name;
	meaning->description = ppe_definition_summary(call, described);
	meaning->long_description =
		described->prose ? ppe_table_prose(call, described->prose, PPE_PROSE_DETAILS) : "";
	if (!*meaning->long_description)
		meaning->long_description = NULL;
}

/* Names the unit mask as those of the PMU's events that have one of its bits each. */
static void join_unit_masks(struct naming *naming, uint64_t config, const struct ppe_field *umask)
{
	const ppe_named_configs *configs = ppe_pmu_configs(naming->call, naming->event.pmu);
	struct ppe_buffer names = { .arena = naming->call->arena };
	uint64_t left = config & umask->mask;

	for (size_t i = 0; left && i < configs->count; i++) {
		const struct ppe_named_config *entry = &configs->items[i];
		const char *dot = strchr(entry->definition->name, '.');
		const uint64_t bit = entry->words[0] & umask->mask;

		if (!dot || entry->words[1] || (entry->words[0] ^ config) & ~umask->mask ||
		    bit & (bit - 1) || !(bit & left))
			continue;
		ppe_append_item(&names, "+", names.length ? dot + 1 : entry->definition->name);
		left &= ~bit;
	}
	if (!left)
		naming->meaning->name = names.data;
}

static void name_by_code(struct naming *naming)
{
	const struct ppe_call *call = naming->call;
	struct ppe_pmu *pmu = naming->event.pmu;
	const struct ppe_field *event = ppe_pmu_format(call, pmu, "event"),
			       *umask = ppe_pmu_format(call, pmu, "umask");
	uint64_t plain[PPE_CONFIG_WORDS] = { 0 };
	const struct ppe_definition *found;
	struct ppe_event_code code;

	if (!ppe_event_code_of(call, pmu, naming->event.config[0], &code))
		return;
	umask = umask && !umask->word ? umask : NULL;
	plain[0] = naming->event.config[0] & (event->mask | (umask ? umask->mask : 0));
	found = ppe_event_with_config(call, pmu, plain);
	if (found)
		take_name(naming, found);
	else if (umask)
		join_unit_masks(naming, plain[0], umask);
	if (!naming->meaning->name) {
		plain[0] = 0;
		naming->meaning->is_unlisted =
			pmu->kind == PPE_PMU_CORE && ppe_pmu_lacks_code(call, pmu, code);
	}
	naming->meaning->terms = terms_beyond(naming, plain);
}

static void name_config(struct naming *naming)
{
	const struct ppe_call *call = naming->call;
	const struct ppe_event *event = &naming->event;
	const struct ppe_definition *written = naming->generic ? NULL : event->definition;
	const struct ppe_encoded *unchanged =
		written && written->name ? ppe_encode_definition(call, event->pmu, written) : NULL;
	const struct ppe_measured measured =
		ppe_measured_by(call, event->pmu, event->config, naming->generic);
	const struct ppe_definition *found = measured.definition;

	if (measured.measure) {
		naming->meaning->quantity = ppe_quantity_of(measured.measure)->name;
		naming->meaning->caveat = ppe_caveat_for(measured.measure, naming->generic);
	}
	/* Some software events have a second name, which is described only by the first. */
	if (unchanged && written->source != PPE_SOURCE_SOFTWARE &&
	    !memcmp(unchanged->config.words, event->config, sizeof(event->config)))
		found = written;
	else if (!found)
		found = ppe_event_with_config(call, event->pmu, event->config);
	if (found) {
		take_name(naming, found);
	} else if (unchanged) {
		take_name(naming, written);
		naming->meaning->terms = terms_beyond(naming, unchanged->config.words);
	} else {
		name_by_code(naming);
	}
}

/* The map may differ between the kernels that this one may be like. */
static struct ppe_raw_event map_generic(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	struct ppe_assumptions assumptions = { 0 };
	struct ppe_member member;
	const struct ppe_opening opening = { .call = &evlist->call,
					     .assumptions = &assumptions,
					     .member = &member,
					     .attr = &member.attr,
					     .pmu = event->pmu,
					     .driver = event->driver };
	struct ppe_raw_event raw, other;

	ppe_describe_member(event, &member);
	raw = ppe_raw_event_of(&opening);
	assumptions.assumed = assumptions.consulted;
	other = ppe_raw_event_of(&opening);
	if (raw.mapping != other.mapping || raw.config != other.config ||
	    raw.config1 != other.config1)
		ppe_state_assumptions(evlist, event->pmu, assumptions.assumed);
	return raw;
}

static const struct ppe_meaning *meaning_of(struct ppe_evlist *evlist,
					    const struct ppe_event *event)
{
	const struct ppe_call *call = &evlist->call;
	struct naming naming = { call, *event, NULL, PPE_NEW(call->arena, struct ppe_meaning) };
	struct ppe_meaning *meaning = naming.meaning;

	if (ppe_is_generic_type(event->type)) {
		const struct ppe_raw_event raw = map_generic(evlist, event);
		const struct ppe_definition *generic = ppe_generic_numbered(
			call->arena, event->type, ppe_generic_config(event->config[0]));

		if (raw.mapping != PPE_MAPPED || !generic) {
			meaning->is_unlisted = raw.mapping != PPE_MAPPED_SOMEHOW ||
					       (!ppe_pmu_exists(event->pmu) && event->verdict);
			return meaning;
		}
		naming.generic = generic->name;
		naming.event.config[0] = raw.config;
		naming.event.config[1] = raw.config1;
	}
	meaning->is_known = true;
	meaning->config = naming.event.config[0];
	meaning->config1 = naming.event.config[1];
	naming.event.config[0] &= ~event->driver->ignored_config;
	if (event->type == PPE_TYPE_TRACEPOINT || event->type == PPE_TYPE_BREAKPOINT ||
	    event->pmu->kind == PPE_PMU_TOOL || !ppe_pmu_exists(event->pmu))
		take_name(&naming, event->definition);
	else
		name_config(&naming);
	return meaning;
}

const struct ppe_meaning **ppe_find_meanings(struct ppe_evlist *evlist)
{
	struct ppe_arena *arena = evlist->call.arena;
	const struct ppe_meaning **meanings =
		PPE_NEW_ARRAY(arena, const struct ppe_meaning *, evlist->events.count);
	struct ppe_map configs = { 0 }, known = { 0 };

	for (size_t i = 0; i < evlist->events.count; i++) {
		const struct ppe_event *event = evlist->events.items[i];
		const uint64_t config =
			ppe_intern(arena, &configs, event->config, sizeof(event->config));
		void **meaning = ppe_map_at(arena, &known,
					    (struct ppe_key){ config << 32 | event->type,
							      (uintptr_t)event->pmu,
							      (uintptr_t)event->definition->name });

		if (!*meaning)
			*meaning = (void *)meaning_of(evlist, event);
		meanings[i] = *meaning;
	}
	return meanings;
}
