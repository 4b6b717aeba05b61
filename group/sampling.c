#include "group/sampling.h"

#include "base/text.h"
#include "group/group.h"
#include "group/terms.h"

/* The member that samples for a group marked S, or NULL if it is not marked. */
static struct ppe_event *sampler_of(const struct ppe_call *call, struct ppe_group written)
{
	struct ppe_group group = ppe_kernel_group(written);
	const struct ppe_event *leader = group.events[0];
	bool has_metrics = false;

	if (!((leader->modifiers.letters | written.events[0]->modifiers.letters) &
	      PPE_MOD_SAMPLE_READ))
		return NULL;
	for (size_t i = 0; i < group.count; i++)
		has_metrics |= group.events[i]->flags & PPE_EVENT_TOPDOWN_METRIC;
	/* Some leaders are only there to make the others work. */
	if (group.count > 1 &&
	    ((has_metrics && leader->flags & PPE_EVENT_TOPDOWN_SLOTS) ||
	     leader->pmu->kind == PPE_PMU_AUX || ppe_event_role(call, leader) & PPE_ROLE_AUXILIARY))
		return ppe_kernel_group((struct ppe_group){ group.events + 1, group.count - 1 })
			.events[0];
	return group.events[0];
}

static void set_period(struct ppe_evlist *evlist, struct ppe_event *event, double period)
{
	struct ppe_built_in term = { .term.name = "period", .id = PPE_TERM_PERIOD };

	term.term.number = period < 1 ? 1 : period < 0x1p63 ? (uint64_t)period : INT64_MAX;
	ppe_add_term(evlist, event, term);
}

static uint64_t period_of(const struct ppe_event *event)
{
	struct ppe_attr attr;

	ppe_build_attr(event, &attr);
	return attr.freq ? 0 : attr.sample_period;
}

/* `ratio-to-prev` derives one period of a pair from the other. */
static void apply_ratio(struct ppe_evlist *evlist, struct ppe_event *previous,
			struct ppe_event *event)
{
	const struct ppe_built_in *term =
		ppe_find_term(event->written->terms, PPE_TERM_RATIO_TO_PREV);
	double ratio;

	if (!term || !ppe_parse_positive_real(term->term.text, &ratio) ||
	    !(previous->flags & event->flags & PPE_EVENT_SAMPLES))
		return;
	if (period_of(previous))
		set_period(evlist, event, (double)period_of(previous) * ratio);
	else if (period_of(event))
		set_period(evlist, previous, (double)period_of(event) / ratio);
}

void ppe_choose_samplers(struct ppe_evlist *evlist)
{
	bool recording = evlist->options.flags & PPE_RECORD;
	struct ppe_group group = { 0 };

	while (ppe_next_group(&evlist->events, &group)) {
		struct ppe_event *sampler = sampler_of(&evlist->call, group);

		if (sampler)
			sampler->modifiers.letters |= PPE_MOD_SAMPLE_READ;
		for (size_t i = 0; (sampler || recording) && i < group.count; i++) {
			struct ppe_event *event = group.events[i];
			const struct ppe_built_in *rate = ppe_rate_term(event->written->terms);
			bool by_default =
				sampler ? event == sampler : !(event->flags & PPE_EVENT_ADDED);

			if ((rate ? rate->term.number != 0 : by_default) &&
			    event->pmu->kind != PPE_PMU_TOOL)
				event->flags |= PPE_EVENT_SAMPLES;
			if (i)
				apply_ratio(evlist, group.events[i - 1], event);
		}
	}
}
