/* Gives each event the rest of its attr, as a stock perf does before it opens any. */
#include "decode/perf/perf.h"

#include <inttypes.h>

static bool excludes_guest(struct ppe_perf_check *check, const struct ppe_event *event)
{
	const struct ppe_written_event *written = event->written;
	const char *text = ppe_event_text(check->evlist, event);

	if (!ppe_perf_has(check->perf, PPE_PERF_EXCLUDES_GUEST))
		return false;
	/* On AMD the default event becomes one of IBS, which takes no exclude bit. */
	if (event->flags & PPE_EVENT_UNPARSED)
		return !written->modifiers.letters ||
		       ppe_perf_has(check->perf, PPE_PERF_FORGETS_GUEST_EVERYWHERE) ||
		       !ppe_pmu_named(check->evlist->call.machine, "ibs_op");
	/* check_modifiers() has taken a lone W out. */
	return !(written->has_own_modifiers || ppe_ends_with(text, ":W") ||
		 ppe_ends_with(text, "/W")) ||
	       written->modifiers.letters & PPE_MOD_USER || written->modifiers.precise;
}

static void configure_sampling(struct ppe_perf_check *check, struct ppe_event *event,
			       size_t members)
{
	struct ppe_attr *attr = ppe_perf_attr_of(event);
	const bool reads_group = event->modifiers.letters & PPE_MOD_SAMPLE_READ && members > 1;

	attr->inherit = check->cpus && !ppe_perf_option(check, "no-inherit") &&
			!ppe_perf_option(check, "tid");
	/* A newer perf clears it only on a kernel that wants that. */
	if (ppe_perf_has(check->perf, PPE_PERF_PROBES_FEATURES) ?
		    event->modifiers.letters & PPE_MOD_SAMPLE_READ &&
			    ppe_kernel_is_at_most(&check->evlist->call, 6, 11) :
		    reads_group)
		attr->inherit = 0;
	/* Branch records hold only the user's call stack, so perf then takes frame pointers. */
	if (attr->branch_sample_type & PPE_BRANCH_CALL_STACK &&
	    !ppe_perf_option(check, "branch-filter") &&
	    ppe_excluded(event->modifiers, PPE_MOD_LEVELS) & PPE_MOD_USER) {
		attr->branch_sample_type = 0;
		attr->sample_type &= ~(uint64_t)PPE_SAMPLE_BRANCH_STACK;
	}
	if (event->type == PPE_TYPE_TRACEPOINT)
		attr->sample_type |= PPE_SAMPLE_RAW | PPE_SAMPLE_CPU;
	if (event->modifiers.letters & PPE_MOD_PRECISE_MAX)
		event->modifiers.precise = PPE_MAX_PRECISE;
	if (!event->definition->period || !attr->freq || ppe_rate_term(event->written->terms))
		return;
	attr->freq = attr->sample_period = 0;
	ppe_report_event(
		check->evlist, PPE_CODE_STOCK_DIFFERS, event,
		"%s samples '%s' at the vendor's period, whatever -F says; PMU/NAME,freq=N/ wins over that",
		check->perf->name, ppe_event_shown(check->evlist, event));
}

static bool follows_name(const struct ppe_event *event, const struct ppe_built_in *term)
{
	const struct ppe_terms *terms = event->written->terms;

	for (size_t i = 0; i < terms->config.count; i++) {
		const struct ppe_pair *pair = terms->config.items[i].pair;

		if (ppe_equal_nocase(pair->value.text ? pair->value.text : pair->name.text,
				     event->definition->name))
			return pair->name.span.start < term->span.start;
	}
	return false;
}

/* The vendor's period is a term where the name is, or for name/terms/ the last, and the last wins.
 */
static void let_vendors_period_win(struct ppe_perf_check *check, struct ppe_event *event)
{
	const struct ppe_built_in *rate = ppe_rate_term(event->written->terms);
	const struct ppe_event_node *node = event->written->node;
	struct ppe_diag *diag;

	if (!rate || !event->definition->period || follows_name(event, rate))
		return;
	diag = ppe_report_event(
		check->evlist, PPE_CODE_PERF_DIFFERS, event,
		"%s ignores the rate in '%s', and samples at the vendor's period of %" PRIu64,
		check->perf->name, ppe_event_shown(check->evlist, event),
		(uint64_t)event->definition->period);
	ppe_report_help(check->evlist->report, diag,
			"the term wins only after the name, between the PMU's slashes");
	if (ppe_equal_nocase(node->head.text, event->definition->name) &&
	    ppe_core_pmus(&check->evlist->call)->count == 1)
		ppe_offer_on_pmu(check->evlist, diag, node, event->pmu, NULL);
	ppe_add_term(check->arena, event,
		     (struct ppe_built_in){
			     .term = { .name = "period", .number = event->definition->period },
			     .id = PPE_TERM_PERIOD,
			     .span = rate->span });
}

/* create_perf_stat_counter(), evsel__config() */
static void configure(struct ppe_perf_check *check, struct ppe_group group)
{
	const bool samples = check->kind != PPE_PERF_STAT;
	const struct ppe_event *sampler =
		samples ? ppe_sampler_of(&check->evlist->call, group) : NULL;

	for (size_t i = 0; i < group.count; i++) {
		struct ppe_event *event = group.events[i];
		struct ppe_attr_template *own = PPE_NEW(check->arena, struct ppe_attr_template);
		const struct ppe_built_in *rate;

		if (samples) {
			*own = *check->evlist->attr_template;
			let_vendors_period_win(check, event);
		}
		rate = ppe_rate_term(event->written->terms);
		if (event->written->bp_type == PPE_BP_EXECUTE &&
		    !event->written->node->tail->length.text &&
		    ppe_perf_has(check->perf, PPE_PERF_EXECUTE_LENGTH_IS_WORD))
			event->config[2] = ppe_identity(&check->evlist->call)->word_size;
		own->is_whole = own->has_no_driver_defaults = true;
		own->attr.exclude_guest = excludes_guest(check, event);
		event->attr_template = own;
		event->flags &= ~PPE_EVENT_SAMPLES;
		if (samples)
			configure_sampling(check, event, group.count);
		/* The vendor's period is a term to perf, so such a member samples too. */
		if (samples && (rate ? rate->term.number :
				       !sampler || event == sampler || event->definition->period))
			event->flags |= PPE_EVENT_SAMPLES;
		if (sampler && event != sampler && own->attr.branch_sample_type)
			ppe_perf_not_judged(
				check, ppe_group_span(event),
				"this group is not checked: perf asks for branches in its other members too");
		if (samples && event->pmu->kind == PPE_PMU_AUX)
			ppe_perf_not_judged(
				check, ppe_event_span(event),
				"how perf sets up a trace is not checked: it changes this event and adds others");
		if (event->modifiers.letters & (PPE_MOD_BPF | PPE_MOD_RETIRE_LATENCY))
			ppe_perf_not_judged(
				check, ppe_event_span(event),
				"the modifiers b and R are not checked: perf counts such an event in another way");
	}
}

void ppe_configure_as_perf(struct ppe_perf_check *check)
{
	struct ppe_evlist *evlist = check->evlist;

	if (ppe_perf_has(check->perf, PPE_PERF_PROBES_FEATURES) && check->kind != PPE_PERF_STAT &&
	    evlist->attr_template->attr.sample_type & PPE_SAMPLE_WEIGHT &&
	    ppe_kernel_is_at_most(&evlist->call, 5, 11))
		ppe_perf_not_judged(
			check, ppe_span_at(0),
			"weights are not checked: on x86, %s asks for them in a form that this kernel lacks, and fails",
			check->perf->name);
	for (struct ppe_group group = { 0 }; ppe_next_group(&evlist->events, &group);)
		configure(check, group);
}
