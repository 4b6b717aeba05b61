#include "resolve/bare-name.h"

#include "base/text.h"
#include "pmu/catalog.h"
#include "pmu/cores.h"
#include "pmu/names.h"

static void add_owner(const struct ppe_call *call, struct ppe_matches *found, struct ppe_pmu *pmu,
		      const struct ppe_definition *definition)
{
	PPE_PUSH(call->arena, found, ((struct ppe_match){ pmu, definition }));
}

void ppe_find_bare_name(const struct ppe_call *call, const char *name, struct ppe_matches *found)
{
	/* No built-in name has a dot, and most vendor names do. This gains 9% in `make bench`. */
	bool may_be_built_in = !strchr(name, '.');
	const struct ppe_definition *definition;

	if (may_be_built_in && (definition = ppe_generic_named(call->arena, name))) {
		const struct ppe_pmus cores = ppe_generic_pmus(call);

		for (size_t i = 0; i < cores.count; i++)
			add_owner(call, found, cores.items[i], definition);
	} else if (may_be_built_in && (definition = ppe_name_in(&ppe_software_names, name))) {
		add_owner(call, found, call->machine->software, definition);
	} else if (may_be_built_in && (definition = ppe_name_in(&ppe_tool_names, name))) {
		add_owner(call, found, call->machine->tool, definition);
	} else {
		ppe_find_everywhere(call, name, found);
	}
}

bool ppe_is_known_name(const struct ppe_call *call, const char *name)
{
	struct ppe_matches matches = { 0 };
	uint64_t code;

	ppe_find_bare_name(call, name, &matches);
	return matches.count || !ppe_parse_raw_code(name, &code);
}
