/* The public functions that list events and metrics. */
#include "lib/lib.h"
#include "verdict/verdict.h"

#include <errno.h>

static int copy_options(struct ppe_list_options *own, const struct ppe_list_options *given,
			struct ppe_error *error)
{
	int status = ppe_copy_sized(own, sizeof(*own), given, error);

	return status ? status : ppe_check_flags(own->flags, PPE_FLAGS_OF_LIST, error);
}

static void list(struct ppe_result *result, const void *options)
{
	if (((const struct ppe_list_options *)options)->flags & PPE_LIST_FACTS) {
		ppe_list_facts(&result->evlist);
		return;
	}
	ppe_list_events(&result->evlist, options, ppe_can_open, &result->pmus);
	ppe_assume_pmus_of_entry(&result->evlist);
}

int ppe_list(struct ppe_machine *machine, const struct ppe_list_options *options,
	     struct ppe_result **result, struct ppe_error *error)
{
	struct ppe_list_options own;
	int status = copy_options(&own, options, error);

	if (result)
		*result = NULL;
	return status ? ppe_with_errno(status) :
			ppe_produce(machine, "", NULL, list, &own, result, error);
}

struct listing {
	struct ppe_list_options list;
	struct ppe_plan_options plan;
};

static void list_metrics(struct ppe_result *result, const void *argument)
{
	const struct listing *listing = argument;
	struct ppe_evlist *evlist = &result->evlist;
	struct ppe_planned *planned = PPE_NEW(evlist->call.arena, struct ppe_planned);
	struct ppe_metrics metrics = { .rules = &ppe_plan_rules,
				       .plan = ppe_start_plan(evlist, &result->string),
				       .arena = evlist->call.arena };
	const struct ppe_metric_request request =
		ppe_read_metric_request(metrics.plan, &listing->plan, true);

	metrics.scopes = ppe_make_scopes(evlist, &request.own, listing->plan.literals);
	planned->groups = ppe_choose_for_list(&metrics, &listing->list);
	ppe_arrange_metrics(&metrics);
	planned->metrics = metrics.chosen;
	result->planned = planned;
	result->string.text = metrics.plan->text.data;
}

int ppe_list_metrics(struct ppe_machine *machine, const struct ppe_list_options *options,
		     const struct ppe_plan_options *plan_options, struct ppe_result **result,
		     struct ppe_error *error)
{
	const struct ppe_options whole_cpus = { .size = sizeof(whole_cpus),
						.flags = PPE_SYSTEM_WIDE };
	struct listing listing;
	int status = copy_options(&listing.list, options, error);

	if (result)
		*result = NULL;
	if (!status)
		status = ppe_copy_sized(&listing.plan, sizeof(listing.plan), plan_options, error);
	if (!status)
		status = ppe_check_flags(listing.plan.flags, PPE_FLAGS_OF_PLAN, error);
	listing.plan.metrics = NULL;
	return status ?
		       ppe_with_errno(status) :
		       ppe_produce(machine, "", &whole_cpus, list_metrics, &listing, result, error);
}
