/* count: runs a command under the events. */
#include "cli/commands.h"
#include "cli/count-report.h"
#include "cli/diagnostics.h"
#include "cli/input.h"
#include "cli/json-answer.h"
#include "cli/options.h"
#include "cli/request.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127, KILLED = 128 };

struct child {
	pid_t pid;
	int go;	    /* a byte here lets it exec; closing this makes it exit */
	int failed; /* gives the errno if exec fails */
};

static struct child start_paused(char *const *argv)
{
	int go[2], failed[2], error;
	pid_t pid;
	char byte;

	fflush(NULL);
	if (pipe2(go, O_CLOEXEC) || pipe2(failed, O_CLOEXEC) || (pid = fork()) < 0)
		die("cannot start the command: %s", strerror(errno));
	close(go[pid ? 0 : 1]);
	close(failed[pid ? 1 : 0]);
	if (pid)
		return (struct child){ pid, go[1], failed[0] };
	if (read(go[0], &byte, 1) != 1)
		_exit(EXIT_TROUBLE);
	execvp(argv[0], argv);
	error = errno;
	if (write(failed[1], &error, sizeof(error)) < 0)
		_exit(EXIT_TROUBLE);
	_exit(error == ENOENT ? NOT_FOUND : CANNOT_EXECUTE);
}

/* Returns exec's errno, or 0 if the command ran. */
static int finish(struct child child, bool let_run, struct counted *counted)
{
	int error = 0, status = 0;

	if (let_run && write(child.go, "", 1) == 1 &&
	    read(child.failed, &error, sizeof(error)) <= 0)
		error = 0;
	close(child.go);
	close(child.failed);
	while (wait4(child.pid, &status, 0, &counted->usage) < 0 && errno == EINTR)
		continue;
	counted->exit_status =
		WIFSIGNALED(status) ? KILLED + WTERMSIG(status) : WEXITSTATUS(status);
	return error;
}

static void allow_many_files(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

static int count(const struct settings *settings, const struct ppe_result *result, FILE *output)
{
	char *const *argv = (char *const *)settings->operands.items;
	struct child child = start_paused(argv);
	const struct ppe_open_options options = {
		.size = sizeof(options),
		.flags = PPE_OPEN_INHERIT | PPE_OPEN_ON_EXEC | PPE_OPEN_UNCORE_SYSTEM_WIDE |
			 (settings->all_cpus || settings->cpus ? PPE_OPEN_SYSTEM_WIDE : 0) |
			 (settings->keep_going ? PPE_OPEN_KEEP_GOING : 0),
		.pid = child.pid,
		.cpus = settings->cpus,
	};
	struct counted counted = { .result = result,
				   .has_metrics = settings->metrics.count,
				   .shows_events = !settings->metrics.count || settings->verbose ||
						   settings->texts.count || settings->from };
	struct ppe_counters *counters;
	struct ppe_error error;
	int status, exec_error;

	/* Ctrl-C ends the command, and its counts are still wanted. */
	signal(SIGINT, SIG_IGN);
	signal(SIGQUIT, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	allow_many_files();
	if (ppe_counters_open(result, &options, &counters, &error)) {
		finish(child, false, &counted);
		complain("%s", error.message);
		return EXIT_REJECTED;
	}
	status = ppe_counters_enable(counters);
	exec_error = finish(child, !status, &counted);
	if (status || (status = ppe_counters_disable(counters)) ||
	    (status = ppe_counters_read(counters)))
		die("cannot read the counters: %s", strerror(-status));
	counted.counters = counters;
	if (exec_error)
		complain("cannot run '%s': %s", argv[0], strerror(exec_error));
	else
		print_counts(output, &counted, settings->json);
	ppe_counters_close(counters);
	return counted.exit_status;
}

static int run(const struct settings *settings)
{
	struct ppe_options options = resolve_options(settings);
	char *text = event_text(settings, &options);
	struct settings with_length = *settings;
	struct ppe_machine *machine;
	struct ppe_result *result;
	int status = EXIT_REJECTED;
	FILE *output;

	if (!settings->operands.count)
		usage_error(settings, "no command is given");
	output = settings->output ? fopen(settings->output, "we") : stdout;
	if (!output)
		die("cannot write %s: %s", settings->output, strerror(errno));
	machine = open_machine(settings, 0);
	if (!ppe_machine_is_live(machine))
		die("count needs the live machine, but SYSFS_PATH names another");
	/* Whether a formula may count on whole cores depends on them. */
	options.cpus = settings->metrics.count ? settings->cpus : NULL;
	result = resolve_or_plan(settings, machine, text, &options,
				 settings->metrics.count ? PPE_PLAN_THRESHOLDS : 0);
	with_length.from_length = options.text_length;
	if (settings->json && !ppe_result_event_count(result)) {
		print_result_json(&with_length, result, NULL);
		putchar('\n');
	} else {
		print_diagnostics(&with_length, result);
	}
	if (ppe_result_event_count(result))
		status = count(settings, result, output);
	if (settings->output && fclose(output))
		die("cannot write %s: %s", settings->output, strerror(errno));
	ppe_result_free(result);
	ppe_machine_close(machine);
	free(text);
	return status;
}

const struct command count_command = {
	.name = "count",
	.options = "ENIefsktjaCogMFlv",
	.run = run,
	.runs_program = true,
	.help = "Usage: " PROGRAM " count [OPTIONS] -e STRING... [--] COMMAND [ARGUMENT...]\n"
		"\n"
		"Runs COMMAND, prints the counts after its output, and exits with its status.\n"
		"\n"
		"  -e STRING     events to count; may repeat. --from FILE reads them\n"
		"  -M METRICS    metrics to compute; their events are planned, and -v shows those\n"
		"  -a            count all CPUs while COMMAND runs\n"
		"  -C CPUS       count these CPUs, such as 0-3,8, while COMMAND runs\n"
		"  -o FILE       write the counts to FILE\n"
		"  --keep-going  count what opens, and say why the rest does not\n"
		"  --json        print JSON\n"
		"  --events, --no-events, --cpuid, --cputype, --strict, --metric-file, --literal\n"
		"                as when resolving; --every-group as for plan\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " count -e task-clock,page-faults -- make\n"
		"  " PROGRAM " count -a -e '{cycles,instructions}' -- sleep 1\n"
		"  " PROGRAM " count -M TopdownL1,TopdownL2 -- make\n"
		"\n"
		"If the events do not resolve or open, COMMAND is not run and the status is 1.\n",
};
