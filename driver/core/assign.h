/* Puts events on hardware counters. This is arithmetic: it knows no machine and no text. */
#ifndef PPE_DRIVER_CORE_ASSIGN_H
#define PPE_DRIVER_CORE_ASSIGN_H

#include "base/arena.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In a mask of counters, bits 0-31 are general counters and bits from 32 up are fixed ones. */
enum { PPE_FIRST_FIXED = 32, PPE_MAX_FIXED = 32, PPE_MAX_COUNTERS = 64 };

#define PPE_FIXED(number) (1ULL << (PPE_FIRST_FIXED + (number)))

/* The first `count` general counters. */
static inline uint64_t ppe_general_counters(unsigned int count)
{
	return (1ULL << (count < PPE_FIRST_FIXED ? count : PPE_FIRST_FIXED)) - 1;
}

enum { PPE_MOST_REGISTERS_OF_A_KIND = 4, PPE_REGISTERS_AN_EVENT = 2 };

/* A register that must hold a value while an event counts. Events with equal values share one. */
struct ppe_register_need {
	const char *kind;	/* NULL for none; compared by address */
	uint64_t value, unused; /* other events may have what they like in the unused bits */
	uint8_t count;		/* of registers of this kind */
	uint8_t first;		/* the one that it asks for */
	uint8_t tries;		/* how many it may try from there on, going round */
	bool optional;		/* it takes one that is free, and runs without otherwise */
};

/* What one event needs. */
struct ppe_event_constraint {
	uint64_t counters;    /* any one of these */
	bool takes_pair;      /* or an even one and the next */
	bool halves_counters; /* while it runs, half of the general counters may be used */
	struct ppe_register_need registers[PPE_REGISTERS_AN_EVENT];
	bool by_later_member; /* a member that is opened after it has narrowed `counters` */
	size_t member;	      /* for the caller, to tell which event this is */
};

/* In either order, an event takes a fixed counter if it can, else the lowest that is free. */
enum ppe_assign_order {
	PPE_FEWEST_CHOICES_FIRST, /* perf_assign_events() of x86 */
	PPE_IN_OPENING_ORDER,
};

struct ppe_hw_counters {
	uint64_t general; /* with `fixed`, 0 if nothing is known of them */
	uint64_t fixed;
	bool free_running; /* each event has its own counter, so any number may count at once */
	enum ppe_assign_order order;
	/* collect_event() takes no more events than there are counters, even if some need none. */
	bool limits_events;
	bool is_not_validated; /* a group that does not fit opens all the same, and never runs */
	uint64_t watchdog;     /* the NMI watchdog holds one of these, or none if this is 0 */
	uint64_t zero_without_kernel; /* these are reported to read 0 under exclude_kernel */
	/* If it is PPE_FACT_ASSUMED, the PMU may have as few as `fewest`, and as many as `most`. */
	enum ppe_fact_source source;
	uint64_t fewest, most;
	const char *const *fixed_names; /* by number, for those that go by a name; may be NULL */
};

/* The general counters that the PMU lacks, and that Intel's driver may assign all the same. */
static inline uint64_t ppe_absent_counters(const struct ppe_hw_counters *counters)
{
	return counters->limits_events ? UINT32_MAX & ~counters->general : 0;
}

struct ppe_assignment {
	uint64_t counters[PPE_MAX_COUNTERS]; /* by constraint; a pair has two bits */
};

struct ppe_conflict {
	size_t constraint;    /* the first that does not fit beside those before it */
	uint64_t conflicting; /* bit N is set if constraint N competes with it */
	uint64_t counters;    /* those that they compete for */
	const struct ppe_register_need *need; /* if it is registers that they compete for */
	bool halved;			      /* it fits only without `halves_counters` */
};

/*
 * Places the constraints on an empty PMU, and fills in one of `assignment` and `conflict`.
 * `running` is false when a driver only tries a group out. `conflict` may be NULL.
 */
bool ppe_assign_counters(const struct ppe_hw_counters *counters, bool running,
			 const struct ppe_event_constraint *constraints, size_t count,
			 struct ppe_assignment *assignment, struct ppe_conflict *conflict);
/* Such as "counters 0-3 and fixed counter 1". */
const char *ppe_name_counters(struct ppe_arena *arena, const struct ppe_hw_counters *all,
			      uint64_t some);

#endif
