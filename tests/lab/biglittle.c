/* Runs under a real arm64 kernel with Cortex-A53s on CPUs 0-1 and Cortex-A72s on CPUs 2-3. */
#include "perf-parse-event.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ANY_OF(array) array[below(COUNT_OF(array))]

enum { A53_CPU = 1, A72_CPU = 3, BOTH = -1, GENERATED = 1000 };

static struct ppe_machine *machine;
static int passed, failed;

static void check(bool holds, const char *what, const char *text)
{
	passed += holds;
	failed += !holds;
	if (!holds)
		printf("FAIL %s: %s\n", text, what);
}

static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
}

static void spin(void)
{
	for (volatile int i = 0; i < 5000000; i++)
		continue;
}

/* Counts some work on a CPU. Bit N of the answer says that event N counted. */
static unsigned int counted(const char *text, int cpu)
{
	struct ppe_counters *counters = NULL;
	const struct ppe_count *count;
	struct ppe_result *result;
	struct ppe_error error = { .message = "rejected" };
	unsigned int mask = 0;

	if (ppe_resolve(machine, text, NULL, &result, &error) ||
	    ppe_counters_open(result, NULL, &counters, &error)) {
		check(false, error.message, text);
		return 0;
	}
	move_to(cpu == BOTH ? A53_CPU : cpu);
	ppe_counters_enable(counters);
	spin();
	move_to(cpu == BOTH ? A72_CPU : cpu);
	spin();
	ppe_counters_disable(counters);
	check(!ppe_counters_read(counters), "reads", text);
	for (size_t i = 0; (count = ppe_counters_count(counters, i)); i++) {
		mask |= (count->raw > 0) << i;
		/* Taking the other core type's time for multiplexing would double it. */
		check(count->estimate <= 1.2 * (double)count->raw, "is not inflated", text);
	}
	ppe_counters_close(counters);
	ppe_result_free(result);
	return mask;
}

static void check_counting(void)
{
	static const struct {
		const char *text;
		unsigned int on_a53, on_a72;
	} cases[] = {
		{ "armv8_cortex_a53/cpu_cycles/", 1, 0 },
		{ "armv8_cortex_a53/hw:cycles/", 1, 0 },
		{ "armv8_cortex_a72/cpu_cycles/", 0, 1 },
		{ "armv8_cortex_a72/hw:cycles/", 0, 1 },
		{ "cycles", 1, 2 },
		{ "{armv8_cortex_a53/cpu_cycles/,armv8_cortex_a72/cpu_cycles/}", 1, 2 },
		{ "{cycles,cpu_cycles,task-clock}", 7, 7 << 3 },
	};
	struct ppe_result *result;

	check(ppe_resolve(machine, "armv8_cortex_a53/cycles/", NULL, &result, NULL) == PPE_REJECTED,
	      "is rejected", "armv8_cortex_a53/cycles/");
	ppe_result_free(result);
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		check(counted(cases[i].text, A53_CPU) == cases[i].on_a53, "on an A53",
		      cases[i].text);
		check(counted(cases[i].text, A72_CPU) == cases[i].on_a72, "on an A72",
		      cases[i].text);
		check(counted(cases[i].text, BOTH) == (cases[i].on_a53 | cases[i].on_a72),
		      "on both", cases[i].text);
	}
}

static size_t below(size_t limit)
{
	static uint64_t seed = 1;

	seed = seed * 6364136223846793005 + 1442695040888963407;
	return (seed >> 33) % limit;
}

static void generate(char *text, size_t size)
{
	static const char *const usual[] = { "cycles",
					     "cpu_cycles",
					     "armv8_cortex_a53/event=0x8/",
					     "armv8_cortex*/event=0x3/",
					     "armv8_cortex*/event=0x4,long/",
					     "armv8_cortex_a72/hw:cycles/",
					     "cpu_cycles/long/",
					     "cs",
					     "r10" };
	static const char *const odd[] = {
		"instructions",
		"ref-cycles",
		"branches",
		"bus-cycles",
		"L1-dcache-loads",
		"L1-dcache-stores",
		"L1-dcache-prefetch-misses",
		"dTLB-load-misses",
		"node-loads",
		"node-load-misses",
		"LLC-loads",
		"r1e",
		"0:0x800000000",
		"0:0x100000000",
		"0:10",
		"3:7",
		"77:0",
		"cycles:I",
		"cycles:D",
		"cs:e",
		"cycles:pp",
		"cycles:uH",
		"mem:0x1000/8:r",
		"mem:0x1001/3:w",
		"mem:0x1000/9",
		"mem:0x1000:wx",
		"mem:0x1002:x",
		"mem:0xffff800000000000:u",
		"sched:sched_switch",
		"task-clock:S",
	};
	size_t members = below(3) ? 1 + below(10) : 1, length = snprintf(text, size, "{");
	bool has_breakpoint = false;

	for (size_t i = 0; i < members; i++) {
		const char *event = members == 1 || !below(12) ? ANY_OF(odd) : ANY_OF(usual);

		/* How many breakpoints a CPU has is not in sysfs. */
		if (!strncmp(event, "mem:", 4) && has_breakpoint)
			event = "cs";
		has_breakpoint |= !strncmp(event, "mem:", 4);
		length += snprintf(text + length, size - length, "%s%s", event,
				   i + 1 < members ? "," : "}");
	}
}

/* Returns how many of the string's groups the kernel refused. */
static int check_prediction(const char *text)
{
	const struct ppe_open_options probe = { .size = sizeof(probe), .flags = PPE_OPEN_PROBE };
	struct ppe_counters *counters;
	struct ppe_result *result;
	const struct ppe_event *event;
	int predicted = 0, refused = 0;

	if (ppe_resolve(machine, text, NULL, &result, NULL) ||
	    ppe_counters_open(result, &probe, &counters, NULL)) {
		check(false, "resolves and probes", text);
		return 0;
	}
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		const struct ppe_event *next = ppe_result_event(result, i + 1);
		const struct ppe_count *count = ppe_counters_count(counters, i);

		if (!predicted && ppe_result_verdict(result, i))
			predicted = ppe_result_verdict(result, i)->error_number;
		if (next && ppe_event_leader(next) == ppe_event_leader(event))
			continue;
		check(predicted == count->error_number,
		      count->failure ? count->failure : "opens, against the prediction", text);
		refused += count->error_number != 0;
		predicted = 0;
	}
	ppe_counters_close(counters);
	ppe_result_free(result);
	return refused;
}

int main(void)
{
	struct utsname kernel;
	int refused = 0;
	char text[512];

	if (uname(&kernel) || ppe_machine_open(NULL, &machine, NULL))
		return 1;
	check_counting();
	for (int i = 0; i < GENERATED; i++) {
		generate(text, sizeof(text));
		refused += check_prediction(text);
	}
	check(refused > GENERATED / 10, "some are refused", "the generated groups");
	printf("Linux %s: %d generated strings, %d groups refused\n", kernel.release, GENERATED,
	       refused);
	printf("biglittle: %d passed, %d failed\n", passed, failed);
	return failed != 0;
}
