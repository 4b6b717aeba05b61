/* Opening and reading, on a stand-in for the kernel that enforces Intel's rules. */
#include "count/counters.h"
#include "lib/lib.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>

enum { MOST_FDS = 1024, CSTATE_PKG = 35, CPU_ATOM = 10, COUNTERS = 4 };

static struct kernel {
	struct descriptor {
		struct perf_event_attr attr;
		int cpu, leader, members, counters, reads;
		bool open, enabled;
	} fds[MOST_FDS];
	int next, open_count, fail_at;
	int calls;	/* of read and ioctl */
	int torn_reads; /* how many reads of a group will find a child with only a part of it */
	int pinned_cpu; /* where a pinned group finds a counter, plus one */
	bool task_has_ended; /* a pinned group that found none then reads as all 0 */
	bool is_arm, is_old; /* before Linux 6.12 */
	/*
	 * If set, the task spends 400 ns on CPU 2 and 600 on CPU 0, and the atom groups run this
	 * long.
	 */
	uint64_t atom_running;
	bool atom_starves, stays_on_core;
	bool loses_enabled_time; /* as Linux 7.3 does of children, while a group runs for 250 ns */
} kernel;

static bool is_metric(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_RAW && (attr->config & 0xf8ff) == 0x8000;
}

static int fake_open(void *context, const struct perf_event_attr *attr, int pid, int cpu, int group,
		     unsigned long flags)
{
	struct descriptor *leader = group < 0 ? NULL : &kernel.fds[group];
	bool takes_counter = attr->type == PERF_TYPE_RAW && attr->config & 0xff;

	(void)context;
	CU_ASSERT(flags == PERF_FLAG_FD_CLOEXEC && attr->read_format & PERF_FORMAT_GROUP);
	if (kernel.next + 1 == kernel.fail_at || kernel.next == MOST_FDS)
		return -EMFILE;
	if (attr->inherit && attr->sample_type & PERF_SAMPLE_READ &&
	    (kernel.is_old || !(attr->sample_type & PERF_SAMPLE_TID)))
		return -EINVAL;
	if (kernel.is_arm && !leader && attr->disabled && !attr->enable_on_exec)
		takes_counter = false;
	if (attr->precise_ip > 2)
		return -EOPNOTSUPP;
	if ((attr->type == CSTATE_PKG && (pid >= 0 || (cpu != 0 && cpu != 4))) ||
	    (is_metric(attr) && (!leader || leader->attr.config != 0x400)) ||
	    (leader && (!leader->open || leader->cpu != cpu || leader->leader != group ||
			attr->pinned || leader->counters + takes_counter > COUNTERS)))
		return -EINVAL;
	kernel.fds[kernel.next] =
		(struct descriptor){ *attr, cpu, leader ? group : kernel.next, .open = true };
	leader = &kernel.fds[kernel.fds[kernel.next].leader];
	leader->members++;
	leader->counters += takes_counter;
	kernel.open_count++;
	return kernel.next++;
}

static bool is_for_atom(const struct perf_event_attr *attr)
{
	return attr->type == CPU_ATOM || attr->config >> 32 == CPU_ATOM;
}

static uint64_t time_on_core_type(const struct perf_event_attr *attr)
{
	const uint64_t on_atom = kernel.stays_on_core ? 0 : 400;

	return is_for_atom(attr) ? on_atom : 1000 - on_atom;
}

static long fake_read(void *context, int fd, void *buffer, size_t size)
{
	struct descriptor *leader = &kernel.fds[fd];
	bool is_dummy = leader->attr.type == PERF_TYPE_SOFTWARE &&
			leader->attr.config == PERF_COUNT_SW_DUMMY;
	bool is_shut_out = leader->attr.pinned && !is_dummy &&
			   (!kernel.pinned_cpu || leader->cpu + 1 != kernel.pinned_cpu);
	uint64_t *words = buffer;

	(void)context;
	CU_ASSERT(leader->open && leader->leader == fd &&
		  size >= (3 + (size_t)leader->members) * 8);
	if (leader->members > 1 && kernel.torn_reads) {
		kernel.torn_reads--;
		return -ECHILD;
	}
	leader->reads++;
	kernel.calls++;
	words[0] = leader->members;
	words[1] = words[2] = 1000;
	if (is_dummy && leader->members > 1)
		words[2] = time_on_core_type(&leader[1].attr);
	else if (is_dummy)
		words[2] = leader->cpu < 0  ? 1000 :
			   leader->cpu == 0 ? 600 :
			   leader->cpu == 2 ? 400 :
					      0;
	else if (kernel.loses_enabled_time)
		words[1] = words[2] = 250;
	else if (is_for_atom(&leader->attr))
		words[2] = kernel.atom_running;
	else if (kernel.atom_running || kernel.atom_starves)
		words[2] = time_on_core_type(&leader->attr);
	for (int i = 0; i < leader->members; i++)
		words[3 + i] = words[2] ? 100 + i : 0;
	for (int i = 1; i < 3 + leader->members; i++)
		words[i] *= is_shut_out ? 0 : leader->reads;
	return is_shut_out && !kernel.task_has_ended ? 0 : (3 + leader->members) * 8L;
}

static int fake_ioctl(void *context, int fd, unsigned long request, unsigned long argument)
{
	(void)context;
	(void)argument;
	kernel.calls++;
	kernel.fds[fd].enabled = request == PERF_EVENT_IOC_ENABLE;
	return 0;
}

static int fake_close(void *context, int fd)
{
	(void)context;
	CU_ASSERT(kernel.fds[fd].open);
	kernel.fds[fd].open = false;
	kernel.open_count--;
	return 0;
}

static const struct ppe_syscalls calls = { sizeof(calls), NULL,	      fake_open,
					   fake_read,	  fake_ioctl, fake_close };
static struct ppe_counters *counters;
static struct ppe_error error;

static int open_and_read(const char *machine, const char *text, uint64_t flags, const char *cpus)
{
	const struct ppe_open_options options = {
		.size = sizeof(options), .flags = flags, .cpus = cpus, .syscalls = &calls
	};
	int status =
		ppe_counters_open(resolve(fixture(machine), text, 0), &options, &counters, &error);

	if (!status)
		CU_ASSERT(!ppe_counters_enable(counters) && !ppe_counters_read(counters));
	return status;
}

static void finish(void)
{
	ppe_counters_close(counters);
	CU_ASSERT_EQUAL(kernel.open_count, 0);
	memset(&kernel, 0, sizeof(kernel));
}

#define COUNT(index) ppe_counters_count(counters, index)

static int fd_of(size_t event, int cpu)
{
	const struct ppe_descriptor *found;

	for (size_t i = 0; (found = ppe_counters_descriptor(counters, i)); i++)
		if (found->event == event && found->cpu == cpu)
			return found->fd;
	return -ENOENT;
}

static void topdown_is_read_once(void)
{
	CU_ASSERT_EQUAL_FATAL(
		open_and_read("icelake.txt", "topdown-retiring,topdown-be-bound", 0, NULL), 0);
	CU_ASSERT(kernel.open_count == 3 && kernel.fds[0].reads == 1 && kernel.fds[0].enabled);
	CU_ASSERT(COUNT(0)->raw == 100 && COUNT(2)->raw == 102 && !COUNT(3));
	CU_ASSERT(!ppe_counters_disable(counters) && !kernel.fds[0].enabled);
	finish();
}

static void group_fds_go_by_cpu_number(void)
{
	CU_ASSERT_EQUAL_FATAL(
		open_and_read("cascadelake-2s.txt",
			      "{cstate_pkg/c2-residency/,msr/tsc/,cstate_pkg/c6-residency/}",
			      PPE_OPEN_SYSTEM_WIDE, NULL),
		0);
	CU_ASSERT_EQUAL(kernel.open_count, 2 * 2 + 8);
	CU_ASSERT_EQUAL(kernel.fds[fd_of(1, 4)].leader, fd_of(0, 4));
	CU_ASSERT(fd_of(1, 1) == -ENOENT && COUNT(2)->raw == 800);
	finish();
	CU_ASSERT_EQUAL_FATAL(open_and_read("cascadelake-2s.txt", "c2-residency,tsc",
					    PPE_OPEN_SYSTEM_WIDE, "1-2"),
			      0);
	CU_ASSERT(COUNT(0)->error_number == ENODEV && COUNT(1)->raw == 200);
	finish();
}

static void weak_groups_keep_metrics_with_slots(void)
{
	CU_ASSERT_EQUAL_FATAL(
		open_and_read("icelake.txt", "{slots,r1,r2,topdown-retiring,r3,r4,r5}:W", 0, NULL),
		0);
	CU_ASSERT_EQUAL(kernel.fds[fd_of(3, -1)].leader, fd_of(0, -1));
	CU_ASSERT(COUNT(1)->left_weak_group && !COUNT(3)->left_weak_group &&
		  kernel.open_count == 7);
	finish();
}

static void highest_precision(void)
{
	CU_ASSERT_EQUAL_FATAL(open_and_read("icelake.txt", "cycles:PS,cs:D", 0, NULL), 0);
	CU_ASSERT(COUNT(0)->precise_ip == 2 && kernel.fds[0].attr.precise_ip == 2 &&
		  !COUNT(1)->raw);
	finish();
}

/* With one group for each type of core the clocks run free, and with more they are switched. */
static const char *const hybrid_texts[] = { "cpu_core/r1/,cpu_atom/r1/",
					    "cpu_core/r1/,cpu_atom/r1/,cpu_atom/r2/" };

static void other_core_types_are_not_multiplexing(void)
{
	for (size_t i = 0; i < PPE_COUNT(hybrid_texts); i++) {
		kernel.atom_running = 200;
		CU_ASSERT_EQUAL_FATAL(open_and_read("alderlake.txt", hybrid_texts[i], 0, NULL), 0);
		CU_ASSERT(COUNT(0)->estimate == 100 && COUNT(0)->time_enabled == 600);
		CU_ASSERT(COUNT(1)->estimate == 200 && COUNT(1)->time_enabled == 400);
		finish();
	}
}

static void a_total_adds_up_the_core_types(void)
{
	const struct ppe_total *total;

	kernel.atom_running = 200;
	CU_ASSERT_EQUAL_FATAL(open_and_read("alderlake.txt", "cycles,cs", 0, NULL), 0);
	total = ppe_counters_total(counters, 0);
	CU_ASSERT(total->event_count == 2 && total->is_open && total->counted &&
		  total->value == 300);
	CU_ASSERT(ppe_counters_total(counters, 1)->events[0] == 2 &&
		  !ppe_counters_total(counters, 2));
	finish();
	kernel.atom_starves = true;
	CU_ASSERT_EQUAL_FATAL(open_and_read("alderlake.txt", "cycles", 0, NULL), 0);
	CU_ASSERT(!ppe_counters_total(counters, 0)->counted);
	finish();
}

static void what_never_ran_is_not_counted(void)
{
	for (size_t i = 0; i < 2 * PPE_COUNT(hybrid_texts); i++) {
		double estimates[3];

		kernel.stays_on_core = i % 2;
		kernel.atom_starves = !kernel.stays_on_core;
		CU_ASSERT_EQUAL_FATAL(open_and_read("alderlake.txt", hybrid_texts[i / 2], 0, NULL),
				      0);
		CU_ASSERT(COUNT(0)->counted && !COUNT(1)->counted);
		CU_ASSERT_EQUAL(COUNT(1)->time_enabled, kernel.stays_on_core ? 0 : 400);
		CU_ASSERT(!ppe_counters_estimates(counters, estimates) && estimates[0] == 100 &&
			  isnan(estimates[1]));
		finish();
	}
}

static void children_that_exit_keep_their_enabled_time(void)
{
	kernel.loses_enabled_time = true;
	CU_ASSERT_EQUAL_FATAL(open_and_read("icelake.txt", "r1", PPE_OPEN_INHERIT, NULL), 0);
	CU_ASSERT(COUNT(0)->estimate == 400 && COUNT(0)->time_enabled == 1000);
	finish();
	kernel.loses_enabled_time = true;
	CU_ASSERT_EQUAL_FATAL(
		open_and_read("alderlake.txt", "cpu_core/r1/", PPE_OPEN_INHERIT, NULL), 0);
	CU_ASSERT(COUNT(0)->estimate == 240 && COUNT(0)->time_enabled == 600);
	finish();
}

static void a_region_takes_only_the_calls_of_its_groups(void)
{
	kernel.atom_running = 400;
	CU_ASSERT_EQUAL_FATAL(open_and_read("alderlake.txt", "{cycles,instructions}:u", 0, NULL),
			      0);
	CU_ASSERT(!ppe_counters_disable(counters));
	kernel.calls = 0;
	CU_ASSERT(!ppe_counters_enable(counters) && !ppe_counters_disable(counters) &&
		  !ppe_counters_read(counters));
	CU_ASSERT_EQUAL(kernel.calls, 2 * 3);
	finish();
}

static struct ppe_region *region;
static double totals[8];

#define STATUS(index) ppe_region_status(region, index)
#define OPEN_REGION(machine, attr, ...)                                  \
	open_region(machine, attr, (const char *const[]){ __VA_ARGS__ }, \
		    PPE_COUNT(((const char *const[]){ __VA_ARGS__ })))

static int open_region(const char *machine, const struct perf_event_attr *attr,
		       const char *const *names, size_t count)
{
	const struct ppe_options resolving = { .size = sizeof(resolving), .attr_template = attr };
	const struct ppe_open_options opening = { .size = sizeof(opening), .syscalls = &calls };
	const struct ppe_region_options options = { sizeof(options), fixture(machine), &resolving,
						    &opening };
	int status = ppe_region_open(names, count, &options, &region, &error);

	if (!status)
		CU_ASSERT(!ppe_region_start(region) && !ppe_region_stop(region));
	kernel.calls = 0;
	return status ? status : ppe_region_read(region, totals);
}

static void finish_region(void)
{
	ppe_region_close(region);
	counters = NULL;
	finish();
}

static bool says(const char *text, const char *words)
{
	return text && strstr(text, words);
}

static void four_names_take_one_read_for_each_core_type(void)
{
	kernel.atom_running = 400;
	CU_ASSERT_EQUAL_FATAL(OPEN_REGION("alderlake.txt", NULL, "cycles", "page-faults",
					  "instructions", "branches"),
			      0);
	CU_ASSERT_EQUAL(kernel.calls, 2);
	/* The stand-in counts 100 more than a member's place, and software events come last. */
	CU_ASSERT(totals[0] == 200 && totals[1] == 206 && totals[2] == 202 && totals[3] == 204);
	CU_ASSERT(STATUS(1)->share == 1 && !STATUS(1)->failure && !STATUS(1)->warning &&
		  !STATUS(4));
	CU_ASSERT(!ppe_region_reset(region) && !ppe_region_start(region) &&
		  !ppe_region_read(region, totals));
	CU_ASSERT(totals[0] == 200 && totals[1] == 206);
	finish_region();
}

static void a_software_event_keeps_the_cpus_that_no_core_group_has(void)
{
	CU_ASSERT_EQUAL_FATAL(OPEN_REGION("alderlake.txt", NULL, "cpu_core/cpu-cycles/", "faults"),
			      0);
	CU_ASSERT_EQUAL(ppe_event_leader(ppe_result_event(ppe_region_result(region), 1)), 1);
	CU_ASSERT(totals[1] == 100);
	finish_region();
}

static void names_share_slots_and_repeat(void)
{
	CU_ASSERT_EQUAL_FATAL(OPEN_REGION("icelake.txt", NULL, "topdown-fe-bound", "cs",
					  "topdown-retiring", "topdown-fe-bound", "slots"),
			      0);
	CU_ASSERT_EQUAL(kernel.calls, 1);
	CU_ASSERT(totals[4] == 100 && totals[0] == 101 && totals[3] == 101 && totals[2] == 102 &&
		  totals[1] == 103);
	finish_region();
}

static void a_bad_name_fails_alone(void)
{
	kernel.fail_at = 1;
	CU_ASSERT_EQUAL_FATAL(OPEN_REGION("icelake.txt", NULL, "cycles", "instrutions", "",
					  "cs,faults", "cstate_pkg/c2-residency/", "branches", "{"),
			      0);
	CU_ASSERT(isnan(totals[0]) && says(STATUS(0)->failure, "EMFILE") && STATUS(0)->share == 0);
	CU_ASSERT(isnan(totals[1]) && says(STATUS(1)->failure, "try 'instructions'"));
	CU_ASSERT(says(STATUS(2)->failure, "no event") && says(STATUS(3)->failure, "several"));
	CU_ASSERT(STATUS(4)->failure && STATUS(6)->failure);
	finish_region();
	CU_ASSERT_EQUAL_FATAL(OPEN_REGION("icelake.txt", NULL, "cycles:ppp", "nothing", "branches"),
			      0);
	CU_ASSERT(says(STATUS(0)->failure, "EOPNOTSUPP") && totals[2] == 100);
	finish_region();
	CU_ASSERT_EQUAL(OPEN_REGION("icelake.txt", NULL, "nothing"), 0);
	CU_ASSERT(isnan(totals[0]));
	finish_region();
	CU_ASSERT(OPEN_REGION("icelake.txt", NULL, "cs", NULL) == -EINVAL && !region);
}

/* Ice Lake has eight counters, and the stand-in four, as in a guest. */
static void what_the_kernel_turns_away_gets_another_group(void)
{
	CU_ASSERT_EQUAL_FATAL(
		OPEN_REGION("icelake.txt", NULL, "r11", "r12", "r13", "r14", "r15", "r16"), 0);
	CU_ASSERT(kernel.calls == 2 && totals[3] == 103 && totals[4] == 100 && totals[5] == 101);
	finish_region();
}

static void a_total_says_how_far_it_holds(void)
{
	const struct perf_event_attr pinned = { .size = sizeof(pinned), .pinned = 1 };

	kernel.atom_running = 100;
	CU_ASSERT_EQUAL_FATAL(OPEN_REGION("alderlake.txt", NULL, "cycles", "slots"), 0);
	CU_ASSERT(totals[0] == 501 && STATUS(0)->share == 0.7);
	CU_ASSERT(says(STATUS(1)->warning, "only on cpu_core"));
	finish_region();
	kernel.atom_starves = true;
	CU_ASSERT_EQUAL_FATAL(OPEN_REGION("alderlake.txt", NULL, "cycles"), 0);
	CU_ASSERT(isnan(totals[0]) && says(STATUS(0)->failure, "held the counters"));
	finish_region();
	CU_ASSERT_EQUAL_FATAL(OPEN_REGION("icelake.txt", &pinned, "cycles", "branches"), 0);
	CU_ASSERT(kernel.fds[kernel.next - 3].attr.pinned && says(STATUS(1)->failure, "pinned"));
	finish_region();
}

static void failures_explain_and_leak_nothing(void)
{
	CU_ASSERT_EQUAL(
		open_and_read("icelake.txt", "cs,{low.n0,low.n1,low.n2,low.n3,low.n4}", 0, NULL),
		-EINVAL);
	CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "compete for counters 0-3"));
	finish();
	CU_ASSERT_EQUAL(open_and_read("cascadelake-2s.txt", "c2-residency", 0, NULL), -EINVAL);
	CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "cannot follow a task"));
	finish();
	CU_ASSERT_EQUAL(open_and_read("icelake.txt", "cs", 0, "7-8"), -EINVAL);
	for (int nth = 1; nth <= 8; nth++) {
		kernel.fail_at = nth;
		CU_ASSERT_EQUAL(open_and_read("alderlake.txt", "{cycles,cs}", 0, NULL), -EMFILE);
		finish();
	}
	CU_ASSERT_EQUAL(
		ppe_counters_open(resolve(fixture("icelake.txt"), "cs", 0), NULL, &counters, NULL),
		-EINVAL);
}

static void counters_keep_their_result(void)
{
	const struct ppe_open_options options = { .size = sizeof(options), .syscalls = &calls };
	const struct ppe_machine_options machine_options = { .size = sizeof(machine_options),
							     .path = FIXTURES "icelake.txt",
							     .events_table = TEST_TABLE };
	struct ppe_machine *machine;
	struct ppe_result *result;

	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&machine_options, &machine, NULL), 0);
	CU_ASSERT_EQUAL_FATAL(ppe_resolve(machine, "{cycles,cs}", NULL, &result, NULL), 0);
	CU_ASSERT_EQUAL_FATAL(ppe_counters_open(result, &options, &counters, NULL), 0);
	ppe_machine_close(machine);
	ppe_result_free(result);
	CU_ASSERT(!ppe_counters_enable(counters) && !ppe_counters_read(counters));
	CU_ASSERT(COUNT(1)->raw == 101 && !COUNT(2));
	finish();
}

static void a_torn_group_is_read_again(void)
{
	kernel.torn_reads = 100;
	CU_ASSERT_EQUAL_FATAL(open_and_read("icelake.txt", "{r1,r2},r3", PPE_OPEN_INHERIT, NULL),
			      0);
	CU_ASSERT(COUNT(1)->counted && COUNT(1)->raw == 101);
	kernel.torn_reads = INT32_MAX;
	CU_ASSERT_EQUAL(ppe_counters_read(counters), -ECHILD);
	CU_ASSERT(!COUNT(1)->counted && COUNT(1)->failure && COUNT(2)->raw == 200);
	/* Nothing says what belongs to the interval after a failed read. */
	kernel.torn_reads = 0;
	CU_ASSERT(!ppe_counters_next_interval(counters) && !ppe_counters_read(counters));
	CU_ASSERT(!COUNT(1)->counted && COUNT(2)->raw == 100 && COUNT(2)->time_running == 1000);
	CU_ASSERT(!ppe_counters_next_interval(counters) && !ppe_counters_read(counters));
	CU_ASSERT(COUNT(1)->counted && !COUNT(1)->failure && COUNT(1)->raw == 101);
	finish();
}

static void a_pinned_event_without_a_counter_is_not_counted(void)
{
	for (int kind = 0; kind < 3; kind++) {
		kernel.task_has_ended = kind == 1;
		kernel.pinned_cpu = kind == 2;
		CU_ASSERT_EQUAL_FATAL(open_and_read("icelake.txt", "r1:D,r2",
						    kind == 2 ? PPE_OPEN_SYSTEM_WIDE : 0, NULL),
				      0);
		CU_ASSERT(!COUNT(0)->counted && !COUNT(0)->raw && COUNT(1)->counted);
		CU_ASSERT(COUNT(0)->time_enabled && !COUNT(0)->time_running);
		finish();
	}
}

static void arm_sees_the_whole_of_a_weak_group(void)
{
	static const uint64_t targets[] = { PPE_OPEN_SYSTEM_WIDE, PPE_OPEN_ON_EXEC, 0 };

	for (size_t i = 0; i < PPE_COUNT(targets); i++) {
		kernel.is_arm = true;
		CU_ASSERT_EQUAL_FATAL(
			open_and_read("icelake.txt", "{r1,r2,r3,r4,r5}:W", targets[i], NULL), 0);
		CU_ASSERT(COUNT(4)->left_weak_group);
		CU_ASSERT_EQUAL(ppe_counters_descriptor(counters, 0)->attr->enable_on_exec,
				targets[i] != 0);
		finish();
	}
}

static void a_sampler_still_reads_its_group(void)
{
	const uint64_t mapped = PPE_OPEN_INHERIT | PPE_OPEN_EACH_CPU;
	const struct ppe_descriptor *last;

	CU_ASSERT_EQUAL_FATAL(open_and_read("icelake.txt", "{r1,r2}:S", mapped, NULL), 0);
	CU_ASSERT(ppe_counters_descriptor(counters, 0)->attr->sample_type & PERF_SAMPLE_READ);
	last = ppe_counters_descriptor(counters, 15);
	CU_ASSERT(last->event == 1 && last->cpu == 7 && !ppe_counters_descriptor(counters, 16));
	finish();
	kernel.is_old = true;
	CU_ASSERT_EQUAL(open_and_read("icelake.txt", "{r1,r2}:S", mapped, NULL), -EINVAL);
	finish();
	kernel.is_old = true;
	CU_ASSERT_EQUAL(open_and_read("icelake.txt", "{r1,r2}:S", PPE_OPEN_INHERIT, NULL), 0);
	finish();
}

SUITE(counters, TEST(a_torn_group_is_read_again),
      TEST(a_pinned_event_without_a_counter_is_not_counted),
      TEST(arm_sees_the_whole_of_a_weak_group), TEST(a_sampler_still_reads_its_group),
      TEST(topdown_is_read_once), TEST(group_fds_go_by_cpu_number),
      TEST(weak_groups_keep_metrics_with_slots), TEST(highest_precision),
      TEST(a_total_adds_up_the_core_types), TEST(what_never_ran_is_not_counted),
      TEST(children_that_exit_keep_their_enabled_time),
      TEST(a_region_takes_only_the_calls_of_its_groups),
      TEST(other_core_types_are_not_multiplexing), TEST(failures_explain_and_leak_nothing),
      TEST(counters_keep_their_result), TEST(four_names_take_one_read_for_each_core_type),
      TEST(a_software_event_keeps_the_cpus_that_no_core_group_has),
      TEST(names_share_slots_and_repeat), TEST(a_bad_name_fails_alone),
      TEST(what_the_kernel_turns_away_gets_another_group), TEST(a_total_says_how_far_it_holds));
