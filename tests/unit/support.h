/* Helpers for the CUnit suites, which run from the top of the source tree. */
#ifndef PPE_TESTS_SUPPORT_H
#define PPE_TESTS_SUPPORT_H

#include "base/buffer.h"
#include "base/vector.h"

#include <CUnit/Basic.h>

#define FIXTURES "tests/fixtures/sysfs-trees/"
#define TEST(function)              \
	{                           \
#function, function \
	}
#define SUITE(name, ...) CU_TestInfo name##_tests[] = { __VA_ARGS__, CU_TEST_INFO_NULL }

extern CU_TestInfo base_tests[], parse_tests[], sysfs_tests[], pmu_tests[], group_tests[],
	api_tests[], open_tests[], property_tests[], fault_tests[];

/* Emptied after each test. */
extern struct ppe_arena *scratch;

#define EXPECT_TEXT(actual, expected) expect_text(actual, expected, __FILE__, __LINE__)
void expect_text(const char *actual, const char *expected, const char *file, int line);

/* Opened with the made-up table; closed after each test, as results are freed. */
struct ppe_machine *fixture(const char *name);
struct ppe_result *resolve(struct ppe_machine *machine, const char *text, uint64_t flags);
/* The canonical string, or the codes of the errors after a "!". */
const char *outcome(const struct ppe_result *result);
const char *codes_of(const struct ppe_result *result, enum ppe_severity severity);

#endif
