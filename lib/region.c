/* Counting a region of code: a plan of the caller's names, its counters, and a total for each. */
#include "count/counters.h"
#include "lib/lib.h"
#include "verdict/verdict.h"

#include <math.h>
#include <stdlib.h>

struct name {
	struct ppe_name_status status;
	struct ppe_total total;
	/* From the diagnostics. Counting may add another cause to `status`. */
	const char *error, *warning;
};

struct ppe_region {
	struct ppe_result *result;
	struct ppe_counters *counters;
	struct name *names; /* in the result's arena */
	size_t count;
};

/* The argument of plan_region(), which fills in the region's `names`. */
struct opening {
	struct ppe_region *region;
	const char *const *texts;
};

/* Adds the name's requests to the plan. */
static void request_name(struct ppe_plan *plan, struct ppe_string *string)
{
	struct ppe_evlist *evlist = plan->evlist;
	const size_t errors = evlist->report->errors;
	const struct ppe_event_node *node = ppe_parse(evlist->report, string, 0);

	if (node && node->next)
		ppe_report(evlist->report, PPE_CODE_SYNTAX, string->span,
			   "'%s' is several events; give each as a name of its own",
			   ppe_span_shown(evlist->call.arena, string->text, string->span));
	else
		ppe_resolve_events(evlist, string);
	ppe_rewrite_groups(evlist);
	if (evlist->report->errors != errors)
		evlist->events.count = 0;
	ppe_request_groups(plan, PPE_REQUEST_WRITTEN);
}

static const char *with_advice(struct ppe_arena *arena, const struct ppe_diag *diag)
{
	const struct ppe_fix *fix = diag->fixes ? &diag->fixes->fix : NULL;

	if (fix && diag->public.severity == PPE_ERROR && *fix->text)
		return ppe_sprintf(arena, "%s; try '%s'", diag->public.message,
				   ppe_escaped(arena, fix->text));
	return diag->public.message;
}

/* Gives each name its first error and its first warning. Both lists are in the text's order. */
static void take_diagnostics(struct ppe_region *region, struct ppe_result *result,
			     const struct ppe_string *strings)
{
	for (size_t i = 0, at = 0; i < result->report.diags.count; i++) {
		const struct ppe_diag *diag = result->report.diags.items[i];
		const char **text;

		while (at + 1 < region->count && strings[at + 1].span.start <= diag->public.start)
			at++;
		text = diag->public.severity == PPE_ERROR ? &region->names[at].error :
							    &region->names[at].warning;
		/* An event on only some types of core leaves out what ran on the others. */
		if (!*text &&
		    (diag->public.severity != PPE_NOTE || diag->code == PPE_CODE_ONE_CORE_TYPE))
			*text = with_advice(&result->arena, diag);
	}
}

static void take_events(struct ppe_region *region, const struct ppe_plan *plan,
			const struct ppe_string *strings)
{
	for (size_t i = 0, next = 0; i < region->count; i++) {
		struct name *name = &region->names[i];
		PPE_VECTOR(size_t) events = { 0 };

		for (; next < plan->requests.count &&
		       plan->requests.items[next]->span.start < strings[i].span.end;
		     next++)
			for (size_t j = 0; j < plan->requests.items[next]->copies.count; j++)
				PPE_PUSH(plan->evlist->call.arena, &events,
					 plan->requests.items[next]->copies.items[j]);
		name->total.events = events.items;
		name->total.event_count = events.count;
		name->status.unit =
			events.count ? ppe_event_unit(plan->evlist->events.items[events.items[0]]) :
				       "";
	}
}

static void plan_region(struct ppe_result *result, const void *argument)
{
	const struct opening *opening = argument;
	struct ppe_region *region = opening->region;
	struct ppe_arena *arena = &result->arena;
	struct ppe_string *strings = PPE_NEW_ARRAY(arena, struct ppe_string, region->count);
	struct ppe_plan *plan = ppe_start_plan(&result->evlist, &result->string);

	result->evlist.is_for_region = true;
	result->evlist.options.flags |= PPE_KEEP_GOING;
	region->names = PPE_NEW_ARRAY(arena, struct name, region->count);
	for (size_t i = 0; i < region->count && !result->report.stopped; i++) {
		const char *name = region->names[i].status.name =
			ppe_strdup(arena, opening->texts[i]);

		/* An empty name needs a range of its own too. */
		strings[i].span = ppe_add_line(plan, *name ? name : " ");
	}
	result->string.text = ppe_buffer_text(&plan->text);
	for (size_t i = 0; i < region->count && !result->report.stopped; i++) {
		strings[i].text = result->string.text;
		request_name(plan, &strings[i]);
	}
	if (!result->report.stopped)
		ppe_make_plan(plan);
	for (size_t i = 0; i < result->report.diags.count; i++)
		if (result->report.diags.items[i]->code == PPE_CODE_LIMIT)
			ppe_throw(arena, E2BIG, "the names are %s",
				  result->report.diags.items[i]->public.message);
	take_events(region, plan, strings);
	ppe_give_verdicts(&result->evlist, strings, region->count);
	take_diagnostics(region, result, strings);
}

/* Why the name has no whole count, or NULL. */
static const char *failure_of(const struct ppe_counters *counters, const struct name *name)
{
	const struct ppe_total *total = &name->total;

	if (name->error || total->counted)
		return name->error;
	for (size_t i = 0; i < total->event_count; i++) {
		const struct ppe_count *part = &counters->counts[total->events[i]];

		/* ENODEV says that the choice of CPUs has left this part out. */
		if (part->failure && (part->error_number != ENODEV || !total->is_open))
			return part->failure;
	}
	if (!total->event_count)
		return "none of the chosen CPUs can count it";
	if (!ppe_tool_time(&counters->tool_times, PPE_DURATION_TIME))
		return NULL;
	if (total->time_enabled)
		return name->warning ?
			       name->warning :
			       "other events held the counters for the whole region; count fewer events, or for longer";
	return "the task did not run on a CPU that counts this event";
}

static void update_name(const struct ppe_counters *counters, struct name *name)
{
	const struct ppe_total *total = &name->total;
	struct ppe_name_status *status = &name->status;

	ppe_update_total(counters, &name->total);
	status->failure = failure_of(counters, name);
	status->warning = status->failure ? NULL : name->warning;
	status->share = !status->failure;
	if (status->failure)
		return;
	if (total->time_running < total->time_enabled)
		status->share = (double)total->time_running / (double)total->time_enabled;
	if (!status->warning && total->value == 0 &&
	    counters->counts[total->events[0]].may_be_filtered)
		status->warning = "it read 0 in a guest, as it would if the hypervisor filtered it";
}

static int open_region(struct ppe_region *region, const char *const *names,
		       const struct ppe_region_options *options, struct ppe_error *error)
{
	struct ppe_machine *own = NULL;
	struct ppe_options resolving;
	int status = ppe_copy_sized(&resolving, sizeof(resolving), options->resolving, error);

	if (!status && !options->machine)
		status = ppe_machine_open(NULL, &own, error);
	if (status)
		return status;
	resolving.size = sizeof(resolving);
	resolving.text_length = 0;
	status = ppe_produce(own ? own : options->machine, "", &resolving, plan_region,
			     &(struct opening){ region, names }, &region->result, error);
	ppe_machine_close(own);
	if (status < 0)
		return status;
	status = ppe_counters_open(region->result, options->opening, &region->counters, error);
	for (size_t i = 0; !status && i < region->count; i++)
		update_name(region->counters, &region->names[i]);
	return status;
}

int ppe_region_open(const char *const *names, size_t count,
		    const struct ppe_region_options *options, struct ppe_region **region,
		    struct ppe_error *error)
{
	struct ppe_region_options own;
	int status = ppe_copy_sized(&own, sizeof(own), options, error);

	if (!region)
		return ppe_with_errno(
			ppe_fail(error, EINVAL, "there is nowhere to put the region"));
	*region = NULL;
	if (!status && (!names || !count))
		status = ppe_fail(error, EINVAL, "there is no name to count");
	for (size_t i = 0; !status && i < count; i++)
		if (!names[i])
			status = ppe_fail(error, EINVAL, "name %zu is NULL", i);
	if (status)
		return ppe_with_errno(status);
	*region = calloc(1, sizeof(**region));
	if (!*region)
		return ppe_with_errno(ppe_fail(error, ENOMEM, "out of memory"));
	(*region)->count = count;
	status = open_region(*region, names, &own, error);
	if (status) {
		ppe_region_close(*region);
		*region = NULL;
	}
	return ppe_with_errno(status);
}

int ppe_region_start(struct ppe_region *region)
{
	return ppe_counters_enable(region ? region->counters : NULL);
}

int ppe_region_stop(struct ppe_region *region)
{
	return ppe_counters_disable(region ? region->counters : NULL);
}

/* PERF_EVENT_IOC_RESET would clear the counts and leave the times that scale them. */
int ppe_region_reset(struct ppe_region *region)
{
	int status;

	if (!region)
		return ppe_with_errno(-EINVAL);
	status = ppe_read_all(region->counters);
	ppe_start_interval(region->counters);
	return ppe_with_errno(status);
}

int ppe_region_read(struct ppe_region *region, double *totals)
{
	int status;

	if (!region || !totals)
		return ppe_with_errno(-EINVAL);
	status = ppe_read_all(region->counters);
	for (size_t i = 0; i < region->count; i++) {
		struct name *name = &region->names[i];

		update_name(region->counters, name);
		totals[i] = name->status.failure ? NAN : name->total.value;
	}
	return ppe_with_errno(status);
}

const struct ppe_name_status *ppe_region_status(const struct ppe_region *region, size_t index)
{
	return ppe_given(region) && index < region->count ? &region->names[index].status : NULL;
}

const struct ppe_result *ppe_region_result(const struct ppe_region *region)
{
	return ppe_given(region) ? region->result : NULL;
}

void ppe_region_close(struct ppe_region *region)
{
	if (!region)
		return;
	ppe_counters_close(region->counters);
	ppe_result_free(region->result);
	free(region);
}
