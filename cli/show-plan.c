#include "cli/show-plan.h"

#include "cli/show.h"
#include "cli/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An event's place in the order in which a plan is shown. */
struct row {
	size_t pmu, index;
	const struct ppe_placement *placement;
};

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	if (a->pmu != b->pmu)
		return a->pmu < b->pmu ? -1 : 1;
	return (a->index > b->index) - (a->index < b->index);
}

/* Core PMUs come first. It ends with a row that has no placement. */
static struct row *sorted_rows(const struct ppe_result *result)
{
	size_t count = ppe_result_event_count(result), pmu = 0;
	struct row *rows = must(calloc(count + 1, sizeof(*rows)));

	for (size_t i = 0; i < count; i++) {
		const struct ppe_placement *placement = ppe_result_placement(result, i);

		if (ppe_result_planned_pmu(result, pmu) != placement->pmu)
			for (pmu = 0; ppe_result_planned_pmu(result, pmu) != placement->pmu;)
				pmu++;
		rows[i] = (struct row){
			pmu + (ppe_pmu_kind(placement->pmu->first) == PPE_PMU_CORE ? 0 : count), i,
			placement
		};
	}
	qsort(rows, count, sizeof(*rows), compare_rows);
	return rows;
}

static bool starts_pmu(const struct row *rows, size_t at)
{
	return !at || rows[at].pmu != rows[at - 1].pmu;
}

static bool starts_group(const struct row *rows, size_t at)
{
	return starts_pmu(rows, at) || rows[at].placement->group != rows[at - 1].placement->group;
}

static void print_pmu(const struct ppe_planned_pmu *pmu)
{
	set_style(stdout, "1");
	say(stdout, "%s", pmu->name);
	set_style(stdout, "0");
	if (pmu->instances > 1)
		printf(" (%zu instances)", pmu->instances);
	if (ppe_pmu_kind(pmu->first) == PPE_PMU_TOOL)
		puts(": measured by the tool, with no counter");
	else if (pmu->groups == pmu->lower_bound)
		printf(": %zu group%s, which is the lower bound\n", pmu->groups,
		       pmu->groups == 1 ? "" : "s");
	else
		printf(": %zu groups; the lower bound is %zu\n", pmu->groups, pmu->lower_bound);
}

static void print_group(const struct ppe_placement *leader)
{
	if (ppe_pmu_kind(leader->pmu->first) == PPE_PMU_TOOL)
		return;
	printf("  group %zu, ", leader->group + 1);
	if (isnan(leader->share))
		puts("for an unknown share of the time:");
	else if (leader->share == 0)
		puts("which will not count:");
	else if (leader->share == 1)
		puts("all the time:");
	else
		printf("%.3g%% of the time:\n", 100 * leader->share);
}

static void print_member(const struct settings *settings, const struct ppe_event *event,
			 const struct ppe_placement *placement)
{
	const char *counter = *placement->counter ? placement->counter :
			      ppe_event_flags(event) & PPE_EVENT_TOPDOWN_METRIC ?
						    "topdown register" :
						    "-";

	say(stdout, "    %-18s %s\n", counter, ppe_event_name(event));
	if (settings->verbose) {
		char *encoding = encoding_text(event, true);

		print_line(25, format_text("%s cpus=%s", encoding, ppe_event_cpus(event)));
		free(encoding);
	}
}

void print_plan(const struct settings *settings, const struct ppe_result *result)
{
	struct row *rows = sorted_rows(result);

	for (size_t i = 0; rows[i].placement; i++) {
		if (starts_pmu(rows, i))
			print_pmu(rows[i].placement->pmu);
		if (starts_group(rows, i))
			print_group(rows[i].placement);
		if (!rows[i].placement->instance)
			print_member(settings, ppe_result_event(result, rows[i].index),
				     rows[i].placement);
	}
	free(rows);
}

json_t *plan_json(const struct ppe_result *result)
{
	json_t *pmus = must(json_array()), *groups = NULL, *events = NULL, *counters = NULL;
	struct row *rows = sorted_rows(result);

	for (size_t i = 0; rows[i].placement; i++) {
		const struct ppe_placement *placement = rows[i].placement;
		const struct ppe_planned_pmu *pmu = placement->pmu;

		if (starts_pmu(rows, i))
			json_add(pmus, json_pack("{so sI sI so}", "pmu", json_text(pmu->name),
						 "instances", (json_int_t)pmu->instances,
						 "lower_bound", (json_int_t)pmu->lower_bound,
						 "groups", groups = json_array()));
		if (starts_group(rows, i))
			json_add(groups,
				 json_pack("{so so so}", "share", json_number(placement->share),
					   "events", events = json_array(), "counters",
					   counters = json_array()));
		json_add(events, json_integer((json_int_t)rows[i].index));
		json_add(counters,
			 *placement->counter ? json_text(placement->counter) : json_null());
	}
	free(rows);
	return pmus;
}
