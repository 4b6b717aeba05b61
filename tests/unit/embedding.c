/* The header's promises to a program with small stacks, cancelled threads and children. */
#include "count/counters.h"
#include "lib/lib.h"
#include "sysfs/reader.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of 32 KiB, the rest is for the thread's own data and the caller. Sanitizers pad every frame. */
#ifdef PPE_ARENA_SEPARATE_BLOCKS
enum { STACK_BUDGET = 96 << 10 };
#else
enum { STACK_BUDGET = 26 << 10 };
#endif
enum { STACK_SIZE = 1 << 20, PAINT = 0xa5, SECONDS_UNTIL_HUNG = 60 };

struct errand {
	void (*work)(const char *path);
	const char *path;
	const unsigned char *top;
};

static void *run_errand(void *argument)
{
	struct errand *errand = argument;

	errand->top = __builtin_frame_address(0);
	errand->work(errand->path);
	return NULL;
}

/* A small stack would not do: a large frame can leap over the guard page and go unnoticed. */
__attribute__((no_sanitize("address"))) static void check_stack(void (*work)(const char *),
								const char *path)
{
	unsigned char *stack =
		mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	struct errand errand = { work, path, NULL };
	pthread_attr_t attributes;
	pthread_t thread;
	size_t untouched = 0;
	ptrdiff_t used;

	CU_ASSERT_FATAL(stack != MAP_FAILED);
	memset(stack, PAINT, STACK_SIZE);
	CU_ASSERT_FATAL(!pthread_attr_init(&attributes) &&
			!pthread_attr_setstack(&attributes, stack, STACK_SIZE) &&
			!pthread_create(&thread, &attributes, run_errand, &errand) &&
			!pthread_join(thread, NULL));
	while (untouched < STACK_SIZE && stack[untouched] == PAINT)
		untouched++;
	used = errand.top - (stack + untouched);
	if (used > STACK_BUDGET)
		printf("%s: %td bytes of stack\n", path ? path : "live", used);
	CU_ASSERT(used > 0 && used <= STACK_BUDGET);
	pthread_attr_destroy(&attributes);
	munmap(stack, STACK_SIZE);
}

static void print_and_free(int status, struct ppe_result **result)
{
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_event *event;
	const struct ppe_field *field;
	char *text = NULL;

	CU_ASSERT(status >= 0 && !ppe_result_canonical(*result, &text));
	free(text);
	for (size_t i = 0; (event = ppe_result_event(*result, i)); i++) {
		CU_ASSERT_EQUAL(ppe_event_canonical(event, &text), 0);
		free(text);
		ppe_pmu_field(ppe_event_pmu(event), 0, &field);
		ppe_event_description(event);
	}
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(*result, i)); i++) {
		CU_ASSERT_EQUAL(ppe_diagnostic_render(*result, diagnostic, NULL, &text), 0);
		free(text);
	}
	ppe_result_free(*result);
}

static void call_everything(const char *path)
{
	/* Fixes go deepest: each is tried by resolving it. */
	static const char *const texts[] = {
		"{cycles,topdown-retiring,low.n0,low.n1,low.n2,low.n3,low.n4,cs:D},data_reads:u",
		"instrutions,cpu/evnt=1/,default_core/cycles/,sched:shed_switch,sky.only",
		"{cycles:ppp,mem:0x1001/8:r,sched:*},*/event=1/I,{{{{cs}}}}",
		"type=4 config=0x1d1",
		"icl::LOW:N1:c=1:u,UNHALTED_CORE_CYCLES:c=999,LOW:N1:N2:k",
	};
	const struct ppe_options keep_going = { .size = sizeof(keep_going),
						.flags = PPE_KEEP_GOING | PPE_FOREIGN };
	const struct ppe_plan_options plan = {
		.size = sizeof(plan),
		.flags = PPE_PLAN_EMIT | PPE_PLAN_THRESHOLDS,
		.metrics = "all,td_frnt,x=cpu@evnt\\=1@+instrutions+#num_dies"
	};
	const char *capture = ppe_sprintf(scratch, "%s/capture", temporary_folder());
	const struct ppe_options describe = { .size = sizeof(describe), .flags = PPE_DESCRIBE };
	const struct ppe_list_options search = { .size = sizeof(search), .search = "misses" };
	struct ppe_result *result;

	/* Each call gets a new machine, so that it reads the files from its own depth. */
	for (size_t i = 0; i < PPE_COUNT(texts); i++) {
		print_and_free(ppe_resolve(machine_at(path), texts[i], &describe, &result, NULL),
			       &result);
		print_and_free(ppe_emit(machine_at(path), texts[i], &keep_going, &result, NULL),
			       &result);
		print_and_free(ppe_migrate(machine_at(path), texts[i], NULL, &result, NULL),
			       &result);
		print_and_free(ppe_decode(machine_at(path), texts[i], &result, NULL), &result);
	}
	print_and_free(ppe_plan(machine_at(path), texts[0], &keep_going, &plan, &result, NULL),
		       &result);
	print_and_free(ppe_list_metrics(machine_at(path), NULL, NULL, &result, NULL), &result);
	print_and_free(ppe_check_perf_command(machine_at(path),
					      (const char *[]){ "stat", "-M", "TopdownL1", "-e",
								texts[0], "true", NULL },
					      NULL, NULL, &result, NULL),
		       &result);
	print_and_free(ppe_list(machine_at(path), NULL, &result, NULL), &result);
	print_and_free(ppe_search(machine_at(path), &search, NULL, &result, NULL), &result);
	print_and_free(ppe_capture(machine_at(path), NULL, &result, NULL), &result);
	print_and_free(ppe_capture(machine_at(path), capture, &result, NULL), &result);
}

/* If this user may open nothing, the failure is worded, which goes deeper still. */
static void count(const char *path)
{
	const struct ppe_open_options options = { .size = sizeof(options),
						  .flags = PPE_OPEN_KEEP_GOING };
	struct ppe_counters *counters;

	CU_ASSERT(!ppe_counters_open(resolve(fixture(path), "{task-clock,cs}:u,4000:1", 0),
				     &options, &counters, NULL));
	CU_ASSERT(!ppe_counters_enable(counters) && !ppe_counters_disable(counters) &&
		  !ppe_counters_read(counters));
	ppe_counters_close(counters);
}

/* What a kernel without openat2 gets. */
static void walk(const char *path)
{
	int root = open(path, O_RDONLY | O_CLOEXEC),
	    fd = ppe_walk_beneath(root, "sys/devices", O_RDONLY);

	CU_ASSERT(!close(fd) && !close(root));
}

static const char *utf16_snapshot(void)
{
	static const char text[] = "/sys/devices/cpu/type:4\n";
	const char *path = ppe_sprintf(scratch, "%s/utf16.txt", temporary_folder());
	char wide[2 * sizeof(text)] = { 0 };

	for (size_t i = 0; text[i]; i++)
		wide[2 + 2 * i] = text[i];
	memcpy(wide, (char[]){ (char)0xff, (char)0xfe }, 2);
	write_file(path, wide, 2 + 2 * strlen(text));
	return path;
}

static void every_call_runs_on_a_small_stack(void)
{
	check_stack(call_everything, FIXTURES "rk3399");
	check_stack(call_everything, FIXTURES "icelake.txt");
	check_stack(call_everything, utf16_snapshot());
	check_stack(call_everything, NULL);
	check_stack(count, NULL);
	check_stack(walk, FIXTURES "rk3399");
}

static void *resolve_while_cancelled(void *machine)
{
	struct ppe_result *result;

	pthread_cancel(pthread_self());
	ppe_resolve(machine, "cpu_cycles", NULL, &result, NULL);
	ppe_result_free(result);
	pthread_testcancel();
	return NULL;
}

static void a_cancelled_thread_leaves_the_machine_usable(void)
{
	struct ppe_machine *machine = fixture("rk3399");
	pthread_t thread;
	void *how = NULL;

	alarm(SECONDS_UNTIL_HUNG);
	CU_ASSERT(!pthread_create(&thread, NULL, resolve_while_cancelled, machine) &&
		  !pthread_join(thread, &how));
	CU_ASSERT_PTR_EQUAL(how, PTHREAD_CANCELED);
	CU_ASSERT_EQUAL(ppe_result_event_count(resolve(machine, "cpu_cycles,inst_retired", 0)), 4);
	alarm(0);
}

static void a_child_goes_on_with_its_parent_s_machine(void)
{
	struct ppe_machine *machine = fixture("rk3399");
	int status = -1;
	pid_t child;

	resolve(machine, "cpu_cycles", 0);
	child = fork();
	if (!child) {
		alarm(SECONDS_UNTIL_HUNG);
		_exit((int)ppe_result_event_count(resolve(machine, "inst_retired,little_only", 0)));
	}
	CU_ASSERT(waitpid(child, &status, 0) == child && WIFEXITED(status) &&
		  WEXITSTATUS(status) == 3);
}

static void a_table_may_be_replaced_by_renaming(void)
{
	static char bytes[1 << 16];
	const char *folder = temporary_folder(), *table = ppe_sprintf(scratch, "%s/table", folder);
	const char *newer = ppe_sprintf(scratch, "%s/newer", folder);
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .path = FIXTURES "icelake.txt",
						     .events_table = table };
	int fd = open(TEST_TABLE, O_RDONLY | O_CLOEXEC);
	ssize_t size = read(fd, bytes, sizeof(bytes));
	struct ppe_machine *machine;

	CU_ASSERT_FATAL(size > 0 && !close(fd));
	write_file(table, bytes, size);
	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&options, &machine, NULL), 0);
	write_file(newer, "", 0);
	CU_ASSERT_EQUAL(rename(newer, table), 0);
	EXPECT_TEXT(outcome(resolve(machine, "any.one", 0)), "cpu/any.one/");
	ppe_machine_close(machine);
}

static void a_table_may_be_in_memory(void)
{
	static char bytes[1 << 16];
	int fd = open(TEST_TABLE, O_RDONLY | O_CLOEXEC);
	/* Nothing may depend on its alignment. */
	struct ppe_machine_options options = { .size = sizeof(options),
					       .path = FIXTURES "icelake.txt",
					       .table_bytes = bytes + 1,
					       .table_size =
						       read(fd, bytes + 1, sizeof(bytes) - 1) };
	struct ppe_machine *machine;

	close(fd);
	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&options, &machine, NULL), 0);
	EXPECT_TEXT(outcome(resolve(machine, "any.one", 0)), "cpu/any.one/");
	EXPECT_TEXT(ppe_machine_table(machine), "(in memory)");
	CU_ASSERT(ppe_machine_table_source(machine, 0) && !ppe_machine_table_source(machine, 1));
	ppe_machine_close(machine);
	options.table_size--;
	CU_ASSERT_EQUAL(ppe_machine_open(&options, &machine, NULL), -EBADMSG);
	options.events_table = TEST_TABLE;
	CU_ASSERT_EQUAL(ppe_machine_open(&options, &machine, NULL), -EINVAL);
}

SUITE(embedding, TEST(a_table_may_be_in_memory), TEST(every_call_runs_on_a_small_stack),
      TEST(a_cancelled_thread_leaves_the_machine_usable),
      TEST(a_child_goes_on_with_its_parent_s_machine), TEST(a_table_may_be_replaced_by_renaming));
