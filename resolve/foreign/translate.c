/* Translates an event of libpfm4 or of Intel's tools into perf's syntax. */
#include "resolve/foreign/foreign.h"

#include <inttypes.h>

static void set_term(struct ppe_arena *arena, struct ppe_settings *terms, struct ppe_setting term)
{
	for (size_t i = 0; i < terms->count; i++) {
		if (ppe_equal(terms->items[i].name, term.name)) {
			terms->items[i] = term;
			return;
		}
	}
	PPE_PUSH(arena, terms, term);
}

static uint64_t value_so_far(const struct ppe_foreign_event *event, const char *field)
{
	const struct ppe_definition terms = { .settings = event->terms };
	uint64_t value = ppe_setting_of(&terms, field);

	return value ? value : ppe_setting_of(event->like.definition, field);
}

/* Bits 8-19 of MSR_PEBS_FRONTEND say for how many cycles the front end must starve. */
static const char *set_frontend_threshold(struct ppe_arena *arena, struct ppe_foreign_event *event,
					  uint64_t cycles)
{
	enum { SHIFT = 8, MOST = 0xfff };
	uint64_t frontend = value_so_far(event, "frontend");

	if (!(frontend >> SHIFT & MOST) || cycles > MOST)
		return "fe_thres is from 1 to 4095, for an event that counts bubbles in the front end";
	frontend = (frontend & ~(uint64_t)(MOST << SHIFT)) | cycles << SHIFT;
	set_term(arena, &event->terms, (struct ppe_setting){ "frontend", frontend, false });
	return NULL;
}

static void add_qualifiers(const struct ppe_call *call, struct ppe_foreign_spelling *spelling,
			   struct ppe_foreign_event *event)
{
	struct ppe_pmu *pmu = event->like.pmu;

	for (size_t i = 0; i < spelling->terms.count; i++) {
		struct ppe_setting term = spelling->terms.items[i];

		if (ppe_equal(term.name, "cmask") && pmu && ppe_pmu_format(call, pmu, "thresh"))
			term.name = "thresh";
		/* libpfm4 prints every qualifier, even those of fields that the PMU lacks. */
		if (term.value || value_so_far(event, term.name) || ppe_equal(term.name, "cpu"))
			set_term(call->arena, &event->terms, term);
	}
	if (spelling->frontend_threshold && !spelling->problem)
		spelling->problem =
			set_frontend_threshold(call->arena, event, spelling->frontend_threshold);
}

/* The PMU's name, if the event needs one before it. */
static const char *head_for(const struct ppe_call *call, const struct ppe_foreign_event *event,
			    const struct ppe_pmu *named)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);

	if (named)
		return named->name;
	if (!event->name)
		return cores->count > 1 ? "cpu_*" : "cpu";
	if (ppe_after(event->name, "energy-"))
		return event->like.pmu->name;
	/* On a small core, the events with these names are ordinary ones, and not PERF_METRICS. */
	for (size_t i = 0;
	     cores->count > 1 && ppe_after(event->name, "topdown-") && i < cores->count; i++)
		if (ppe_find_on_pmu(call, cores->items[i], "slots"))
			return cores->items[i]->name;
	return NULL;
}

static const char *format(struct ppe_job *job, const struct ppe_event_node *node,
			  const struct ppe_foreign_event *event, const char *head,
			  const char *modifiers)
{
	struct ppe_buffer terms = { .arena = job->call.arena };
	struct ppe_span slashes = node->tail->slashes;

	if (head && event->name)
		ppe_append(&terms, event->name);
	for (size_t i = 0; i < event->terms.count; i++) {
		const struct ppe_setting *term = &event->terms.items[i];
		bool is_bits = strstr("event umask offcore_rsp frontend", term->name);

		ppe_append_item(&terms, ",", term->name);
		ppe_appendf(&terms, is_bits ? "=0x%" PRIx64 : "=%" PRIu64, term->value);
	}
	if (node->tail->terms)
		ppe_append_item(
			&terms, ",",
			ppe_job_text(job, (struct ppe_span){ slashes.start + 1, slashes.end - 1 }));
	if (node->tail->modifiers.text)
		modifiers = ppe_sprintf(terms.arena, "%s%s", modifiers, node->tail->modifiers.text);
	if (terms.length)
		return ppe_sprintf(terms.arena, "%s/%s/%s", head ? head : event->name, terms.data,
				   modifiers);
	return ppe_sprintf(terms.arena, "%s%s%s", event->name, *modifiers ? ":" : "", modifiers);
}

struct ppe_translation ppe_translate(struct ppe_job *job, const struct ppe_event_node *node)
{
	const struct ppe_call *call = &job->call;
	/* A unit mask such as RS looks like modifiers. */
	struct ppe_translation out = { .spelling =
					       ppe_read_foreign_spelling(call->arena, node, true) };
	const char *no_pmu = NULL;
	struct ppe_foreign_event event;
	struct ppe_pmu *pmu = NULL;

	if (out.spelling.pmu)
		no_pmu = ppe_find_libpfm_pmu(call, out.spelling.pmu, &pmu);
	out.has_event = ppe_find_foreign_event(call, &out.spelling, pmu, &event);
	if (!out.has_event && node->tail->parts) {
		out.spelling = ppe_read_foreign_spelling(call->arena, node, false);
		out.has_event = ppe_find_foreign_event(call, &out.spelling, pmu, &event);
	}
	if (no_pmu)
		out.spelling.problem = no_pmu;
	if (out.has_event)
		add_qualifiers(call, &out.spelling, &event);
	if (!out.has_event || out.spelling.problem)
		return out;
	out.text = format(job, node, &event, head_for(call, &event, pmu),
			  ppe_buffer_text(&out.spelling.modifiers));
	out.in_libpfm = event.in_libpfm;
	return out;
}
