#include "pmu/owners.h"

void ppe_add_match(const struct ppe_call *call, struct ppe_matches *found, struct ppe_match match)
{
	size_t at = found->count;

	while (at && found->items[at - 1].pmu->index > match.pmu->index)
		at--;
	if (at && found->items[at - 1].pmu == match.pmu)
		return;
	PPE_PUSH(call->arena, found, match);
	for (size_t i = found->count - 1; i > at; i--)
		found->items[i] = found->items[i - 1];
	found->items[at] = match;
}
