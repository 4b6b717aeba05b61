/* Resolves a vendor event with a table that is linked in, so that the program needs no file. */
#include <perf-parse-event.h>

#include <err.h>
#include <stdio.h>
#include <string.h>

#if PPE_VERSION_NUMBER < 300
#error "this needs version 0.3.0"
#endif

__asm__(".section .rodata\n"
	"table: .incbin \"events.ppe\"\n"
	"table_end:\n"
	".previous");
extern const char table[], table_end[];

int main(int argc, char **argv)
{
	struct ppe_machine_options options;
	const struct ppe_event *event;
	struct ppe_machine *machine;
	struct ppe_result *result;
	struct ppe_error error;
	ppe_pmu_kind_t kind;

	memset(&options, 0, sizeof(options));
	options.size = sizeof(options);
	options.path = argc > 1 ? argv[1] : NULL;
	options.table_bytes = table;
	options.table_size = (uintptr_t)table_end - (uintptr_t)table;
	if (argc < 3)
		return 2;
	if (ppe_machine_open(&options, &machine, &error) ||
	    ppe_plan(machine, argv[2], NULL, NULL, &result, &error))
		errx(1, "%s", error.message);
	event = ppe_result_event(result, 0);
	kind = ppe_pmu_kind(ppe_event_pmu(event));
	printf("%s %#llx\n", kind == PPE_PMU_CORE ? "core" : "other",
	       (unsigned long long)ppe_event_config(event, 0));
	ppe_result_free(result);
	ppe_machine_close(machine);
	return 0;
}
