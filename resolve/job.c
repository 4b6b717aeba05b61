/* The resolver's state, and what its passes share. */
#include "resolve/job.h"

#include "base/limits.h"

#include <inttypes.h>

const char *ppe_job_text(const struct ppe_job *job, struct ppe_span span)
{
	return ppe_span_text(job->call.arena, job->text, span);
}

const char *ppe_job_shown(const struct ppe_job *job, struct ppe_span span)
{
	return ppe_span_shown(job->call.arena, job->text, span);
}

/* The instances of an uncore PMU follow one another, and can share theirs. */
static const uint64_t *keep_written_bits(struct ppe_job *job, const struct ppe_config *config)
{
	const struct ppe_event *previous =
		job->evlist->events.count ?
			job->evlist->events.items[job->evlist->events.count - 1] :
			NULL;
	const size_t size = sizeof(config->written_bits);

	if (previous && !memcmp(config->written_bits, previous->written_bits, size))
		return previous->written_bits;
	return memcpy(ppe_alloc(job->call.arena, size), config->written_bits, size);
}

struct ppe_event *ppe_job_add_event(struct ppe_job *job, const struct ppe_written_event *written,
				    const struct ppe_encoding *encoding)
{
	struct ppe_event *event;

	if (job->evlist->events.count + job->unresolved >= PPE_MAX_EVENTS) {
		ppe_report_limit(job->report, written->span, "events", PPE_MAX_EVENTS);
		return NULL;
	}
	event = ppe_alloc(job->call.arena, sizeof(*event));
	*event = (struct ppe_event){
		.pmu = encoding->pmu,
		.driver = encoding->driver,
		.written = written,
		.definition = encoding->definition,
		.cpus = encoding->cpus,
		.attr_template = job->evlist->attr_template,
		.written_bits = keep_written_bits(job, &encoding->config),
		.type = encoding->type,
		.flags = encoding->flags,
		.leader = job->evlist->events.count,
		.modifiers = written->modifiers,
	};
	memcpy(event->config, encoding->config.words, sizeof(event->config));
	PPE_PUSH(job->call.arena, &job->evlist->events, event);
	return event;
}

const char *ppe_pmu_as_written(struct ppe_job *job, const struct ppe_written_event *written,
			       const struct ppe_pmu *pmu)
{
	const char *head = written->node->head.text;

	if (ppe_is_glob(head) || ppe_is_instance_of(pmu->name, head))
		return ppe_clipped(job->call.arena, head);
	return ppe_family_name(&job->call, pmu);
}

struct ppe_written_event *ppe_job_new_written(struct ppe_job *job,
					      const struct ppe_event_node *node)
{
	struct ppe_written_event *written = ppe_alloc(job->call.arena, sizeof(*written));

	*written = (struct ppe_written_event){
		.node = node, .source = job->text, .span = node->span, .terms = &ppe_no_terms
	};
	return written;
}

bool ppe_read_number(struct ppe_job *job, const char *what, struct ppe_word word, uint64_t *value)
{
	enum ppe_number_status status = ppe_parse_number(word.text, value);
	struct ppe_arena *arena = job->call.arena;
	const char *shown, *digits;
	struct ppe_diag *diag;
	uint64_t ignored;

	if (!status)
		return true;
	shown = ppe_clipped(arena, word.text);
	what = ppe_clipped(arena, what);
	/* Intel's manuals write 3CH. */
	digits = ppe_strndup(arena, word.text,
			     strlen(word.text) - (ppe_ends_with(word.text, "H") ||
						  ppe_ends_with(word.text, "h")));
	if (status == PPE_NUMBER_TOO_BIG) {
		ppe_report(job->report, PPE_CODE_VALUE_TOO_WIDE, word.span,
			   "%s, given for '%s', does not fit in 64 bits", shown, what);
	} else if (!ppe_parse_hex(digits, &ignored) && !ppe_after_nocase(digits, "0x")) {
		diag = ppe_report(job->report, PPE_CODE_HEX_WITHOUT_PREFIX, word.span,
				  "'%s' needs a number, and hexadecimal '%s' lacks its 0x", what,
				  shown);
		ppe_report_fix(job->report, diag, word.span, ppe_sprintf(arena, "0x%s", digits),
			       NULL);
	} else {
		ppe_report(job->report, PPE_CODE_BAD_VALUE, word.span,
			   "'%s' needs a number, not '%s'", what, shown);
	}
	return false;
}

bool ppe_read_bounded(struct ppe_job *job, const struct ppe_pair *pair, uint64_t maximum,
		      uint64_t *value)
{
	*value = 1;
	if (pair->value.text && !ppe_read_number(job, pair->name.text, pair->value, value))
		return false;
	if (*value > maximum)
		ppe_report(job->report, PPE_CODE_VALUE_TOO_WIDE, pair->value.span,
			   "%" PRIu64 " is too large for '%s', whose maximum is %" PRIu64, *value,
			   pair->name.text, maximum);
	return *value <= maximum;
}

bool ppe_require_value(struct ppe_job *job, const struct ppe_pair *pair)
{
	if (!pair->value.text)
		ppe_report(job->report, PPE_CODE_MISSING_VALUE, pair->name.span,
			   "'%s' needs a value", pair->name.text);
	return pair->value.text;
}

static void add_owner(const struct ppe_call *call, struct ppe_matches *found, struct ppe_pmu *pmu,
		      const struct ppe_definition *definition)
{
	PPE_PUSH(call->arena, found, ((struct ppe_match){ pmu, definition }));
}

void ppe_find_bare_name(const struct ppe_call *call, const char *name, struct ppe_matches *found)
{
	/* No built-in name has a dot, and most vendor names do. This gains 9% in `make bench`. */
	bool may_be_built_in = !strchr(name, '.');
	const struct ppe_definition *definition;

	if (may_be_built_in && (definition = ppe_generic_named(call->arena, name))) {
		const struct ppe_pmus cores = ppe_generic_pmus(call);

		for (size_t i = 0; i < cores.count; i++)
			add_owner(call, found, cores.items[i], definition);
	} else if (may_be_built_in && (definition = ppe_name_in(&ppe_software_names, name))) {
		add_owner(call, found, call->machine->software, definition);
	} else if (may_be_built_in && (definition = ppe_name_in(&ppe_tool_names, name))) {
		add_owner(call, found, call->machine->tool, definition);
	} else {
		ppe_find_everywhere(call, name, found);
	}
}

bool ppe_is_known_name(const struct ppe_call *call, const char *name)
{
	struct ppe_matches matches = { 0 };
	uint64_t code;

	ppe_find_bare_name(call, name, &matches);
	return matches.count || !ppe_parse_raw_code(name, &code);
}
