/* Puts events on hardware counters. This is arithmetic: it knows no machine and no text. */
#ifndef PPE_DRIVER_ASSIGN_H
#define PPE_DRIVER_ASSIGN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In a mask of counters, bits 0-31 are general counters and bits from 32 up are fixed ones. */
enum { PPE_FIRST_FIXED = 32, PPE_MAX_COUNTERS = 64 };

#define PPE_FIXED(number) (1ULL << (PPE_FIRST_FIXED + (number)))

/* The first `count` general counters. */
static inline uint64_t ppe_general_counters(unsigned int count)
{
	return (1ULL << (count < PPE_FIRST_FIXED ? count : PPE_FIRST_FIXED)) - 1;
}

/* What one event needs. */
struct ppe_demand {
	uint64_t counters; /* any one of these */
	bool takes_pair;   /* or two of them */
	/* A kind of register that holds a value for the event. Events with equal values share one.
	 */
	const char *extra_register; /* NULL for none; compared by address */
	unsigned int extra_register_count;
	uint64_t extra_value;
	size_t member; /* for the caller, to tell which event this is */
};

enum ppe_scheduler {
	/* Earlier events move to make room for a later one. */
	PPE_MOVES_EVENTS,
	/* Each event takes a fixed counter, else the lowest that is free, and stays. Pairs are
	   aligned. */
	PPE_FIRST_FIT,
};

struct ppe_assignment {
	uint64_t counters[PPE_MAX_COUNTERS]; /* by demand; a pair has two bits */
};

struct ppe_conflict {
	size_t demand;	   /* the first that found no room */
	uint64_t rivals;   /* bit N is set if demand N holds something that it could have used */
	uint64_t counters; /* those that they compete for; 0 if it is the extra registers */
};

/*
 * Places the demands in order on an empty PMU, and fills in one of `assignment` and `conflict`.
 * If `pinned` is not 0, an event that needs one of those counters is there first.
 */
bool ppe_assign_counters(enum ppe_scheduler scheduler, uint64_t pinned,
			 const struct ppe_demand *demands, size_t count,
			 struct ppe_assignment *assignment, struct ppe_conflict *conflict);

#endif
