#include "tests/fuzz/common.h"
#include "lib/lib.h"

#include "decode/log.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(bool condition)
{
	if (!condition)
		abort();
}

struct ppe_machine *some_fixture(uint8_t choice)
{
	static const char *const names[] = { "icelake.txt",  "alderlake.txt",	  "rk3399",
					     "apple-m1",     "power10.txt",	  "damaged.txt",
					     "amd-zen4.txt", "qemu-biglittle-6.1" };
	static struct ppe_machine *machines[8];
	char path[128];
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .path = path,
						     .events_table = TEST_TABLE };

	snprintf(path, sizeof(path), "tests/fixtures/sysfs-trees/%s", names[choice % 8]);
	require(machines[choice % 8] || !ppe_machine_open(&options, &machines[choice % 8], NULL));
	return machines[choice % 8];
}

const char *as_file(const uint8_t *data, size_t size)
{
	static char path[64];
	static int fd = -1;

	if (fd < 0)
		fd = memfd_create("input", 0);
	require(!ftruncate(fd, 0) && pwrite(fd, data, size, 0) == (ssize_t)size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return path;
}

static void examine_diagnostic(const struct ppe_result *result,
			       const struct ppe_diagnostic *diagnostic)
{
	size_t length = strlen(diagnostic->message);
	const struct ppe_fix *fix;
	char *text;

	require(length && ppe_escape(diagnostic->message, 0, NULL, 0) == length);
	require(diagnostic->start <= diagnostic->end &&
		diagnostic->end <= strlen(ppe_result_text(result)));
	for (size_t i = 0; (fix = ppe_diagnostic_fix(diagnostic, i)); i++)
		require(fix->start <= fix->end && fix->end <= strlen(ppe_result_text(result)));
	require(!ppe_diagnostic_render(result, diagnostic, NULL, &text) && !strchr(text, '\033'));
	free(text);
}

static void examine_metrics(const struct ppe_result *result)
{
	size_t count = ppe_result_event_count(result);
	double *counts = calloc(count + 1, sizeof(*counts)), value;
	const struct ppe_metric *metric;

	require(counts);
	for (size_t i = 0; i < count; i++) {
		const struct ppe_placement *placement = ppe_result_placement(result, i);

		require(!placement ||
			(placement->pmu && placement->pmu->lower_bound <= placement->pmu->groups));
		counts[i] = (double)i;
	}
	for (size_t i = 0; (metric = ppe_result_metric(result, i)); i++) {
		for (size_t j = 0; j < metric->event_count; j++)
			require(metric->events[j] < count);
		require(!ppe_metric_value(metric, counts, &value) ||
			(isfinite(value) && !metric->unavailable));
		ppe_metric_threshold(metric, counts);
	}
	free(counts);
}

void examine(int status, struct ppe_result *result)
{
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_event *event;
	uint64_t attr[PPE_ATTR_SIZE / 8];
	char *text;

	if (status < 0)
		return;
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		examine_diagnostic(result, diagnostic);
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		require(ppe_event_leader(event) <= i && ppe_event_name(event));
		require(!ppe_event_attr(event, (struct perf_event_attr *)attr, sizeof(attr)));
		ppe_event_description(event);
		ppe_event_written_bits(event, 0);
		require(!ppe_event_calls(event) || ppe_event_calls(event)->answer != PPE_FAILED ||
			ppe_result_verdict(result, i));
	}
	examine_metrics(result);
	require(ppe_result_ok(result) == !status);
	ppe_result_canonical(result, &text);
	free(text);
	ppe_result_free(result);
}

void exercise(const struct ppe_machine_options *options)
{
	const struct ppe_options keep_going = { .size = sizeof(keep_going),
						.flags = PPE_KEEP_GOING };
	const struct ppe_plan_options all_metrics = { .size = sizeof(all_metrics),
						      .metrics =
							      "all,x=#num_cores+#num_dies+#slots" };
	const struct ppe_list_options search = { .size = sizeof(search), .search = "misses" };
	struct ppe_machine *machine;
	struct ppe_result *result;
	int status;

	if (ppe_machine_open(options, &machine, NULL))
		return;
	status = ppe_emit(
		machine,
		"{cycles,low.n0,far.hit,cs},topdown-retiring,*/event=1/,odd/good/,*:*,slts,mem:8",
		&keep_going, &result, NULL);
	examine(status, result);
	status = ppe_list(machine, NULL, &result, NULL);
	examine(status, result);
	status = ppe_plan(machine, "", &keep_going, &all_metrics, &result, NULL);
	examine(status, result);
	status = ppe_search(machine, &search, NULL, &result, NULL);
	examine(status, result);
	status = ppe_list_metrics(machine, NULL, NULL, &result, NULL);
	examine(status, result);
	status = ppe_decode(machine, "r1d1,11:1", &result, NULL);
	examine(status, result);
	status = ppe_lint(machine, 0, &result, NULL);
	examine(status, result);
	status = ppe_capture(machine, NULL, &result, NULL);
	examine(status, result);
	ppe_machine_close(machine);
}

void decode_and_free(struct ppe_log *log, uint8_t choice)
{
	struct ppe_result *result;
	int status = ppe_decode_log(some_fixture(choice), log, choice & 8 ? PPE_DECODE_STAND_IN : 0,
				    &result, NULL);

	ppe_log_free(log);
	examine(status, result);
}

void decode_with_reader(void (*read_text)(struct ppe_log *), const uint8_t *data, size_t size)
{
	struct ppe_log *log;

	if (!size)
		return;
	require(!ppe_log_from_text("", &log, NULL));
	log->text = ppe_strndup(&log->arena, (const char *)data + 1, size - 1);
	read_text(log);
	decode_and_free(log, data[0]);
}
