#include "print/emit.h"

#include "base/text.h"
#include "driver/registry.h"
#include "pmu/catalog.h"
#include "pmu/format.h"
#include "pmu/names.h"
#include "print/spell.h"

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

/* perf takes a generic name between slashes for the generic event, in some versions. */
static bool has_safe_sysfs_name(const struct ppe_call *call, const struct ppe_event *event)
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

/* Keeping the text is the only way to keep a name that has slashes in it. */
static bool means_the_same_as_written(const struct ppe_spelt *spelt, const char *text)
{
	const struct ppe_event *event = spelt->event;
	const struct ppe_event_node *node = event->written->node;
	const char *letters = node->tail->modifiers.text ? node->tail->modifiers.text : "";
	struct ppe_modifiers own = { 0 };

	if (event->flags & PPE_EVENT_ADDED || !ppe_node_has_slashes(node) || node->tail->parts ||
	    !ppe_equal(node->head.text, event->pmu->name) || !ppe_after(text, event->pmu->name) ||
	    strpbrk(text, " \t\r\n:'") || strstr(text, "0X") || strstr(text, ",/") ||
	    !ppe_cpuset_equal(event->cpus, event->pmu->cpus))
		return false;
	ppe_parse_modifiers(NULL, (struct ppe_word){ .text = letters }, false, &own);
	return own.letters == spelt->modifiers.letters && own.precise == spelt->modifiers.precise &&
	       (has_safe_sysfs_name(spelt->call, event) ||
		(event->definition->source == PPE_SOURCE_TERMS &&
		 !fields_overlap(spelt->call, event)));
}

static void note(struct ppe_job *job, const struct ppe_event *event, const char *message)
{
	ppe_report(job->report, PPE_CODE_STOCK_DIFFERS, ppe_event_span(event), "%s", message);
}

static void spell_name(struct ppe_job *job, struct ppe_spelt *spelt)
{
	const char *name = ppe_name_of(spelt->event);
	struct ppe_buffer kept = { .arena = job->call.arena };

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
		note(job, spelt->event,
		     ppe_sprintf(kept.arena,
				 "perf's name= cannot hold every character of "
				 "this name, so it becomes '%s'",
				 ppe_clipped(kept.arena, kept.data)));
	ppe_append_item(&spelt->terms, ",", "name=");
	ppe_appendf(&spelt->terms, "'%s'", kept.data);
}

/* Returns whether to leave the naming to perf. */
static bool spell_generic(struct ppe_job *job, struct ppe_spelt *spelt)
{
	const struct ppe_event *event = spelt->event;
	const char *name = event->definition->name;
	bool copied_by_old_perf = event->driver->capabilities & PPE_CAP_COPIED_BY_OLD_PERF &&
				  event->config[0] >> PPE_EXTENDED_TYPE_SHIFT;

	/* Old perfs copy TYPE:CONFIG to each core type; new ones prefer a sysfs event. */
	if (copied_by_old_perf && name && event->type == PPE_TYPE_HARDWARE &&
	    ppe_generic_config(event->config[0]) == PPE_HW_CYCLES)
		name = "cycles";
	if (copied_by_old_perf && name && !ppe_find_on_pmu(&job->call, event->pmu, name)) {
		ppe_spell_pmu(spelt);
		ppe_append(&spelt->terms, name);
		ppe_spell_words(spelt, 1);
		if (event->written->terms->built_in.count)
			return false;
		note(job, event,
		     "perf will call this PMU/EVENT/, because perf 6.1 refuses name= on it");
		return true;
	}
	if (copied_by_old_perf)
		note(job, event,
		     "perf before 6.5 would count this on every core type; no one spelling suits old and new");
	ppe_spell_numbers(spelt);
	return false;
}

/* Returns whether to leave the naming to perf. */
static bool spell_head(struct ppe_job *job, struct ppe_spelt *spelt)
{
	const struct ppe_event *event = spelt->event;
	const struct ppe_definition *definition = event->definition;
	bool plain = !event->written->terms->config.count;

	if (definition->source == PPE_SOURCE_TRACEPOINT || definition->source == PPE_SOURCE_TOOL) {
		ppe_append(&spelt->head, definition->name);
		return true;
	}
	if (definition->source == PPE_SOURCE_SOFTWARE && plain) {
		ppe_append(&spelt->head, definition->name);
	} else if (ppe_is_generic_type(event->type)) {
		return spell_generic(job, spelt);
	} else if (!ppe_can_spell_on_pmu(event)) {
		ppe_spell_numbers(spelt);
	} else if (has_safe_sysfs_name(&job->call, event)) {
		ppe_spell_pmu(spelt);
		ppe_append(&spelt->terms, definition->name);
	} else {
		ppe_spell_pmu(spelt);
		ppe_spell_term(spelt, "config", NULL, event->config[0]);
		ppe_spell_words(spelt, 1);
		if (definition->scale && definition->scale != 1)
			note(job, event,
			     "written as numbers, this loses its scale and unit in perf's output");
	}
	return false;
}

static void refuse_generic(struct ppe_job *job, const struct ppe_event *event)
{
	const char *own = ppe_own_equivalent(&job->call, event->pmu, event->definition);
	struct ppe_finding *finding = ppe_report(
		job->report, PPE_CODE_NO_STOCK_SPELLING, ppe_event_span(event),
		"stock perf has no way to keep a generic event to one core PMU on this kernel");

	if (own)
		ppe_report_help(job->report, finding,
				"name the PMU's own event instead, such as %s/%s/",
				event->pmu->name, own);
	else
		ppe_report_help(job->report, finding, "name one of the PMU's own events instead");
}

static void spell_event(const struct ppe_call *call, const struct ppe_event *event,
			struct ppe_buffer *out, void *context)
{
	struct ppe_spelt spelt = ppe_start_spelling(call, event);
	struct ppe_buffer unnamed = { .arena = call->arena };
	struct ppe_job *job = context;
	const char *written = ppe_job_text(job, ppe_event_span(event));
	bool names_itself;

	if (event->flags & PPE_EVENT_BIND_TO_CPUS &&
	    event->definition->source == PPE_SOURCE_GENERIC)
		refuse_generic(job, event);
	if (event->driver->default_excludes & PPE_EXCLUDE_GUEST &&
	    !(spelt.modifiers.letters & PPE_MOD_SIDES))
		spelt.modifiers.letters |= PPE_MOD_HOST;
	if (means_the_same_as_written(&spelt, written)) {
		ppe_append(out, written);
		return;
	}
	names_itself = spell_head(job, &spelt);
	ppe_spell_built_in(&spelt);
	ppe_finish_spelling(&spelt, &unnamed);
	if (!names_itself && strcmp(unnamed.data, ppe_name_of(event)) != 0)
		spell_name(job, &spelt);
	ppe_finish_spelling(&spelt, out);
}

const char *ppe_spell_for_stock_perf(struct ppe_job *job)
{
	struct ppe_buffer out = { .arena = job->call.arena };
	size_t errors = job->report->errors;

	ppe_spell_groups(&job->call, &job->events, &out, spell_event, job);
	ppe_report_sort(job->report);
	if (job->report->errors == errors)
		return out.data;
	job->events.count = 0;
	return NULL;
}
