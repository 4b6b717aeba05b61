/* Finds the metrics and their groups for a listing or a search. */
#include "metric/metric.h"

static bool name_matches(struct ppe_arena *arena, const char *pattern, const char *name)
{
	return ppe_name_matches(arena, ppe_lowercase(arena, pattern), name);
}

static struct ppe_rank rank_of(const struct ppe_search *search, const struct ppe_metric_row *row)
{
	return ppe_rank_metric(search, row->name, row->summary, row->details);
}

static bool is_wanted(struct ppe_arena *arena, const struct ppe_list_options *options,
		      const struct ppe_search *search, const struct ppe_metric_row *row)
{
	const char *groups = row->groups, *name = row->name;

	if (search && rank_of(search, row).by == PPE_NOT_MATCHED)
		return false;
	while (name && options->pattern && !name_matches(arena, options->pattern, name))
		name = ppe_next_group_name(arena, &groups);
	return name;
}

static const char *describe_group(const struct ppe_call *call, const struct ppe_scope *scope,
				  const char *name)
{
	return scope->model >= 0 ? ppe_table_metric_group(call, scope->model, name) : NULL;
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
			group->description = describe_group(call, known->scope, name);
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

static bool is_new(struct ppe_arena *arena, struct ppe_map *seen, const char *name)
{
	void **entry = ppe_map_at_text(arena, seen, ppe_lowercase(arena, name));
	const bool was_there = *entry;

	*entry = seen;
	return !was_there;
}

static void search_groups(struct ppe_metrics *metrics, const struct ppe_known_metric *known,
			  struct ppe_search *search, struct ppe_map *seen)
{
	const struct ppe_call *call = &metrics->plan->evlist->call;
	const char *list = known->row.groups, *name;

	while ((name = ppe_next_group_name(call->arena, &list))) {
		struct ppe_ranked_row group = { .row.name = name };

		if (!is_new(call->arena, seen, name))
			continue;
		group.rank = ppe_rank_metric(search, name, NULL, NULL);
		group.row.description = describe_group(call, known->scope, name);
		if (group.rank.by <= PPE_BY_NAME && ppe_can_have_any(metrics, name))
			ppe_add_search_row(search, group);
	}
}

struct ranked {
	struct ppe_rank rank;
	struct ppe_metric_instance *instance;
	size_t order;
};

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;
	const int order = ppe_compare_ranks(&a->rank, &b->rank);

	return order ? order : (a->order > b->order) - (a->order < b->order);
}

/* Sorts `chosen` by rank. The search gets each name that -M takes, once. */
static void add_to_search(struct ppe_metrics *metrics, const struct ppe_list_options *options,
			  struct ppe_search *search)
{
	const size_t count = metrics->chosen.count;
	struct ranked *all = PPE_NEW_ARRAY(metrics->arena, struct ranked, count);
	struct ppe_map seen = { 0 };

	for (size_t i = 0; i < count; i++)
		all[i] = (struct ranked){ rank_of(search, &metrics->chosen.items[i]->known->row),
					  metrics->chosen.items[i], i };
	ppe_sort(all, count, sizeof(*all), compare_ranked);
	for (size_t i = 0; i < count; i++) {
		const struct ppe_metric *metric = &all[i].instance->public;

		metrics->chosen.items[i] = all[i].instance;
		if (!metric->unavailable && is_new(metrics->arena, &seen, metric->name))
			ppe_add_search_row(search,
					   (struct ppe_ranked_row){
						   .rank = all[i].rank,
						   .row = { .name = metric->name,
							    .description = metric->description } });
	}
	for (size_t i = 0; !options->pattern && !options->pmu && i < metrics->scopes.count; i++)
		for (size_t j = 0; j < metrics->scopes.items[i]->metrics.count; j++)
			search_groups(metrics, metrics->scopes.items[i]->metrics.items[j], search,
				      &seen);
}

ppe_metric_groups ppe_choose_for_list(struct ppe_metrics *metrics,
				      const struct ppe_list_options *options,
				      struct ppe_search *search)
{
	ppe_metric_instances found = { 0 };
	ppe_metric_groups groups = { 0 };
	struct ppe_map by_name = { 0 };

	metrics->is_list = true;
	for (size_t i = 0; i < metrics->scopes.count; i++) {
		const ppe_known_metrics *known = &metrics->scopes.items[i]->metrics;

		for (size_t j = 0; j < known->count; j++)
			if (is_wanted(metrics->arena, options, search, &known->items[j]->row))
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
	ppe_arrange_metrics(metrics);
	if (search)
		add_to_search(metrics, options, search);
	return groups;
}
