/*
 * Preloaded into a perf, it writes to $SPY_LOG what that perf asks of the kernel:
 *
 *   attr WORD...                   an attr that is new, in 64-bit words; they are numbered from 0
 *   open ATTR PID CPU GROUP FD     a call of perf_event_open; FD is a negated errno if it failed
 *   use FD                         the first read or ioctl, which perf's own probes never get to
 *
 * With $SPY_STEADY, each count depends on the event's encoding alone and the workload takes one
 * second, so two runs print the same. Its value lists encodings that shall count alike, as
 * TYPE:CONFIG:CONFIG1=TYPE:CONFIG:CONFIG1 in hex. With $SPY_PRETEND too, the kernel is not asked:
 * everything opens, on the CPUs that $SYSFS_PATH has. With $SPY_MULTIPLEX, each group runs for a
 * share of the time of its own, in which the workload has a pace of its own.
 *
 * perf top ends after its first screen.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <linux/poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
#define ONLINE_CPUS "/devices/system/cpu/online"

enum { MOST_FDS = 1 << 16, MOST_ATTRS = 1 << 14, ATTR_WORDS = 18, SECOND = 1000000000 };
enum { MOST_RETRIES = 1000 };

static struct event {
	bool is_open, is_used;
	int next_member; /* or 0 */
	uint64_t read_format, count, running;
} events[MOST_FDS];

static uint64_t attrs[MOST_ATTRS][ATTR_WORDS];
static size_t attr_count;
static int workloads_done;

static FILE *log_file;
static const char *steady;
static bool pretending, multiplexing;
static __typeof__(&read) real_read;
static __typeof__(&close) real_close;

__attribute__((constructor)) static void start(void)
{
	sigset_t children;

	steady = getenv("SPY_STEADY");
	pretending = getenv("SPY_PRETEND");
	multiplexing = getenv("SPY_MULTIPLEX");
	log_file = fopen(getenv("SPY_LOG") ? getenv("SPY_LOG") : "/dev/null", "we");
	if (!log_file)
		abort();
	/* A child must inherit nothing to write again, and a perf may be killed. */
	setlinebuf(log_file);
	/* Not the workload too. */
	unsetenv("LD_PRELOAD");
	/* The clock moves in wait4(), which perf stat leaves out if the signal comes first. */
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	if (steady)
		sigprocmask(SIG_BLOCK, &children, NULL);
}

static struct event *event_at(int fd)
{
	return fd >= 0 && fd < MOST_FDS && events[fd].is_open ? &events[fd] : NULL;
}

static struct event *use(int fd)
{
	struct event *event = event_at(fd);

	if (event && !event->is_used) {
		event->is_used = true;
		fprintf(log_file, "use %d\n", fd);
	}
	return event;
}

static size_t number_of(const struct perf_event_attr *attr)
{
	uint64_t *words = memset(attrs[attr_count], 0, sizeof(attrs[0]));
	size_t size = attr->size ? attr->size : PERF_ATTR_SIZE_VER0, number = 0;

	memcpy(words, attr, size < sizeof(attrs[0]) ? size : sizeof(attrs[0]));
	while (memcmp(attrs[number], words, sizeof(attrs[0])) != 0)
		number++;
	if (number < attr_count)
		return number;
	if (++attr_count == MOST_ATTRS)
		abort();
	fputs("attr", log_file);
	for (size_t i = 0; i < ATTR_WORDS; i++)
		fprintf(log_file, " %" PRIx64, words[i]);
	fputc('\n', log_file);
	return number;
}

static uint64_t steady_count(const struct perf_event_attr *attr)
{
	uint64_t type = attr->type, config = attr->config, config1 = attr->config1, mixed;
	char key[64], *alike;

	snprintf(key, sizeof(key), " %" PRIx64 ":%" PRIx64 ":%" PRIx64 "=", type, config, config1);
	alike = strstr(steady, key);
	if (alike) {
		type = strtoull(alike + strlen(key), &alike, 16);
		config = strtoull(alike + 1, &alike, 16);
		config1 = strtoull(alike + 1, NULL, 16);
	}
	mixed = type * 613 + config % 1000003 * 7907 + config1 % 1000003 * 99991 +
		attr->exclude_user * 4001 + attr->exclude_kernel * 50021;
	return 1000000 + mixed % 8999981;
}

static void remember(int fd, const struct perf_event_attr *attr, int group_fd)
{
	struct event *last = event_at(group_fd);

	if (fd >= MOST_FDS)
		abort();
	events[fd] = (struct event){ .is_open = true,
				     .read_format = attr->read_format,
				     .count = steady ? steady_count(attr) : 0 };
	events[fd].running = last	  ? last->running :
			     multiplexing ? SECOND / 1000 * (100 + 7919 * (uint64_t)fd % 887) :
					    SECOND;
	while (last && last->next_member)
		last = &events[last->next_member];
	if (last)
		last->next_member = fd;
}

/* perf 6.12 can retry one event for ever, which would fill the log until its time ran out. */
static void stop_endless_retries(size_t attr_number, bool failed)
{
	static size_t last, failures;

	failures = failed && attr_number == last ? failures + 1 : 0;
	last = attr_number;
	if (failures == MOST_RETRIES)
		raise(SIGKILL);
}

long syscall(long number, ...)
{
	const struct perf_event_attr *attr;
	size_t attr_number;
	long arg[6], fd;
	va_list list;
	int error;

	va_start(list, number);
	for (size_t i = 0; i < 6; i++)
		arg[i] = va_arg(list, long);
	va_end(list);
	if (number == SYS_perf_event_open && pretending)
		fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	else
		fd = REAL(syscall)(number, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);
	if (number != SYS_perf_event_open)
		return fd;
	error = errno;
	memcpy(&attr, &arg[0], sizeof(attr));
	attr_number = number_of(attr);
	fprintf(log_file, "open %zu %d %d %d %ld\n", attr_number, (int)arg[1], (int)arg[2],
		(int)arg[3], fd < 0 ? -error : fd);
	stop_endless_retries(attr_number, fd < 0);
	if (fd >= 0)
		remember((int)fd, attr, (int)arg[3]);
	errno = error;
	return fd;
}

int close(int fd)
{
	if (event_at(fd)) {
		for (int other = 0; other < fd; other++)
			if (events[other].next_member == fd)
				events[other].next_member = events[fd].next_member;
		events[fd].is_open = false;
	}
	if (!real_close)
		real_close = REAL(close);
	return real_close(fd);
}

int ioctl(int fd, unsigned long request, ...)
{
	void *argument;
	va_list list;

	va_start(list, request);
	argument = va_arg(list, void *);
	va_end(list);
	if (!use(fd) || !pretending)
		return REAL(ioctl)(fd, request, argument);
	if (request == PERF_EVENT_IOC_ID)
		*(uint64_t *)argument = fd;
	return 0;
}

/* perf stat always asks for both times. */
static void make_steady(int fd, uint64_t *words, size_t size)
{
	uint64_t format = events[fd].read_format, *member = words + 3;
	bool has_id = format & PERF_FORMAT_ID;
	size_t stride = 1 + has_id + !!(format & PERF_FORMAT_LOST);

	words[0] = events[fd].count;
	words[1] = SECOND;
	words[2] = events[fd].running;
	if (!(format & PERF_FORMAT_GROUP))
		return;
	for (words[0] = 0; fd && member + stride <= words + size / 8; fd = events[fd].next_member) {
		member[0] = events[fd].count;
		if (has_id && pretending)
			member[1] = fd;
		member += stride;
		words[0]++;
	}
}

ssize_t read(int fd, void *buffer, size_t size)
{
	bool is_event = use(fd);
	ssize_t length = (ssize_t)size;

	if (!real_read)
		real_read = REAL(read);
	if (is_event && pretending)
		memset(buffer, 0, size);
	else
		length = real_read(fd, buffer, size);
	if (is_event && steady && length >= 24)
		make_steady(fd, buffer, length);
	return length;
}

pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
	pid_t done = REAL(wait4)(pid, status, options, usage);

	workloads_done++;
	if (steady && usage)
		usage->ru_utime = usage->ru_stime = (struct timeval){ .tv_usec = 500000 };
	return done;
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
	if (!steady || clock != CLOCK_MONOTONIC)
		return REAL(clock_gettime)(clock, now);
	*now = (struct timespec){ .tv_sec = 1000 + workloads_done };
	return 0;
}

/* <poll.h> marks the array as write-only, so gcc would warn about reading it. */
int poll(struct pollfd *fds, unsigned long count, int timeout);

/*
 * Only perf top waits for a key. Typing one would be a race: it drops a key that comes early, and
 * its threads can miss the signal to stop.
 */
int poll(struct pollfd *fds, unsigned long count, int timeout)
{
	if (count == 1 && fds->fd == STDIN_FILENO && timeout > 0) {
		fflush(stdout);
		_exit(0);
	}
	return REAL(poll)(fds, count, timeout);
}

/* libperf looks for the online CPUs in these two ways, neither of which heeds $SYSFS_PATH. */
FILE *fopen64(const char *path, const char *mode)
{
	char moved[PATH_MAX];

	if (!pretending || strcmp(path, "/sys" ONLINE_CPUS) != 0)
		return REAL(fopen64)(path, mode);
	snprintf(moved, sizeof(moved), "%s" ONLINE_CPUS, getenv("SYSFS_PATH"));
	return REAL(fopen64)(moved, mode);
}

long sysconf(int name)
{
	char range[32] = "";
	FILE *online;

	if (!pretending || (name != _SC_NPROCESSORS_ONLN && name != _SC_NPROCESSORS_CONF))
		return REAL(sysconf)(name);
	online = fopen64("/sys" ONLINE_CPUS, "re");
	if (!online || !fgets(range, sizeof(range), online) || !strchr(range, '-'))
		abort();
	fclose(online);
	return strtol(strchr(range, '-') + 1, NULL, 10) + 1;
}
