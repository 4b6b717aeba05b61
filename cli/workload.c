#include "cli/workload.h"

#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127, KILLED = 128 };

static void start_paused(struct workload *workload, char *const *argv)
{
	int go[2], failed[2], error;
	pid_t pid;
	char byte;

	fflush(NULL);
	if (pipe2(go, O_CLOEXEC) || pipe2(failed, O_CLOEXEC) || (pid = fork()) < 0)
		die("cannot start the command: %s", strerror(errno));
	close(go[pid ? 0 : 1]);
	close(failed[pid ? 1 : 0]);
	if (pid) {
		*workload = (struct workload){ .child = pid, .go = go[1], .failed = failed[0] };
		return;
	}
	if (read(go[0], &byte, 1) != 1)
		_exit(EXIT_TROUBLE);
	execvp(argv[0], argv);
	error = errno;
	if (write(failed[1], &error, sizeof(error)) < 0)
		_exit(EXIT_TROUBLE);
	_exit(error == ENOENT ? NOT_FOUND : CANNOT_EXECUTE);
}

static void watch(struct workload *workload, int fd)
{
	workload->watched = must(realloc(workload->watched, (workload->watched_count + 1) *
								    sizeof(*workload->watched)));
	workload->watched[workload->watched_count++] = (struct pollfd){ fd, POLLIN, 0 };
}

static volatile sig_atomic_t is_interrupted;

static void note_signal(int number)
{
	is_interrupted |= number != SIGCHLD;
}

/* Signals are blocked except in ppoll(), so none is missed. A kernel may lack signalfd. */
static void wait_for_signal(struct workload *workload, int number)
{
	sigset_t one;

	sigemptyset(&one);
	sigaddset(&one, number);
	sigprocmask(SIG_BLOCK, &one, NULL);
	sigaction(number, &(struct sigaction){ .sa_handler = note_signal }, NULL);
	sigdelset(&workload->blocked_in_poll, number);
}

void prepare_workload(struct workload *workload, char *const *argv)
{
	*workload = (struct workload){ .go = -1, .failed = -1 };
	if (argv)
		start_paused(workload, argv);
	sigprocmask(SIG_BLOCK, NULL, &workload->blocked_in_poll);
	if (argv) {
		/* Ctrl-C ends the command, and its counts are still wanted. */
		signal(SIGINT, SIG_IGN);
		signal(SIGQUIT, SIG_IGN);
		signal(SIGPIPE, SIG_IGN);
		wait_for_signal(workload, SIGCHLD);
	} else {
		wait_for_signal(workload, SIGINT);
		wait_for_signal(workload, SIGTERM);
	}
}

int watch_processes(struct workload *workload, const int *pids, size_t count)
{
	for (size_t i = 0; !workload->child && i < count; i++) {
		int fd = (int)syscall(SYS_pidfd_open, pids[i], 0);

		if (fd < 0)
			return errno;
		watch(workload, fd);
		workload->running++;
	}
	return 0;
}

int start_workload(struct workload *workload)
{
	int error = 0;

	if (workload->child && write(workload->go, "", 1) == 1 &&
	    read(workload->failed, &error, sizeof(error)) <= 0)
		error = 0;
	return error;
}

static bool reap(struct workload *workload, int options)
{
	int status = 0;

	if (wait4(workload->child, &status, options, &workload->usage) <= 0)
		return false;
	workload->exit_status =
		WIFSIGNALED(status) ? KILLED + WTERMSIG(status) : WEXITSTATUS(status);
	workload->child = 0;
	return true;
}

bool wait_for_workload(struct workload *workload, double seconds)
{
	const struct timespec limit = { (time_t)seconds,
					(long)((seconds - (double)(time_t)seconds) * 1e9) };

	if (workload->child && reap(workload, WNOHANG))
		return true;
	if (ppoll(workload->watched, workload->watched_count, seconds < 0 ? NULL : &limit,
		  &workload->blocked_in_poll) <= 0)
		return workload->child ? reap(workload, WNOHANG) : is_interrupted;
	for (size_t i = 0; i < workload->watched_count; i++) {
		if (workload->watched[i].revents) {
			close(workload->watched[i].fd);
			workload->watched[i].fd = -1;
			workload->running--;
		}
	}
	return !workload->running;
}

void end_workload(struct workload *workload)
{
	if (workload->go >= 0) {
		close(workload->go);
		close(workload->failed);
	}
	if (workload->child)
		reap(workload, 0);
	for (size_t i = 0; i < workload->watched_count; i++)
		if (workload->watched[i].fd >= 0)
			close(workload->watched[i].fd);
	free(workload->watched);
}
