#include "print/stock-head.h"

#include "base/text.h"
#include "driver/registry.h"
#include "pmu/catalog.h"
#include "pmu/cores.h"
#include "pmu/names.h"

#include <inttypes.h>

void ppe_note_difference(struct ppe_stock_format *stock, const char *difference)
{
	ppe_append_item(&stock->differences, "; ", difference);
}

/* perf takes a generic name between slashes for the generic event, in some versions. */
bool ppe_has_safe_sysfs_name(const struct ppe_call *call, const struct ppe_event *event)
{
	const struct ppe_terms *terms = event->written->terms;
	bool named_in_slashes =
		terms->config.count == 1 && terms->config.items[0].kind == PPE_CONFIG_BARE &&
		ppe_equal_nocase(terms->config.items[0].name.text,
				 event->definition->name ? event->definition->name : "");

	return event->definition->source == PPE_SOURCE_SYSFS &&
	       (named_in_slashes || !terms->config.count) &&
	       ppe_is_plain_word(event->definition->name) &&
	       !ppe_generic_named(call->arena, event->definition->name);
}

/* The kernel numbers most PMUs and all tracepoints as it boots. */
static void note_number(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	bool generic = ppe_is_generic_type(event->type);
	uint32_t type = generic ? event->config[0] >> PPE_EXTENDED_TYPE_SHIFT : event->type;
	const char *own = NULL;
	struct ppe_diag *diag;

	if (type <= PPE_TYPE_BREAKPOINT && type != PPE_TYPE_TRACEPOINT)
		return;
	diag = ppe_report_event(
		evlist, PPE_CODE_TIED_TO_MACHINE, event,
		"no name means this to stock perf, so the string has a number that may differ on another machine or after a reboot");
	if (event->definition->source == PPE_SOURCE_GENERIC)
		own = ppe_own_equivalent(&evlist->call, event->pmu, event->definition);
	if (own)
		ppe_report_help(evlist->report, diag,
				"the PMU's own event needs no number, as in %s/%s/",
				event->pmu->name, own);
}

static void format_numbers(struct ppe_stock_format *stock)
{
	struct ppe_formatted *formatted = &stock->formatted;

	ppe_format_numbers(formatted);
	note_number(stock->evlist, formatted->event);
	if (!ppe_cpuset_equal(formatted->event->cpus, ppe_online_cpus(formatted->call)))
		ppe_note_difference(
			stock,
			"perf 6.12 and earlier open this on every CPU, and so break its group");
}

/* New perfs prefer any PMU's event of that name, and copy a bare name to each core type. */
static bool has_safe_generic_name(const struct ppe_call *call, const struct ppe_event *event)
{
	struct ppe_matches namesakes = { 0 };

	if (!event->definition->name || event->config[0] != event->definition->config)
		return false;
	ppe_find_everywhere(call, event->definition->name, &namesakes);
	return !namesakes.count;
}

/* A name that is generic between the PMU's slashes too: the event's if it can be, else another's.
 */
static const struct ppe_definition *unshadowed_generic(const struct ppe_call *call,
						       const struct ppe_event *event)
{
	const struct ppe_definition *own = event->definition, *found = NULL;

	if (own->name && !ppe_find_on_pmu(call, event->pmu, own->name))
		return own;
	for (size_t i = 0; event->type == PPE_TYPE_HARDWARE && i < ppe_hardware_names.count; i++) {
		const struct ppe_definition *other = &ppe_hardware_names.items[i];

		if ((!found || other->config == own->config) &&
		    !ppe_find_on_pmu(call, event->pmu, other->name))
			found = other;
	}
	return found;
}

/* Only through the PMU's name does perf 6.12 learn its CPUs. Returns as ppe_format_stock_head()
 * does. */
static bool format_generic_on_pmu(struct ppe_stock_format *stock,
				  const struct ppe_definition *generic)
{
	struct ppe_formatted *formatted = &stock->formatted;
	const struct ppe_event *event = formatted->event;
	bool by_name = generic->config == ppe_generic_config(event->config[0]);
	bool names_itself = by_name && !event->written->terms->built_in.count;

	ppe_format_pmu(formatted);
	ppe_append(&formatted->terms, generic->name);
	if (!by_name) {
		/* The name has set the type, and this replaces its config. */
		ppe_format_term(formatted, "config", NULL, event->config[0]);
		note_number(stock->evlist, event);
	}
	ppe_format_words(formatted, 1);
	if (names_itself)
		ppe_note_difference(stock, "perf will call this PMU/EVENT/");
	if (!(event->driver->capabilities & PPE_CAP_GENERIC_IN_OLD_PERF))
		ppe_note_difference(
			stock,
			ppe_sprintf(
				formatted->call->arena,
				"perf 6.1 refuses this spelling, but can count a task with %" PRIu32
				":0x%" PRIx64,
				event->type, event->config[0]));
	else if (!names_itself)
		ppe_note_difference(stock, "perf 6.1 refuses this spelling, and has no other");
	return names_itself;
}

/* Returns as ppe_format_stock_head() does. */
static bool format_generic(struct ppe_stock_format *stock)
{
	struct ppe_formatted *formatted = &stock->formatted;
	const struct ppe_event *event = formatted->event;
	const struct ppe_definition *generic = unshadowed_generic(formatted->call, event);

	if (generic && event->config[0] >> PPE_EXTENDED_TYPE_SHIFT && ppe_can_name_pmu(event->pmu))
		return format_generic_on_pmu(stock, generic);
	if (has_safe_generic_name(formatted->call, event)) {
		ppe_append(&formatted->head, event->definition->name);
		ppe_format_words(formatted, 1);
	} else {
		format_numbers(stock);
	}
	return false;
}

/* A snapshot may call a tracepoint anything. */
static bool is_plain_tracepoint(const struct ppe_formatted *formatted)
{
	char *name = ppe_strdup(formatted->call->arena, formatted->event->definition->name);
	const char *system = strsep(&name, ":");

	return name && ppe_is_plain_word(system) && ppe_is_plain_word(name) &&
	       !ppe_is_glob(formatted->event->definition->name);
}

bool ppe_format_stock_head(struct ppe_stock_format *stock)
{
	struct ppe_formatted *formatted = &stock->formatted;
	const struct ppe_event *event = formatted->event;
	const struct ppe_definition *definition = event->definition;
	bool plain = !event->written->terms->config.count;

	if (definition->source == PPE_SOURCE_TOOL ||
	    (definition->source == PPE_SOURCE_TRACEPOINT && is_plain_tracepoint(formatted))) {
		ppe_append(&formatted->head, definition->name);
		return true;
	}
	if (definition->source == PPE_SOURCE_SOFTWARE && plain) {
		ppe_append(&formatted->head, definition->name);
	} else if (ppe_is_generic_type(event->type)) {
		return format_generic(stock);
	} else if (!ppe_can_name_on_pmu(event) || event->type == PPE_TYPE_TRACEPOINT) {
		format_numbers(stock);
	} else if (ppe_has_safe_sysfs_name(formatted->call, event)) {
		ppe_format_pmu(formatted);
		ppe_append(&formatted->terms, definition->name);
	} else {
		ppe_format_pmu(formatted);
		ppe_format_term(formatted, "config", NULL, event->config[0]);
		ppe_format_words(formatted, 1);
		if (definition->scale && definition->scale != 1)
			ppe_note_difference(
				stock,
				"written as numbers, this loses its scale and unit in perf's output");
	}
	return false;
}
