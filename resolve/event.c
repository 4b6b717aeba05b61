/* Turns a resolved event into its attr. */
#include "resolve/event.h"

#include "base/limits.h"
#include "resolve/terms.h"

enum { DEFAULT_FREQUENCY = 4000, DEFAULT_STACK_SIZE = 8192, DEFAULT_SPE_PERIOD = 4096 };

const char *ppe_job_text(const struct ppe_job *job, struct ppe_span span)
{
	if (!job->text[span.end])
		return job->text + span.start;
	return ppe_strndup(job->call.arena, job->text + span.start, span.end - span.start);
}

const char *ppe_event_shown(const struct ppe_job *job, const struct ppe_event *event)
{
	enum { MORE_THAN_SHOWN = 128 };
	struct ppe_span span = ppe_event_span(event);

	if (event->flags & PPE_EVENT_ADDED)
		return event->written->name;
	if (span.end - span.start > MORE_THAN_SHOWN)
		span.end = span.start + MORE_THAN_SHOWN;
	return ppe_clipped(job->call.arena, ppe_job_text(job, span));
}

struct ppe_event *ppe_job_add_event(struct ppe_job *job, struct ppe_events *events,
				    const struct ppe_event *event)
{
	struct ppe_event *copy;

	if (events->count + job->unresolved >= PPE_MAX_EVENTS) {
		ppe_report_limit(job->report, ppe_event_span(event), "events", PPE_MAX_EVENTS);
		return NULL;
	}
	copy = ppe_alloc(job->call.arena, sizeof(*copy));
	*copy = *event;
	PPE_PUSH(job->call.arena, events, copy);
	return copy;
}

const struct ppe_built_in *ppe_find_term(const struct ppe_event *event, enum ppe_term_id id)
{
	const struct ppe_terms *terms = event->written->terms;

	for (size_t i = terms->built_in.count; i--;)
		if (terms->built_in.items[i].id == id)
			return &terms->built_in.items[i];
	return NULL;
}

const struct ppe_built_in *ppe_rate_term(const struct ppe_event *event)
{
	const struct ppe_built_in *period = ppe_find_term(event, PPE_TERM_PERIOD);
	const struct ppe_built_in *freq = ppe_find_term(event, PPE_TERM_FREQ);

	return !period || (freq && freq > period) ? freq : period;
}

static void set_rate(const struct ppe_event *event, struct ppe_attr *attr)
{
	const struct ppe_built_in *term = ppe_rate_term(event);

	if (term) {
		attr->sample_period = term->term.number;
		attr->freq = term->id == PPE_TERM_FREQ;
	} else if (event->definition->period) {
		attr->sample_period = event->definition->period;
	} else if (ppe_after(event->pmu->name, "arm_spe")) {
		attr->sample_period = DEFAULT_SPE_PERIOD;
	} else if (event->type == PPE_TYPE_TRACEPOINT || event->type == PPE_TYPE_BREAKPOINT ||
		   event->pmu->kind == PPE_PMU_AUX) {
		attr->sample_period = 1;
	} else {
		attr->sample_period = DEFAULT_FREQUENCY;
		attr->freq = 1;
	}
	if (attr->freq)
		attr->sample_type |= PPE_SAMPLE_PERIOD;
}

static void set_call_graph(const struct ppe_event *event, struct ppe_attr *attr)
{
	const struct ppe_built_in *graph = ppe_find_term(event, PPE_TERM_CALL_GRAPH);
	const struct ppe_built_in *depth = ppe_find_term(event, PPE_TERM_MAX_STACK);
	const struct ppe_built_in *size = ppe_find_term(event, PPE_TERM_STACK_SIZE);

	if (graph ? graph->meaning == PPE_GRAPH_NONE : !depth || !depth->term.number)
		return;
	attr->sample_type |= PPE_SAMPLE_CALLCHAIN;
	attr->sample_max_stack = depth ? depth->term.number : 0;
	if (graph && graph->meaning == PPE_GRAPH_DWARF) {
		attr->sample_type |= PPE_SAMPLE_STACK_USER;
		attr->sample_stack_user = size && size->term.number ?
						  (size->term.number + 7) & ~7U :
						  DEFAULT_STACK_SIZE;
		attr->exclude_callchain_user = 1;
	} else if (graph && graph->meaning == PPE_GRAPH_LBR && !attr->branch_sample_type) {
		attr->sample_type |= PPE_SAMPLE_BRANCH_STACK;
		attr->branch_sample_type = PPE_BRANCH_USER | PPE_BRANCH_CALL_STACK |
					   PPE_BRANCH_NO_CYCLES | PPE_BRANCH_NO_FLAGS;
	}
}

static void set_sample_bit(struct ppe_attr *attr, uint64_t bit, bool on)
{
	attr->sample_type = on ? attr->sample_type | bit : attr->sample_type & ~bit;
}

static void apply_sampling_term(const struct ppe_built_in *term, struct ppe_attr *attr)
{
	bool on = term->term.number;

	switch (term->id) {
	case PPE_TERM_TIME:
		set_sample_bit(attr, PPE_SAMPLE_TIME, on);
		break;
	case PPE_TERM_BRANCH_TYPE:
		attr->branch_sample_type = term->meaning;
		set_sample_bit(attr, PPE_SAMPLE_BRANCH_STACK, term->meaning);
		break;
	case PPE_TERM_OVERWRITE:
	case PPE_TERM_NO_OVERWRITE:
		attr->write_backward = on == (term->id == PPE_TERM_OVERWRITE);
		break;
	case PPE_TERM_AUX_OUTPUT:
		attr->aux_output = on;
		break;
	case PPE_TERM_AUX_ACTION:
		attr->aux_action = term->meaning;
		break;
	case PPE_TERM_AUX_SAMPLE_SIZE:
		attr->aux_sample_size = term->term.number;
		set_sample_bit(attr, PPE_SAMPLE_AUX, on);
		break;
	default:
		break;
	}
}

void ppe_build_attr(const struct ppe_event *event, struct ppe_attr *attr)
{
	const struct ppe_terms *terms = event->written->terms;
	struct ppe_modifiers modifiers = event->modifiers;
	unsigned int excluded =
		ppe_excluded(modifiers, PPE_MOD_LEVELS) | ppe_excluded(modifiers, PPE_MOD_SIDES);
	bool samples = event->flags & PPE_EVENT_SAMPLES;

	/* Apple's driver may refuse an event that would count in guests. */
	if (event->pmu->driver == PPE_DRIVER_APPLE && !(modifiers.letters & PPE_MOD_SIDES))
		excluded |= PPE_MOD_GUEST;
	*attr = (struct ppe_attr){
		.type = event->type,
		.size = sizeof(*attr),
		.config = event->config[0],
		.config1 = event->config[1],
		.config2 = event->config[2],
		.config3 = event->config[3],
		.config4 = event->config[4],
		.bp_type = event->written->bp_type,
		.pinned = !!(modifiers.letters & PPE_MOD_PINNED),
		.exclusive = !!(modifiers.letters & PPE_MOD_EXCLUSIVE),
		.exclude_user = !!(excluded & PPE_MOD_USER),
		.exclude_kernel = !!(excluded & PPE_MOD_KERNEL),
		.exclude_hv = !!(excluded & PPE_MOD_HYPERVISOR),
		.exclude_idle = !!(modifiers.letters & PPE_MOD_NOT_IDLE),
		.exclude_host = !!(excluded & PPE_MOD_HOST),
		.exclude_guest = !!(excluded & PPE_MOD_GUEST),
		.precise_ip = modifiers.precise,
	};
	for (size_t i = 0; i < terms->built_in.count; i++) {
		const struct ppe_built_in *term = &terms->built_in.items[i];

		if (term->id == PPE_TERM_INHERIT || term->id == PPE_TERM_NO_INHERIT)
			attr->inherit = !!term->term.number == (term->id == PPE_TERM_INHERIT);
		else if (samples)
			apply_sampling_term(term, attr);
	}
	if (!samples)
		return;
	set_rate(event, attr);
	set_call_graph(event, attr);
	if (modifiers.letters & PPE_MOD_SAMPLE_READ)
		attr->sample_type |= PPE_SAMPLE_READ;
}
