#include "plan/bin.h"

/* Asking the caller takes about this many times as long as ruling a bin out by its load. */
enum { COST_OF_ASKING = 8 };

static bool fits(struct ppe_packer *packer, size_t count)
{
	static bool yes = true, no = false;
	void **answer = ppe_map_at_bytes(packer->arena, &packer->answers, packer->joined,
					 count * sizeof(*packer->joined));

	if (!*answer) {
		packer->trials += COST_OF_ASKING;
		*answer = packer->problem->fits(packer->problem->context, packer->joined, count) ?
				  &yes :
				  &no;
	}
	return *answer == &yes;
}

int ppe_try_set(struct ppe_packer *packer, const struct ppe_bin *bin, uint32_t set)
{
	const struct ppe_event_set *held = &bin->events, *more = &packer->sets.items[set];
	size_t count = 0, at = 0, load = bin->load;

	packer->trials++;
	if (!bin->sets.count)
		return (int)more->count;
	for (size_t i = 0; i < more->count; i++) {
		uint32_t index = more->items[i];

		while (at < held->count && held->items[at] < index)
			packer->joined[count++] = held->items[at++];
		if (at < held->count && held->items[at] == index)
			continue;
		packer->joined[count++] = index;
		load += packer->problem->sizes[index].load;
		if (load > packer->problem->capacity)
			return PPE_DOES_NOT_FIT;
	}
	while (at < held->count)
		packer->joined[count++] = held->items[at++];
	return count == held->count || fits(packer, count) ? (int)(count - held->count) :
							     PPE_DOES_NOT_FIT;
}

void ppe_put_set(struct ppe_packer *packer, struct ppe_bin *bin, uint32_t set)
{
	PPE_PUSH(packer->arena, &bin->sets, set);
	ppe_event_set_add(packer->arena, &bin->events, &packer->sets.items[set]);
	bin->load = 0;
	for (size_t i = 0; i < bin->events.count; i++)
		bin->load += packer->problem->sizes[bin->events.items[i]].load;
}

struct ppe_bin *ppe_closest_bin(struct ppe_packer *packer, struct ppe_bin *bins, size_t count,
				uint32_t set)
{
	/* A bundle of one item shares it with no other, or it would be part of that one. */
	bool may_share = packer->sets.items[set].count > 1;
	struct ppe_bin *closest = NULL;
	int fewest = 0;

	for (size_t i = 0; i < count && (may_share || !closest); i++) {
		int gained = ppe_try_set(packer, &bins[i], set);

		if (gained != PPE_DOES_NOT_FIT && (!closest || gained < fewest)) {
			closest = &bins[i];
			fewest = gained;
		}
	}
	return closest;
}

void ppe_keep_bins(struct ppe_packer *packer, const struct ppe_bin *bins, size_t count)
{
	packer->best.group_count = count;
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < bins[i].sets.count; j++)
			packer->best.group_of[bins[i].sets.items[j]] = i;
}
