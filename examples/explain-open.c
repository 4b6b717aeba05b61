/*
 * A profiler that fills in its own attrs, and turns the kernel's bare EINVAL into a sentence.
 *
 *   cc explain-open.c $(pkg-config --cflags --libs perf-parse-event)
 *   ./a.out
 */
#include <perf-parse-event.h>

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The last of the attrs has failed with `number`, and those before it are its group. */
static void explain(const struct perf_event_attr *const *attrs, size_t count, int number)
{
	const struct ppe_diagnostic *verdict;
	struct ppe_result *result = NULL;
	struct ppe_machine *machine;
	const struct ppe_fix *fix;
	struct ppe_error error;

	fprintf(stderr, "perf_event_open: %s\n", strerror(number));
	if (ppe_machine_open(NULL, &machine, &error) ||
	    ppe_explain_open(machine, attrs, count, 0, -1, 0, number, &result, &error) < 0)
		fprintf(stderr, "%s\n", error.message);
	verdict = ppe_result_verdict(result, count - 1);
	if (verdict) {
		fprintf(stderr, "  because %s\n", verdict->message);
		for (size_t i = 0; (fix = ppe_diagnostic_fix(verdict, i)); i++)
			fprintf(stderr, "  to fix it, %s\n", fix->reason);
	}
	ppe_result_free(result);
	ppe_machine_close(machine);
}

int main(void)
{
	static struct perf_event_attr clock, faults;
	const struct perf_event_attr *const group[] = { &clock, &faults };
	long leader = -1;

	clock.size = sizeof(clock);
	clock.type = PERF_TYPE_SOFTWARE;
	clock.config = PERF_COUNT_SW_TASK_CLOCK;
	clock.exclude_kernel = 1;
	faults = clock;
	faults.config = PERF_COUNT_SW_PAGE_FAULTS;
	/* The mistake: only the leader has this. */
	clock.inherit = 1;
	for (size_t i = 0; i < 2; i++) {
		long fd = syscall(SYS_perf_event_open, group[i], 0, -1, (int)leader, 0UL);

		if (fd < 0) {
			explain(group, i + 1, errno);
			return 1;
		}
		leader = i ? leader : fd;
	}
	return 0;
}
