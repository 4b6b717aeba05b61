/* What needs this machine's own kernel. */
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

SUITE(live, TEST(the_kernel_takes_our_attr), TEST(counters_count_only_while_enabled));
