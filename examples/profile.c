/*
 * A sampling profiler. It attaches to every thread of a running process for a second, and prints
 * the thread and the address of each sample.
 *
 *   cc profile.c $(pkg-config --cflags --libs perf-parse-event)
 *   ./a.out PID [EVENT] | sort | uniq -c | sort -n | tail
 */
#include <perf-parse-event.h>

#include <err.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <unistd.h>

enum { MOST_CPUS = 8192, RING_PAGES = 16, TICKS = 50, TICK_MS = 20 };

static struct ring {
	struct perf_event_mmap_page *page;
	int fd;
} rings[MOST_CPUS];
static uint64_t samples, lost;

/* All the threads and events of one CPU write to one ring. */
static void connect_to_ring(const struct ppe_descriptor *descriptor)
{
	struct ring *ring = &rings[descriptor->cpu];
	size_t size = (1 + RING_PAGES) * (size_t)sysconf(_SC_PAGESIZE);

	if (ring->page) {
		if (ioctl(descriptor->fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd))
			err(1, "cannot share a ring");
		return;
	}
	ring->fd = descriptor->fd;
	ring->page = (struct perf_event_mmap_page *)mmap(NULL, size, PROT_READ | PROT_WRITE,
							 MAP_SHARED, ring->fd, 0);
	if (ring->page == MAP_FAILED)
		err(1, "cannot map a ring");
}

/* A record may wrap around the end of the ring, but none of its 64-bit words does. */
static void drain(struct perf_event_mmap_page *page)
{
	const char *data = (const char *)page + page->data_offset;
	uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE), tail, words[3];
	struct perf_event_header header;
	uint32_t ids[2];

	for (tail = page->data_tail; tail < head; tail += header.size) {
		for (size_t i = 0; i < 3; i++)
			memcpy(&words[i], data + (tail + 8 * i) % page->data_size, 8);
		memcpy(&header, &words[0], sizeof(header));
		memcpy(ids, &words[2], sizeof(ids));
		if (header.type == PERF_RECORD_SAMPLE)
			printf("%" PRIu32 " %#" PRIx64 "\n", ids[1], words[1]);
		samples += header.type == PERF_RECORD_SAMPLE;
		lost += header.type == PERF_RECORD_LOST ? words[2] : 0;
	}
	__atomic_store_n(&page->data_tail, tail, __ATOMIC_RELEASE);
}

static struct ppe_result *resolve(const char *events)
{
	static struct perf_event_attr attr;
	static struct ppe_options options;
	const struct ppe_diagnostic *diagnostic;
	struct ppe_machine *machine;
	struct ppe_result *result;
	struct ppe_error error;

	attr.size = sizeof(attr);
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID;
	attr.sample_freq = 1000;
	attr.freq = attr.inherit = attr.exclude_kernel = attr.exclude_hv = 1;
	options.size = sizeof(options);
	options.flags = PPE_FOREIGN | PPE_TASK_ONLY;
	options.attr_template = &attr;
	if (ppe_machine_open(NULL, &machine, &error) ||
	    ppe_resolve(machine, events, &options, &result, &error) < 0)
		errx(1, "%s", error.message);
	ppe_machine_close(machine);
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		warnx("%s", diagnostic->message);
	return result;
}

int main(int argc, char **argv)
{
	static int pid;
	static struct ppe_open_options options;
	const struct ppe_descriptor *descriptor;
	struct ppe_counters *counters;
	struct ppe_result *result;
	struct ppe_error error;

	if (argc < 2 || !(pid = (int)strtol(argv[1], NULL, 10)))
		errx(2, "usage: profile PID [EVENT]");
	result = resolve(argc > 2 ? argv[2] : "cpu-clock");
	options.size = sizeof(options);
	options.flags = PPE_OPEN_EACH_CPU;
	options.processes = &pid;
	options.process_count = 1;
	if (ppe_counters_open(result, &options, &counters, &error))
		errx(1, "%s", error.message);
	for (size_t i = 0; (descriptor = ppe_counters_descriptor(counters, i)); i++)
		connect_to_ring(descriptor);
	ppe_counters_enable(counters);
	for (int tick = 0; tick < TICKS && !poll(NULL, 0, TICK_MS); tick++)
		for (int cpu = 0; cpu < MOST_CPUS; cpu++)
			if (rings[cpu].page)
				drain(rings[cpu].page);
	ppe_counters_close(counters);
	ppe_result_free(result);
	fflush(stdout);
	fprintf(stderr, "%" PRIu64 " samples, %" PRIu64 " lost\n", samples, lost);
	return 0;
}
