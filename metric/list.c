#include "metric/list.h"

#include "base/text.h"
#include "metric/choose.h"
#include "metric/unavailable.h"

static bool name_matches(struct ppe_arena *arena, const char *pattern, const char *name)
{
	return ppe_name_matches(arena, ppe_lowercase(arena, pattern), name);
}

static bool is_wanted(struct ppe_arena *arena, const struct ppe_list_options *options,
		      const struct ppe_metric_row *row)
{
	const char *groups = row->groups, *name = row->name, *search = options->search;

	if (search && !ppe_contains_nocase(row->name, search) &&
	    !ppe_contains_nocase(row->summary, search) &&
	    !ppe_contains_nocase(row->details, search))
		return false;
	while (name && options->pattern && !name_matches(arena, options->pattern, name))
		name = ppe_next_group_name(arena, &groups);
	return name;
}

static void count_in_groups(struct ppe_metrics *metrics, const struct ppe_known_metric *known,
			    struct ppe_map *by_name, ppe_metric_groups *groups)
{
	const struct ppe_call *call = &metrics->plan->evlist->call;
	const char *list = known->row.groups, *name;

	while ((name = ppe_next_group_name(call->arena, &list))) {
		void **entry =
			ppe_map_at_text(call->arena, by_name, ppe_lowercase(call->arena, name));
		struct ppe_metric_group *group = *entry;

		if (!group) {
			*entry = group = PPE_NEW(call->arena, struct ppe_metric_group);
			group->name = name;
			if (known->scope->model >= 0)
				group->description =
					ppe_table_metric_group(call, known->scope->model, name);
			PPE_PUSH(call->arena, groups, group);
		}
		group->metrics++;
	}
}

static int compare_groups(const void *left, const void *right)
{
	return ppe_compare_nocase((*(struct ppe_metric_group *const *)left)->name,
				  (*(struct ppe_metric_group *const *)right)->name);
}

ppe_metric_groups ppe_choose_for_list(struct ppe_metrics *metrics,
				      const struct ppe_list_options *options)
{
	ppe_metric_instances found = { 0 };
	ppe_metric_groups groups = { 0 };
	struct ppe_map by_name = { 0 };

	metrics->is_list = true;
	for (size_t i = 0; i < metrics->scopes.count; i++) {
		const ppe_known_metrics *known = &metrics->scopes.items[i]->metrics;

		for (size_t j = 0; j < known->count; j++)
			if (is_wanted(metrics->arena, options, &known->items[j]->row))
				ppe_choose_metric(metrics, known->items[j], "", &found);
	}
	metrics->chosen.count = 0;
	for (size_t i = 0; i < found.count; i++)
		if (!options->pmu ||
		    name_matches(metrics->arena, options->pmu, found.items[i]->public.pmu))
			PPE_PUSH(metrics->arena, &metrics->chosen, found.items[i]);
	ppe_mark_unavailable(metrics);
	for (size_t i = 0; i < metrics->chosen.count; i++)
		if (!metrics->chosen.items[i]->public.unavailable)
			count_in_groups(metrics, metrics->chosen.items[i]->known, &by_name,
					&groups);
	PPE_SORT(&groups, compare_groups);
	if (!metrics->chosen.count)
		ppe_explain_metric_table(metrics->plan->evlist,
					 ppe_report(metrics->plan->evlist->report,
						    PPE_CODE_NOT_LISTED, ppe_span_at(0),
						    "no metric matches"),
					 "");
	return groups;
}
