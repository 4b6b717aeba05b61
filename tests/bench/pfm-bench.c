/*
 * Time libpfm4's event encoder, one event string per input line.
 *
 *   cc -O2 -o pfm-bench pfm-bench.c -lpfm
 *   LIBPFM_FORCE_PMU=icl ./pfm-bench ROUNDS < strings
 *
 * first_us is a string's first call; on the first line it includes
 * pfm_initialize(). warm_us is the mean of ROUNDS further calls.
 */
#include <perfmon/pfmlib_perf_event.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now_us(void)
{
	struct timespec ts;

	clock_gettime(CLOCK_MONOTONIC, &ts);
	return ts.tv_sec * 1e6 + ts.tv_nsec / 1e3;
}

static int encode(const char *event)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t arg = { .attr = &attr, .size = sizeof(arg) };

	return pfm_get_os_event_encoding(event, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &arg);
}

int main(int argc, char **argv)
{
	char *line = NULL, *end = NULL;
	size_t capacity = 0;
	long rounds = argc == 2 ? strtol(argv[1], &end, 10) : 0;

	if (rounds < 1 || *end) {
		fputs("usage: pfm-bench ROUNDS < strings\n", stderr);
		return 2;
	}
	for (bool cold = true; getline(&line, &capacity, stdin) > 0; cold = false) {
		line[strcspn(line, "\n")] = '\0';

		double start = now_us();
		if (cold && pfm_initialize() != PFM_SUCCESS) {
			fputs("pfm-bench: cannot initialize libpfm4\n", stderr);
			free(line);
			return 1;
		}
		int err = encode(line);
		double first = now_us();
		for (long i = 0; i < rounds; i++)
			encode(line);
		double last = now_us();

		printf("{\"ok\":%s,\"first_us\":%.3f,\"warm_us\":%.3f}\n", err ? "false" : "true",
		       first - start, (last - first) / rounds);
		if (err)
			fprintf(stderr, "%s: %s\n", line, pfm_strerror(err));
	}
	free(line);
	return 0;
}
