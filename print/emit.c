#include "print/emit.h"

#include "base/text.h"
#include "driver/registry.h"
#include "pmu/format.h"
#include "pmu/instance.h"
#include "pmu/match.h"
#include "print/families.h"
#include "print/stock-head.h"

/* perf ORs fields together, where we let a later layer replace an earlier one. */
static bool fields_overlap(const struct ppe_call *call, const struct ppe_event *event)
{
	const struct ppe_terms *terms = event->written->terms;
	uint64_t seen[PPE_CONFIG_WORDS] = { 0 };

	for (size_t i = 0; i < terms->config.count; i++) {
		const char *name = terms->config.items[i].name.text;
		const struct ppe_field *field = ppe_pmu_format(call, event->pmu, name);
		int word = field ? (int)field->word : ppe_config_word(name);
		uint64_t mask = field ? field->mask : UINT64_MAX;

		if (word < 0 || seen[word] & mask)
			return true;
		seen[word] |= mask;
	}
	return false;
}

static bool head_names_same_pmus(const struct ppe_call *call, const struct ppe_event *event)
{
	const char *head = event->written->node->head.text;
	const char *family = ppe_family_name(call, event->pmu);

	if (event->flags & PPE_EVENT_WHOLE_FAMILY)
		return ppe_equal(head, family) || ppe_equal(head, ppe_without_uncore(family));
	return ppe_equal(head, event->pmu->name);
}

static bool has_text_like_a_number(const struct ppe_terms *terms)
{
	for (size_t i = 0; i < terms->built_in.count; i++)
		if (terms->built_in.items[i].term.text &&
		    ppe_is_digit(*terms->built_in.items[i].term.text))
			return true;
	return false;
}

/* Keeping the text is the only way to keep a name that has slashes in it. */
static bool means_the_same_as_written(const struct ppe_formatted *formatted, const char *text)
{
	const struct ppe_event *event = formatted->event;
	const struct ppe_event_node *node = event->written->node;
	const char *letters = node->tail->modifiers.text ? node->tail->modifiers.text : "";
	struct ppe_modifiers own = { 0 };

	if (event->flags & (PPE_EVENT_ADDED | PPE_EVENT_PLANNED) || !ppe_node_has_slashes(node) ||
	    node->tail->parts || node->is_translated ||
	    !head_names_same_pmus(formatted->call, event) || !ppe_after(text, node->head.text) ||
	    has_text_like_a_number(event->written->terms) || strpbrk(text, " \t\r\n:'") ||
	    strstr(text, "0X") || strstr(text, ",/") ||
	    !ppe_cpuset_equal(event->cpus, event->pmu->cpus))
		return false;
	ppe_parse_modifiers(NULL, (struct ppe_word){ .text = letters }, false, &own);
	return own.letters == formatted->modifiers.letters &&
	       own.precise == formatted->modifiers.precise &&
	       (ppe_has_safe_sysfs_name(formatted->call, event) ||
		(event->definition->source == PPE_SOURCE_TERMS &&
		 !fields_overlap(formatted->call, event)));
}

static void format_name(struct ppe_stock_format *stock)
{
	struct ppe_formatted *formatted = &stock->formatted;
	const char *name = ppe_name_of(formatted->event);
	struct ppe_buffer kept = { .arena = formatted->call->arena };

	/* perf 6.1 wants a letter first, and no version takes a slash. */
	ppe_append(&kept, ppe_is_digit(*name) || strchr(".-:,=!", *name) ? "_" : "");
	for (const char *c = name; *c; c++) {
		char one[2] = { *c };

		if ((ppe_is_plain_word(one) && *c != '!') || strchr(":,=", *c))
			ppe_append(&kept, one);
		else if (*c == '/' && c[1])
			ppe_append(&kept, c[1] == '/' ? "" : strchr(c + 1, '/') ? "." : ":");
	}
	if (!kept.length)
		ppe_append(&kept, "_");
	if (strcmp(kept.data, name) != 0)
		ppe_note_difference(stock,
				    ppe_sprintf(kept.arena,
						"perf's name= cannot hold every character of "
						"this name, so it becomes '%s'",
						ppe_clipped(kept.arena, kept.data)));
	ppe_append_item(&formatted->terms, ",", "name=");
	ppe_appendf(&formatted->terms, "'%s'", kept.data);
}

static void refuse_generic(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	const char *own = ppe_own_equivalent(&evlist->call, event->pmu, event->definition);
	struct ppe_diag *diag = ppe_report_event(
		evlist, PPE_CODE_NO_STOCK_SPELLING, event,
		"stock perf has no way to keep a generic event to one core PMU on this kernel");

	if (own)
		ppe_report_help(evlist->report, diag,
				"name the PMU's own event instead, such as %s/%s/",
				event->pmu->name, own);
	else
		ppe_report_help(evlist->report, diag, "name one of the PMU's own events instead");
}

static void reformat(struct ppe_stock_format *stock, struct ppe_buffer *out)
{
	struct ppe_formatted *formatted = &stock->formatted;
	const struct ppe_event *event = formatted->event;
	struct ppe_buffer unnamed = { .arena = formatted->call->arena };
	bool names_itself = ppe_format_stock_head(stock), renamed;

	ppe_format_built_in(formatted);
	ppe_finish_formatting(formatted, &unnamed);
	renamed = !names_itself && strcmp(unnamed.data, ppe_name_of(event)) != 0;
	if (event->written->bp_type &&
	    (formatted->terms.length || event->written->terms->built_in.count))
		ppe_note_difference(stock, "perf 6.1 refuses every term on a breakpoint");
	if (renamed && event->written->bp_type && !event->written->terms->built_in.count)
		ppe_note_difference(stock, "perf will call this breakpoint by its new spelling");
	else if (renamed)
		format_name(stock);
	ppe_finish_formatting(formatted, out);
}

static void note_instances(struct ppe_stock_format *stock, const struct ppe_event *event)
{
	const struct ppe_call *call = &stock->evlist->call;

	if (!(event->flags & PPE_EVENT_WHOLE_FAMILY) && event->flags & PPE_EVENT_WILDCARD &&
	    ppe_family_name(call, event->pmu) != event->pmu->name)
		ppe_note_difference(
			stock,
			"perf will not add up these instances, which are not a whole family");
	if (event->flags & PPE_EVENT_WHOLE_FAMILY &&
	    (!(event->flags & PPE_EVENT_LEADS) || event->modifiers.letters & PPE_MOD_WEAK))
		ppe_note_difference(stock,
				    "perf 6.1 fails on a group that names several instances");
	if (event->flags & PPE_EVENT_WHOLE_FAMILY && ppe_family_has_hex_suffix(call, event->pmu))
		ppe_note_difference(stock, "perf 6.1 fails to find instances with a hex suffix");
}

static void format_event(const struct ppe_call *call, const struct ppe_event *event,
			 struct ppe_buffer *out, void *context)
{
	struct ppe_evlist *evlist = context;
	struct ppe_stock_format stock = { evlist,
					  ppe_start_formatting(call, event),
					  { .arena = call->arena } };
	const char *written = ppe_event_text(evlist, event);

	if (event->flags & PPE_EVENT_BIND_TO_CPUS &&
	    event->definition->source == PPE_SOURCE_GENERIC) {
		refuse_generic(evlist, event);
		return;
	}
	if (event->driver->default_excludes & PPE_EXCLUDE_GUEST &&
	    !(stock.formatted.modifiers.letters & PPE_MOD_SIDES))
		stock.formatted.modifiers.letters |= PPE_MOD_HOST;
	if (means_the_same_as_written(&stock.formatted, written))
		ppe_append(out, written);
	else
		reformat(&stock, out);
	note_instances(&stock, event);
	if (stock.differences.length)
		ppe_report_event(evlist, PPE_CODE_STOCK_DIFFERS, event, "%s",
				 stock.differences.data);
}

const char *ppe_format_for_stock_perf(struct ppe_evlist *evlist)
{
	const struct ppe_events folded = ppe_fold_families(evlist);
	struct ppe_buffer out = { .arena = evlist->call.arena };
	size_t errors = evlist->report->errors;

	ppe_format_groups(&evlist->call, &folded, &out, format_event, evlist);
	ppe_report_sort(evlist->report);
	if (evlist->report->errors == errors)
		return out.data;
	evlist->events.count = 0;
	return NULL;
}
