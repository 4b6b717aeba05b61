/*
 * Runs inside a lab's kernel.
 *
 *   guest capture          prints the machine
 *   guest answer FILE      opens the attrs in FILE with no help from the library; see kernel.py
 *   guest select FILE      opens each alone, and prints what the driver selects; see maps.py
 *   guest count CPU TEXT   counts the events through the library, running on that CPU or on "all"
 */
#include "base/attr.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_GROUPS = 256, MOST_MEMBERS = 32 };

struct group {
	struct {
		uint32_t count, cpu, whole_cpu;
	} head;
	struct ppe_attr attrs[MOST_MEMBERS];
	int fds[MOST_MEMBERS];
	uint32_t opened;
	int error;
	bool ran;
	uint32_t counted; /* bit N is set if member N counted */
};

static _Noreturn void fail(const char *what, const char *why)
{
	printf("guest: %s: %s\n", what, why);
	exit(1);
}

static void move_to(uint32_t cpu)
{
	static uint32_t bound_to = UINT32_MAX;
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (bound_to != cpu && sched_setaffinity(0, sizeof(set), &set))
		fail("sched_setaffinity", strerror(errno));
	bound_to = cpu;
}

/* As perf stat does it for a command. Arm's drivers pass over a leader that nothing will enable. */
static void open_group(struct group *group)
{
	group->error = 0;
	move_to(group->head.cpu);
	for (group->opened = 0; group->opened < group->head.count; group->opened++) {
		struct ppe_attr *attr = &group->attrs[group->opened];
		long fd;

		attr->size = sizeof(*attr);
		attr->disabled = attr->enable_on_exec = !group->opened;
		attr->read_format =
			PPE_FORMAT_GROUP | PPE_FORMAT_TIME_ENABLED | PPE_FORMAT_TIME_RUNNING;
		fd = syscall(SYS_perf_event_open, attr, group->head.whole_cpu ? -1 : 0,
			     group->head.cpu, group->opened ? group->fds[0] : -1, 0);
		if (fd < 0) {
			group->error = errno;
			break;
		}
		group->fds[group->opened] = (int)fd;
	}
}

static void close_group(struct group *group)
{
	for (uint32_t i = group->opened; i--;)
		close(group->fds[i]);
}

static void start_group(struct group *group)
{
	open_group(group);
	if (group->error)
		close_group(group);
	else
		ioctl(group->fds[0], PERF_EVENT_IOC_ENABLE, 0);
}

/* A pinned group that found no room reads as an empty file. */
static void read_group(struct group *group)
{
	struct {
		uint64_t count, enabled, running, values[MOST_MEMBERS];
	} data = { 0 };

	move_to(group->head.cpu);
	if (!group->error && read(group->fds[0], &data, sizeof(data)) < 0)
		fail("read", strerror(errno));
	group->ran = data.running;
	group->counted = 0;
	for (uint32_t i = 0; i < data.count; i++)
		group->counted |= (uint32_t)(data.values[i] != 0) << i;
}

/* Pinned groups run throughout. Each other one runs alone beside them, as it would in its turn. */
static void answer_case(struct group *groups, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		if (groups[i].attrs->pinned)
			start_group(&groups[i]);
	for (uint32_t i = 0; i < count; i++) {
		if (!groups[i].attrs->pinned)
			start_group(&groups[i]);
		read_group(&groups[i]);
		if (!groups[i].attrs->pinned && !groups[i].error)
			ioctl(groups[i].fds[0], PERF_EVENT_IOC_DISABLE, 0);
	}
	for (uint32_t i = 0; i < count; i++) {
		if (!groups[i].error)
			close_group(&groups[i]);
		printf("%x,%x,%x,%" PRIx32 " ", groups[i].error, groups[i].opened, groups[i].ran,
		       groups[i].counted);
	}
	putchar('\n');
}

/* The kernel patches its own code for the first and the last event of a kind, which is slow. */
static void hold_events(void)
{
	static const uint64_t software[] = { PERF_COUNT_SW_CONTEXT_SWITCHES,
					     PERF_COUNT_SW_PAGE_FAULTS };
	struct ppe_attr attr = { .size = sizeof(attr), .disabled = 1, .exclude_guest = 1 };

	syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	attr.type = PPE_TYPE_SOFTWARE;
	for (size_t i = 0; i < sizeof(software) / sizeof(*software); i++) {
		attr.config = software[i];
		syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	}
}

/* The stubs keep what was last written to the registers that select an event. */
static void take_selection(bool prints)
{
	static glob_t files;

	if (!files.gl_pathc && glob("/sys/module/kernel/parameters/lab_last_*", 0, NULL, &files))
		fail("the stubs", "they show no registers");
	for (size_t i = 0; i < files.gl_pathc; i++) {
		FILE *file = fopen(files.gl_pathv[i], prints ? "r" : "w");
		char number[32];

		if (!file || (prints ? !fgets(number, sizeof(number), file) : fputs("0", file) < 0))
			fail(files.gl_pathv[i], strerror(errno));
		if (prints)
			printf(" %#llx", strtoull(number, NULL, 10));
		fclose(file);
	}
}

static void select_case(struct group *group, uint32_t count)
{
	(void)count;
	take_selection(false);
	start_group(group);
	printf("%d", group->error);
	take_selection(true);
	putchar('\n');
	if (!group->error)
		close_group(group);
}

static void for_each_case(const char *path, void (*run)(struct group *groups, uint32_t count))
{
	static struct group groups[MOST_GROUPS];
	FILE *file = fopen(path, "r");
	uint32_t count;

	if (!file)
		fail(path, strerror(errno));
	hold_events();
	while (fread(&count, sizeof(count), 1, file)) {
		for (struct group *group = groups; group < groups + count; group++)
			if (count > MOST_GROUPS ||
			    !fread(&group->head, sizeof(group->head), 1, file) ||
			    group->head.count > MOST_MEMBERS ||
			    !fread(group->attrs, group->head.count * sizeof(*group->attrs), 1,
				   file))
				fail(path, "a case is too large or cut short");
		run(groups, count);
	}
	fclose(file);
}

static void count_events(struct ppe_machine *machine, const char *cpu, const char *text)
{
	struct ppe_error error = { .message = "rejected" };
	const struct ppe_open_options options = {
		.size = sizeof(options), .flags = strcmp(cpu, "all") ? 0 : PPE_OPEN_SYSTEM_WIDE
	};
	struct ppe_counters *counters;
	const struct ppe_count *count;
	struct ppe_result *result;

	move_to(strtoul(cpu, NULL, 10));
	if (ppe_resolve(machine, text, NULL, &result, &error) ||
	    ppe_counters_open(result, &options, &counters, &error))
		fail(text, error.message);
	ppe_counters_enable(counters);
	usleep(10000);
	ppe_counters_disable(counters);
	if (ppe_counters_read(counters))
		fail(text, "it cannot be read");
	for (size_t i = 0; (count = ppe_counters_count(counters, i)); i++)
		printf("%" PRId64 " ", count->counted ? (int64_t)count->raw : -1);
	putchar('\n');
}

int main(int argc, char **argv)
{
	struct ppe_machine *machine;
	struct ppe_result *result;
	struct ppe_error error;

	if (ppe_machine_open(NULL, &machine, &error))
		fail("the machine", error.message);
	if (argc == 3 && !strcmp(argv[1], "answer"))
		for_each_case(argv[2], answer_case);
	else if (argc == 3 && !strcmp(argv[1], "select"))
		for_each_case(argv[2], select_case);
	else if (argc == 4 && !strcmp(argv[1], "count"))
		count_events(machine, argv[2], argv[3]);
	else if (argc != 2 || strcmp(argv[1], "capture") != 0)
		fail("usage", "see tests/lab/guest.c");
	else if (ppe_capture(machine, NULL, &result, &error))
		fail("capture", error.message);
	else
		fputs(ppe_result_output(result), stdout);
	return 0;
}
