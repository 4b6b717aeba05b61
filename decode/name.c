#include "decode/name.h"

#include "pmu/encodings.h"
#include "pmu/names.h"
#include "pmu/provider.h"

static bool is_unknown(const struct ppe_event *event, unsigned int word)
{
	return event->written->given &&
	       event->written->given->unknown & PPE_FIELD_BIT(PPE_ATTR_CONFIG + word);
}

/* 0 if the entry is another event; more for a better name. */
static int likeness(const struct ppe_event *event, const struct ppe_named_config *entry)
{
	bool exact = true;

	if ((entry->words[0] ^ event->config[0]) & ~event->driver->ignored_config)
		return 0;
	for (unsigned int word = 1; word < PPE_CONFIG_WORDS; word++) {
		if (entry->words[word] == event->config[word])
			continue;
		/* The kernel's own names are the ones that terms such as ldlat are meant to adjust.
		 */
		if (entry->definition->source != PPE_SOURCE_SYSFS || is_unknown(event, word))
			return 0;
		exact = false;
	}
	return 1 + 2 * exact + !(entry->definition->flags & PPE_EVENT_DEPRECATED);
}

static const struct ppe_definition *find_own(const struct ppe_call *call,
					     const struct ppe_event *event)
{
	const ppe_named_configs *configs = ppe_pmu_configs(call, event->pmu);
	const struct ppe_definition *best = NULL;
	int best_likeness = 0;

	for (size_t i = 0; i < configs->count; i++) {
		int found = likeness(event, &configs->items[i]);

		if (found > best_likeness) {
			best = configs->items[i].definition;
			best_likeness = found;
		}
	}
	return best;
}

static const struct ppe_definition *find_provided(const struct ppe_call *call,
						  const struct ppe_event *event)
{
	ppe_definitions provided = { 0 };

	ppe_provider_events(call, event->pmu, NULL, &provided);
	for (size_t i = 0; i < provided.count; i++) {
		const struct ppe_encoded *encoded =
			ppe_encode_definition(call, event->pmu, provided.items[i]);

		if (encoded && !memcmp(encoded->config.words, event->config, sizeof(event->config)))
			return provided.items[i];
	}
	return NULL;
}

void ppe_identify(const struct ppe_call *call, struct ppe_event *event)
{
	const struct ppe_definition *found;

	if (event->definition->name)
		return;
	if (ppe_is_generic_type(event->type))
		found = ppe_generic_numbered(call->arena, event->type,
					     ppe_generic_config(event->config[0]));
	else if (!(found = find_own(call, event)))
		found = find_provided(call, event);
	if (found)
		event->definition = found;
}

struct ppe_modifiers ppe_modifiers_of(const struct ppe_attr *attr, unsigned int default_excludes)
{
	static const unsigned int families[] = { PPE_EXCLUDE_LEVELS, PPE_EXCLUDE_SIDES };
	unsigned int excludes = ppe_attr_excludes(attr);
	struct ppe_modifiers modifiers = {
		.letters = (excludes & PPE_EXCLUDE_IDLE) | (attr->pinned ? PPE_MOD_PINNED : 0) |
			   (attr->exclusive ? PPE_MOD_EXCLUSIVE : 0),
		.precise = attr->precise_ip,
	};

	/* Letters name what is counted; the attr names what is not. */
	for (size_t i = 0; i < PPE_COUNT(families); i++)
		if ((excludes ^ default_excludes) & families[i])
			modifiers.letters |= families[i] & ~excludes;
	return modifiers;
}

bool ppe_has_modifiers_for(const struct ppe_attr *attr)
{
	unsigned int counted = ~ppe_attr_excludes(attr);

	return counted & PPE_EXCLUDE_LEVELS && counted & PPE_EXCLUDE_SIDES;
}
