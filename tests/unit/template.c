/* The caller's attr that events start from. */
#include "lib/lib.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <time.h>

static struct ppe_result *result;
static struct ppe_error error;

static int resolve_from(const char *machine, const char *text, struct perf_event_attr attr)
{
	const struct ppe_options options = { .size = sizeof(options), .attr_template = &attr };

	ppe_result_free(result);
	attr.size = attr.size ? attr.size : sizeof(attr);
	return ppe_resolve(fixture(machine), text, &options, &result, &error);
}

static struct perf_event_attr attr_at(size_t index)
{
	struct perf_event_attr attr = { 0 };

	CU_ASSERT_EQUAL(ppe_event_attr(ppe_result_event(result, index), &attr, sizeof(attr)), 0);
	return attr;
}

static void release(void)
{
	ppe_result_free(result);
	result = NULL;
}

static void each_event_takes_its_part(void)
{
	const uint64_t type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN;
	const struct perf_event_attr attr = { .sample_type = type,
					      .sample_period = 5000,
					      .wakeup_events = 7,
					      .sample_max_stack = 9,
					      .mmap = 1,
					      .disabled = 1,
					      .inherit = 1,
					      .exclude_kernel = 1,
					      .use_clockid = 1,
					      .clockid = CLOCK_MONOTONIC };
	struct perf_event_attr leader, member, own, dummy;

	CU_ASSERT_EQUAL_FATAL(
		resolve_from("icelake.txt", "{cycles,instructions}:S,cs/period=3/k,dummy", attr),
		0);
	leader = attr_at(0), member = attr_at(1), own = attr_at(2), dummy = attr_at(3);
	CU_ASSERT(leader.sample_type == (type | PERF_SAMPLE_READ) && leader.sample_period == 5000);
	CU_ASSERT(leader.wakeup_events == 7 && leader.sample_max_stack == 9 && leader.mmap &&
		  leader.disabled && leader.exclude_kernel);
	CU_ASSERT(member.inherit && member.use_clockid && member.clockid == CLOCK_MONOTONIC &&
		  member.exclude_kernel);
	CU_ASSERT(!member.disabled && !member.sample_type && !member.sample_period && !member.mmap);
	CU_ASSERT(own.sample_period == 3 && !own.exclude_kernel && own.exclude_user);
	CU_ASSERT(dummy.mmap && dummy.sample_type & PERF_SAMPLE_TID &&
		  !(dummy.sample_type & PERF_SAMPLE_CALLCHAIN));
	EXPECT_TEXT(codes_of(result, PPE_WARNING), "");
	CU_ASSERT_EQUAL(resolve_from("icelake.txt", "topdown-retiring",
				     (struct perf_event_attr){ .inherit = 1 }),
			0);
	CU_ASSERT(attr_at(0).inherit && attr_at(1).inherit && !attr_at(0).sample_period);
	release();
}

static void expect_refusal(const char *machine, const char *text, struct perf_event_attr attr,
			   int number, const char *words)
{
	const struct ppe_diagnostic *verdict;

	attr.sample_period = 100000;
	CU_ASSERT_EQUAL_FATAL(resolve_from(machine, text, attr), 0);
	verdict = ppe_result_verdict(result, 0);
	CU_ASSERT(verdict && verdict->error_number == number && strstr(verdict->message, words));
}

static void verdicts_see_the_fields(void)
{
	typedef struct perf_event_attr attr;

	expect_refusal("icelake.txt", "cycles", (attr){ .sample_type = PERF_SAMPLE_REGS_USER },
		       EINVAL, "sample_regs_user");
	expect_refusal("icelake.txt", "cycles", (attr){ .use_clockid = 1, .clockid = 2 }, EINVAL,
		       "clockid");
	expect_refusal("icelake.txt", "cycles",
		       (attr){ .sample_type = PERF_SAMPLE_CALLCHAIN, .sample_max_stack = 999 },
		       EOVERFLOW, "max_stack");
	expect_refusal("icelake.txt", "{cycles,cs}:S", (attr){ .inherit = 1 }, EINVAL, "READ");
	expect_refusal("sapphirerapids-2s.txt", "cpu/mem-loads/pp",
		       (attr){ .sample_type = PERF_SAMPLE_DATA_SRC }, ENODATA, "mem-loads-aux");
	expect_refusal("amd-zen4.txt", "ibs_op//", (attr){ .exclude_idle = 1 }, EINVAL, "idle");
	release();
}

static void leaders_are_pinned(void)
{
	const struct perf_event_attr attr = { .size = sizeof(attr), .pinned = 1 };
	const struct ppe_options options = { .size = sizeof(options), .attr_template = &attr };
	const struct ppe_plan_options metric = { .size = sizeof(metric),
						 .metrics = "ipc=instructions/cycles" };

	CU_ASSERT_EQUAL_FATAL(
		resolve_from("icelake.txt", "{cycles,instructions},topdown-retiring", attr), 0);
	CU_ASSERT(attr_at(0).pinned && !attr_at(1).pinned && attr_at(2).pinned &&
		  !attr_at(3).pinned);
	EXPECT_TEXT(codes_of(result, PPE_WARNING), "");
	CU_ASSERT_EQUAL(resolve_from("icelake.txt", "r1,r2,r3,r4,r5,r6,r7,r8,r9", attr), 0);
	CU_ASSERT_PTR_NOT_NULL(strstr(codes_of(result, PPE_WARNING), "never-scheduled"));
	release();
	CU_ASSERT_EQUAL_FATAL(
		ppe_plan(fixture("icelake.txt"), "branches", &options, &metric, &result, NULL), 0);
	CU_ASSERT(attr_at(0).pinned && !attr_at(1).pinned && !attr_at(2).pinned &&
		  ppe_event_leader(ppe_result_event(result, 2)) == 0);
	release();
}

static void mistakes_are_named(void)
{
	CU_ASSERT_EQUAL(resolve_from("icelake.txt", "cs", (struct perf_event_attr){ .config = 1 }),
			-EINVAL);
	CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "sets config"));
	CU_ASSERT_EQUAL(resolve_from("icelake.txt", "cs", (struct perf_event_attr){ .size = 8 }),
			-EINVAL);
	CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "size"));
}

SUITE(template, TEST(each_event_takes_its_part), TEST(verdicts_see_the_fields),
      TEST(leaders_are_pinned), TEST(mistakes_are_named));
