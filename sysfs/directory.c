/* Reads the live machine, or a directory that may have come from a stranger. */
#include "base/limits.h"
#include "base/text.h"
#include "sysfs/beneath.h"
#include "sysfs/reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* O_NONBLOCK keeps a FIFO from hanging the open. */
enum {
	FILE_FLAGS = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY,
	FOLDER_FLAGS = O_RDONLY | O_CLOEXEC | O_DIRECTORY,
};

#define BUS_PATH "bus/event_source/devices"

/* An error that says nothing about the machine must not be cached as a fact about it. */
static int raise_if_transient(struct ppe_arena *arena, enum ppe_area area, const char *path,
			      int error)
{
	if (error == ENOMEM || error == EMFILE || error == ENFILE || error == EIO)
		ppe_raise(arena->trap, error, "%s", ppe_file_problem(arena, area, path, error));
	return error == ENOTDIR ? ENOENT : error;
}

static int open_from(const struct ppe_reader *reader, int fd, const char *path, int flags)
{
	return reader->live ? openat(fd, path, flags) : ppe_open_beneath(fd, path, flags);
}

static int open_in_area(struct ppe_arena *arena, const struct ppe_reader *reader,
			enum ppe_area area, const char *path, int flags)
{
	const char *prefix = reader->prefix[area], *older;
	int fd;

	errno = ENOENT;
	if (!prefix)
		return -1;
	if (area == PPE_AREA_PMUS && reader->pmus_fd >= 0) {
		fd = open_from(reader, reader->pmus_fd, *path ? path : ".", flags);
		/* Sysfs links each PMU out of this folder, though not out of the root. */
		if (fd >= 0 || errno != EXDEV)
			return fd;
	}
	fd = open_from(reader, reader->root_fd, ppe_path(arena, prefix, path, NULL), flags);
	if (fd >= 0 || errno != ENOENT || area != PPE_AREA_TRACING)
		return fd;
	older = ppe_sprintf(arena, "%s/kernel/debug/tracing/events/%s",
			    reader->prefix[PPE_AREA_PROC] ? "sys" : ".", path);
	fd = open_from(reader, reader->root_fd, older, flags);
	if (fd < 0 && errno == EACCES)
		errno = ENOENT;
	return fd;
}

/* Returns the number of bytes, or a negated errno. */
static ssize_t read_regular(int fd, char *buffer, size_t size, bool short_read_is_end)
{
	struct stat status;
	size_t length = 0;

	if (fstat(fd, &status))
		return -errno;
	if (!S_ISREG(status.st_mode))
		return -ENXIO;
	while (length < size) {
		ssize_t got = read(fd, buffer + length, size - length);

		if (got < 0 && errno != EINTR)
			return -errno;
		length += got > 0 ? got : 0;
		if (!got || (short_read_is_end && length == (size_t)status.st_size))
			break;
	}
	return (ssize_t)length;
}

struct ppe_file ppe_directory_read(struct ppe_arena *arena, const struct ppe_reader *reader,
				   enum ppe_area area, const char *path)
{
	/* Only the first CPU of cpuinfo matters, and the kernel is slow to describe the rest. */
	bool start_only = area == PPE_AREA_PROC;
	int fd = open_in_area(arena, reader, area, path, FILE_FLAGS);
	char buffer[PPE_MAX_FILE_BYTES + 1];
	ssize_t length;

	if (fd < 0)
		return (struct ppe_file){ .error = raise_if_transient(arena, area, path, errno) };
	length = read_regular(fd, buffer, start_only ? 8192 : sizeof(buffer), !reader->live);
	close(fd);
	if (length < 0)
		return (struct ppe_file){ .error = raise_if_transient(arena, area, path,
								      (int)-length) };
	if (length > PPE_MAX_FILE_BYTES)
		return (struct ppe_file){ .error = EFBIG };
	/* Some drivers count the NUL after their text. */
	while (length && !buffer[length - 1])
		length--;
	if (memchr(buffer, '\0', length))
		return (struct ppe_file){ .error = EILSEQ };
	return (struct ppe_file){ .text = ppe_strndup(arena, buffer, length) };
}

struct with_fd {
	struct ppe_arena *arena;
	int fd;
	void *target;
	const char *name;
};

/* Runs `work` and closes the descriptor, even if `work` raises. */
static void run_and_close(struct with_fd *job, void (*work)(void *))
{
	struct ppe_trap *outer = job->arena->trap, inner;
	int status;

	inner.error = outer->error;
	job->arena->trap = &inner;
	status = ppe_trap_run(&inner, work, job);
	job->arena->trap = outer;
	close(job->fd);
	if (status)
		ppe_reraise(outer, -status);
}

/* getdents64 rather than opendir, which allocates 32 KiB and makes two more calls. */
static void read_entries(void *argument)
{
	struct with_fd *job = argument;
	struct ppe_folder *folder = job->target;
	_Alignas(struct dirent64) char buffer[8192];
	long size;

	while ((size = syscall(SYS_getdents64, job->fd, buffer, sizeof(buffer))) > 0) {
		for (long at = 0; at < size;) {
			const struct dirent64 *record = (const struct dirent64 *)(buffer + at);
			struct ppe_entry entry = { .may_be_folder = record->d_type != DT_REG };

			at += record->d_reclen;
			if (record->d_name[0] == '.')
				continue;
			entry.name = ppe_strdup(job->arena, record->d_name);
			PPE_PUSH(job->arena, folder, entry);
		}
		if (folder->count > PPE_MAX_FILES)
			ppe_raise(job->arena->trap, E2BIG, "a folder is past the limit of %d files",
				  PPE_MAX_FILES);
	}
	folder->error = size ? errno : 0;
}

void ppe_directory_list(struct ppe_arena *arena, const struct ppe_reader *reader,
			enum ppe_area area, const char *path, struct ppe_folder *folder)
{
	struct with_fd job = { .arena = arena, .target = folder };

	job.fd = open_in_area(arena, reader, area, path, FOLDER_FLAGS);
	if (job.fd < 0)
		folder->error = errno;
	else
		run_and_close(&job, read_entries);
	folder->error = raise_if_transient(arena, area, path, folder->error);
}

static bool open_pmu_folder(struct ppe_arena *arena, struct ppe_reader *reader, const char *path)
{
	reader->prefix[PPE_AREA_PMUS] = path;
	reader->pmus_fd = open_from(reader, reader->root_fd, path, FOLDER_FLAGS);
	if (reader->pmus_fd < 0)
		raise_if_transient(arena, PPE_AREA_PMUS, "", errno);
	return reader->pmus_fd >= 0;
}

static void find_layout(struct ppe_arena *arena, struct ppe_reader *reader)
{
	static const struct {
		const char *pmus, *cpus, *tracing, *proc;
		bool only_pmus;
	} layouts[] = {
		{ "sys/" BUS_PATH, "sys/devices/system/cpu", "sys/kernel/tracing/events", "proc",
		  true },
		{ "sys/devices", "sys/devices/system/cpu", "sys/kernel/tracing/events", "proc",
		  false },
		{ BUS_PATH, "devices/system/cpu", "kernel/tracing/events", NULL, true },
		{ "devices", "devices/system/cpu", "kernel/tracing/events", NULL, false },
		{ ".", "system/cpu", NULL, NULL, false },
	};
	size_t i = 0;

	while (!open_pmu_folder(arena, reader, layouts[i].pmus) && !reader->live &&
	       i + 1 < PPE_COUNT(layouts))
		i++;
	reader->prefix[PPE_AREA_CPUS] = layouts[i].cpus;
	reader->prefix[PPE_AREA_TRACING] = layouts[i].tracing;
	reader->prefix[PPE_AREA_PROC] = layouts[i].proc;
	reader->only_pmus = layouts[i].only_pmus;
}

static int open_or_raise(struct ppe_arena *arena, const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		ppe_raise(arena->trap, errno, "cannot read the machine '%s': %s", path,
			  strerror(errno));
	return fd;
}

void ppe_reader_open_live(struct ppe_arena *arena, struct ppe_reader *reader)
{
	reader->live = true;
	reader->root_fd = open_or_raise(arena, "/", FOLDER_FLAGS);
	find_layout(arena, reader);
}

static void read_snapshot(void *argument)
{
	struct with_fd *job = argument;

	/* Now that it is open, a pipe with a writer is worth waiting for. */
	fcntl(job->fd, F_SETFL, 0);
	ppe_reader_open_snapshot(job->arena, job->target, job->fd, job->name);
}

/* The directory that holds everything this one may link to, or NULL if that is itself. */
static const char *wider_root(struct ppe_arena *arena, const char *path, bool use_sibling_proc)
{
	char real[PATH_MAX];
	const char *parent;

	/* The usual case, a whole capture, is cheaper to see than the real path. */
	if (!access(ppe_path(arena, path, "sys/" BUS_PATH, NULL), F_OK) || !realpath(path, real))
		return NULL;
	if (ppe_ends_with(real, "/" BUS_PATH))
		return ppe_strndup(arena, real, strlen(real) - strlen(BUS_PATH));
	if (!use_sibling_proc || !ppe_ends_with(real, "/sys"))
		return NULL;
	parent = ppe_strndup(arena, real, strlen(real) - strlen("sys"));
	return access(ppe_path(arena, parent, "proc", NULL), F_OK) ? NULL : parent;
}

void ppe_reader_open_path(struct ppe_arena *arena, struct ppe_reader *reader, const char *path,
			  bool use_sibling_proc)
{
	const char *wider = wider_root(arena, path, use_sibling_proc);
	struct with_fd job = { .arena = arena, .target = reader, .name = path };
	struct stat status;

	if (use_sibling_proc && wider && !strcmp(wider, "/")) {
		ppe_reader_open_live(arena, reader);
		return;
	}
	job.fd = open_or_raise(arena, wider ? wider : path, FILE_FLAGS);
	if (!fstat(job.fd, &status) && S_ISDIR(status.st_mode)) {
		reader->root_fd = job.fd;
		find_layout(arena, reader);
	} else {
		run_and_close(&job, read_snapshot);
	}
}
