#include "print/families.h"

#include "group/group.h"
#include "pmu/instance.h"
#include "pmu/match.h"
#include "print/spell.h"

static bool is_same_on(const struct ppe_pmu *pmu, struct ppe_group first, struct ppe_group other)
{
	if (other.count != first.count)
		return false;
	for (size_t i = 0; i < first.count; i++) {
		const struct ppe_event *model = first.events[i], *event = other.events[i];

		if (event->pmu != pmu || event->written != model->written ||
		    event->definition->source != model->definition->source ||
		    memcmp(event->config, model->config, sizeof(event->config)) != 0 ||
		    !ppe_can_name_on_pmu(event) || event->flags & PPE_EVENT_OWN_CPUS)
			return false;
	}
	return true;
}

/* If the groups from this one on cover its PMU's family, it becomes the last of them. */
static bool pass_family(struct ppe_evlist *evlist, struct ppe_group *group)
{
	const struct ppe_event *leader = group->events[0];
	struct ppe_pmus family = { 0 };
	struct ppe_group last = *group;

	if (!(leader->flags & PPE_EVENT_WILDCARD) || !leader->pmu->first_of_family ||
	    !ppe_match_pmus(&evlist->call, ppe_family_name(&evlist->call, leader->pmu), &family))
		return false;
	for (size_t i = 0; i < family.count; i++)
		if ((i && !ppe_next_group(&evlist->events, &last)) ||
		    !is_same_on(family.items[i], *group, last))
			return false;
	*group = last;
	return true;
}

bool ppe_family_has_hex_suffix(const struct ppe_call *call, const struct ppe_pmu *pmu)
{
	const char *name = ppe_family_name(call, pmu);
	struct ppe_pmus family = { 0 };

	ppe_match_pmus(call, name, &family);
	for (size_t i = 0; i < family.count; i++) {
		const char *instance = family.items[i]->name;

		if (strpbrk(instance + ppe_family_length(instance), "abcdefABCDEF"))
			return true;
	}
	return false;
}

struct ppe_events ppe_fold_families(struct ppe_evlist *evlist)
{
	struct ppe_arena *arena = evlist->call.arena;
	struct ppe_events folded = { 0 };
	struct ppe_group group = { 0 };

	while (ppe_next_group(&evlist->events, &group)) {
		const struct ppe_group first = group;
		bool whole = pass_family(evlist, &group);

		for (size_t i = 0; i < first.count; i++) {
			struct ppe_event *event = first.events[i];

			if (whole) {
				event = memcpy(PPE_NEW(arena, struct ppe_event), event,
					       sizeof(*event));
				event->flags |= PPE_EVENT_WHOLE_FAMILY;
			}
			PPE_PUSH(arena, &folded, event);
		}
	}
	return folded;
}
