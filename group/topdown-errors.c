#include "group/topdown-errors.h"

#include "group/group.h"
#include "pmu/format.h"

static const char *filter_names(struct ppe_evlist *evlist, struct ppe_pmu *pmu,
				const uint64_t forbidden[PPE_CONFIG_WORDS])
{
	struct ppe_buffer names = { .arena = evlist->call.arena };
	size_t count = forbidden[0] ? ppe_pmu_format_count(&evlist->call, pmu) : 0;

	for (size_t i = 0; i < count; i++) {
		const struct ppe_field *field = ppe_pmu_format_at(&evlist->call, pmu, i);

		if (!field->word && field->mask & forbidden[0])
			ppe_append_item(&names, ", ", field->name);
	}
	for (unsigned int word = names.data ? 1 : 0; word < PPE_CONFIG_WORDS; word++)
		if (forbidden[word])
			ppe_append_item(&names, ", ",
					word ? ppe_config_word_name(word) : "the filter bits");
	return names.data;
}

static bool refuse_filter(struct ppe_evlist *evlist, const struct ppe_event *event,
			  unsigned int role)
{
	static const uint64_t none[PPE_CONFIG_WORDS];
	uint64_t forbidden[PPE_CONFIG_WORDS];

	memcpy(forbidden, event->config, sizeof(forbidden));
	event->driver->topdown->keep_forbidden(&evlist->call, event->pmu, role, forbidden);
	if (!memcmp(forbidden, none, sizeof(none)))
		return false;
	ppe_report(evlist->report, PPE_CODE_TOPDOWN_FILTER, ppe_event_span(event),
		   "%s takes no filter, and this sets %s",
		   role & PPE_ROLE_SLOTS ? "slots" : "a topdown metric",
		   filter_names(evlist, event->pmu, forbidden));
	return true;
}

static void refuse_sampling(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	const struct ppe_group_node *group = ppe_written_group(event);
	struct ppe_diag *diag =
		ppe_report(evlist->report, PPE_CODE_TOPDOWN_SAMPLES, ppe_event_span(event),
			   event->flags & PPE_EVENT_TOPDOWN_METRIC ?
				   "'%s' would sample, and a topdown metric cannot" :
				   "'%s' would sample, and slots cannot while it leads metrics",
			   ppe_event_shown(evlist, event));

	ppe_report_help(evlist->report, diag,
			"let another event sample and read the metrics with it: "
			"{slots,cycles,topdown-retiring}:S");
	if (group && event->written->group_letters & PPE_MOD_SAMPLE_READ)
		ppe_report_fix(evlist->report, diag, ppe_span_at(ppe_event_span(event).start),
			       "cycles,", "cycles samples for the group");
}

static bool refuse_group(struct ppe_evlist *evlist, struct ppe_group group)
{
	bool refused = false, metric_samples = false;
	unsigned int seen = 0;

	for (size_t i = 0; i < group.count; i++) {
		const struct ppe_event *event = group.events[i];
		unsigned int role = ppe_event_role(&evlist->call, event),
			     bit = role & PPE_ROLE_METRIC;

		if (role & (PPE_ROLE_METRIC | PPE_ROLE_SLOTS))
			refused |= refuse_filter(evlist, event, role);
		if (!bit)
			continue;
		if (seen & bit) {
			ppe_report(evlist->report, PPE_CODE_TOPDOWN_DUPLICATE,
				   ppe_event_span(event), "the group has the metric '%s' already",
				   ppe_event_shown(evlist, event));
			refused = true;
		}
		seen |= bit;
		/* One cause makes them all sample, so one message will do. */
		if (event->flags & PPE_EVENT_SAMPLES && !metric_samples) {
			refuse_sampling(evlist, event);
			metric_samples = true;
		}
	}
	if (seen && !metric_samples && group.events[0]->flags & PPE_EVENT_TOPDOWN_SLOTS &&
	    group.events[0]->flags & PPE_EVENT_SAMPLES) {
		refuse_sampling(evlist, group.events[0]);
		refused = true;
	}
	return refused || metric_samples;
}

void ppe_check_topdown(struct ppe_evlist *evlist)
{
	struct ppe_group group = { 0 };

	while (ppe_next_group(&evlist->events, &group))
		if (refuse_group(evlist, group))
			for (size_t i = 0; i < group.count; i++)
				group.events[i]->flags |= PPE_EVENT_DROPPED;
}
