/*
 * Counts a few events over a little work. Arguments name other events.
 *
 *   cc count-self.c $(pkg-config --cflags --libs perf-parse-event)
 *   ./a.out cycles:u instructions:u
 */
#include <perf-parse-event.h>

#include <err.h>
#include <stdio.h>

enum { MOST_NAMES = 64 };

static void work(void)
{
	static volatile char memory[1 << 20];

	for (size_t i = 0; i < sizeof(memory); i++)
		memory[i] = 1;
}

int main(int argc, char **argv)
{
	static const char *const usual[] = { "cycles:u", "instructions:u", "page-faults:u" };
	const char *const *names = argc > 1 ? (const char *const *)argv + 1 : usual;
	const size_t count = argc > 1 ? (size_t)argc - 1 : sizeof(usual) / sizeof(*usual);
	struct ppe_region *region;
	struct ppe_error error;
	double totals[MOST_NAMES];
	size_t counted = 0;

	if (count > MOST_NAMES)
		errx(2, "give at most %d names", MOST_NAMES);
	if (ppe_region_open(names, count, NULL, &region, &error))
		errx(1, "%s", error.message);
	ppe_region_start(region);
	work();
	ppe_region_stop(region);
	ppe_region_read(region, totals);
	for (size_t i = 0; i < count; i++) {
		const struct ppe_name_status *status = ppe_region_status(region, i);

		if (status->failure) {
			warnx("%s: %s", names[i], status->failure);
			continue;
		}
		printf("%s: %.15g%s%s\n", names[i], totals[i], *status->unit ? " " : "",
		       status->unit);
		if (status->warning)
			warnx("%s: %s", names[i], status->warning);
		counted++;
	}
	ppe_region_close(region);
	return !counted;
}
