#include "print/stock-meaning.h"

#include "base/bits.h"
#include "base/text.h"
#include "pmu/catalog.h"
#include "pmu/cores.h"
#include "pmu/encode.h"
#include "pmu/format.h"
#include "pmu/instance.h"
#include "pmu/names.h"

#include <inttypes.h>

static const char *own_event_with_generic_name(struct ppe_evlist *evlist,
					       const struct ppe_event *event)
{
	const struct ppe_definition *definition = event->definition;

	if (event->pmu->kind != PPE_PMU_CORE || !definition->name ||
	    definition->source == PPE_SOURCE_GENERIC ||
	    !ppe_generic_named(evlist->call.arena, definition->name))
		return NULL;
	return ppe_sprintf(
		evlist->call.arena,
		"this is %s's own '%s', and some versions of stock perf take the generic event, which is hw:%s here",
		event->pmu->name, definition->name, definition->name);
}

static const char *generic_name_of_other_pmu(struct ppe_evlist *evlist,
					     const struct ppe_event *event)
{
	const struct ppe_event_node *node = event->written->node;
	struct ppe_matches owners = { 0 };

	if (event->definition->source != PPE_SOURCE_GENERIC ||
	    !ppe_generic_named(evlist->call.arena, node->head.text))
		return NULL;
	ppe_find_everywhere(&evlist->call, node->head.text, &owners);
	for (size_t i = 0; i < owners.count; i++)
		if (!ppe_pmu_is_core(&evlist->call, owners.items[i].pmu))
			return ppe_sprintf(
				evlist->call.arena,
				"this is the generic event alone, and stock perf 7.3 also counts %s/%s/",
				owners.items[i].pmu->name, node->head.text);
	return NULL;
}

/* In written order, perf ORs in an event or a field, and assigns a whole word. */
static void encode_as_perf(struct ppe_evlist *evlist, const struct ppe_event *event,
			   const struct ppe_config *named, uint64_t *words)
{
	const struct ppe_terms *terms = event->written->terms;
	bool has_named = false;

	for (size_t i = 0; i < terms->config.count; i++)
		has_named |=
			event->definition->name &&
			ppe_equal_nocase(terms->config.items[i].name.text, event->definition->name);
	for (unsigned int word = 0; word < PPE_CONFIG_WORDS; word++)
		words[word] = has_named ? 0 : named->words[word];
	for (size_t i = 0; i < terms->config.count; i++) {
		const struct ppe_config_term *term = &terms->config.items[i];
		const struct ppe_field *field =
			ppe_pmu_format(&evlist->call, event->pmu, term->name.text);
		uint64_t bits;

		if (term->kind == PPE_CONFIG_WHOLE) {
			words[ppe_config_word(term->name.text)] = term->value;
		} else if (event->definition->name &&
			   ppe_equal_nocase(term->name.text, event->definition->name)) {
			for (unsigned int word = 0; word < PPE_CONFIG_WORDS; word++)
				words[word] |= named->words[word];
		} else if (field && term->kind != PPE_CONFIG_TEXT &&
			   ppe_deposit(term->kind == PPE_CONFIG_BARE ? 1 : term->value, field->mask,
				       &bits)) {
			words[field->word] |= bits;
		} else if (!field && !ppe_parse_raw_code(term->name.text, &bits)) {
			words[0] = bits;
		}
	}
}

static const char *first_difference(struct ppe_evlist *evlist, const uint64_t *ours,
				    const uint64_t *perfs, const char *why)
{
	for (unsigned int word = 0; word < PPE_CONFIG_WORDS; word++)
		if (ours[word] != perfs[word])
			return ppe_sprintf(evlist->call.arena,
					   "%s is %#" PRIx64 " here, and %#" PRIx64
					   " in stock perf, which %s",
					   ppe_attr_field_name(PPE_ATTR_CONFIG + word), ours[word],
					   perfs[word], why);
	return NULL;
}

static const char *term_that_replaces(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	const struct ppe_encoded *encoded;
	uint64_t words[PPE_CONFIG_WORDS];

	/* For a PMU that has defaults, perf clears a field first too. */
	if (!event->written->terms->config.count || event->driver->default_config ||
	    event->definition->source == PPE_SOURCE_GENERIC)
		return NULL;
	encoded = ppe_encode_definition(&evlist->call, event->pmu, event->definition);
	if (!encoded)
		return NULL;
	encode_as_perf(evlist, event, &encoded->config, words);
	return first_difference(evlist, event->config, words,
				"ORs a term into the bits before it, where here it replaces them");
}

static const char *vendors_encoding(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	const struct ppe_definition *vendors =
		event->definition->source == PPE_SOURCE_SYSFS ?
			ppe_find_in_table(&evlist->call, event->pmu, event->definition->name) :
			NULL;
	const struct ppe_encoded *perfs =
		vendors ? ppe_encode_definition(&evlist->call, event->pmu, vendors) : NULL;
	const struct ppe_encoded *ours =
		perfs ? ppe_encode_definition(&evlist->call, event->pmu, event->definition) : NULL;

	if (event->definition->is_corrected)
		return "this has Intel's encoding, where the list in some versions of stock perf has lost bits and counts something else";
	return ours ? first_difference(evlist, ours->config.words, perfs->config.words,
				       "takes the vendor's encoding, where here sysfs wins") :
		      NULL;
}

/* perf matches a name that is no PMU's own with a * after it. */
static const char *prefix_of_other_pmus(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	const struct ppe_pmus *pmus = &evlist->call.machine->pmus;
	const char *head = event->written->node->head.text;

	if (ppe_equal(head, event->pmu->name) ||
	    !ppe_equal(head, ppe_without_uncore(event->pmu->name)))
		return NULL;
	for (size_t i = 0; i < pmus->count; i++) {
		const char *rest = ppe_after(ppe_without_uncore(pmus->items[i]->name), head);

		if (rest && ppe_is_digit(*rest))
			return ppe_sprintf(evlist->call.arena,
					   "this is %s alone, and stock perf also matches %s",
					   event->pmu->name, pmus->items[i]->name);
	}
	return NULL;
}

void ppe_note_stock_meanings(struct ppe_evlist *evlist)
{
	static const char *(*const checks[])(struct ppe_evlist *, const struct ppe_event *) = {
		own_event_with_generic_name, generic_name_of_other_pmu,
		term_that_replaces,	     vendors_encoding,
		prefix_of_other_pmus,
	};

	for (size_t i = 0; i < evlist->events.count; i++) {
		const struct ppe_event *event = evlist->events.items[i];
		struct ppe_buffer message = { .arena = evlist->call.arena };

		for (size_t j = 0; j < PPE_COUNT(checks) && !(event->flags & PPE_EVENT_ADDED);
		     j++) {
			const char *difference = checks[j](evlist, event);

			if (difference)
				ppe_append_item(&message, "; ", difference);
		}
		if (message.data)
			ppe_report_event(evlist, PPE_CODE_STOCK_DIFFERS, event, "%s", message.data);
	}
}
