/* What must hold of any plan, checked on seeded random requests. */
#include "lib/lib.h"
#include "pmu/pmu.h"
#include "resolve/event.h"
#include "tests/unit/support.h"

#include <math.h>

enum { ROUNDS = 250 };

/* On each machine, any of its events opens alone, and any few of them may be written as a group. */
static const struct pool {
	const char *machine;
	const char *events[20];
	const char *other_pmus[3];
} pools[] = {
	{ "icelake.txt",
	  { "low.n0", "low.n1", "low.n2", "low.n3", "low.n4", "low.n5", "any.one", "cycles",
	    "instructions", "ref-cycles", "ref-cycles:u", "topdown-retiring", "topdown-be-bound",
	    "topdown-fe-bound:u", "slots", "cpu/r1b7,offcore_rsp=1/", "cpu/r1b7,offcore_rsp=2/",
	    "cpu/r1b7,offcore_rsp=4/" },
	  { "cs", "msr/tsc/", "duration_time" } },
	{ "alderlake.txt",
	  { "low.n0", "low.n1", "low.n2", "low.n3", "low.n4", "any.one", "cycles", "cycles:k",
	    "instructions", "branches", "branch-misses", "cpu_core/r1/", "cpu_core/r2/",
	    "cpu_core/topdown-retiring/", "cpu_core/topdown-mem-bound/" },
	  { "cs", "msr/tsc/", "duration_time" } },
	{ "cascadelake-2s.txt",
	  { "low.n0", "low.n1", "low.n2", "low.n3", "low.n4", "cycles", "instructions", "r148",
	    "far.hit", "imc/event=1/", "imc/event=2/", "imc/event=3/", "imc/event=4/",
	    "imc/event=5/", "imc_0/event=6/" },
	  { "cs", "msr/tsc/", "page-faults" } },
	{ "amd-zen4.txt",
	  { "r3", "r3:u", "r103", "r60", "r61", "r62", "r63", "r64", "r65", "cycles" },
	  { "cs", "msr/tsc/", "duration_time" } },
	{ "apple-m1",
	  { "apple_firestorm_pmu/event=1/", "apple_firestorm_pmu/event=2/",
	    "apple_firestorm_pmu/event=0x8c/", "apple_firestorm_pmu/event=0x8d/",
	    "apple_firestorm_pmu/event=0x8e/", "apple_firestorm_pmu/event=0x8f/",
	    "apple_firestorm_pmu/event=0x90/", "apple_firestorm_pmu/event=0xcb/", "cycles" },
	  { "cs", "page-faults", "duration_time" } },
};

static const char *random_event(const struct pool *pool)
{
	const char *event = below(10) ? NULL : ANY_OF(pool->other_pmus);

	while (!event)
		event = ANY_OF(pool->events);
	return event;
}

/* Different events, with `separator` between them. In a formula, they have its escapes. */
static const char *random_events(const struct pool *pool, size_t most, char separator)
{
	struct ppe_buffer text = { .arena = scratch };
	struct ppe_map chosen = { 0 };

	for (size_t count = 1 + below(most); count--;) {
		const char *event = random_event(pool);
		void **is_chosen = ppe_map_at_text(scratch, &chosen, event);

		if (*is_chosen)
			continue;
		*is_chosen = is_chosen;
		if (text.length)
			ppe_append_bytes(&text, &separator, 1);
		for (const char *c = event; *c; c++)
			ppe_appendf(&text, "%s%c",
				    separator == '+' && strchr("-,=", *c) ? "\\" : "",
				    separator == '+' && *c == '/' ? '@' : *c);
	}
	return text.data;
}

/* `endings` are the modifiers that a group may get. */
static const char *random_groups(const struct pool *pool, const char *const endings[static 4])
{
	struct ppe_buffer text = { .arena = scratch };

	for (size_t count = 1 + below(6); count--;)
		ppe_append_item(&text, ",",
				ppe_sprintf(scratch, "{%s}%s",
					    random_events(pool, below(3) ? 2 : 12, ','),
					    endings[below(4)]));
	return text.data;
}

static struct ppe_result *plan_of(struct ppe_machine *machine, const char *text, uint64_t flags,
				  struct ppe_plan_options wanted)
{
	const struct ppe_options options = { .size = sizeof(options), .flags = flags };
	struct ppe_result *plan;

	wanted.size = sizeof(wanted);
	CU_ASSERT_FATAL(ppe_plan(machine, text, &options, &wanted, &plan, NULL) >= 0);
	HOLDS(ppe_result_ok(plan), ppe_result_text(plan));
	return plan;
}

static bool is_same_event(const struct ppe_event *a, const struct ppe_event *b)
{
	return same_attr(a, b) && !strcmp(ppe_event_cpus(a), ppe_event_cpus(b));
}

static bool group_has(const struct ppe_result *plan, size_t leader, const struct ppe_event *wanted)
{
	const struct ppe_event *event;

	for (size_t i = leader; (event = ppe_result_event(plan, i)) && event->leader == leader; i++)
		if (is_same_event(event, wanted))
			return true;
	return false;
}

static bool has_code(const struct ppe_result *result, const char *code)
{
	return strstr(codes_of(result, PPE_WARNING), code) ||
	       strstr(codes_of(result, PPE_NOTE), code);
}

/* Each requested event is there. Unless a note says so, its written group is whole. */
static void check_holds(const struct ppe_result *plan, const struct ppe_result *requested)
{
	const bool is_split = has_code(plan, "plan-split");
	const struct ppe_event *wanted, *member;

	for (size_t i = 0; (wanted = ppe_result_event(requested, i)); i++) {
		bool is_found = false;

		for (size_t leader = 0; !is_found && leader < ppe_result_event_count(plan);
		     leader++) {
			is_found = group_has(plan, leader, wanted);
			for (size_t j = i; !is_split && (member = ppe_result_event(requested, j)) &&
					   member->leader == wanted->leader;
			     j++)
				is_found &= group_has(plan, leader, member);
		}
		HOLDS(is_found, ppe_result_text(plan));
	}
}

/* Written out and resolved again, each group needs no rewriting, and it opens and runs. */
static void check_groups_open(struct ppe_machine *machine, const struct ppe_result *plan,
			      uint64_t flags)
{
	const struct ppe_result *again =
		resolve(machine, outcome(plan), flags | PPE_NO_SOFTWARE_COPIES);
	const char *text = ppe_result_text(plan);
	const struct ppe_event *event;

	HOLDS(!strcmp(outcome(again), outcome(plan)), text);
	HOLDS(!has_code(again, "watchdog") && !has_code(again, "never-scheduled"), text);
	for (size_t i = 0; (event = ppe_result_event(plan, i)); i++) {
		HOLDS(!ppe_result_verdict(again, i) && !ppe_result_verdict(plan, i), text);
		if (event->flags & PPE_EVENT_TOPDOWN_METRIC)
			HOLDS(ppe_result_event(plan, event->leader)->flags &
				      PPE_EVENT_TOPDOWN_SLOTS,
			      text);
	}
}

/* Names tell events apart, no counter is given twice, and the summary counts the groups. */
static void check_placements(const struct ppe_result *plan)
{
	const char *text = ppe_result_text(plan);
	const struct ppe_event *event;

	for (size_t i = 0; (event = ppe_result_event(plan, i)); i++) {
		const struct ppe_placement *at = ppe_result_placement(plan, i);
		size_t namesakes = 0;

		HOLDS(at->group < at->pmu->groups && at->pmu->lower_bound <= at->pmu->groups, text);
		HOLDS(at->pmu->lower_bound && at->instances <= at->pmu->instances, text);
		HOLDS(at->share == ppe_result_placement(plan, event->leader)->share, text);
		HOLDS(at->share > 0 && at->share <= 1, text);
		HOLDS(at->share == 1 || at->pmu->groups > 1 || event->pmu->kind == PPE_PMU_UNCORE,
		      text);
		for (size_t j = event->leader; j < i; j++)
			HOLDS(!*at->counter || strcmp(at->counter,
						      ppe_result_placement(plan, j)->counter) != 0,
			      text);
		for (size_t j = 0; j < ppe_result_event_count(plan); j++)
			namesakes += !strcmp(ppe_event_name(event),
					     ppe_event_name(ppe_result_event(plan, j)));
		HOLDS(namesakes == at->instances || event->pmu->kind == PPE_PMU_TOOL, text);
	}
}

static void written_groups(void)
{
	static const char *const endings[] = { "", "", "", ":W" };

	seed = 1;
	for (size_t i = 0; i < PPE_COUNT(pools); i++) {
		struct ppe_machine *machine = fixture(pools[i].machine);

		for (int round = 0; round < ROUNDS; round++) {
			const char *text = random_groups(&pools[i], endings);
			const uint64_t flags = below(2) ? PPE_SYSTEM_WIDE : 0;
			const struct ppe_plan_options wanted = {
				.in_every_group = below(4) ? NULL : "instructions"
			};
			struct ppe_result *plan = plan_of(machine, text, flags, wanted);

			check_holds(plan, resolve(machine, text, flags | PPE_NO_SOFTWARE_COPIES));
			check_groups_open(machine, plan, flags);
			check_placements(plan);
			ppe_result_free(plan);
		}
	}
}

/* It depends on the encoding alone, so every copy of an event has the same count. */
static double made_up_count(const struct ppe_event *event)
{
	if (event->pmu->kind == PPE_PMU_TOOL)
		return 1e9;
	return (double)(1 + (event->config[0] + 7 * event->config[1]) % 1009);
}

/* Each metric is the sum of its events, which count at once on each core PMU unless it is split. */
static void check_metrics(const struct ppe_result *plan)
{
	double *counts = PPE_NEW_ARRAY(scratch, double, ppe_result_event_count(plan) + 1);
	const char *text = ppe_result_text(plan);
	const struct ppe_metric *metric;

	for (size_t i = 0; i < ppe_result_event_count(plan); i++)
		counts[i] = made_up_count(ppe_result_event(plan, i));
	for (size_t i = 0; (metric = ppe_result_metric(plan, i)); i++) {
		const struct ppe_event *first_core = NULL;
		bool is_apart = false;
		double sum = 0, value = NAN;

		for (size_t j = 0; j < metric->event_count; j++) {
			const struct ppe_event *event = ppe_result_event(plan, metric->events[j]);

			sum += event->pmu->kind == PPE_PMU_TOOL ? 1 : made_up_count(event);
			if (event->pmu->kind == PPE_PMU_CORE && !first_core)
				first_core = event;
			if (event->pmu->kind == PPE_PMU_CORE && event->pmu == first_core->pmu)
				is_apart |= event->leader != first_core->leader;
		}
		ppe_metric_value(metric, counts, &value);
		HOLDS(metric->unavailable || value == sum, text);
		HOLDS(metric->is_split || !is_apart, text);
	}
}

static void metrics(void)
{
	seed = 2;
	for (size_t i = 0; i < PPE_COUNT(pools); i++) {
		struct ppe_machine *machine = fixture(pools[i].machine);

		for (int round = 0; round < ROUNDS; round++) {
			struct ppe_buffer formulas = { .arena = scratch };
			struct ppe_result *plan;

			for (size_t count = 1 + below(4); count--;)
				ppe_append_item(&formulas, ",",
						ppe_sprintf(scratch, "m%zu=%s", count,
							    random_events(&pools[i], 9, '+')));
			plan = plan_of(machine, "", PPE_SYSTEM_WIDE,
				       (struct ppe_plan_options){ .metrics = formulas.data });
			check_metrics(plan);
			check_groups_open(machine, plan, PPE_SYSTEM_WIDE);
			check_placements(plan);
			ppe_result_free(plan);
		}
	}
}

/* Whether a warning says that this event's group is refused, or that it never counts. */
static bool is_said_not_to_count(const struct ppe_result *plan, size_t leader)
{
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_event *event;

	for (size_t i = leader; (event = ppe_result_event(plan, i)) && event->leader == leader;
	     i++) {
		if (ppe_result_verdict(plan, i))
			return true;
		for (size_t j = 0; (diagnostic = ppe_result_diagnostic(plan, j)); j++)
			if ((!strcmp(diagnostic->code, "watchdog") ||
			     !strcmp(diagnostic->code, "never-scheduled")) &&
			    diagnostic->start < ppe_event_span(event).end &&
			    diagnostic->end > ppe_event_span(event).start)
				return true;
	}
	return false;
}

static void shares_agree_with_verdicts(void)
{
	static const char *const endings[] = { "", ":D", ":e", ":De" };
	size_t starved = 0, running = 0;

	seed = 3;
	/* On one core PMU, a written range is in one group, so a diagnostic's range says which. */
	for (size_t i = 0; i < 2; i++) {
		struct pool pool = pools[i ? 3 : 0];
		struct ppe_machine *machine = fixture(pool.machine);

		memset(pool.other_pmus, 0, sizeof(pool.other_pmus));
		for (int round = 0; round < 2 * ROUNDS; round++) {
			const char *text = random_groups(&pool, endings);
			struct ppe_result *plan =
				plan_of(machine, text, below(2) ? PPE_SYSTEM_WIDE : 0,
					(struct ppe_plan_options){ 0 });
			const struct ppe_event *event;

			for (size_t j = 0; (event = ppe_result_event(plan, j)); j++) {
				const bool counts = ppe_result_placement(plan, j)->share > 0;

				if (event->leader != j)
					continue;
				HOLDS(counts != is_said_not_to_count(plan, j), text);
				starved += !counts;
				running += counts;
			}
			ppe_result_free(plan);
		}
	}
	CU_ASSERT(starved > 100 && running > 100);
}

SUITE(random_plans, TEST(written_groups), TEST(metrics), TEST(shares_agree_with_verdicts));
