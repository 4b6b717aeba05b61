#include "plan/measure.h"

/* The weight of a whole PMU. Any usual number of counters divides it. */
enum { WHOLE = 5040 };
/* Where no counter limits a group, this keeps it well within the 16 KiB of one read(). */
enum { MOST_FREE_MEMBERS = 512 };
enum { MOST_COUNTER_SETS = 32 };

static struct ppe_event_size size_of(const struct ppe_event_constraint *constraint)
{
	int choices = __builtin_popcountll(constraint->counters) >> constraint->takes_pair;

	if (!choices || constraint->counters >> PPE_FIRST_FIXED)
		return (struct ppe_event_size){ 0 };
	for (int i = 0; i < PPE_REGISTERS_AN_EVENT; i++)
		if (constraint->registers[i].kind && constraint->registers[i].count < choices)
			choices = constraint->registers[i].count;
	return (struct ppe_event_size){ 1 + constraint->takes_pair, WHOLE / choices };
}

/* How many of these counters the demands must take. */
static size_t confined_to(uint64_t counters, const struct ppe_event_constraints *constraints)
{
	size_t count = 0;

	for (size_t i = 0; i < constraints->count; i++)
		if (constraints->items[i].counters && !(constraints->items[i].counters & ~counters))
			count += 1 + constraints->items[i].takes_pair;
	return count;
}

static size_t divide_up(size_t count, size_t each)
{
	return each ? (count + each - 1) / each : 0;
}

static size_t spare_of(uint64_t counters, const struct ppe_event_constraints *taken)
{
	size_t all = __builtin_popcountll(counters), used = confined_to(counters, taken);

	return all > used ? all - used : 0;
}

/* Some events can use only some counters, and each group has so many of those to spare. */
static size_t bound_by_counters(const struct ppe_event_constraints *wanted,
				const struct ppe_event_constraints *taken)
{
	uint64_t sets[MOST_COUNTER_SETS];
	size_t set_count = 0, bound = 0;

	for (size_t i = 0; i < wanted->count && set_count < MOST_COUNTER_SETS; i++) {
		size_t at = 0;

		while (at < set_count && sets[at] != wanted->items[i].counters)
			at++;
		sets[at] = wanted->items[i].counters;
		set_count += at == set_count;
	}
	for (size_t i = 0; i < set_count; i++) {
		for (size_t j = 0; j <= i; j++) {
			uint64_t set = sets[i] | sets[j];
			size_t groups = divide_up(confined_to(set, wanted), spare_of(set, taken));

			bound = groups > bound ? groups : bound;
		}
	}
	return bound;
}

/* Each value takes a register of its kind. */
static size_t bound_by_registers(struct ppe_arena *arena,
				 const struct ppe_event_constraints *wanted)
{
	struct ppe_map seen = { 0 };
	size_t bound = 0;

	for (size_t i = 0; i < wanted->count; i++) {
		const struct ppe_register_need *need = &wanted->items[i].registers[0];
		const uintptr_t kind = (uintptr_t)need->kind;
		bool *is_counted;
		size_t *values;

		if (!kind || need->optional || need->unused)
			continue;
		is_counted = ppe_map_entry(arena, &seen, (struct ppe_key){ kind, need->value, 1 },
					   sizeof(*is_counted));
		values =
			ppe_map_entry(arena, &seen, (struct ppe_key){ .a = kind }, sizeof(*values));
		*values += !*is_counted;
		*is_counted = true;
		if (divide_up(*values, need->count) > bound)
			bound = divide_up(*values, need->count);
	}
	return bound;
}

void ppe_measure_problem(const struct ppe_capacity *capacity, struct ppe_pack_problem *problem)
{
	struct ppe_arena *arena = capacity->sim->call->arena;
	struct ppe_event_size *sizes =
		PPE_NEW_ARRAY(arena, struct ppe_event_size, problem->event_count);
	bool *is_seen = PPE_NEW_ARRAY(arena, bool, problem->event_count);
	const uint64_t general = capacity->group.counters.general;
	struct ppe_event_constraints wanted = { 0 }, taken = { 0 };
	size_t by_registers;

	for (size_t i = 0; i < problem->sets.count; i++) {
		for (size_t j = 0; j < problem->sets.items[i].count; j++) {
			uint32_t index = problem->sets.items[i].items[j];

			if (is_seen[index])
				continue;
			is_seen[index] = true;
			sizes[index] = general ? size_of(&capacity->candidates[index].constraint) :
						 (struct ppe_event_size){ 1, 1 };
			PPE_PUSH(arena, &wanted, capacity->candidates[index].constraint);
		}
	}
	for (size_t i = 0; i < capacity->pinned.active.count; i++)
		PPE_PUSH(arena, &taken, capacity->pinned.active.items[i]);
	for (size_t i = 0; i < capacity->in_each.count; i++)
		PPE_PUSH(arena, &taken,
			 capacity->candidates[capacity->in_each.items[i]].constraint);
	problem->sizes = sizes;
	problem->capacity = general ? spare_of(general, &taken) : MOST_FREE_MEMBERS;
	problem->lower_bound = general ? bound_by_counters(&wanted, &taken) :
					 divide_up(wanted.count, MOST_FREE_MEMBERS);
	by_registers = bound_by_registers(arena, &wanted);
	if (by_registers > problem->lower_bound)
		problem->lower_bound = by_registers;
}
