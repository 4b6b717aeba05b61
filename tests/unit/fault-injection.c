/* Fails each allocation and each read in turn. The linker sends the library's calls here. */
#include "count/counters.h"
#include "lib/lib.h"
#include "tests/unit/support.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static long countdown;
static bool fired;

/* Makes the nth call from now fail, or none if n is 0. Returns whether one has since last time. */
static bool fail_nth_call(long n)
{
	bool before = fired;

	countdown = n;
	fired = false;
	return before;
}

static bool fails_with(int error)
{
	if (!countdown || --countdown)
		return false;
	fired = true;
	errno = error;
	return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define WRAP(type, name, parameters, arguments, error, failure)               \
	type __real_##name parameters;                                        \
	type __wrap_##name parameters;                                        \
	type __wrap_##name parameters                                         \
	{                                                                     \
		return fails_with(error) ? failure : __real_##name arguments; \
	}

/* clang-format off */
WRAP(void *, malloc, (size_t size), (size), ENOMEM, NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), ENOMEM, NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), ENOMEM, NULL)
WRAP(ssize_t, read, (int fd, void *buffer, size_t size), (fd, buffer, size), EIO, -1)
WRAP(void *, mmap64, (void *at, size_t size, int access, int flags, int fd, off_t offset),
     (at, size, access, flags, fd, offset), ENOMEM, MAP_FAILED)
WRAP(long, syscall, (long n, long a, long b, long c, long d, long e), (n, a, b, c, d, e), EIO, -1)
/* clang-format on */
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

static int open_descriptors(void)
{
	DIR *folder = opendir("/proc/self/fd");
	int count = 0;

	while (folder && readdir(folder))
		count++;
	return folder && !closedir(folder) ? count : -1;
}

static int take(int status, struct ppe_result **result, size_t *digest)
{
	char *text = NULL;

	if (status >= 0)
		status = ppe_result_canonical(*result, &text);
	if (status >= 0)
		*digest = *digest * 31 + strlen(text) +
			  1000 * ppe_result_diagnostic_count(*result) +
			  (ppe_result_output(*result) ? strlen(ppe_result_output(*result)) : 0);
	free(text);
	ppe_result_free(*result);
	return status < 0 ? status : 0;
}

/* Some calls on a machine. Returns 0 or the first failure, and adds their answers to the digest. */
typedef int workload(struct ppe_machine *machine, const char *text, size_t *digest);

static int resolve_and_print(struct ppe_machine *machine, const char *text, size_t *digest)
{
	static const char log[] =
		"# pmu mappings: uprobe = 77\nperf_event_open({type=1, config=3, inherit_thread=1}, 0, 1, -1, 0) = -1 EINVAL";
	const struct ppe_list_options list = { .size = sizeof(list), .pmu = "uprobe" }, search = {
		.size = sizeof(search), .flags = PPE_LIST_BEST, .search = "L2 misses"
	};
	const struct ppe_options describe = { .size = sizeof(describe), .flags = PPE_DESCRIBE };
	struct ppe_result *result;
	int status = take(ppe_resolve(machine, text, &describe, &result, NULL), &result, digest);

	if (!status)
		status = take(ppe_search(machine, &search, NULL, &result, NULL), &result, digest);
	if (!status)
		status = take(ppe_migrate(machine, "default_core/cycles/,instrutions", NULL,
					  &result, NULL),
			      &result, digest);
	if (!status)
		status = take(ppe_emit(machine, "cycles", NULL, &result, NULL), &result, digest);
	if (!status)
		status = take(ppe_decode(machine, log, &result, NULL), &result, digest);
	return status ? status : take(ppe_list(machine, &list, &result, NULL), &result, digest);
}

static int plan_and_compute(struct ppe_machine *machine, const char *metrics, size_t *digest)
{
	static const char output[] = "100,,slots,1,100.00\n40,,topdown-fe-bound,1,100.00\n";
	const struct ppe_plan_options options = { .size = sizeof(options),
						  .flags = PPE_PLAN_EMIT,
						  .metrics = metrics };
	struct ppe_result *plan, *result;
	double counts[16], value;
	int status = ppe_plan(machine, "", NULL, &options, &plan, NULL);

	if (!status)
		status = take(
			ppe_counts_from_perf(plan, output, strlen(output), counts, &result, NULL),
			&result, digest);
	if (!status) {
		long before = countdown;

		CU_ASSERT(ppe_metric_value(ppe_result_metric(plan, 0), counts, &value) &&
			  value == 40);
		CU_ASSERT(ppe_metric_threshold(ppe_result_metric(plan, 0), counts) ==
			  PPE_THRESHOLD_PASSED);
		/* Those two have allocated nothing. */
		CU_ASSERT_EQUAL(countdown, before);
	}
	return take(status, &plan, digest);
}

static int capture_as_snapshot(struct ppe_machine *machine, const char *unused, size_t *digest)
{
	struct ppe_result *result;

	(void)unused;
	return take(ppe_capture(machine, NULL, &result, NULL), &result, digest);
}

static size_t files_seen;

static int count_and_remove(const char *path, const struct stat *status, int kind,
			    struct FTW *place)
{
	(void)kind;
	files_seen += 1 + (S_ISREG(status->st_mode) ? status->st_size : 0);
	return place->level ? remove(path) : 0;
}

/* The directory must be there whole, or nothing at all. */
static int capture_as_directory(struct ppe_machine *machine, const char *folder, size_t *digest)
{
	struct ppe_result *result;
	char path[PATH_MAX];
	int status;

	CU_ASSERT(snprintf(path, sizeof(path), "%s/capture", folder) < (int)sizeof(path));
	status = ppe_capture(machine, path, &result, NULL);
	ppe_result_free(result);
	files_seen = 0;
	nftw(folder, count_and_remove, 8, FTW_DEPTH | FTW_PHYS);
	CU_ASSERT(!status || files_seen == 1);
	*digest += files_seen;
	return status;
}

/* Descriptors are real, so that a leak shows. */
static int sound_open(void *context, const struct perf_event_attr *attr, int pid, int cpu,
		      int group_fd, unsigned long flags)
{
	(void)context, (void)attr, (void)pid, (void)cpu, (void)group_fd, (void)flags;
	return open("/dev/null", O_RDONLY | O_CLOEXEC);
}

/* A kernel whose calls fail in their turn too. */
static int faulty_open(void *context, const struct perf_event_attr *attr, int pid, int cpu,
		       int group_fd, unsigned long flags)
{
	return fails_with(EIO) ? -EIO : sound_open(context, attr, pid, cpu, group_fd, flags);
}

/* Every group of the test has two events. */
static long faulty_read(void *context, int fd, void *buffer, size_t size)
{
	const uint64_t reading[] = { 2, 1000, 1000, 7, 9 };

	(void)context, (void)fd;
	CU_ASSERT_FATAL(size >= sizeof(reading));
	memcpy(buffer, reading, sizeof(reading));
	return fails_with(EIO) ? -EIO : (long)sizeof(reading);
}

static int faulty_ioctl(void *context, int fd, unsigned long request, unsigned long argument)
{
	(void)context, (void)fd, (void)request, (void)argument;
	return fails_with(EIO) ? -EIO : 0;
}

static int real_close(void *context, int fd)
{
	(void)context;
	return close(fd);
}

static int count(struct ppe_machine *machine, const char *text, size_t *digest)
{
	static const struct ppe_syscalls calls = { sizeof(calls), NULL,		faulty_open,
						   faulty_read,	  faulty_ioctl, real_close };
	const struct ppe_open_options options = { .size = sizeof(options),
						  .flags = PPE_OPEN_SYSTEM_WIDE,
						  .syscalls = &calls };
	struct ppe_counters *counters = NULL;
	struct ppe_result *result;
	int status = ppe_resolve(machine, text, NULL, &result, NULL);

	if (!status)
		status = ppe_counters_open(result, &options, &counters, NULL);
	if (!status)
		status = ppe_counters_enable(counters);
	if (!status)
		status = ppe_counters_read(counters);
	if (!status)
		status = ppe_counters_disable(counters);
	for (size_t i = 0; !status && ppe_counters_count(counters, i); i++)
		*digest = *digest * 31 + ppe_counters_count(counters, i)->raw;
	ppe_counters_close(counters);
	ppe_result_free(result);
	return status;
}

/* The kernel's calls do not fail here, since a region gives their failures to its names. */
static int open_region(struct ppe_machine *machine, const char *text, size_t *digest)
{
	static const struct ppe_syscalls calls = { sizeof(calls), NULL,		sound_open,
						   faulty_read,	  faulty_ioctl, real_close };
	const char *const names[] = { text, "nothing", "cs" };
	const struct ppe_open_options opening = { .size = sizeof(opening), .syscalls = &calls };
	const struct ppe_region_options options = { sizeof(options), machine, NULL, &opening };
	struct ppe_region *region;
	int status = ppe_region_open(names, PPE_COUNT(names), &options, &region, NULL);

	if (!status)
		*digest += ppe_result_event_count(ppe_region_result(region)) +
			   strlen(ppe_region_status(region, 1)->failure);
	ppe_region_close(region);
	return status;
}

static void fail_each_call(const char *path, workload *use, const char *text)
{
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .path = path,
						     .events_table = TEST_TABLE };
	int descriptors = open_descriptors();
	size_t expected = 0;
	long nth = 0;

	for (bool failed = true; failed; nth++) {
		struct ppe_machine *machine;
		size_t digest = 0;
		int status;

		fail_nth_call(nth);
		status = ppe_machine_open(&options, &machine, NULL);
		if (!status)
			status = use(machine, text, &digest);
		failed = fail_nth_call(0);
		CU_ASSERT(failed ? status == -ENOMEM || status == -EIO : !status);
		/* A failure must not be cached: the same machine now gives the whole answer. */
		if (machine && failed) {
			digest = 0;
			CU_ASSERT_EQUAL(use(machine, text, &digest), 0);
		}
		expected = nth ? expected : digest;
		CU_ASSERT(!machine || digest == expected);
		ppe_machine_close(machine);
		failed |= !nth;
	}
	CU_ASSERT(nth > 10 && expected && open_descriptors() == descriptors);
}

static void in_a_directory(void)
{
	fail_each_call(FIXTURES "qemu-biglittle-6.1", resolve_and_print,
		       "{cycles,standard,cs},sched:sched_wa*");
}

static void in_a_snapshot(void)
{
	fail_each_call(FIXTURES "icelake.txt", resolve_and_print,
		       "topdown-retiring,{low.n0,any.one},power/energy-pkg/u");
}

static void while_capturing(void)
{
	fail_each_call(FIXTURES "vm-no-pmu", capture_as_snapshot, NULL);
	fail_each_call(FIXTURES "vm-no-pmu", capture_as_directory, temporary_folder());
}

static void while_planning(void)
{
	fail_each_call(FIXTURES "icelake.txt", plan_and_compute, "td_front,Pipeline,Odd");
}

static void while_counting(void)
{
	fail_each_call(FIXTURES "rk3399", count, "{cycles,cs}");
	fail_each_call(FIXTURES "rk3399", open_region, "cycles");
}

SUITE(fault_injection, TEST(in_a_directory), TEST(in_a_snapshot), TEST(while_capturing),
      TEST(while_planning), TEST(while_counting));
