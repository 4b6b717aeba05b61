/* Intel's topdown metrics count only in a group that slots leads. This pass arranges that. */
#include "base/text.h"
#include "group/rewrite.h"
#include "pmu/catalog.h"
#include "resolve/encode.h"
#include "resolve/terms.h"

/* What a leader's modifiers say of its whole group, and so pass to the next leader. */
enum { SAYS_OF_GROUP = PPE_MOD_LEADER_ONLY | PPE_MOD_SAMPLE_READ };

struct ppe_topdown_info {
	const struct ppe_definition *slots; /* NULL if the PMU has no metrics */
	unsigned int metrics;
};

struct plan {
	struct ppe_group group;
	struct ppe_event *slots;
	unsigned int metrics;
	struct ppe_events joined;
	bool dissolved; /* its one metric has joined another group */
};

/* Groups that may take a lone metric. Each cursor skips those that have that metric already. */
struct queue {
	PPE_VECTOR(struct plan *) plans;
	size_t cursor[PPE_INTEL_METRIC_COUNT];
};

struct hosts {
	struct queue written, started;
};

static void load_info(const struct ppe_call *call, void *object)
{
	struct ppe_topdown_info *info = PPE_NEW(call->arena, struct ppe_topdown_info);
	struct ppe_pmu *pmu = object;
	struct ppe_sysfs_event *slots = ppe_sysfs_event(call, pmu, "slots");

	for (size_t i = 0; slots && i < pmu->event_count; i++) {
		uint64_t config[PPE_CONFIG_WORDS];
		int number;

		if (!ppe_after_nocase(pmu->events[i].name, "topdown-") ||
		    !ppe_encode_definition(call, pmu, ppe_sysfs_definition(call, &pmu->events[i]),
					   config))
			continue;
		number = ppe_metric_number(config[0] & PPE_INTEL_EVENT_AND_UMASK);
		info->metrics |= number < 0 ? 0 : 1U << number;
	}
	info->slots = slots ? ppe_sysfs_definition(call, slots) : NULL;
	pmu->topdown = info;
}

static bool classify(const struct ppe_call *call, struct ppe_event *event)
{
	uint32_t code = ppe_intel_code(event);
	int number = ppe_metric_number(code);

	if (code != PPE_INTEL_SLOTS && number < 0)
		return false;
	ppe_load(call, &event->pmu->topdown_loaded, load_info, event->pmu);
	if (!event->pmu->topdown->slots ||
	    (number >= 0 && !(event->pmu->topdown->metrics & 1U << number)))
		return false;
	event->flags |= number < 0 ? PPE_EVENT_TOPDOWN_SLOTS : PPE_EVENT_TOPDOWN_METRIC;
	return true;
}

static bool is_movable(const struct ppe_event *event)
{
	return !(event->modifiers.letters & PPE_MOD_NO_REGROUP);
}

static unsigned int metric_of(const struct ppe_event *event)
{
	return event->config[0] >> 8 & (PPE_INTEL_METRIC_COUNT - 1);
}

static void offer_written_slots(struct ppe_job *job, struct ppe_finding *finding,
				const struct ppe_event *metric)
{
	struct ppe_buffer slots = { .arena = job->call.arena };
	struct ppe_modifiers modifiers = metric->modifiers;
	struct ppe_span span = ppe_event_span(metric);

	if (!finding || ppe_written_group(metric) || metric->flags & PPE_EVENT_OWN_CPUS ||
	    modifiers.letters & PPE_MOD_LEADER_ONLY)
		return;
	ppe_append(&slots, modifiers.letters || modifiers.precise ? "slots:" : "slots");
	ppe_append_modifiers(&slots, modifiers);
	ppe_report_fix(job->report, finding, span,
		       ppe_format(job->call.arena, "{%s,%s}", slots.data, ppe_job_text(job, span)),
		       "the same, written out");
}

static struct ppe_event *new_slots(struct ppe_job *job, const struct ppe_event *metric)
{
	struct ppe_request *request = PPE_NEW(job->call.arena, struct ppe_request);
	struct ppe_event *slots = PPE_NEW(job->call.arena, struct ppe_event);

	*request = *metric->request;
	request->terms = &ppe_no_terms;
	request->name = "slots";
	*slots = (struct ppe_event){
		.pmu = metric->pmu,
		.request = request,
		.definition = metric->pmu->topdown->slots,
		.cpus = metric->cpus,
		.config = { PPE_INTEL_SLOTS },
		.type = metric->type,
		.flags = PPE_EVENT_ADDED | PPE_EVENT_TOPDOWN_SLOTS |
			 (metric->flags & (PPE_EVENT_RECORDED | PPE_EVENT_OWN_CPUS)),
		.modifiers = { metric->modifiers.letters & ~SAYS_OF_GROUP,
			       metric->modifiers.precise },
	};
	offer_written_slots(job,
			    ppe_report(job->report, PPE_CODE_SLOTS_ADDED, ppe_event_span(metric),
				       "added slots: '%s' counts only in a group that slots leads",
				       ppe_event_shown(job, metric)),
			    metric);
	return slots;
}

static bool is_lone_metric(const struct plan *plan)
{
	const struct ppe_event *event = plan->group.events[0];

	return plan->group.count == 1 && event->flags & PPE_EVENT_TOPDOWN_METRIC &&
	       is_movable(event);
}

static void survey(struct ppe_job *job, struct plan *plan)
{
	const struct ppe_event *movable_metric = NULL;

	for (size_t i = 0; i < plan->group.count; i++) {
		struct ppe_event *event = plan->group.events[i];

		if (event->flags & PPE_EVENT_TOPDOWN_SLOTS && !plan->slots)
			plan->slots = event;
		if (!(event->flags & PPE_EVENT_TOPDOWN_METRIC))
			continue;
		plan->metrics |= 1U << metric_of(event);
		if (!movable_metric && is_movable(event))
			movable_metric = event;
	}
	if (!plan->slots && movable_metric)
		plan->slots = new_slots(job, movable_metric);
	else if (plan->slots && plan->slots != plan->group.events[0] && !is_movable(plan->slots))
		plan->slots = NULL;
}

static struct hosts *hosts_for(struct ppe_job *job, struct ppe_map *map,
			       const struct ppe_event *event)
{
	struct ppe_key key = { (uintptr_t)event->pmu,
			       ppe_excluded(event->modifiers, PPE_MOD_LEVELS),
			       ppe_cpus_key(event->cpus) };
	void **slot = ppe_map_at(job->call.arena, map, key);

	if (!*slot)
		*slot = PPE_NEW(job->call.arena, struct hosts);
	return *slot;
}

static struct plan *first_lacking(struct queue *queue, unsigned int metric)
{
	size_t *at = &queue->cursor[metric];

	while (*at < queue->plans.count && queue->plans.items[*at]->metrics & 1U << metric)
		++*at;
	return *at < queue->plans.count ? queue->plans.items[*at] : NULL;
}

static void house(struct ppe_job *job, struct ppe_map *map, struct plan *lone)
{
	struct ppe_event *metric = lone->group.events[0];
	struct hosts *hosts = hosts_for(job, map, metric);
	struct plan *written = first_lacking(&hosts->written, metric_of(metric));
	struct plan *started = first_lacking(&hosts->started, metric_of(metric));
	struct plan *host = !written || (started && started < written) ? started : written;

	if (!host) {
		survey(job, lone);
		PPE_PUSH(job->call.arena, &hosts->started.plans, lone);
		return;
	}
	lone->dissolved = true;
	host->metrics |= 1U << metric_of(metric);
	PPE_PUSH(job->call.arena, &host->joined, metric);
	ppe_report(job->report, PPE_CODE_METRIC_JOINED, ppe_event_span(metric),
		   "'%s' joins the group that slots leads", ppe_event_shown(job, metric));
}

static void demote(struct ppe_event *event, struct ppe_event *leader)
{
	leader->modifiers.letters |= event->modifiers.letters & SAYS_OF_GROUP;
	event->modifiers.letters &= ~PPE_MOD_LEADER_ONLY;
	event->flags &= ~PPE_EVENT_LEADS;
}

static void emit(struct ppe_job *job, const struct plan *plan, struct ppe_events *out)
{
	struct ppe_event *leader =
		plan->metrics && plan->slots ? plan->slots : plan->group.events[0];

	if (leader != plan->group.events[0]) {
		demote(plan->group.events[0], leader);
		leader->flags |= PPE_EVENT_LEADS;
		if (!(leader->flags & PPE_EVENT_ADDED))
			ppe_report(
				job->report, PPE_CODE_SLOTS_MOVED, ppe_event_span(leader),
				"'%s' moves to the front: topdown metrics need it as their leader",
				ppe_event_shown(job, leader));
	}
	PPE_PUSH(job->call.arena, out, leader);
	for (size_t i = 0; i < plan->group.count; i++)
		if (plan->group.events[i] != leader)
			PPE_PUSH(job->call.arena, out, plan->group.events[i]);
	for (size_t i = 0; i < plan->joined.count; i++) {
		demote(plan->joined.items[i], leader);
		PPE_PUSH(job->call.arena, out, plan->joined.items[i]);
	}
}

bool ppe_rewrite_topdown(struct ppe_job *job)
{
	struct ppe_events out = { 0 };
	struct ppe_group group = { 0 };
	struct ppe_map hosts = { 0 };
	size_t count = 0, lone = 0;
	struct plan *plans;
	bool any = false;

	for (size_t i = 0; i < job->events.count; i++) {
		any |= classify(&job->call, job->events.items[i]);
		count += !!(job->events.items[i]->flags & PPE_EVENT_LEADS);
	}
	if (!any)
		return false;
	plans = PPE_NEW_ARRAY(job->call.arena, struct plan, count);
	for (size_t i = 0; ppe_next_group(&job->events, &group); i++) {
		plans[i].group = group;
		if (is_lone_metric(&plans[i]))
			lone++;
		else
			survey(job, &plans[i]);
	}
	for (size_t i = 0; lone && i < count; i++) {
		struct hosts *found =
			plans[i].slots ? hosts_for(job, &hosts, plans[i].slots) : NULL;

		if (found)
			PPE_PUSH(job->call.arena, &found->written.plans, &plans[i]);
	}
	for (size_t i = 0; lone && i < count; i++)
		if (is_lone_metric(&plans[i]))
			house(job, &hosts, &plans[i]);
	for (size_t i = 0; i < count; i++)
		if (!plans[i].dissolved)
			emit(job, &plans[i], &out);
	job->events = out;
	return true;
}
