#include "resolve/tail.h"

#include "pmu/catalog.h"
#include "pmu/names.h"
#include "resolve/built-in-terms.h"
#include "resolve/explain/generic.h"
#include "resolve/explain/modifiers.h"
#include "resolve/value.h"

#include <inttypes.h>

/* perf 7.3 spells a generic event by number: legacy-hardware-config=N, legacy-cache-config=N. */
static bool read_generic_number(struct ppe_job *job, uint32_t type, struct ppe_config_term *term)
{
	struct ppe_definition *unnamed;
	uint64_t config;

	if (!ppe_require_value(job, term->pair) ||
	    !ppe_read_bounded(job, term->pair,
			      type == PPE_TYPE_HARDWARE ? PPE_HW_COUNT - 1 : 0x10206, &config))
		return false;
	term->kind = PPE_CONFIG_GENERIC;
	term->generic = ppe_generic_numbered(job->call.arena, type, config);
	if (term->generic)
		return true;
	if (!ppe_is_generic_in_range(type, config)) {
		ppe_report(job->report, PPE_CODE_BAD_VALUE, term->pair->value.span,
			   "%#" PRIx64 " names no cache and operation", config);
		return false;
	}
	term->generic = unnamed = PPE_NEW(job->call.arena, struct ppe_definition);
	*unnamed = (struct ppe_definition){ .source = PPE_SOURCE_GENERIC,
					    .type = type,
					    .config = config };
	return true;
}

/* Takes the modifiers off `name:u`, which is how perf prints an event. */
static bool take_modifiers(struct ppe_job *job, struct ppe_written_event *written,
			   struct ppe_word *name)
{
	const char *colon = strrchr(name->text, ':');
	struct ppe_word letters;

	if (!colon || !colon[1] || !ppe_looks_like_modifiers(colon + 1) ||
	    ppe_after(name->text, "hw") == colon)
		return true;
	letters = (struct ppe_word){ colon + 1,
				     { name->span.end - strlen(colon + 1), name->span.end } };
	name->text = ppe_strndup(job->call.arena, name->text, colon - name->text);
	name->span.end = letters.span.start - 1;
	return ppe_parse_modifiers(job->report, letters, false, &written->modifiers);
}

static bool read_word(struct ppe_job *job, struct ppe_written_event *written,
		      struct ppe_config_term *term)
{
	bool ok = take_modifiers(job, written, &term->name);
	const char *generic = ppe_after(term->name.text, "hw:");

	if (!generic)
		return ok;
	term->kind = PPE_CONFIG_GENERIC;
	term->generic = ppe_generic_named(job->call.arena, generic);
	if (!term->generic)
		ppe_explain_unknown_generic(job, term->name);
	return ok && term->generic;
}

static bool read_config_term(struct ppe_job *job, struct ppe_written_event *written,
			     struct ppe_terms *terms, const struct ppe_pair *pair)
{
	struct ppe_config_term term = { .pair = pair, .name = pair->name };
	const char *name = pair->name.text;
	bool ok = true;

	if (ppe_config_word(name) >= 0) {
		term.kind = PPE_CONFIG_WHOLE;
		ok = ppe_read_bounded(job, pair, UINT64_MAX, &term.value);
	} else if (ppe_equal(name, "legacy-hardware-config")) {
		ok = read_generic_number(job, PPE_TYPE_HARDWARE, &term);
	} else if (ppe_equal(name, "legacy-cache-config")) {
		ok = read_generic_number(job, PPE_TYPE_HW_CACHE, &term);
	} else if (!pair->value.text) {
		ok = read_word(job, written, &term);
	} else {
		term.kind = ppe_parse_number(pair->value.text, &term.value) ? PPE_CONFIG_TEXT :
									      PPE_CONFIG_NUMBER;
	}
	if (ok)
		PPE_PUSH(job->call.arena, &terms->config, term);
	return ok;
}

/* The built-in term that the pair is, or -1. */
static int built_in_id(struct ppe_job *job, const struct ppe_pair *pair, struct ppe_pmu *owner)
{
	int id = pair->is_sink ? -1 : ppe_built_in_term_named(pair->name.text);

	/* No name is a keyword: a PMU may well have an event called "time". */
	if (id >= 0 && !pair->value.text && owner &&
	    ppe_find_on_pmu(&job->call, owner, pair->name.text))
		return -1;
	return id;
}

/* The terms after a mistake are still sorted. */
static bool read_terms(struct ppe_job *job, struct ppe_written_event *written,
		       struct ppe_pmu *owner, bool on_tracepoint)
{
	const struct ppe_pair *pair = written->node->tail->terms;
	struct ppe_terms *terms;
	bool ok = true;

	if (!pair)
		return true;
	written->terms = terms = PPE_NEW(job->call.arena, struct ppe_terms);
	for (; pair; pair = pair->next) {
		int id = built_in_id(job, pair, owner);

		if (on_tracepoint && (id < 0 || !ppe_tracepoints_take(id))) {
			ppe_refuse_on_tracepoint(job, pair);
			ok = false;
		} else if (pair->is_sink) {
			struct ppe_built_in sink = { { "driver-config", pair->name.text, 0 },
						     PPE_TERM_SINK,
						     0,
						     pair->name.span };

			PPE_PUSH(job->call.arena, &terms->built_in, sink);
		} else if (id >= 0) {
			ok &= ppe_read_built_in(job, terms, id, pair);
			if (id == PPE_TERM_NAME && pair->value.text)
				written->name = pair->value.text;
		} else {
			ok &= read_config_term(job, written, terms, pair);
		}
	}
	return ok;
}

static bool read_modifiers(struct ppe_job *job, struct ppe_written_event *written,
			   const struct ppe_pair *parts)
{
	const struct ppe_event_node *node = written->node;

	if (parts && (parts->next || parts->value.text || ppe_node_has_slashes(node))) {
		ppe_explain_misplaced_modifiers(job, node, parts);
		return false;
	}
	if (!parts && !node->tail->modifiers.text)
		return true;
	return ppe_parse_modifiers(job->report, parts ? parts->name : node->tail->modifiers, false,
				   &written->modifiers);
}

static bool inherit_from_group(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_group_node *group = written->node->group;
	struct ppe_modifiers modifiers = { 0 };

	/* A mistake here is reported with the group's first event; the others repeat it unheard. */
	if (!group || !group->modifiers.text ||
	    !ppe_parse_modifiers(job->report, group->modifiers, true, &modifiers))
		return true;
	written->group_letters = modifiers.letters;
	written->modifiers = ppe_inherit_modifiers(written->modifiers, modifiers);
	if (written->modifiers.precise <= PPE_MAX_PRECISE)
		return true;
	ppe_report(job->report, PPE_CODE_BAD_MODIFIER, written->node->span,
		   "with the group's, this event has 'p' more than three times");
	return false;
}

bool ppe_read_tail(struct ppe_job *job, struct ppe_written_event *written,
		   const struct ppe_pair *parts, struct ppe_pmu *owner, bool on_tracepoint)
{
	const struct ppe_event_node *node = written->node;
	bool ok = read_terms(job, written, owner, on_tracepoint);

	ok &= read_modifiers(job, written, parts);
	written->has_own_modifiers = written->modifiers.letters || written->modifiers.precise;
	ok &= inherit_from_group(job, written);
	if (!written->name && !on_tracepoint)
		written->name =
			node->tail->parts || ppe_node_has_slashes(node) || node->is_breakpoint ?
				ppe_job_text(job, node->span) :
				node->head.text;
	return ok;
}
