#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>

static struct ppe_trap trap;
static struct ppe_arena arena = { .trap = &trap };
struct ppe_arena *scratch = &arena;

static PPE_VECTOR(struct ppe_machine *) machines;
static PPE_VECTOR(struct ppe_result *) results;

void expect_text(const char *actual, const char *expected, const char *file, int line)
{
	bool same = actual && !strcmp(actual, expected);

	if (!same)
		fprintf(stderr, "%s:%d:\n  expected %s\n  actual   %s\n", file, line, expected,
			actual ? actual : "NULL");
	CU_assertImplementation(same, line, "the texts are equal", file, "", CU_FALSE);
}

struct ppe_machine *fixture(const char *name)
{
	const struct ppe_machine_options options = {
		.size = sizeof(options),
		.events_table = TEST_TABLE,
		.path = name ? ppe_sprintf(scratch, FIXTURES "%s", name) : NULL
	};
	struct ppe_machine *machine;

	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&options, &machine, NULL), 0);
	PPE_PUSH(scratch, &machines, machine);
	return machine;
}

struct ppe_result *resolve(struct ppe_machine *machine, const char *text, uint64_t flags)
{
	const struct ppe_options options = { .size = sizeof(options), .flags = flags };
	struct ppe_result *result;

	CU_ASSERT_FATAL(ppe_resolve(machine, text, &options, &result, NULL) >= 0);
	PPE_PUSH(scratch, &results, result);
	return result;
}

const char *codes_of(const struct ppe_result *result, enum ppe_severity severity)
{
	struct ppe_buffer codes = { .arena = scratch };
	const struct ppe_diagnostic *diagnostic;

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		if (diagnostic->severity == severity)
			ppe_append_item(&codes, " ", diagnostic->code);
	return ppe_buffer_text(&codes);
}

const char *outcome(const struct ppe_result *result)
{
	const char *copy;
	char *text;

	if (!ppe_result_ok(result))
		return ppe_sprintf(scratch, "!%s", codes_of(result, PPE_ERROR));
	ppe_result_canonical(result, &text);
	copy = ppe_strdup(scratch, text);
	free(text);
	return copy;
}

/* Machines go first: a result must keep its own alive. */
static void tear_down(void)
{
	while (machines.count)
		ppe_machine_close(machines.items[--machines.count]);
	while (results.count)
		ppe_result_free(results.items[--results.count]);
	memset(&machines, 0, sizeof(machines));
	memset(&results, 0, sizeof(results));
	ppe_arena_release(scratch);
}

int main(int argc, char **argv)
{
#define LISTED(name) { #name, NULL, NULL, NULL, tear_down, name##_tests }
	CU_SuiteInfo suites[] = { LISTED(base),	 LISTED(parse),	    LISTED(sysfs), LISTED(pmu),
				  LISTED(group), LISTED(api),	    LISTED(open),  LISTED(property),
				  LISTED(fault), CU_SUITE_INFO_NULL };
	unsigned int failures;

	if (CU_initialize_registry() || CU_register_suites(suites) ||
	    (argc > 1 && !CU_get_suite(argv[1])))
		return 2;
	if (argc > 1)
		CU_basic_run_suite(CU_get_suite(argv[1]));
	else
		CU_basic_run_tests();
	failures = CU_get_number_of_failures();
	CU_cleanup_registry();
	return failures != 0;
}
