/* The public functions that list and search events and metrics. */
#include "decode/decode.h"
#include "lib/lib.h"
#include "verdict/verdict.h"

#include <errno.h>

struct listing {
	struct ppe_list_options list;
	struct ppe_plan_options plan;
	bool has_events, has_metrics;
};

static void list_metrics(struct ppe_result *result, const struct listing *listing)
{
	struct ppe_evlist *evlist = &result->evlist;
	struct ppe_planned *planned = PPE_NEW(evlist->call.arena, struct ppe_planned);
	struct ppe_metrics metrics = { .rules = &ppe_plan_rules,
				       .plan = ppe_start_plan(evlist, &result->string),
				       .arena = evlist->call.arena };
	const struct ppe_metric_request request =
		ppe_read_metric_request(metrics.plan, &listing->plan, true);

	evlist->options.flags |= PPE_SYSTEM_WIDE;
	metrics.scopes = ppe_make_scopes(evlist, &request.own, listing->plan.literals);
	planned->groups = ppe_choose_for_list(&metrics, &listing->list, result->search);
	if (!metrics.chosen.count && !listing->has_events)
		ppe_report_no_metric(evlist);
	planned->metrics = metrics.chosen;
	result->planned = planned;
	result->string.text = metrics.plan->text.data;
	evlist->options.flags &= ~(uint64_t)PPE_SYSTEM_WIDE;
}

static bool needs_metrics(const struct ppe_search *search)
{
	if (!search || !search->is_settled)
		return true;
	for (const struct ppe_measure *row = search->quantities.items[0].quantity;
	     (row = ppe_next_measure(row));) {
		if (row->kind == PPE_BY_METRIC && ppe_measure_applies(search->call, row))
			return true;
		if (ppe_events_of_measure(search->call, row).count)
			break;
	}
	return false;
}

/* Puts the events in the order of the search's rows. */
static void sort_events(struct ppe_result *result)
{
	const struct ppe_search *search = result->search;
	struct ppe_events *events = &result->evlist.events;

	events->count = 0;
	for (size_t i = 0; i < search->rows.count; i++) {
		struct ppe_event *event = (struct ppe_event *)search->rows.items[i].row.event;

		if (event) {
			event->leader = events->count;
			events->items[events->count++] = event;
		}
	}
}

/* A real machine may have the PMU for what is not found on an entry of the catalogue. */
static bool depends_on_every_pmu(const struct ppe_search *search)
{
	if (!search || !search->rows.count)
		return true;
	return !search->rows.items[0].row.name &&
	       !ppe_why_family_lacks(search->call, search->quantities.items[0].quantity);
}

static void list(struct ppe_result *result, const void *argument)
{
	const struct listing *listing = argument;
	const struct ppe_list_options *options = &listing->list;
	struct ppe_evlist *evlist = &result->evlist;

	if (listing->has_events && options->flags & PPE_LIST_FACTS) {
		ppe_list_facts(evlist);
		return;
	}
	if (options->search)
		result->search = ppe_start_search(
			&evlist->call, options->search, options->flags & PPE_LIST_BEST,
			options->pattern || options->pmu || !listing->has_events ||
				!listing->has_metrics);
	if (listing->has_metrics && (!listing->has_events || needs_metrics(result->search)))
		list_metrics(result, listing);
	if (listing->has_events)
		ppe_list_events(evlist, options, result->search, ppe_can_open, &result->pmus);
	if (result->search) {
		ppe_finish_search(result->search);
		sort_events(result);
	}
	if (listing->has_events && depends_on_every_pmu(result->search))
		ppe_assume_pmus_of_entry(evlist);
	result->meanings = ppe_find_meanings(evlist);
}

static int produce_list(struct ppe_machine *machine, struct listing listing,
			const struct ppe_list_options *options,
			const struct ppe_plan_options *plan_options, struct ppe_result **result,
			struct ppe_error *error)
{
	int status = ppe_copy_sized(&listing.list, sizeof(listing.list), options, error);

	if (result)
		*result = NULL;
	if (!status)
		status = ppe_check_flags(listing.list.flags, PPE_FLAGS_OF_LIST, error);
	if (!status)
		status = ppe_copy_sized(&listing.plan, sizeof(listing.plan), plan_options, error);
	if (!status)
		status = ppe_check_flags(listing.plan.flags, PPE_FLAGS_OF_PLAN, error);
	if (!status && listing.has_events && listing.has_metrics && !listing.list.search)
		status = ppe_fail(error, EINVAL, "the options have no words to search for");
	listing.plan.metrics = NULL;
	return status ? ppe_with_errno(status) :
			ppe_produce(machine, "", NULL, list, &listing, result, error);
}

int ppe_list(struct ppe_machine *machine, const struct ppe_list_options *options,
	     struct ppe_result **result, struct ppe_error *error)
{
	return produce_list(machine, (struct listing){ .has_events = true }, options, NULL, result,
			    error);
}

int ppe_list_metrics(struct ppe_machine *machine, const struct ppe_list_options *options,
		     const struct ppe_plan_options *plan_options, struct ppe_result **result,
		     struct ppe_error *error)
{
	return produce_list(machine, (struct listing){ .has_metrics = true }, options, plan_options,
			    result, error);
}

int ppe_search(struct ppe_machine *machine, const struct ppe_list_options *options,
	       const struct ppe_plan_options *plan_options, struct ppe_result **result,
	       struct ppe_error *error)
{
	return produce_list(machine, (struct listing){ .has_events = true, .has_metrics = true },
			    options, plan_options, result, error);
}

const struct ppe_search_row *ppe_result_search_row(const struct ppe_result *result, size_t index)
{
	return ppe_given(result) && result->search && index < result->search->rows.count ?
		       &result->search->rows.items[index].row :
		       NULL;
}
