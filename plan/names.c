#include "plan/names.h"

#include "base/text.h"
#include "pmu/cores.h"
#include "pmu/match.h"

struct reach {
	const struct ppe_pmu *first;
	bool has_several;
};

static struct reach *reach_of(struct ppe_namer *namer, const struct ppe_event *event)
{
	return ppe_map_entry(namer->call->arena, &namer->contexts,
			     (struct ppe_key){ .a = (uintptr_t)event->written },
			     sizeof(struct reach));
}

struct ppe_namer ppe_start_naming(const struct ppe_plan *plan)
{
	struct ppe_namer namer = { .call = &plan->evlist->call };

	for (size_t i = 0; i < plan->contexts.count; i++) {
		for (size_t j = 0; j < plan->contexts.items[i]->events.count; j++) {
			const struct ppe_event *event =
				plan->contexts.items[i]->events.items[j].instances.items[0];
			struct reach *reach = reach_of(&namer, event);

			reach->has_several |= reach->first && reach->first != event->pmu;
			reach->first = event->pmu;
		}
	}
	return namer;
}

/* perf's name= takes no slash, and a comma would end a field of its CSV. */
static void append_plainly(struct ppe_buffer *out, const char *name)
{
	for (const char *c = name; *c; c++) {
		bool is_letter = ppe_lower(*c) >= 'a' && ppe_lower(*c) <= 'z';

		if (!is_letter && *c != '_' && !out->length)
			ppe_append(out, "_");
		if (is_letter || ppe_is_digit(*c) || strchr("_.-:=", *c))
			ppe_append_bytes(out, c, 1);
		else if (*c == '/' && c[1] && c[1] != '/' && c[1] != ':')
			ppe_append(out, strchr(c + 1, '/') ? "." : ":");
		else if (*c == ',')
			ppe_append(out, ".");
	}
}

static const char *plain_name(struct ppe_namer *namer, const struct ppe_event *event)
{
	const char *name = ppe_name_of(event), *pmu = ppe_family_name(namer->call, event->pmu);
	const struct ppe_modifiers modes = { .letters = event->written->group_letters &
							(PPE_MOD_LEVELS | PPE_MOD_SIDES) };
	struct ppe_buffer out = { .arena = namer->call->arena };
	bool is_ambiguous =
		reach_of(namer, event)->has_several ||
		(event->pmu->kind == PPE_PMU_CORE && ppe_core_pmus(namer->call)->count > 1 &&
		 !ppe_find_term(event->written->terms, PPE_TERM_NAME));

	if (is_ambiguous && !ppe_after(name, event->pmu->name))
		name = ppe_sprintf(out.arena, "%s.%s",
				   event->pmu->kind == PPE_PMU_CORE ? event->pmu->name : pmu, name);
	append_plainly(&out, name);
	/* Without its metric's modes, the name would be perf's for the count of all modes. */
	if (modes.letters && event->written->is_of_metric &&
	    !ppe_find_term(event->written->terms, PPE_TERM_NAME)) {
		ppe_append(&out, strchr(ppe_buffer_text(&out), ':') ? "" : ":");
		ppe_append_modifiers(&out, modes);
	}
	return out.data ? out.data : "_";
}

static size_t *uses_of(struct ppe_namer *namer, const char *name)
{
	struct ppe_arena *arena = namer->call->arena;
	void **uses = ppe_map_at_text(arena, &namer->uses, ppe_lowercase(arena, name));

	return *uses ? *uses : (*uses = PPE_NEW(arena, size_t));
}

static const char *unused_name(struct ppe_namer *namer, const char *name)
{
	size_t *uses = uses_of(namer, name);
	const char *numbered;

	if (!(*uses)++)
		return name;
	while ((*uses_of(namer,
			 numbered = ppe_sprintf(namer->call->arena, "%s.copy%zu", name, *uses)))++)
		++*uses;
	return numbered;
}

void ppe_give_name(struct ppe_namer *namer, const struct ppe_event *event,
		   struct ppe_written_event *written)
{
	const struct ppe_terms *given = event->written->terms;
	enum ppe_source source = event->definition->source;
	struct ppe_arena *arena = namer->call->arena;
	struct ppe_terms *terms;

	if (source == PPE_SOURCE_TOOL || source == PPE_SOURCE_TRACEPOINT) {
		written->name = event->definition->name;
		++*uses_of(namer, written->name);
		return;
	}
	written->name = unused_name(namer, plain_name(namer, event));
	written->terms = terms = memcpy(PPE_NEW(arena, struct ppe_terms), given, sizeof(*given));
	memset(&terms->built_in, 0, sizeof(terms->built_in));
	for (size_t i = 0; i < given->built_in.count; i++)
		if (given->built_in.items[i].id != PPE_TERM_NAME)
			PPE_PUSH(arena, &terms->built_in, given->built_in.items[i]);
	PPE_PUSH(arena, &terms->built_in,
		 ((struct ppe_built_in){ .term = { .name = "name", .text = written->name },
					 .id = PPE_TERM_NAME,
					 .span = ppe_event_span(event) }));
}
