/* What must hold of any string, checked on seeded random ones. */
#include "lib/lib.h"
#include "pmu/machine.h"
#include "resolve/event.h"
#include "tests/unit/support.h"

#include <stdlib.h>

enum { ROUNDS = 1500 };

static const char *const events[] = {
	"cycles",
	"instructions",
	"LLC-loads",
	"cs",
	"dummy",
	"duration_time",
	"tsc",
	"slots",
	"topdown-retiring",
	"topdown-be-bound",
	"r8200",
	"r400",
	"low.n0",
	"low.n1",
	"far.hit",
	"c2-residency",
	"energy-pkg",
	"clockticks",
	"sched:sched_w*",
	"mem:0x1000/8:w",
	"cpu_cycles",
	"0:1",
	"r11",
	"mem-loads",
	"default_core",
	"intel_pt",
};
static const char *const terms[] = {
	"//",		"/cpu=0/",     "/cpu=0-4,cpu=17/",   "/period=1000/",
	"/name='a,b'/", "/config1=5/", "/call-graph=dwarf/", "/event=0x3c,freq=9/"
};
static const char *const modifiers[] = { "u", "k", "uk", "D", "p", "H", "S", "I", "X", "X", "uX" };
static const char *const group_ends[] = { "}:W", "}:W", "}:Su", "}:X" };
static const char *const machines[] = { "icelake.txt", "alderlake.txt", "cascadelake-2s.txt",
					"rk3399",      "apple-m1",	"qemu-biglittle-6.1" };

static void append_event(struct ppe_buffer *text, struct ppe_machine *machine, bool sound)
{
	const char *event;

	do
		event = ppe_sprintf(scratch, "%s%s", ANY_OF(events), below(4) ? "" : ANY_OF(terms));
	while (sound && !ppe_result_ok(resolve(machine, event, 0)));
	ppe_append(text, event);
	if (!below(5))
		ppe_appendf(text, ":%s", ANY_OF(modifiers));
}

static char *random_string(struct ppe_machine *machine, bool sound)
{
	struct ppe_buffer text = { .arena = scratch };

	for (size_t items = 1 + below(4); items--;) {
		size_t members = below(2) ? 0 : 1 + below(6);

		ppe_append(&text, members ? "{" : "");
		for (size_t i = 0; i < members || !i; i++) {
			ppe_append(&text, i ? "," : "");
			append_event(&text, machine, sound);
		}
		ppe_append(&text, !members ? "" : below(4) ? "}" : ANY_OF(group_ends));
		ppe_append(&text, items ? "," : "");
	}
	return text.data;
}

static void check_round_trip(struct ppe_machine *machine, const struct ppe_result *result,
			     uint64_t flags)
{
	const struct ppe_result *again = resolve(machine, outcome(result), flags);
	const char *text = ppe_result_text(result);

	HOLDS(ppe_result_event_count(again) == ppe_result_event_count(result), text);
	HOLDS(!strcmp(outcome(again), outcome(result)), text);
	for (size_t i = 0; ppe_result_event(again, i) && ppe_result_event(result, i); i++) {
		const struct ppe_event *a = ppe_result_event(result, i),
				       *b = ppe_result_event(again, i);

		HOLDS(same_attr(a, b) && ppe_event_leader(a) == ppe_event_leader(b), text);
		HOLDS(!strcmp(ppe_event_cpus(a), ppe_event_cpus(b)), text);
	}
}

static void check_nothing_is_lost(const struct ppe_result *result)
{
	struct ppe_range written[32];
	size_t count = ppe_result_written(result, written, PPE_COUNT(written));

	for (size_t i = 0; i < count; i++) {
		const struct ppe_event *event;
		bool found = false;

		for (size_t j = 0; (event = ppe_result_event(result, j)); j++)
			found |= ppe_event_start(event) == written[i].start &&
				 !(ppe_event_flags(event) & PPE_EVENT_ADDED);
		HOLDS(found, ppe_result_text(result));
	}
}

static bool breaks_group_rules(const struct ppe_result *result, size_t first, size_t end)
{
	const struct ppe_event *leader = NULL;
	const struct ppe_pmu *hardware = NULL;
	bool broken = false;

	for (size_t i = first; i < end; i++) {
		const struct ppe_event *event = ppe_result_event(result, i);
		enum ppe_pmu_kind kind = ppe_pmu_kind(ppe_event_pmu(event));

		/* A tool event never reaches the kernel. */
		leader = !leader && kind != PPE_PMU_TOOL ? event : leader;
		if (kind != PPE_PMU_CORE && kind != PPE_PMU_UNCORE)
			continue;
		broken |= hardware && hardware != ppe_event_pmu(event);
		hardware = ppe_event_pmu(event);
		if (ppe_event_flags(event) & PPE_EVENT_TOPDOWN_METRIC)
			broken |= !(ppe_event_flags(leader) & PPE_EVENT_TOPDOWN_SLOTS) ||
				  (ppe_event_flags(leader) | ppe_event_flags(event)) &
					  PPE_EVENT_SAMPLES;
	}
	return broken;
}

/* Only X can leave a group that the kernel refuses as a group, and then a verdict says so. */
static void check_group(const struct ppe_result *result, size_t first, size_t end)
{
	const char *text = ppe_result_text(result),
		   *cpus = ppe_event_cpus(ppe_result_event(result, first));
	bool has_x = false, has_verdict = false;

	for (size_t i = first; i < end; i++) {
		HOLDS(!strcmp(ppe_event_cpus(ppe_result_event(result, i)), cpus), text);
		has_x |= !!(ppe_event_flags(ppe_result_event(result, i)) & PPE_EVENT_NO_REGROUP);
		has_verdict |= !!ppe_result_verdict(result, i);
	}
	HOLDS(!breaks_group_rules(result, first, end) || (has_x && has_verdict), text);
}

/* The opening brace of the written group that holds the event, or else where the event starts. */
static size_t written_group(const char *text, const struct ppe_event *event)
{
	size_t at = ppe_event_start(event);

	while (at && text[at] != '{' && text[at] != '}')
		at--;
	return text[at] == '{' ? at : ppe_event_start(event);
}

/* An event marked X follows only what it was written after. Returns how many there are. */
static size_t check_x_stays(const struct ppe_result *result, size_t first, size_t end)
{
	const char *text = ppe_result_text(result);
	size_t marked = 0;

	for (size_t i = first; i < end; i++) {
		const struct ppe_event *event = ppe_result_event(result, i);

		if (!(ppe_event_flags(event) & PPE_EVENT_NO_REGROUP))
			continue;
		marked++;
		for (size_t j = first; j < i; j++) {
			const struct ppe_event *earlier = ppe_result_event(result, j);

			HOLDS(written_group(text, earlier) == written_group(text, event), text);
			HOLDS(ppe_event_start(earlier) <= ppe_event_start(event) ||
				      ppe_event_flags(earlier) & PPE_EVENT_TOPDOWN_SLOTS,
			      text);
		}
	}
	return marked;
}

/* Returns how many events are marked X. */
static size_t check_groups(const struct ppe_result *result)
{
	size_t count = ppe_result_event_count(result), marked = 0;

	for (size_t first = 0, end; first < count; first = end) {
		HOLDS(ppe_event_leader(ppe_result_event(result, first)) == first,
		      ppe_result_text(result));
		for (end = first + 1;
		     end < count && ppe_event_leader(ppe_result_event(result, end)) == first;)
			end++;
		check_group(result, first, end);
		marked += check_x_stays(result, first, end);
	}
	return marked;
}

static size_t check_fixes(struct ppe_machine *machine, const struct ppe_result *result,
			  uint64_t flags)
{
	const char *text = ppe_result_text(result);
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_fix *fix;
	size_t tried = 0;

	/* With several mistakes, no one fix can be the whole cure. */
	for (size_t i = 0; !strchr(codes_of(result, PPE_ERROR), ' ') &&
			   (diagnostic = ppe_result_diagnostic(result, i));
	     i++)
		for (size_t j = 0; (ppe_result_ok(result) || diagnostic->severity == PPE_ERROR) &&
				   (fix = ppe_diagnostic_fix(diagnostic, j));
		     j++, tried++)
			HOLDS(ppe_result_ok(
				      resolve(machine,
					      ppe_sprintf(scratch, "%.*s%s%s", (int)fix->start,
							  text, fix->text, text + fix->end),
					      flags)),
			      text);
	return tried;
}

static void sound_strings(void)
{
	size_t accepted = 0, marked = 0;

	seed = 1;
	for (size_t i = 0; i < PPE_COUNT(machines); i++) {
		struct ppe_machine *machine = fixture(machines[i]);

		for (int round = 0; round < ROUNDS; round++) {
			uint64_t flags = below(5) ? 0 : PPE_RECORD;
			const struct ppe_result *result =
				resolve(machine, random_string(machine, true), flags);

			check_fixes(machine, result, flags);
			if (!ppe_result_ok(result))
				continue;
			accepted++;
			check_nothing_is_lost(result);
			marked += check_groups(result);
			check_round_trip(machine, result, flags);
		}
	}
	CU_ASSERT(accepted > ROUNDS * PPE_COUNT(machines) / 2 && marked > ROUNDS);
}

static void mistyped_strings(void)
{
	static const char slips[] = ",{}/:='$ ex";
	size_t fixes = 0;

	seed = 2;
	for (size_t i = 0; i < PPE_COUNT(machines); i++) {
		struct ppe_machine *machine = fixture(machines[i]);

		for (int round = 0; round < ROUNDS; round++) {
			char *text = random_string(machine, below(4));

			text[below(strlen(text))] = slips[below(sizeof(slips) - 1)];
			fixes += check_fixes(machine, resolve(machine, text, 0), 0);
		}
	}
	CU_ASSERT(fixes > ROUNDS);
}

SUITE(random_strings, TEST(sound_strings), TEST(mistyped_strings));
