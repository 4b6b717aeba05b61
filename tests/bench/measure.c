/*
 * Times the library on the string that standard input holds. run.py drives it.
 *
 *   measure MACHINE TABLE ROUNDS
 *
 * An empty MACHINE is the live one.
 * first_us runs from opening the machine to the first answer; warm_us is the mean of ROUNDS more.
 */
#include "perf-parse-event.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now_us(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

/* Like the peers, it ends with filled attrs. Returns how many. */
static size_t resolve(struct ppe_machine *machine, const char *text)
{
	uint64_t attr[PPE_ATTR_SIZE / 8];
	const struct ppe_event *event;
	struct ppe_result *result;
	size_t count = 0;

	if (ppe_resolve(machine, text, NULL, &result, NULL) < 0)
		exit(1);
	for (; (event = ppe_result_event(result, count)); count++)
		ppe_event_attr(event, (struct perf_event_attr *)attr, sizeof(attr));
	ppe_result_free(result);
	return count;
}

/* getrusage() would include what the parent had before the exec. */
static long peak_kib(void)
{
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];
	long peak = 0;

	while (status && fgets(line, sizeof(line), status))
		if (!strncmp(line, "VmHWM:", 6))
			peak = strtol(line + 6, NULL, 10);
	return status && !fclose(status) ? peak : 0;
}

int main(int argc, char **argv)
{
	struct ppe_machine_options options = { .size = sizeof(options) };
	long rounds = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
	struct ppe_machine *machine;
	double start, first;
	size_t size = 0, events;
	char *text = NULL;

	if (rounds < 1 || getline(&text, &size, stdin) < 0)
		return 2;
	options.path = *argv[1] ? argv[1] : NULL;
	options.events_table = argv[2];
	start = now_us();
	if (ppe_machine_open(&options, &machine, NULL))
		return 1;
	events = resolve(machine, text);
	first = now_us();
	for (long i = 0; i < rounds; i++)
		resolve(machine, text);
	printf("{\"events\":%zu,\"first_us\":%.1f,\"warm_us\":%.3f,", events, first - start,
	       (now_us() - first) / (double)rounds);
	printf("\"peak_kib\":%ld}\n", peak_kib());
	ppe_machine_close(machine);
	free(text);
	return 0;
}
