#include "tests/unit/support.h"
#include "lib/lib.h"
#include "pmu/machine.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static struct ppe_error_context error_context;
static struct ppe_arena arena = { .error_context = &error_context };
struct ppe_arena *scratch = &arena;

static PPE_VECTOR(struct ppe_machine *) machines;
static PPE_VECTOR(struct ppe_result *) results;
static PPE_VECTOR(const char *) folders;

void expect_text(const char *actual, const char *expected, const char *file, int line)
{
	bool same = actual && !strcmp(actual, expected);

	if (!same)
		fprintf(stderr, "%s:%d:\n  expected %s\n  actual   %s\n", file, line, expected,
			actual ? actual : "NULL");
	CU_assertImplementation(same, line, "the texts are equal", file, "", CU_FALSE);
}

static struct ppe_machine *open_machine(const char *path, const struct ppe_provider *provider,
					const char *kernel)
{
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .path = path,
						     .events_table = TEST_TABLE,
						     .provider = provider,
						     .kernel = kernel };
	struct ppe_machine *machine;

	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&options, &machine, NULL), 0);
	PPE_PUSH(scratch, &machines, machine);
	return machine;
}

struct ppe_machine *fixture_with(const char *name, const struct ppe_provider *provider)
{
	return open_machine(name ? ppe_sprintf(scratch, FIXTURES "%s", name) : NULL, provider,
			    NULL);
}

struct ppe_machine *fixture_on(const char *name, const char *kernel)
{
	return open_machine(ppe_sprintf(scratch, FIXTURES "%s", name), NULL, kernel);
}

struct ppe_machine *machine_at(const char *path)
{
	return open_machine(path, NULL, NULL);
}

struct ppe_machine *fixture(const char *name)
{
	return fixture_with(name, NULL);
}

const char *temporary_folder(void)
{
	char *path = mkdtemp(ppe_sprintf(scratch, "%s/ppe-test-XXXXXX",
					 getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp"));

	CU_ASSERT_PTR_NOT_NULL_FATAL(path);
	PPE_PUSH(scratch, &folders, path);
	return path;
}

void write_file(const char *path, const void *bytes, size_t size)
{
	FILE *file = fopen(path, "w");

	CU_ASSERT(file && fwrite(bytes, 1, size, file) == size);
	CU_ASSERT(file && !fclose(file));
}

struct ppe_machine *machine_of(const char *snapshot)
{
	const char *path = ppe_sprintf(scratch, "%s/machine.txt", temporary_folder());

	write_file(path, snapshot, strlen(snapshot));
	return machine_at(path);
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

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status;
	(void)type;
	(void)place;
	return remove(path);
}

/* Machines go first: a result must keep its own alive. */
void tear_down(void)
{
	while (machines.count)
		ppe_machine_close(machines.items[--machines.count]);
	while (results.count)
		ppe_result_free(results.items[--results.count]);
	while (folders.count)
		nftw(folders.items[--folders.count], remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	memset(&folders, 0, sizeof(folders));
	memset(&machines, 0, sizeof(machines));
	memset(&results, 0, sizeof(results));
	ppe_arena_release(scratch);
}

uint64_t seed;

size_t below(size_t limit)
{
	seed = seed * 6364136223846793005 + 1442695040888963407;
	return (seed >> 33) % limit;
}

bool same_attr(const struct ppe_event *a, const struct ppe_event *b)
{
	uint64_t x[PPE_ATTR_SIZE / 8], y[PPE_ATTR_SIZE / 8];

	ppe_event_attr(a, (struct perf_event_attr *)x, sizeof(x));
	ppe_event_attr(b, (struct perf_event_attr *)y, sizeof(y));
	return !memcmp(x, y, sizeof(x)) && ppe_event_pmu(a) == ppe_event_pmu(b);
}
