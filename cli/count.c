/* count: counts the events for a command, for running processes, for a cgroup or for CPUs. */
#include "cli/cli.h"
#include "cli/workload.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* This command's own options. */
static struct {
	struct strings pids;
	const char *cpus, *cgroup, *interval, *separator, *output;
} own;

struct count_target {
	int *pids;
	size_t pid_count;
	char *cgroup;	 /* its folder */
	double interval; /* seconds, or 0 */
};

/* 0 unless the text starts with a number from 1 to INT_MAX. */
static int read_positive(const char *text, char **end)
{
	unsigned long long value = strtoull(text, end, 10);

	return isdigit((unsigned char)*text) && value <= INT_MAX ? (int)value : 0;
}

static void read_pids(const struct settings *settings, const char *list,
		      struct count_target *target)
{
	/* pidof puts spaces between them, and pgrep line breaks. */
	static const char between[] = ", \n";
	const char *next = list;
	char *end;

	do {
		int pid = read_positive(next, &end);

		if (!pid || (*end && !strchr(between, *end)))
			usage_error(settings,
				    "-p takes the ids of processes, such as 12,34, and not '%s'",
				    list);
		target->pids = must(realloc(target->pids, (target->pid_count + 1) * sizeof(int)));
		target->pids[target->pid_count++] = pid;
		next = end + strspn(end, between);
	} while (*next);
}

/* The perf_event controller is in the unified hierarchy unless an old one has taken it. */
static char *cgroup_mount(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char *found = NULL;

	for (const struct mntent *mount; mounts && (mount = getmntent(mounts));) {
		if ((!strcmp(mount->mnt_type, "cgroup") && hasmntopt(mount, "perf_event")) ||
		    (!found && !strcmp(mount->mnt_type, "cgroup2"))) {
			free(found);
			found = must(strdup(mount->mnt_dir));
		}
	}
	if (mounts)
		endmntent(mounts);
	return found;
}

/* perf takes a name, and /proc/PID/cgroup gives one that starts with a slash. */
static char *cgroup_folder(const char *name)
{
	char *mount = cgroup_mount(),
	     *folder = format_text("%s/%s", mount ? mount : "", name + (*name == '/'));

	if (!mount || (access(folder, F_OK) && !access(name, F_OK))) {
		free(folder);
		folder = must(strdup(name));
	}
	free(mount);
	return folder;
}

static struct count_target read_target(const struct settings *settings)
{
	bool whole_cpus = settings->all_cpus || own.cpus;
	struct count_target target = { 0 };
	char *end;

	if (own.pids.count && (settings->all_cpus || own.cgroup))
		usage_error(settings, "-p and %s contradict each other", own.cgroup ? "-G" : "-a");
	if (!settings->operands.count && !own.pids.count && !own.cgroup &&
	    !(whole_cpus && own.interval))
		usage_error(settings, "no command is given");
	if (own.separator && settings->json)
		usage_error(settings, "-x and --json contradict each other");
	if (own.separator && (!*own.separator || strpbrk(own.separator, "\"\n.")))
		usage_error(settings,
			    "-x takes a separator such as ',', with no quote, dot or line break");
	if (own.cgroup && !*own.cgroup)
		usage_error(settings, "the cgroup's name is empty");
	if (own.interval) {
		target.interval = read_positive(own.interval, &end) / 1000.0;
		if (!target.interval || *end)
			usage_error(settings,
				    "-I takes a whole number of milliseconds, and not '%s'",
				    own.interval);
	}
	for (size_t i = 0; i < own.pids.count; i++)
		read_pids(settings, own.pids.items[i], &target);
	target.cgroup = own.cgroup ? cgroup_folder(own.cgroup) : NULL;
	return target;
}

static void free_target(struct count_target *target)
{
	free(target->pids);
	free(target->cgroup);
}

static struct ppe_open_options open_options_for(const struct settings *settings,
						const struct count_target *target, int child)
{
	struct ppe_open_options options = {
		.size = sizeof(options),
		.flags = PPE_OPEN_INHERIT | PPE_OPEN_UNCORE_SYSTEM_WIDE |
			 (settings->keep_going ? PPE_OPEN_KEEP_GOING : 0),
		.cpus = own.cpus,
		.processes = target->pids,
		.process_count = target->pid_count,
		.cgroup = target->cgroup,
	};

	if (target->pid_count || target->cgroup)
		return options;
	options.pid = child;
	options.flags |= settings->all_cpus || own.cpus ? PPE_OPEN_SYSTEM_WIDE : PPE_OPEN_ON_EXEC;
	return options;
}

struct count_output {
	const char *path; /* NULL for standard error */
	FILE *stream;
	bool is_new;	/* opening made the file */
	bool is_shared; /* with standard output or standard error, so it is never emptied */
};

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(const char *path, int fd)
{
	struct stat named, open;

	return !stat(path, &named) && !fstat(fd, &open) && is_same_file(&named, &open);
}

static void refuse_if_same(const struct stat *output, const char *path, const char *role)
{
	struct stat input;

	if (path && !stat(path, &input) && is_same_file(&input, output))
		die("-o would overwrite %s, which is %s", own.output, role);
}

/* execvp() looks in each folder of $PATH. */
static void refuse_command(const struct settings *settings, const struct stat *output)
{
	const char *command = settings->operands.items[0], *search_path = getenv("PATH");
	char *folders = must(strdup(search_path ? search_path : "/bin:/usr/bin")), *rest = folders;

	for (const char *folder; !strchr(command, '/') && (folder = strsep(&rest, ":"));) {
		char *path = format_text("%s/%s", *folder ? folder : ".", command);

		refuse_if_same(output, path, "the command");
		free(path);
	}
	free(folders);
	if (strchr(command, '/'))
		refuse_if_same(output, command, "the command");
}

static void refuse_input_as_output(const struct settings *settings,
				   const struct ppe_machine *machine)
{
	struct stat output;

	if (!own.output || stat(own.output, &output) || !S_ISREG(output.st_mode))
		return;
	if (is_open_as(own.output, STDIN_FILENO))
		die("-o would overwrite %s, which is standard input", own.output);
	refuse_if_same(&output, settings->from, "the file of --from");
	refuse_if_same(&output, ppe_machine_table(machine), "the vendor table");
	for (size_t i = 0; i < settings->metric_files.count; i++)
		refuse_if_same(&output, settings->metric_files.items[i], "a file of metrics");
	for (size_t i = 0; i < settings->metrics.count; i++)
		refuse_if_same(&output, settings->metrics.items[i], "a file of metrics");
	if (settings->operands.count)
		refuse_command(settings, &output);
	for (size_t i = 1; i < settings->operands.count; i++) {
		const char *word = settings->operands.items[i], *equals = strchr(word, '=');

		refuse_if_same(&output, word, "an argument of the command");
		refuse_if_same(&output, equals ? equals + 1 : NULL, "an argument of the command");
	}
}

static bool prints_to_stderr(void)
{
	return !own.output || is_open_as(own.output, STDERR_FILENO);
}

static FILE *stream_for_failure(void)
{
	return !prints_to_stderr() && is_open_as(own.output, STDOUT_FILENO) ? stdout : stderr;
}

static struct count_output open_output(void)
{
	struct count_output output = { .path = own.output };
	int shared = prints_to_stderr()			    ? STDERR_FILENO :
		     is_open_as(output.path, STDOUT_FILENO) ? STDOUT_FILENO :
							      -1;
	int fd;

	/* A stream of its own buffers standard error, so that a report is written at once. */
	output.is_shared = shared >= 0;
	output.is_new = !output.is_shared && access(output.path, F_OK);
	fd = output.is_shared ? fcntl(shared, F_DUPFD_CLOEXEC, 0) :
				open(output.path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0 || !(output.stream = fdopen(fd, "w")))
		die("cannot write %s: %s", output.path ? output.path : "to standard error",
		    strerror(errno));
	return output;
}

static void empty_output(const struct count_output *output)
{
	/* A pipe or a terminal gives EINVAL. */
	if (!output->is_shared && ftruncate(fileno(output->stream), 0) && errno != EINVAL)
		die("cannot write %s: %s", output->path, strerror(errno));
}

static void close_output(const struct count_output *output)
{
	if (output->stream && (ferror(output->stream) | fclose(output->stream)))
		die("cannot write %s: %s", output->path ? output->path : "to standard error",
		    strerror(errno));
}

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

/* Whether JSON goes to standard error, where a line of plain text would spoil it. */
static bool has_json_on_stderr(const struct settings *settings)
{
	return settings->json && prints_to_stderr();
}

/* Releases the message. */
static int give_up(const struct counting *counting, int status, char *message)
{
	if (counting->output.is_new)
		unlink(counting->output.path);
	if (counting->settings->json) {
		print_result_json(
			stream_for_failure(), counting->settings, counting->result,
			must(json_pack("{sb so si s[]}", "ok", false, "error", json_text(message),
				       "exit_status", status, "counts")));
		fputc('\n', stream_for_failure());
	} else {
		complain("%s", message);
	}
	free(message);
	return status;
}

static uint64_t nanoseconds(struct timeval time)
{
	return time.tv_sec * 1000000000ULL + time.tv_usec * 1000ULL;
}

/* Without -I, the only read comes after the command has ended, so its times are known. */
static int read_counters(const struct counting *counting)
{
	const struct rusage *usage = &counting->workload.usage;

	if (counting->settings->operands.count && !own.pids.count && !own.cgroup && !own.interval)
		ppe_counters_set_task_times(counting->counters, nanoseconds(usage->ru_utime),
					    nanoseconds(usage->ru_stime));
	return ppe_counters_read(counting->counters);
}

/* Returns whether every count could be read. */
static bool report(struct counting *counting, double seconds, bool is_last)
{
	const struct settings *settings = counting->settings;
	int status = is_last ? ppe_counters_disable(counting->counters) : 0;
	int read_status = read_counters(counting);
	const struct counted counted = {
		.settings = settings,
		.result = counting->result,
		.counters = counting->counters,
		.separator = own.separator,
		.cgroup = own.cgroup,
		.has_intervals = own.interval,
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
	counting->output = open_output();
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
	struct plan_request request;
	struct ppe_result *result;
	int status = EXIT_REJECTED;

	if (!ppe_machine_is_live(machine))
		die("count needs the live machine, but SYSFS_PATH names another");
	refuse_input_as_output(settings, machine);
	/* A metric's #core_wide depends on the CPUs of -C. */
	options.cpus = settings->metrics.count ? own.cpus : NULL;
	options.flags |= own.cgroup || own.cpus ? PPE_SYSTEM_WIDE : 0;
	if (own.pids.count)
		options.flags &= ~(uint64_t)PPE_SYSTEM_WIDE;
	request = read_plan_request(settings);
	request.options.flags = settings->metrics.count ? PPE_PLAN_THRESHOLDS : 0;
	counting.result = result =
		resolve_or_plan(settings, machine, text, &options, &request.options);
	free_plan_request(&request);
	with_length.from_length = options.text_length;
	if (settings->json && !ppe_result_event_count(result)) {
		print_result_json(stream_for_failure(), &with_length, result, NULL);
		fputc('\n', stream_for_failure());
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

static const struct option_row option_table[] = {
	TABLE_OPTIONS,
	DESCRIPTION_OPTIONS,
	EVENT_OPTIONS,
	RESOLVE_OPTIONS,
	PLAN_OPTIONS,
	JSON_OPTION,
	VERBOSE_OPTION,
	{ "cpu", 'C', .text = &own.cpus },
	{ "pid", 'p', .list = &own.pids },
	{ "cgroup", 'G', .text = &own.cgroup },
	{ "interval-print", 'I', .text = &own.interval },
	{ "field-separator", 'x', .text = &own.separator },
	{ "output", 'o', .text = &own.output },
	{ 0 },
};

const struct command count_command = {
	.name = "count",
	.options = option_table,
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
		"  --events, --no-events, --cpuid, --kernel, --counters, --cputype, --strict,\n"
		"  --foreign,\n"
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
