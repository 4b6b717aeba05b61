#include "driver/assign.h"

enum { PINNED_EVENT = -1 };

#define EVEN_COUNTERS 0x55555555ULL

struct schedule {
	const struct ppe_demand *demands;
	uint64_t pinned;
	uint64_t used;
	short holder[PPE_MAX_COUNTERS]; /* of each counter in `used`: a demand, or PINNED_EVENT */
	uint64_t tried;			/* for the latest demand */
};

static void take(struct schedule *schedule, int demand, int counter)
{
	schedule->holder[counter] = (short)demand;
	schedule->used |= 1ULL << counter;
}

/* Finds the demand a counter, moving others if that helps. Each counter is tried once. */
static bool take_any(struct schedule *schedule, int demand) // NOLINT(misc-no-recursion)
{
	uint64_t wanted =
		demand == PINNED_EVENT ? schedule->pinned : schedule->demands[demand].counters;

	if (wanted & ~schedule->used) {
		take(schedule, demand, 63 - __builtin_clzll(wanted & ~schedule->used));
		return true;
	}
	while (wanted & ~schedule->tried) {
		int counter = __builtin_ctzll(wanted & ~schedule->tried);

		schedule->tried |= 1ULL << counter;
		if (take_any(schedule, schedule->holder[counter])) {
			take(schedule, demand, counter);
			return true;
		}
	}
	return false;
}

static bool take_first_free(struct schedule *schedule, int index)
{
	const struct ppe_demand *demand = &schedule->demands[index];
	uint64_t free = demand->counters & ~schedule->used;

	schedule->tried = demand->counters;
	if (free >> PPE_FIRST_FIXED) {
		take(schedule, index, PPE_FIRST_FIXED + __builtin_ctzll(free >> PPE_FIRST_FIXED));
		return true;
	}
	if (demand->takes_pair)
		free &= free >> 1 & EVEN_COUNTERS;
	if (!free)
		return false;
	take(schedule, index, __builtin_ctzll(free));
	if (demand->takes_pair)
		take(schedule, index, __builtin_ctzll(free) + 1);
	return true;
}

static bool place(struct schedule *schedule, enum ppe_scheduler scheduler, int index)
{
	if (scheduler == PPE_FIRST_FIT)
		return take_first_free(schedule, index);
	for (int left = schedule->demands[index].takes_pair ? 2 : 1; left; left--) {
		schedule->tried = 0;
		if (!take_any(schedule, index))
			return false;
	}
	return true;
}

/* The earlier demands that leave no extra register for this one, or 0 if there is one. */
static uint64_t register_rivals(const struct ppe_demand *demands, size_t index)
{
	const struct ppe_demand *demand = &demands[index];
	unsigned int distinct = 0;
	uint64_t rivals = 0;

	for (size_t i = 0; demand->extra_register && i < index; i++) {
		size_t first = 0;

		if (demands[i].extra_register != demand->extra_register)
			continue;
		if (demands[i].extra_value == demand->extra_value)
			return 0;
		while (demands[first].extra_register != demand->extra_register ||
		       demands[first].extra_value != demands[i].extra_value)
			first++;
		distinct += first == i;
		rivals |= 1ULL << i;
	}
	return distinct < demand->extra_register_count ? 0 : rivals;
}

static uint64_t counter_rivals(const struct schedule *schedule, int index)
{
	uint64_t rivals = 0;

	for (uint64_t left = schedule->tried & schedule->used; left; left &= left - 1) {
		int holder = schedule->holder[__builtin_ctzll(left)];

		if (holder != PINNED_EVENT && holder != index)
			rivals |= 1ULL << holder;
	}
	return rivals;
}

bool ppe_assign_counters(enum ppe_scheduler scheduler, uint64_t pinned,
			 const struct ppe_demand *demands, size_t count,
			 struct ppe_assignment *assignment, struct ppe_conflict *conflict)
{
	struct schedule schedule = { .demands = demands, .pinned = pinned };

	take_any(&schedule, PINNED_EVENT);
	/* Each demand that is placed takes a counter, so this ends by demand 64. */
	for (size_t i = 0; i < count; i++) {
		*conflict =
			(struct ppe_conflict){ .demand = i, .rivals = register_rivals(demands, i) };
		if (conflict->rivals)
			return false;
		if (!place(&schedule, scheduler, (int)i)) {
			conflict->rivals = counter_rivals(&schedule, (int)i);
			conflict->counters = schedule.tried;
			return false;
		}
	}
	for (size_t i = 0; i < count; i++)
		assignment->counters[i] = 0;
	for (uint64_t left = schedule.used; left; left &= left - 1)
		if (schedule.holder[__builtin_ctzll(left)] != PINNED_EVENT)
			assignment->counters[schedule.holder[__builtin_ctzll(left)]] |=
				left & -left;
	return true;
}
