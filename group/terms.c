#include "group/terms.h"

#include "group/group.h"

void ppe_add_term(struct ppe_evlist *evlist, struct ppe_event *event, struct ppe_built_in term)
{
	struct ppe_written_event *written = PPE_NEW(evlist->call.arena, struct ppe_written_event);
	struct ppe_terms *terms = PPE_NEW(evlist->call.arena, struct ppe_terms);
	const struct ppe_terms *old = event->written->terms;

	*terms = (struct ppe_terms){ .config = old->config, .cpus = old->cpus };
	for (size_t i = 0; i < old->built_in.count; i++)
		PPE_PUSH(evlist->call.arena, &terms->built_in, old->built_in.items[i]);
	PPE_PUSH(evlist->call.arena, &terms->built_in, term);
	*written = *event->written;
	written->terms = terms;
	event->written = written;
}

static void share_in_group(struct ppe_evlist *evlist, struct ppe_group group)
{
	const struct ppe_built_in *term = NULL;

	for (size_t i = 0; !term && i < group.count; i++)
		term = ppe_inherit_term(group.events[i]->written->terms);
	for (size_t i = 0; term && i < group.count; i++) {
		struct ppe_event *event = group.events[i];

		if (event->pmu->kind == PPE_PMU_TOOL || ppe_inherit_term(event->written->terms))
			continue;
		ppe_add_term(evlist, event, *term);
		ppe_report(
			evlist->report, PPE_CODE_INHERIT_SHARED, term->span,
			"'%s' holds for the whole group: the kernel lets all of its members follow a task's children, or none",
			ppe_span_shown(evlist->call.arena, event->written->source, term->span));
	}
}

void ppe_share_inherit(struct ppe_evlist *evlist)
{
	for (struct ppe_group group = { 0 }; ppe_next_group(&evlist->events, &group);)
		if (group.count > 1)
			share_in_group(evlist, group);
}
