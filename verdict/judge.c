#include "verdict/judge.h"

#include "verdict/open-group.h"

/* Each later group looks through them all. */
enum { MOST_HOLDERS = 1024 };

/* What the kernel says under each set of answers to the doubts that a group raises. */
struct worlds {
	unsigned int raised;
	struct ppe_objections *objections; /* by the doubts that are supposed */
};

static bool is_possible(const struct worlds *worlds, unsigned int supposed)
{
	return !(supposed & ~worlds->raised);
}

/* One answer may raise another doubt. */
static void try_all(const struct ppe_judge *judge, const struct ppe_member *members, size_t count,
		    struct worlds *worlds)
{
	for (unsigned int tried = 0; tried != worlds->raised;) {
		unsigned int raised = worlds->raised;

		for (unsigned int supposed = 1; supposed <= raised; supposed++) {
			struct ppe_attempt attempt = { .doubts.supposed = supposed };

			if (supposed & ~raised || !(supposed & ~tried))
				continue;
			ppe_open_group(judge, members, count, &attempt);
			worlds->objections[supposed] = attempt.objections;
			worlds->raised |= attempt.doubts.raised;
		}
		tried = raised;
	}
}

/* To the caller of perf_event_open, two refusals of a member with one errno are the same. */
static bool has_like(struct ppe_objections objections, const struct ppe_objection *objection)
{
	for (size_t i = 0; i < objections.count; i++) {
		const struct ppe_objection *other = &objections.items[i];

		if (other->refusal->error == objection->refusal->error &&
		    (other->refusal->error || other->refusal->code == objection->refusal->code) &&
		    (other->member == objection->member || (other->misfit && objection->misfit)))
			return true;
	}
	return false;
}

static unsigned int doubts_about(const struct worlds *worlds, const struct ppe_objection *objection)
{
	unsigned int doubts = 0;

	for (unsigned int supposed = 0; supposed <= worlds->raised; supposed++)
		for (unsigned int doubt = 1; doubt <= supposed; doubt <<= 1)
			if (supposed & doubt && is_possible(worlds, supposed) &&
			    has_like(worlds->objections[supposed], objection) !=
				    has_like(worlds->objections[supposed ^ doubt], objection))
				doubts |= doubt;
	return doubts;
}

static struct ppe_objections weigh_doubts(const struct ppe_judge *judge,
					  const struct ppe_member *members, size_t count,
					  const struct ppe_attempt *first)
{
	struct ppe_arena *arena = judge->call->arena;
	struct worlds worlds = { first->doubts.raised,
				 PPE_NEW_ARRAY(arena, struct ppe_objections, PPE_ALL_DOUBTS + 1) };
	struct ppe_objections all = { 0 };

	worlds.objections[0] = first->objections;
	try_all(judge, members, count, &worlds);
	for (unsigned int supposed = 0; supposed <= worlds.raised; supposed++) {
		for (size_t i = 0; i < worlds.objections[supposed].count; i++) {
			struct ppe_objection objection = worlds.objections[supposed].items[i];

			if (supposed && has_like(all, &objection))
				continue;
			objection.doubts = doubts_about(&worlds, &objection);
			PPE_PUSH(arena, &all, objection);
		}
	}
	return all;
}

static struct ppe_objections judge_with(const struct ppe_judge *judge,
					const struct ppe_member *members, size_t count,
					struct ppe_attempt *attempt)
{
	attempt->doubts = (struct ppe_doubts){ 0 };
	ppe_open_group(judge, members, count, attempt);
	return attempt->doubts.raised ? weigh_doubts(judge, members, count, attempt) :
					attempt->objections;
}

static bool runs(struct ppe_objections objections)
{
	for (size_t i = 0; i < objections.count; i++)
		if (objections.items[i].refusal->error || objections.items[i].misfit)
			return false;
	return true;
}

struct ppe_objections ppe_judge_group(struct ppe_judge *judge, const struct ppe_member *members,
				      size_t count)
{
	struct ppe_attempt *attempt = &judge->latest;
	struct ppe_objections objections = judge_with(judge, members, count, attempt);

	judge->in_use = attempt->in_use;
	if (members->attr.pinned && attempt->hardware && runs(objections) &&
	    judge->holders.count < MOST_HOLDERS) {
		PPE_PUSH(judge->call->arena, &judge->holders,
			 ((struct ppe_holder){ attempt->hardware, members->cpus, attempt->demands,
					       members->attr.exclusive }));
		attempt->demands = (struct ppe_demands){ 0 };
	}
	return objections;
}

struct ppe_objections ppe_judge_aside(const struct ppe_judge *judge,
				      const struct ppe_member *members, size_t count)
{
	struct ppe_attempt attempt = { 0 };

	return judge_with(judge, members, count, &attempt);
}
