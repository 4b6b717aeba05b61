/*
 * Runs the CUnit suites that are named, or all of them but one -NAME, and prints one line.
 * A skipped test is not a pass. With PPE_NO_SKIPS set, as in CI, it fails the run.
 */
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_chosen(const char *suite, char **names)
{
	bool chosen = !*names;

	if (*names && **names == '-')
		return strcmp(*names + 1, suite) != 0;
	for (; *names; names++)
		chosen |= !strcmp(*names, suite);
	return chosen;
}

int main(int argc, char **argv)
{
#define LISTED(name) { #name, NULL, NULL, NULL, tear_down, name##_tests },
	CU_SuiteInfo suites[] = { SUITES(LISTED) CU_SUITE_INFO_NULL };
	const char *refusal = kernel_refusal(), *label = getenv("PPE_LABEL");
	unsigned int run = 0, failed = 0, skipped = 0;

	if (!argc || CU_initialize_registry() || CU_register_suites(suites))
		return 2;
	for (CU_pSuite suite = CU_get_registry()->pSuite; suite; suite = suite->pNext) {
		if (!is_chosen(suite->pName, argv + 1))
			continue;
		if (refusal && !strcmp(suite->pName, "live_kernel")) {
			printf("skipped live_kernel: perf_event_open: %s\n", refusal);
			skipped += suite->uiNumberOfTests;
			continue;
		}
		CU_run_suite(suite);
		run += CU_get_number_of_tests_run();
		failed += CU_get_number_of_tests_failed();
		for (CU_pFailureRecord failure = CU_get_failure_list(); failure;
		     failure = failure->pNext)
			printf("FAIL %s:%u: %s\n", failure->strFileName, failure->uiLineNumber,
			       failure->strCondition);
	}
	CU_cleanup_registry();
	printf("%s: %u passed, %u failed, %u skipped\n", label ? label : "unit", run - failed,
	       failed, skipped);
	return failed || !run || (skipped && getenv("PPE_NO_SKIPS"));
}
