#include "metric/tree.h"

#include "base/text.h"

/* Topdown has six levels. This also ends a walk round groups that hold each other. */
enum { MOST_LEVELS = 12 };

struct ranked {
	struct ppe_metric_instance *instance;
	struct ranked *parent;
	const char *pmu;
	bool is_core;
	size_t path[MOST_LEVELS]; /* from the root down, each one's place in `chosen`, from 1 */
};

static struct ppe_known_metric *parent_of(struct ppe_arena *arena,
					  const struct ppe_known_metric *known)
{
	const char *groups = known->row.groups, *group;

	while ((group = ppe_next_group_name(arena, &groups))) {
		struct ppe_known_metric *parent =
			ppe_ends_with(group, "_group") ?
				ppe_referred_metric(known,
						    ppe_strndup(arena, group,
								strlen(group) - strlen("_group"))) :
				NULL;

		if (parent && parent != known)
			return parent;
	}
	return NULL;
}

static struct ranked *nearest_above(struct ppe_arena *arena, struct ppe_map *available,
				    const struct ppe_metric_instance *instance)
{
	const struct ppe_known_metric *known = instance->known;
	struct ranked *nearest = NULL;

	for (int level = 1; (known = parent_of(arena, known)); level++) {
		if (level == MOST_LEVELS)
			return NULL;
		if (!nearest)
			nearest = *ppe_instance_entry(arena, available, known, instance->modifiers,
						      instance->parameter);
	}
	return nearest;
}

static void find_path(const struct ranked *all, struct ranked *ranked)
{
	struct ppe_metric *metric = &ranked->instance->public;
	const struct ranked *root = ranked;
	size_t level;

	for (; root->parent; root = root->parent)
		metric->depth++;
	metric->parent = ranked->parent ? &ranked->parent->instance->public : NULL;
	level = metric->depth;
	for (const struct ranked *above = ranked; above; above = above->parent)
		ranked->path[level--] = above - all + 1;
	ranked->pmu = root->instance->public.pmu;
	ranked->is_core = root->instance->known->scope->core &&
			  ranked->pmu == root->instance->known->scope->core->name;
}

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;
	int order = a->is_core != b->is_core ? b->is_core - a->is_core : strcmp(a->pmu, b->pmu);

	for (size_t i = 0; !order && i < MOST_LEVELS; i++)
		order = (a->path[i] > b->path[i]) - (a->path[i] < b->path[i]);
	return order;
}

void ppe_arrange_metrics(struct ppe_metrics *metrics)
{
	const size_t count = metrics->chosen.count;
	struct ppe_arena *arena = metrics->arena;
	struct ranked *all = PPE_NEW_ARRAY(arena, struct ranked, count);
	struct ppe_map available = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct ppe_metric_instance *instance = all[i].instance = metrics->chosen.items[i];

		if (!instance->public.unavailable)
			*ppe_instance_entry(arena, &available, instance->known, instance->modifiers,
					    instance->parameter) = &all[i];
	}
	for (size_t i = 0; i < count; i++)
		all[i].parent = nearest_above(arena, &available, all[i].instance);
	for (size_t i = 0; i < count; i++)
		find_path(all, &all[i]);
	ppe_sort(all, count, sizeof(*all), compare_ranked);
	for (size_t i = 0; i < count; i++)
		metrics->chosen.items[i] = all[i].instance;
}
