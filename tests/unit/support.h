/* Helpers for the CUnit suites, which run from the top of the source tree. */
#ifndef PPE_TESTS_SUPPORT_H
#define PPE_TESTS_SUPPORT_H

#include "base/arena.h"
#include "base/text.h"

#include <CUnit/Basic.h>

#define FIXTURES "tests/fixtures/sysfs-trees/"
#define TEST(function)              \
	{                           \
#function, function \
	}
#define SUITE(name, ...) CU_TestInfo name##_tests[] = { __VA_ARGS__, CU_TEST_INFO_NULL }

/* Each has a file of its name, with - for _. */
/* clang-format off */
#define SUITES(X) \
	X(base) X(parse) X(sysfs) X(pmu) X(assign) X(driver) X(intel) X(amd) X(arm) X(group) \
	X(pack) X(metric) X(api) X(flags) X(machine_options) X(resolve_options) X(provider) \
	X(embedding) X(template) X(counters) X(failed_open) X(random_strings) X(random_plans) \
	X(fault_injection) X(live_kernel)
/* clang-format on */
#define DECLARE_SUITE(name) extern CU_TestInfo name##_tests[];
SUITES(DECLARE_SUITE)

/* Why the kernel lets this user open no event, or NULL. It asks with none of the library's code. */
const char *kernel_refusal(void);

void tear_down(void);

/* Emptied after each test. */
extern struct ppe_arena *scratch;

#define EXPECT_TEXT(actual, expected) expect_text(actual, expected, __FILE__, __LINE__)
void expect_text(const char *actual, const char *expected, const char *file, int line);

/* Opened with the made-up table; closed after each test, as results are freed. */
struct ppe_machine *fixture(const char *name);
/* The same by path; NULL is the live machine. */
struct ppe_machine *machine_at(const char *path);
/* The same for a machine that a test writes out, as a one-file snapshot. */
struct ppe_machine *machine_of(const char *snapshot);
/* The same, with a provider. */
struct ppe_machine *fixture_with(const char *name, const struct ppe_provider *provider);
/* The same, with another release of Linux. */
struct ppe_machine *fixture_on(const char *name, const char *kernel);
/* A new folder, which is removed after the test. */
const char *temporary_folder(void);
void write_file(const char *path, const void *bytes, size_t size);

struct ppe_result *resolve(struct ppe_machine *machine, const char *text, uint64_t flags);
/* The canonical string, or the codes of the errors after a "!". */
const char *outcome(const struct ppe_result *result);
const char *codes_of(const struct ppe_result *result, enum ppe_severity severity);

/* For seeded tests. A test sets `seed`; below() then gives the same numbers on every run. */
extern uint64_t seed;
size_t below(size_t limit);
#define ANY_OF(list) list[below(PPE_COUNT(list))]
/* An assertion that shows the input `text` when it fails. */
#define HOLDS(condition, text)                                                                     \
	CU_assertImplementation(                                                                   \
		!!(condition), __LINE__,                                                           \
		(condition) ? "" : ppe_sprintf(scratch, "%s, for %s", #condition, text), __FILE__, \
		"", CU_FALSE)

bool same_attr(const struct ppe_event *a, const struct ppe_event *b);

#endif
