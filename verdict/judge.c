#include "verdict/judge.h"

#include "verdict/open-group.h"

/* Each later group looks through them all. */
enum { MOST_HOLDERS = 1024 };

/* What the kernel says under each set of answers to the doubts that a group raises. */
struct scenarios {
	unsigned int consulted;
	struct ppe_open_errors *open_errors; /* by the doubts that are supposed */
};

static bool is_possible(const struct scenarios *scenarios, unsigned int assumed)
{
	return !(assumed & ~scenarios->consulted);
}

/* One answer may raise another doubt. */
static void try_all(const struct ppe_simulation *sim, const struct ppe_member *members,
		    size_t count, struct scenarios *scenarios)
{
	for (unsigned int tried = 0; tried != scenarios->consulted;) {
		unsigned int consulted = scenarios->consulted;

		for (unsigned int assumed = 1; assumed <= consulted; assumed++) {
			struct ppe_attempt attempt = { .assumptions.assumed = assumed };

			if (assumed & ~consulted || !(assumed & ~tried))
				continue;
			ppe_open_group(sim, members, count, &attempt);
			scenarios->open_errors[assumed] = attempt.open_errors;
			scenarios->consulted |= attempt.assumptions.consulted;
		}
		tried = consulted;
	}
}

/* To the caller of perf_event_open, two refusals of a member with one errno are the same. */
static bool has_like(struct ppe_open_errors open_errors, const struct ppe_open_error *open_error)
{
	for (size_t i = 0; i < open_errors.count; i++) {
		const struct ppe_open_error *other = &open_errors.items[i];

		if (other->refusal->error == open_error->refusal->error &&
		    (other->refusal->error || other->refusal->code == open_error->refusal->code) &&
		    (other->member == open_error->member ||
		     (other->failure && open_error->failure)))
			return true;
	}
	return false;
}

static unsigned int assumptions_about(const struct scenarios *scenarios,
				      const struct ppe_open_error *open_error)
{
	unsigned int assumptions = 0;

	for (unsigned int assumed = 0; assumed <= scenarios->consulted; assumed++)
		for (unsigned int assumption = 1; assumption <= assumed; assumption <<= 1)
			if (assumed & assumption && is_possible(scenarios, assumed) &&
			    has_like(scenarios->open_errors[assumed], open_error) !=
				    has_like(scenarios->open_errors[assumed ^ assumption],
					     open_error))
				assumptions |= assumption;
	return assumptions;
}

static struct ppe_open_errors merge_scenarios(const struct ppe_simulation *sim,
					      const struct ppe_member *members, size_t count,
					      const struct ppe_attempt *first)
{
	struct ppe_arena *arena = sim->call->arena;
	struct scenarios scenarios = { first->assumptions.consulted,
				       PPE_NEW_ARRAY(arena, struct ppe_open_errors,
						     PPE_ALL_ASSUMPTIONS + 1) };
	struct ppe_open_errors all = { 0 };

	scenarios.open_errors[0] = first->open_errors;
	try_all(sim, members, count, &scenarios);
	for (unsigned int assumed = 0; assumed <= scenarios.consulted; assumed++) {
		for (size_t i = 0; i < scenarios.open_errors[assumed].count; i++) {
			struct ppe_open_error open_error = scenarios.open_errors[assumed].items[i];

			if (assumed && has_like(all, &open_error))
				continue;
			open_error.assumptions = assumptions_about(&scenarios, &open_error);
			PPE_PUSH(arena, &all, open_error);
		}
	}
	return all;
}

static struct ppe_open_errors simulate_with(const struct ppe_simulation *sim,
					    const struct ppe_member *members, size_t count,
					    struct ppe_attempt *attempt)
{
	attempt->assumptions = (struct ppe_assumptions){ 0 };
	ppe_open_group(sim, members, count, attempt);
	return attempt->assumptions.consulted ? merge_scenarios(sim, members, count, attempt) :
						attempt->open_errors;
}

static bool runs(struct ppe_open_errors open_errors)
{
	for (size_t i = 0; i < open_errors.count; i++)
		if (open_errors.items[i].refusal->error || open_errors.items[i].failure)
			return false;
	return true;
}

struct ppe_open_errors ppe_simulate_and_keep(struct ppe_simulation *sim,
					     const struct ppe_member *members, size_t count)
{
	struct ppe_attempt *attempt = &sim->latest;
	struct ppe_open_errors open_errors = simulate_with(sim, members, count, attempt);

	sim->in_use = attempt->in_use;
	if (members->attr.pinned && attempt->hardware && runs(open_errors) &&
	    sim->holders.count < MOST_HOLDERS) {
		PPE_PUSH(sim->call->arena, &sim->holders,
			 ((struct ppe_holder){ attempt->hardware, members->cpus,
					       attempt->constraints, members->attr.exclusive }));
		attempt->constraints = (struct ppe_event_constraints){ 0 };
	}
	return open_errors;
}

struct ppe_open_errors ppe_simulate_open(const struct ppe_simulation *sim,
					 const struct ppe_member *members, size_t count)
{
	struct ppe_attempt attempt = { 0 };

	return simulate_with(sim, members, count, &attempt);
}
