/* Fails each allocation and each read in turn. The linker sends the library's calls here. */
#include "tests/unit/support.h"

#include <dirent.h>
#include <errno.h>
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
WRAP(void *, mmap, (void *at, size_t size, int access, int flags, int fd, off_t offset),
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

static int use(struct ppe_machine *machine, const char *text, size_t *digest)
{
	const struct ppe_list_options list = { .size = sizeof(list), .pmu = "uprobe" };
	struct ppe_result *result;
	int status = take(ppe_resolve(machine, text, NULL, &result, NULL), &result, digest);

	if (!status)
		status = take(ppe_migrate(machine, "default_core/cycles/,instrutions", NULL,
					  &result, NULL),
			      &result, digest);
	if (!status)
		status = take(ppe_emit(machine, "cycles", NULL, &result, NULL), &result, digest);
	if (!status)
		status = take(ppe_decode(machine, "type=1 config=3", &result, NULL), &result,
			      digest);
	return status ? status : take(ppe_list(machine, &list, &result, NULL), &result, digest);
}

static void fail_each_call(const char *path, const char *text)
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
	CU_ASSERT(nth > 10 && open_descriptors() == descriptors);
}

static void in_a_directory(void)
{
	fail_each_call(FIXTURES "qemu-biglittle-6.1", "{cycles,standard,cs},sched:sched_wa*");
}

static void in_a_snapshot(void)
{
	fail_each_call(FIXTURES "icelake.txt",
		       "topdown-retiring,{low.n0,any.one},power/energy-pkg/u");
}

SUITE(fault, TEST(in_a_directory), TEST(in_a_snapshot));
