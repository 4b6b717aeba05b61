#include "lib/lib.h"
#include "pmu/machine.h"
#include "tests/unit/support.h"

#define REWRITES(machine, text, expected) EXPECT_TEXT(outcome(resolve(machine, text, 0)), expected)

static void by_pmu_and_cpu(void)
{
	struct ppe_machine *server = fixture("cascadelake-2s.txt"),
			   *hybrid = fixture("alderlake.txt");
	const struct ppe_result *result = resolve(server, "{cstate_pkg/c2-residency/,msr/tsc/}", 0);

	EXPECT_TEXT(outcome(result), "cstate_pkg/c2-residency/,msr/tsc/");
	EXPECT_TEXT(ppe_event_cpus(ppe_result_event(result, 0)), "0,4");
	EXPECT_TEXT(ppe_event_cpus(ppe_result_event(result, 1)), "0-7");
	REWRITES(server, "{cycles/cpu=0/,instructions}",
		 "cpu/hw:cycles,cpu=0/,cpu/hw:instructions/");
	REWRITES(hybrid, "{dummy:D,cycles}",
		 "{dummy:D,cpu_atom/hw:cycles/},{dummy:D,cpu_core/hw:cycles/}");
	REWRITES(hybrid, "{cycles,dummy/cpu=0-2/}",
		 "cpu_atom/hw:cycles/,cpu_core/hw:cycles/,dummy/cpu=0-2/");
	REWRITES(hybrid, "{cycles,duration_time}",
		 "{cpu_atom/hw:cycles/,duration_time},cpu_core/hw:cycles/");
	REWRITES(hybrid, "{intel_pt//,cycles}",
		 "{intel_pt//,cpu_atom/hw:cycles/},{intel_pt//,cpu_core/hw:cycles/}");
}

static void a_member_of_two_groups_is_two_events(void)
{
	static const size_t leaders[] = { 0, 0, 2, 2 };
	const struct ppe_result *result = resolve(fixture("alderlake.txt"), "{cycles,cs}", 0);

	CU_ASSERT_EQUAL_FATAL(ppe_result_event_count(result), PPE_COUNT(leaders));
	for (size_t i = 0; i < PPE_COUNT(leaders); i++)
		CU_ASSERT_EQUAL(ppe_event_leader(ppe_result_event(result, i)), leaders[i]);
}

#define ON_ZEN(text, expected) \
	EXPECT_TEXT(outcome(resolve(fixture("amd-zen4.txt"), text, 0)), expected)

static void copies_of_a_member_share_no_cpu(void)
{
	ON_ZEN("{ibs_op//,cs,cycles}", "ibs_op//,{context-switches,cpu/hw:cycles/}");
	ON_ZEN("{cycles,instructions/cpu=0/,cs}",
	       "{cpu/hw:cycles/,context-switches},cpu/hw:instructions,cpu=0/");
	ON_ZEN("{cycles/cpu=0-1/,instructions/cpu=1-2/,cs}",
	       "cpu/hw:cycles,cpu=0-1/,cpu/hw:instructions,cpu=1-2/,context-switches");
	/* Without a core PMU, the absent one and an unknown type have the same CPUs too. */
	EXPECT_TEXT(outcome(resolve(fixture("vm-no-pmu"), "{cycles,99:1,dummy}", 0)),
		    "{cpu/hw:cycles/,dummy},99:0x1");
}

#define FOR_PERF(machine, text, expected) \
	EXPECT_TEXT(outcome(resolve(machine, text, PPE_NO_SOFTWARE_COPIES)), expected)

static void without_copies_a_software_member_stays_whole(void)
{
	struct ppe_machine *hybrid = fixture("alderlake.txt"), *plain = fixture("icelake.txt");
	const struct ppe_result *result = resolve(hybrid, "{cycles,cs}", PPE_NO_SOFTWARE_COPIES);

	EXPECT_TEXT(outcome(result), "cpu_atom/hw:cycles/,cpu_core/hw:cycles/,context-switches");
	EXPECT_TEXT(ppe_event_cpus(ppe_result_event(result, 2)), "0-3");
	EXPECT_TEXT(codes_of(result, PPE_NOTE), "group-split member-left-group");
	FOR_PERF(hybrid, "{msr/tsc/,cpu_core/r1/,cs,cpu_core/r2/}",
		 "{msr/tsc/,context-switches},{cpu_core/event=1/,cpu_core/event=2/}");
	FOR_PERF(hybrid, "{cycles,cs:X}",
		 "{cpu_atom/hw:cycles/,context-switches:X},cpu_core/hw:cycles/");
	FOR_PERF(plain, "{cs,cycles}", "{context-switches,cpu/hw:cycles/}");
	FOR_PERF(plain, "{cycles/cpu=0/,cs}", "cpu/hw:cycles,cpu=0/,context-switches");
	FOR_PERF(fixture("amd-zen4.txt"), "{ibs_op//,cs,cycles}",
		 "{ibs_op//,context-switches},cpu/hw:cycles/");
	FOR_PERF(plain, "{duration_time,cycles,user_time,cs}",
		 "duration_time,{cpu/hw:cycles/,context-switches},user_time");
}

static void without_copies_one_aux_pmu_leads_every_kind_of_core(void)
{
	const struct ppe_result *result =
		resolve(fixture("alderlake.txt"), "{intel_pt//,cycles/aux-sample-size=4096/}",
			PPE_NO_SOFTWARE_COPIES | PPE_RECORD);

	CU_ASSERT_EQUAL_FATAL(ppe_result_event_count(result), 3);
	CU_ASSERT_EQUAL(ppe_event_leader(ppe_result_event(result, 2)), 0);
	EXPECT_TEXT(ppe_event_cpus(ppe_result_event(result, 0)), "0-3");
	EXPECT_TEXT(ppe_event_cpus(ppe_result_event(result, 2)), "0-1");
	CU_ASSERT_EQUAL(ppe_result_diagnostic_count(result), 0);
}

static void lone_metrics(void)
{
	struct ppe_machine *icelake = fixture("icelake.txt");

	REWRITES(icelake, "topdown-retiring,{cycles,slots}",
		 "{cpu/slots/,cpu/hw:cycles/,cpu/topdown-retiring/}");
	REWRITES(icelake, "slots:k,topdown-retiring:u",
		 "cpu/slots/k,{cpu/slots/u,cpu/topdown-retiring/u}");
	REWRITES(icelake, "r8000,r8100,{slots,r8000}",
		 "{cpu/slots/,cpu/umask=0x80/,cpu/umask=0x81/},{cpu/slots/,cpu/umask=0x80/}");
	REWRITES(icelake, "topdown-retiring:D", "{cpu/slots/D,cpu/topdown-retiring/}");
}

static void unmovable_events(void)
{
	struct ppe_machine *icelake = fixture("icelake.txt");

	REWRITES(icelake, "slots,topdown-retiring:X", "cpu/slots/,cpu/topdown-retiring/X");
	REWRITES(icelake, "{cycles,slots:X,topdown-retiring}",
		 "{cpu/hw:cycles/,cpu/slots/X,cpu/topdown-retiring/}");
	REWRITES(icelake, "{power/energy-pkg/,msr/tsc/X}", "{power/energy-pkg/,msr/tsc/X}");
	REWRITES(icelake, "{cycles,power/energy-pkg/X}", "!cannot-stay-in-group");
	/* No group is made for an event that stays, so a software member has none to follow. */
	REWRITES(fixture("alderlake.txt"), "{cpu_core/r1,cpu=0/,dummy,cpu_core/r2/X}",
		 "{cpu_core/event=1,cpu=0/,dummy,cpu_core/event=2,cpu=0/X}");
	CU_ASSERT_EQUAL(ppe_result_event_count(
				resolve(fixture("alderlake.txt"), "{c2-residency,r11:X,cs}", 0)),
			3);
}

static void samplers(void)
{
	const struct ppe_result *result =
		resolve(fixture("icelake.txt"), "{cycles,topdown-retiring,cs/period=5/}:S", 0);

	CU_ASSERT_EQUAL_FATAL(ppe_result_event_count(result), 4);
	for (size_t i = 0; i < 4; i++)
		CU_ASSERT_EQUAL(
			!!(ppe_event_flags(ppe_result_event(result, i)) & PPE_EVENT_SAMPLES),
			i % 2);
}

SUITE(group, TEST(by_pmu_and_cpu), TEST(a_member_of_two_groups_is_two_events),
      TEST(copies_of_a_member_share_no_cpu), TEST(without_copies_a_software_member_stays_whole),
      TEST(without_copies_one_aux_pmu_leads_every_kind_of_core), TEST(lone_metrics),
      TEST(unmovable_events), TEST(samplers));
