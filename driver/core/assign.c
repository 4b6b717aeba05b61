#include "driver/core/assign.h"

#include "base/cpuset.h"
#include "base/text.h"

#define GENERAL_COUNTERS 0xffffffffULL
#define EVEN_COUNTERS 0x55555555ULL

struct schedule {
	const struct ppe_hw_counters *counters;
	const struct ppe_event_constraint *constraints;
	size_t count;
	uint64_t *taken; /* by constraint */
	uint64_t used;
};

static uint64_t lowest(uint64_t counters)
{
	return counters & -counters;
}

static bool place(struct schedule *schedule, size_t index)
{
	const struct ppe_event_constraint *constraint = &schedule->constraints[index];
	uint64_t free = constraint->counters & ~schedule->used, taken;

	if (free & ~GENERAL_COUNTERS)
		taken = lowest(free & ~GENERAL_COUNTERS);
	else if (constraint->takes_pair)
		taken = 3 * lowest(free & free >> 1 & EVEN_COUNTERS);
	else
		taken = lowest(free);
	/* max_gp of __perf_sched_find_counter(), for a mask with counters that a guest lacks. */
	if (taken & GENERAL_COUNTERS &&
	    (schedule->used | taken) & ppe_absent_counters(schedule->counters) &&
	    __builtin_popcountll(schedule->used & GENERAL_COUNTERS) >=
		    __builtin_popcountll(schedule->counters->general))
		taken = 0;
	schedule->taken[index] = taken;
	schedule->used |= taken;
	return taken;
}

/* Returns the constraint that finds no counter, or the count if all do. */
static size_t place_all(struct schedule *schedule)
{
	uint8_t order[PPE_MAX_COUNTERS + 1], weights[PPE_MAX_COUNTERS + 1];

	for (size_t i = 0; i < schedule->count; i++) {
		const struct ppe_event_constraint *constraint = &schedule->constraints[i];
		size_t at = i;

		weights[i] = schedule->counters->order == PPE_IN_OPENING_ORDER ?
				     0 :
				     __builtin_popcountll(constraint->counters) >>
					     constraint->takes_pair;
		for (; at && weights[order[at - 1]] > weights[i]; at--)
			order[at] = order[at - 1];
		order[at] = i;
		schedule->taken[i] = 0;
	}
	schedule->used = 0;
	for (size_t i = 0; i < schedule->count; i++)
		if (!place(schedule, order[i]))
			return order[i];
	return schedule->count;
}

/* __intel_shared_reg_get_constraints(). Returns whether the last constraint gets this register. */
static bool has_register(const struct schedule *schedule, size_t last, int which,
			 uint64_t *conflicting)
{
	const char *kind = schedule->constraints[last].registers[which].kind;
	struct {
		uint64_t value, used;
	} held[PPE_MOST_REGISTERS_OF_A_KIND] = { 0 };
	bool found = true;

	*conflicting = 0;
	for (size_t i = 0; kind && i <= last; i++) {
		const struct ppe_register_need *need = &schedule->constraints[i].registers[which];

		if (need->kind != kind)
			continue;
		found = false;
		for (int tried = 0; !found && tried < need->tries; tried++) {
			int at = (need->first + tried) % need->count;

			found = !((held[at].value ^ need->value) & held[at].used & ~need->unused);
			if (!found)
				continue;
			held[at].value |= need->value & ~need->unused;
			held[at].used |= ~need->unused;
		}
		found |= need->optional;
		*conflicting |= i < last ? 1ULL << i : 0;
	}
	return found;
}

static bool have_registers(const struct schedule *schedule, struct ppe_conflict *conflict)
{
	for (size_t i = 1; i < schedule->count; i++) {
		for (int which = 0; which < PPE_REGISTERS_AN_EVENT; which++) {
			if (has_register(schedule, i, which, &conflict->conflicting))
				continue;
			conflict->need = &schedule->constraints[i].registers[which];
			return false;
		}
	}
	return true;
}

/*
 * Finds the conflict: `loser`, the constraints that hold counters which it could use, and so on for
 * those.
 */
static void find_conflicting(const struct schedule *schedule, size_t loser,
			     struct ppe_conflict *conflict)
{
	uint64_t before;

	conflict->counters = schedule->constraints[loser].counters;
	conflict->conflicting = 0;
	do {
		before = conflict->conflicting;
		for (size_t i = 0; i < schedule->count && i < PPE_MAX_COUNTERS; i++) {
			if (i != loser && !(schedule->taken[i] & conflict->counters))
				continue;
			conflict->conflicting |= 1ULL << i;
			if (schedule->counters->order != PPE_IN_OPENING_ORDER)
				conflict->counters |= schedule->constraints[i].counters;
		}
	} while (before != conflict->conflicting);
}

/* x86_schedule_events() */
static bool leaves_half(const struct schedule *schedule, struct ppe_conflict *conflict)
{
	uint64_t general = schedule->counters->general;
	bool halved = false;

	conflict->conflicting = 0;
	for (size_t i = 0; i < schedule->count; i++) {
		halved |= schedule->constraints[i].halves_counters;
		conflict->conflicting |= schedule->taken[i] & general ? 1ULL << i : 0;
	}
	conflict->counters = general;
	conflict->halved = halved && __builtin_popcountll(schedule->used & GENERAL_COUNTERS) >
					     __builtin_popcountll(general) / 2;
	return !conflict->halved;
}

static bool fits(struct schedule *schedule, bool running, struct ppe_conflict *conflict)
{
	const struct ppe_hw_counters *counters = schedule->counters;
	uint64_t all = counters->general | counters->fixed;
	size_t loser;

	*conflict = (struct ppe_conflict){ .constraint = schedule->count - 1 };
	if (!have_registers(schedule, conflict))
		return false;
	if (counters->limits_events && schedule->count > (size_t)__builtin_popcountll(all)) {
		conflict->counters = all;
		conflict->conflicting = ~(UINT64_MAX << conflict->constraint % PPE_MAX_COUNTERS);
		return false;
	}
	loser = place_all(schedule);
	if (loser == schedule->count)
		return !running || leaves_half(schedule, conflict);
	find_conflicting(schedule, loser, conflict);
	return false;
}

bool ppe_assign_counters(const struct ppe_hw_counters *counters, bool running,
			 const struct ppe_event_constraint *constraints, size_t count,
			 struct ppe_assignment *assignment, struct ppe_conflict *conflict)
{
	/* Each constraint that is placed takes a counter, so one more than there are never fits. */
	uint64_t taken[PPE_MAX_COUNTERS + 1];
	struct schedule schedule = { counters, constraints,
				     count <= PPE_MAX_COUNTERS ? count : PPE_MAX_COUNTERS + 1,
				     taken, 0 };
	struct ppe_conflict unwanted;

	if (fits(&schedule, running, conflict ? conflict : &unwanted)) {
		for (size_t i = 0; i < schedule.count; i++)
			assignment->counters[i] = taken[i];
		return true;
	}
	if (!conflict)
		return false;
	/*
	 * A further event never frees a counter, so the shortest prefix that fails ends with the
	 * one at fault.
	 */
	for (schedule.count = 1; fits(&schedule, running, conflict);)
		schedule.count++;
	if (conflict->constraint < PPE_MAX_COUNTERS)
		conflict->conflicting &= ~(1ULL << conflict->constraint);
	return false;
}

const char *ppe_name_counters(struct ppe_arena *arena, const struct ppe_hw_counters *all,
			      uint64_t some)
{
	struct ppe_buffer list = { .arena = arena }, names = { .arena = arena };
	const char *const *fixed_names = all->fixed_names;
	const char *problem;

	for (int i = 0; i < PPE_FIRST_FIXED; i++)
		if (some >> i & 1)
			ppe_append_item(&list, ",", ppe_sprintf(arena, "%d", i));
	if (list.data)
		ppe_appendf(&names, "counter%s %s", strchr(list.data, ',') ? "s" : "",
			    ppe_cpuset_parse(arena, list.data, &problem)->text);
	for (int i = 0; i < PPE_MAX_FIXED; i++)
		if (some & PPE_FIXED(i))
			ppe_append_item(&names, " and ",
					fixed_names && fixed_names[i] ?
						fixed_names[i] :
						ppe_sprintf(arena, "fixed counter %d", i));
	return ppe_buffer_text(&names);
}
