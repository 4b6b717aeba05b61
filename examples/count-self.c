/*
 * Resolves an event string, and counts it over a little work.
 *
 *   cc count-self.c $(pkg-config --cflags --libs perf-parse-event)
 *   ./a.out '{cycles,instructions}:u'
 */
#include <perf-parse-event.h>

#include <stdio.h>
#include <stdlib.h>

static void print_diagnostics(const struct ppe_result *result)
{
	const struct ppe_diagnostic *diagnostic;
	char *text;

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++) {
		if (!ppe_diagnostic_render(result, diagnostic, NULL, &text))
			fputs(text, stderr);
		free(text);
	}
}

static int count(const struct ppe_result *result, struct ppe_error *error)
{
	static volatile char memory[1 << 20];
	const struct ppe_event *event;
	struct ppe_counters *counters;
	int status = ppe_counters_open(result, NULL, &counters, error);

	if (status)
		return status;
	ppe_counters_enable(counters);
	for (size_t i = 0; i < sizeof(memory); i++)
		memory[i] = 1;
	ppe_counters_disable(counters);
	ppe_counters_read(counters);
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		const struct ppe_count *count = ppe_counters_count(counters, i);

		printf("%s on %s: ", ppe_event_name(event), ppe_pmu_name(ppe_event_pmu(event)));
		if (count->counted)
			printf("%g %s\n", count->estimate * ppe_event_scale(event),
			       ppe_event_unit(event));
		else
			puts("not counted");
	}
	ppe_counters_close(counters);
	return 0;
}

int main(int argc, char **argv)
{
	struct ppe_result *result = NULL;
	struct ppe_machine *machine;
	struct ppe_error error;
	int status = ppe_machine_open(NULL, &machine, &error);

	if (!status)
		status = ppe_resolve(machine, argc > 1 ? argv[1] : "page-faults:u", NULL, &result,
				     &error);
	if (result)
		print_diagnostics(result);
	if (!status)
		status = count(result, &error);
	if (status < 0)
		fprintf(stderr, "%s\n", error.message);
	ppe_result_free(result);
	ppe_machine_close(machine);
	return status != 0;
}
