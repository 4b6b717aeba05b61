/* What needs this machine's own kernel. */
#include "base/attr.h"
#include "count/counters.h"
#include "lib/lib.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_on_self(struct perf_event_attr *attr)
{
	return (int)syscall(SYS_perf_event_open, attr, 0, -1, -1, 0);
}

const char *kernel_refusal(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof(attr),
					.config = PERF_COUNT_SW_DUMMY,
					.exclude_kernel = 1,
					.exclude_hv = 1 };
	int fd = open_on_self(&attr);

	if (fd >= 0)
		close(fd);
	return fd < 0 && (errno == EACCES || errno == EPERM || errno == ENOSYS) ? strerror(errno) :
										  NULL;
}

static void spin(void)
{
	for (volatile int i = 0; i < 100000; i++)
		continue;
}

static void the_kernel_takes_our_attr(void)
{
	struct perf_event_attr attr;
	uint64_t count = 0;
	int fd;

	ppe_event_attr(ppe_result_event(resolve(fixture(NULL), "task-clock:u", 0), 0), &attr,
		       sizeof(attr));
	fd = open_on_self(&attr);
	CU_ASSERT_FATAL(fd >= 0);
	spin();
	CU_ASSERT(read(fd, &count, sizeof(count)) == sizeof(count) && count > 0);
	close(fd);
}

static void counters_count_only_while_enabled(void)
{
	struct ppe_counters *counters;
	uint64_t counted;

	CU_ASSERT_EQUAL_FATAL(ppe_counters_open(resolve(fixture(NULL), "{task-clock,faults}:u", 0),
						NULL, &counters, NULL),
			      0);
	CU_ASSERT(!ppe_counters_read(counters) && !ppe_counters_count(counters, 0)->raw);
	CU_ASSERT(!ppe_counters_enable(counters));
	spin();
	CU_ASSERT(!ppe_counters_disable(counters) && !ppe_counters_read(counters));
	counted = ppe_counters_count(counters, 0)->raw;
	spin();
	CU_ASSERT(counted && !ppe_counters_read(counters));
	CU_ASSERT_EQUAL(ppe_counters_count(counters, 0)->raw, counted);
	ppe_counters_close(counters);
}

static void a_region_starts_stops_and_resets(void)
{
	const char *const names[] = { "task-clock:u", "nothing", "faults:u", "duration_time" };
	double totals[PPE_COUNT(names)], first;
	struct ppe_region *region;

	CU_ASSERT_EQUAL_FATAL(ppe_region_open(names, PPE_COUNT(names), NULL, &region, NULL), 0);
	CU_ASSERT(!ppe_region_status(region, 0)->failure && ppe_region_status(region, 1)->failure);
	CU_ASSERT(!ppe_region_read(region, totals) && totals[0] == 0 && totals[3] == 0);
	CU_ASSERT(!ppe_region_start(region));
	spin();
	CU_ASSERT(!ppe_region_stop(region) && !ppe_region_read(region, totals));
	first = totals[0];
	CU_ASSERT(first > 0 && totals[1] != totals[1] && totals[2] >= 0 && totals[3] > 0);
	spin();
	CU_ASSERT(!ppe_region_read(region, totals) && totals[0] == first);
	CU_ASSERT(!ppe_region_start(region) && !ppe_region_stop(region) &&
		  !ppe_region_read(region, totals) && totals[0] > first);
	CU_ASSERT(!ppe_region_reset(region) && !ppe_region_read(region, totals) && totals[0] == 0);
	ppe_region_close(region);
}

/* The kernel's errno for the last of the attrs, each of which has the same pid, CPU and flags. */
static int open_group(const struct ppe_attr *attrs, size_t count, int pid, int cpu,
		      unsigned long flags)
{
	int fds[2] = { -1, -1 }, error = 0;

	for (size_t i = 0; i < count; i++) {
		/* The kernel writes its own size back with E2BIG. */
		struct ppe_attr copy = attrs[i];

		fds[i] = (int)syscall(SYS_perf_event_open, &copy, pid, cpu, fds[0], flags);
		error = fds[i] < 0 ? errno : 0;
	}
	for (size_t i = 0; i < count; i++)
		if (fds[i] >= 0)
			close(fds[i]);
	return error;
}

/* A fix edits the text, which decodes to the fixed attr. */
static struct ppe_attr fixed_attr(const struct ppe_result *result, const struct ppe_fix *fix,
				  size_t index)
{
	const char *text = ppe_result_text(result);
	struct ppe_result *decoded;
	struct ppe_attr attr;

	CU_ASSERT_FATAL(!ppe_decode(
		fixture(NULL),
		ppe_sprintf(scratch, "%.*s%s%s", (int)fix->start, text, fix->text, text + fix->end),
		&decoded, NULL));
	CU_ASSERT(!ppe_event_attr(ppe_result_event(decoded, index), (struct perf_event_attr *)&attr,
				  sizeof(attr)));
	ppe_result_free(decoded);
	return attr;
}

#define CLOCK .type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1, .exclude_callchain_kernel = 1
#define SIZED CLOCK, .size = sizeof(struct ppe_attr)

static void mistakes_in_a_call_get_the_kernels_errno_and_a_fix_that_opens(void)
{
	static const struct {
		struct ppe_attr attrs[2]; /* the second is left out if it is not a software event */
		bool has_fix;
		int pid, cpu;
		unsigned long flags;
	} calls[] = {
		{ { { CLOCK, .size = 8 } }, true, 0, -1, 0 },
		{ { { SIZED, .reserved_1 = 1 << 23 } }, true, 0, -1, 0 },
		{ { { SIZED, .reserved_2 = 1 } }, true, 0, -1, 0 },
		{ { { SIZED, .sample_type = 1ULL << 50 } }, true, 0, -1, 0 },
		{ { { SIZED, .read_format = 1ULL << 50 } }, true, 0, -1, 0 },
		{ { { SIZED, .sample_type = PPE_SAMPLE_BRANCH_STACK } }, true, 0, -1, 0 },
		{ { { SIZED, .sample_type = PPE_SAMPLE_BRANCH_STACK,
		      .branch_sample_type = 1ULL << 50 } },
		  true,
		  0,
		  -1,
		  0 },
		{ { { SIZED, .sample_type = PPE_SAMPLE_REGS_USER } }, true, 0, -1, 0 },
		{ { { SIZED, .sample_type = PPE_SAMPLE_REGS_INTR } }, true, 0, -1, 0 },
		{ { { SIZED, .sample_type = PPE_SAMPLE_STACK_USER, .sample_stack_user = 1001 } },
		  true,
		  0,
		  -1,
		  0 },
		{ { { SIZED, .sample_type = PPE_SAMPLE_STACK_USER, .sample_stack_user = 65536 } },
		  true,
		  0,
		  -1,
		  0 },
		{ { { SIZED, .sample_type = PPE_SAMPLE_WEIGHT | PPE_SAMPLE_WEIGHT_STRUCT } },
		  true,
		  0,
		  -1,
		  0 },
		{ { { SIZED, .sample_type = PPE_SAMPLE_READ, .inherit = 1 } }, true, 0, -1, 0 },
		{ { { SIZED, .inherit_thread = 1 } }, true, 0, -1, 0 },
		{ { { SIZED, .remove_on_exec = 1, .enable_on_exec = 1 } }, true, 0, -1, 0 },
		{ { { SIZED, .sigtrap = 1 } }, true, 0, -1, 0 },
		{ { { SIZED, .use_clockid = 1, .clockid = 2 } }, true, 0, -1, 0 },
		{ { { SIZED, .freq = 1, .sample_period = 1 << 30 } }, true, 0, -1, 0 },
		{ { { SIZED, .inherit = 1 }, { SIZED } }, true, 0, -1, 0 },
		{ { { SIZED }, { SIZED, .pinned = 1 } }, true, 0, -1, 0 },
		{ { { SIZED, .use_clockid = 1, .clockid = 1 }, { SIZED } }, true, 0, -1, 0 },
		{ { { SIZED, .sigtrap = 1, .remove_on_exec = 1 } }, false, -1, 0, 0 },
		{ { { SIZED } }, false, -1, -1, 0 },
		{ { { SIZED } }, false, 0, -2, 0 },
		{ { { SIZED } }, false, 0, 100000, 0 },
		{ { { SIZED } }, false, 0, -1, 16 },
		{ { { SIZED } }, false, 0, -1, PPE_FLAG_PID_CGROUP },
	};

	for (size_t i = 0; i < PPE_COUNT(calls); i++) {
		struct ppe_attr attrs[2] = { calls[i].attrs[0], calls[i].attrs[1] };
		const struct perf_event_attr *const pointers[] = { (void *)&attrs[0],
								   (void *)&attrs[1] };
		size_t last = attrs[1].type == PERF_TYPE_SOFTWARE;
		int error = open_group(attrs, last + 1, calls[i].pid, calls[i].cpu, calls[i].flags);
		const struct ppe_diagnostic *verdict;
		struct ppe_result *result;

		CU_ASSERT_FATAL(error);
		CU_ASSERT_FATAL(!ppe_explain_open(fixture(NULL), pointers, last + 1, calls[i].pid,
						  calls[i].cpu, calls[i].flags, 0, &result, NULL));
		verdict = ppe_result_verdict(result, last);
		EXPECT_TEXT(ppe_sprintf(scratch, "%zu: %d, %d", i,
					verdict ? verdict->error_number : 0,
					!!ppe_diagnostic_fix(verdict, 0)),
			    ppe_sprintf(scratch, "%zu: %d, %d", i, error, calls[i].has_fix));
		if (ppe_diagnostic_fix(verdict, 0)) {
			attrs[last] = fixed_attr(result, ppe_diagnostic_fix(verdict, 0), last);
			CU_ASSERT_EQUAL(open_group(attrs, last + 1, 0, -1, 0), 0);
		}
		ppe_result_free(result);
	}
}

SUITE(live_kernel, TEST(the_kernel_takes_our_attr), TEST(counters_count_only_while_enabled),
      TEST(a_region_starts_stops_and_resets),
      TEST(mistakes_in_a_call_get_the_kernels_errno_and_a_fix_that_opens));
