/* count: counts the events for a command, for running processes, for a cgroup or for CPUs. */
#include "cli/commands.h"
#include "cli/count-output.h"
#include "cli/count-report.h"
#include "cli/count-target.h"
#include "cli/diagnostics.h"
#include "cli/input.h"
#include "cli/json-answer.h"
#include "cli/request.h"
#include "cli/terminal.h"
#include "cli/workload.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct counting {
	const struct settings *settings;
	const struct ppe_result *result;
	struct count_target target;
	struct workload workload;
	struct ppe_counters *counters;
	struct count_output output;
};

static double seconds_now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void allow_many_files(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

/* A line of text there would spoil it. */
static bool has_json_on_stderr(const struct settings *settings)
{
	return settings->json && prints_to_stderr(settings);
}

/* Releases the message. */
static int give_up(const struct counting *counting, int status, char *message)
{
	if (counting->output.is_new)
		unlink(counting->output.path);
	if (counting->settings->json) {
		print_result_json(
			stream_for_failure(counting->settings), counting->settings,
			counting->result,
			must(json_pack("{sb so si s[]}", "ok", false, "error", json_text(message),
				       "exit_status", status, "counts")));
		fputc('\n', stream_for_failure(counting->settings));
	} else {
		complain("%s", message);
	}
	free(message);
	return status;
}

/* Returns whether every count could be read. */
static bool report(struct counting *counting, double seconds, bool is_last)
{
	const struct settings *settings = counting->settings;
	int status = is_last ? ppe_counters_disable(counting->counters) : 0;
	int read_status = ppe_counters_read(counting->counters);
	bool is_of_command = settings->operands.count && !settings->pids.count &&
			     !settings->cgroup && !settings->interval;
	const struct counted counted = {
		.settings = settings,
		.result = counting->result,
		.counters = counting->counters,
		.usage = is_of_command ? &counting->workload.usage : NULL,
		.interval_end = seconds,
		.is_last = is_last,
		.exit_status = counting->workload.exit_status,
		.read_failed = status || read_status,
	};

	if (counted.read_failed && !has_json_on_stderr(settings))
		complain("cannot read all the counters: %s",
			 strerror(-(status ? status : read_status)));
	print_counts(counting->output.stream, &counted);
	fflush(counting->output.stream);
	ppe_counters_next_interval(counting->counters);
	return !counted.read_failed;
}

static int watch(struct counting *counting, double start)
{
	double interval = counting->target.interval, next = interval, elapsed = 0;
	bool all_read = true;

	while (!wait_for_workload(&counting->workload, interval ? next - elapsed : -1)) {
		elapsed = seconds_now() - start;
		if (!interval || elapsed < next)
			continue;
		all_read &= report(counting, elapsed, false);
		/* Nobody is reading any more. */
		if (ferror(counting->output.stream))
			interval = 0;
		for (elapsed = seconds_now() - start; interval && next <= elapsed;)
			next += interval;
		if (!interval && !counting->workload.child)
			break;
	}
	all_read &= report(counting, seconds_now() - start, true);
	return all_read ? counting->workload.exit_status : EXIT_TROUBLE;
}

static void warn_of_threads(const struct ppe_counters *counters)
{
	const struct ppe_count *count;

	for (size_t i = 0; (count = ppe_counters_count(counters, i)); i++) {
		if (count->may_lack_threads) {
			complain(
				"threads kept starting while the events were opened, and a few may be missed");
			return;
		}
	}
}

static int open_and_watch(struct counting *counting)
{
	struct ppe_open_options options =
		open_options_for(counting->settings, &counting->target, counting->workload.child);
	struct ppe_error error;
	double start;
	int status;

	if (ppe_counters_open(counting->result, &options, &counting->counters, &error))
		return give_up(counting, EXIT_REJECTED, format_text("%s", error.message));
	status = watch_processes(&counting->workload, options.processes, options.process_count);
	if (status)
		return give_up(
			counting, EXIT_REJECTED,
			format_text(
				"cannot wait for the process to end (%s); it must be no thread's id, or give a command such as sleep 10",
				strerror(status)));
	if (!has_json_on_stderr(counting->settings))
		warn_of_threads(counting->counters);
	counting->output = open_output(counting->settings);
	status = ppe_counters_enable(counting->counters);
	if (status)
		return give_up(counting, EXIT_TROUBLE,
			       format_text("cannot start the counters: %s", strerror(-status)));
	start = seconds_now();
	status = start_workload(&counting->workload);
	if (status) {
		while (!wait_for_workload(&counting->workload, -1))
			continue;
		return give_up(counting, counting->workload.exit_status,
			       format_text("cannot run '%s': %s",
					   counting->settings->operands.items[0],
					   strerror(status)));
	}
	empty_output(&counting->output);
	return watch(counting, start);
}

static int count(struct counting *counting)
{
	const struct settings *settings = counting->settings;
	int status;

	prepare_workload(&counting->workload,
			 settings->operands.count ? (char *const *)settings->operands.items : NULL);
	allow_many_files();
	status = open_and_watch(counting);
	end_workload(&counting->workload);
	ppe_counters_close(counting->counters);
	close_output(&counting->output);
	return status;
}

static int run(const struct settings *settings)
{
	struct ppe_options options = resolve_options(settings);
	char *text = event_text(settings, &options);
	struct settings with_length = *settings;
	struct counting counting = { .settings = &with_length, .target = read_target(settings) };
	struct ppe_machine *machine = open_machine(settings, 0);
	struct ppe_result *result;
	int status = EXIT_REJECTED;

	if (!ppe_machine_is_live(machine))
		die("count needs the live machine, but SYSFS_PATH names another");
	refuse_input_as_output(settings, machine);
	/* Whether a formula may count on whole cores depends on them. */
	options.cpus = settings->metrics.count ? settings->cpus : NULL;
	options.flags |= settings->cgroup ? PPE_SYSTEM_WIDE : 0;
	if (settings->pids.count)
		options.flags &= ~(uint64_t)PPE_SYSTEM_WIDE;
	counting.result = result =
		resolve_or_plan(settings, machine, text, &options,
				settings->metrics.count ? PPE_PLAN_THRESHOLDS : 0);
	with_length.from_length = options.text_length;
	if (settings->json && !ppe_result_event_count(result)) {
		print_result_json(stream_for_failure(settings), &with_length, result, NULL);
		fputc('\n', stream_for_failure(settings));
	} else if (!settings->json) {
		print_diagnostics(&with_length, result);
	}
	if (ppe_result_event_count(result))
		status = count(&counting);
	free_target(&counting.target);
	ppe_result_free(result);
	ppe_machine_close(machine);
	free(text);
	return status;
}

const struct command count_command = {
	.name = "count",
	.options = "ENiefsktjaCogMFlvpGIxz",
	.run = run,
	.runs_program = true,
	.help = "Usage: " PROGRAM " count [OPTIONS] -e STRING... [--] COMMAND [ARGUMENT...]\n"
		"       " PROGRAM " count [OPTIONS] -e STRING... -p PID\n"
		"\n"
		"Runs COMMAND, prints the counts on standard error, and exits with its status.\n"
		"\n"
		"  -e STRING     events to count; may repeat. --from FILE reads them\n"
		"  -M METRICS    metrics to compute; their events are planned, and -v shows those\n"
		"  -a            count all CPUs while COMMAND runs\n"
		"  -C CPUS       count these CPUs, such as 0-3,8, while COMMAND runs\n"
		"  -p PIDS       count every thread of these running processes, such as 12,34\n"
		"  -G CGROUP     count a cgroup: a folder, or a name below /sys/fs/cgroup\n"
		"  -I MS         print the counts of each interval of MS milliseconds\n"
		"  -x SEPARATOR  print the columns of perf stat -x\n"
		"  -o FILE       write the counts to FILE, which may be /dev/stdout\n"
		"  --keep-going  count what opens, and say why the rest does not\n"
		"  --json        print JSON\n"
		"  --events, --no-events, --cpuid, --cputype, --strict, --foreign,\n"
		"  --metric-file, --literal\n"
		"                as when resolving; --every-group as for plan\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " count -e task-clock,page-faults -- make\n"
		"  " PROGRAM " count -a -e '{cycles,instructions}' -- sleep 1\n"
		"  " PROGRAM " count -M TopdownL1,TopdownL2 -- make\n"
		"  " PROGRAM " count -x, -I 1000 -e task-clock -p 1234\n"
		"\n"
		"With -p or -G, or with -a or -C and -I, COMMAND only sets the duration. Without\n"
		"one, counting ends with the processes or at Ctrl-C.\n"
		"If the events do not resolve or open, COMMAND is not run and the status is 1.\n",
};
