/* Reads a machine that is live or in a directory, and never follows a link out of it. */
#include "base/limits.h"
#include "base/text.h"
#include "sysfs/reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* From linux/openat2.h, which musl does not have. */
enum { RESOLVE_NO_MAGICLINKS = 0x02, RESOLVE_BENEATH = 0x08 };
struct open_how {
	uint64_t flags, mode, resolve;
};

static int fail(int error)
{
	errno = error;
	return -1;
}

/* This struct is too large for a small thread's stack. */
struct walk {
	char done[PATH_MAX]; /* holds no link, so ".." can be taken off it as text */
	char pending[PATH_MAX], target[PATH_MAX];
};

static int follow(struct walk *walk, int root_fd, const char *path, int flags)
{
	char *done = memcpy(walk->done, ".", 2), *pending = walk->pending, *target = walk->target;
	char *rest = pending;
	size_t length = 1;
	const char *name;
	int links = 0;

	if (snprintf(pending, PATH_MAX, "%s", path) >= PATH_MAX)
		return fail(ENAMETOOLONG);
	while ((name = strsep(&rest, "/"))) {
		size_t room = PATH_MAX - length;
		ssize_t size;

		if (!*name || !strcmp(name, "."))
			continue;
		if (!strcmp(name, "..")) {
			if (length == 1)
				return fail(EXDEV);
			length = strrchr(done, '/') - done;
			done[length] = '\0';
			continue;
		}
		if (snprintf(done + length, room, "/%s", name) >= (int)room)
			return fail(ENAMETOOLONG);
		size = readlinkat(root_fd, done, target, PATH_MAX - 1);
		if (size < 0 && errno != EINVAL)
			return -1;
		if (size < 0) {
			length += strlen(done + length);
			continue;
		}
		if (++links > MOST_LINKS || target[0] == '/')
			return fail(links > MOST_LINKS ? ELOOP : EXDEV);
		room = PATH_MAX - size;
		if (snprintf(target + size, room, "/%s", rest ? rest : "") >= (int)room)
			return fail(ENAMETOOLONG);
		done[length] = '\0';
		rest = memcpy(pending, target, strlen(target) + 1);
	}
	return openat(root_fd, done, flags | O_NOFOLLOW);
}

int ppe_walk_beneath(int root_fd, const char *path, int flags)
{
	struct walk *walk = malloc(sizeof(*walk));
	int fd = walk ? follow(walk, root_fd, path, flags) : -1, error = errno;

	free(walk);
	return fd < 0 ? fail(error) : fd;
}

int ppe_open_beneath(int root_fd, const char *path, int flags)
{
	struct open_how how = { .flags = flags,
				.resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS };
	long fd = syscall(SYS_openat2, root_fd, path, &how, sizeof(how));

	/* EAGAIN: a rename somewhere raced with our "..". */
	if (fd < 0 && (errno == ENOSYS || errno == EPERM || errno == EAGAIN))
		return ppe_walk_beneath(root_fd, path, flags);
	return (int)fd;
}

#define BUS_PATH "bus/event_source/devices"

/* An error that says nothing about the machine must not be cached as a fact about it. */
static int throw_if_transient(struct ppe_arena *arena, enum ppe_area area, const char *path,
			      int error)
{
	if (error == ENOMEM || error == EMFILE || error == ENFILE || error == EIO)
		ppe_throw(arena, error, "%s", ppe_file_problem(arena, area, path, error));
	return error == ENOTDIR ? ENOENT : error;
}

static int open_from(const struct ppe_directory *directory, int fd, const char *path, int flags)
{
	return directory->live ? openat(fd, path, flags) : ppe_open_beneath(fd, path, flags);
}

static int open_from_root(const struct ppe_directory *directory, const char *path, int flags)
{
	int root_fd, fd, error;

	if (directory->root_fd >= 0)
		return open_from(directory, directory->root_fd, path, flags);
	root_fd = open(directory->root, PPE_FOLDER_FLAGS);
	if (root_fd < 0)
		return -1;
	fd = open_from(directory, root_fd, path, flags);
	error = errno;
	close(root_fd);
	errno = error;
	return fd;
}

static int open_in_area(struct ppe_arena *arena, const struct ppe_directory *directory,
			enum ppe_area area, const char *path, int flags)
{
	const char *prefix = directory->prefix[area], *older;
	int fd;

	errno = ENOENT;
	if (!prefix)
		return -1;
	if (area == PPE_AREA_PMUS && directory->pmus_fd >= 0) {
		fd = open_from(directory, directory->pmus_fd, *path ? path : ".", flags);
		/* Sysfs links each PMU out of this folder, though not out of the root. */
		if (fd >= 0 || errno != EXDEV)
			return fd;
	}
	fd = open_from_root(directory, ppe_path(arena, prefix, path, NULL), flags);
	if (fd >= 0 || errno != ENOENT || area != PPE_AREA_TRACING)
		return fd;
	older = ppe_sprintf(arena, "%s/kernel/debug/tracing/events/%s",
			    directory->prefix[PPE_AREA_PROC] ? "sys" : ".", path);
	fd = open_from_root(directory, older, flags);
	if (fd < 0 && errno == EACCES)
		errno = ENOENT;
	return fd;
}

struct file_reading {
	int fd;
	size_t limit;
	struct ppe_buffer text;
	int error;
};

static void read_regular(void *argument)
{
	struct file_reading *reading = argument;
	struct stat status;
	char piece[2048];
	ssize_t got;

	if (fstat(reading->fd, &status))
		reading->error = errno;
	else if (!S_ISREG(status.st_mode))
		reading->error = ENXIO;
	ppe_append(&reading->text, "");
	while (!reading->error && reading->text.length < reading->limit &&
	       (got = read(reading->fd, piece, sizeof(piece)))) {
		if (got > 0)
			ppe_append_bytes(&reading->text, piece, got);
		else if (errno != EINTR)
			reading->error = errno;
	}
}

struct ppe_file ppe_directory_read(struct ppe_arena *arena, const struct ppe_directory *directory,
				   enum ppe_area area, const char *path)
{
	/* Only the first CPU of cpuinfo matters, and the kernel is slow to describe the rest. */
	struct file_reading reading = {
		.fd = open_in_area(arena, directory, area, path, PPE_FILE_FLAGS),
		.limit = area == PPE_AREA_PROC ? 8192 : PPE_MAX_FILE_BYTES + 1,
		.text.arena = arena,
	};
	size_t length;
	int status;

	if (reading.fd < 0)
		return (struct ppe_file){ .error = throw_if_transient(arena, area, path, errno) };
	status = ppe_arena_try(arena, read_regular, &reading);
	close(reading.fd);
	if (status)
		ppe_rethrow(arena, -status);
	if (reading.error)
		return (struct ppe_file){ .error = throw_if_transient(arena, area, path,
								      reading.error) };
	if (reading.text.length > PPE_MAX_FILE_BYTES)
		return (struct ppe_file){ .error = EFBIG };
	/* Some drivers count the NUL after their text. */
	for (length = reading.text.length; length && !reading.text.data[length - 1];)
		length--;
	if (memchr(reading.text.data, '\0', length))
		return (struct ppe_file){ .error = EILSEQ };
	return (struct ppe_file){ .text = reading.text.data };
}

struct folder_reading {
	struct ppe_arena *arena;
	DIR *stream;
	struct ppe_folder *folder;
};

static void read_entries(void *argument)
{
	const struct folder_reading *reading = argument;
	const struct dirent *record;

	for (errno = 0; (record = readdir(reading->stream)); errno = 0) {
		struct ppe_entry entry = { .may_be_folder = record->d_type != DT_REG };

		if (record->d_name[0] == '.')
			continue;
		if (reading->folder->count == PPE_MAX_FILES)
			ppe_throw(reading->arena, E2BIG, "a folder is past the limit of %d files",
				  PPE_MAX_FILES);
		entry.name = ppe_strdup(reading->arena, record->d_name);
		PPE_PUSH(reading->arena, reading->folder, entry);
	}
	reading->folder->error = errno;
}

void ppe_directory_list(struct ppe_arena *arena, const struct ppe_directory *directory,
			enum ppe_area area, const char *path, struct ppe_folder *folder)
{
	int fd = open_in_area(arena, directory, area, path, PPE_FOLDER_FLAGS), status = 0;
	struct folder_reading reading = { arena, fd < 0 ? NULL : fdopendir(fd), folder };

	if (reading.stream) {
		status = ppe_arena_try(arena, read_entries, &reading);
		closedir(reading.stream);
	} else {
		folder->error = errno;
		if (fd >= 0)
			close(fd);
	}
	if (status)
		ppe_rethrow(arena, -status);
	folder->error = throw_if_transient(arena, area, path, folder->error);
}

static bool open_pmu_folder(struct ppe_arena *arena, struct ppe_directory *directory,
			    const char *path)
{
	directory->prefix[PPE_AREA_PMUS] = path;
	directory->pmus_fd = open_from_root(directory, path, PPE_FOLDER_FLAGS);
	if (directory->pmus_fd < 0)
		throw_if_transient(arena, PPE_AREA_PMUS, "", errno);
	return directory->pmus_fd >= 0;
}

void ppe_directory_find_layout(struct ppe_arena *arena, struct ppe_directory *directory)
{
	static const struct {
		const char *pmus, *cpus, *tracing, *proc, *sys;
		bool only_pmus;
	} layouts[] = {
		{ "sys/" BUS_PATH, "sys/devices/system/cpu", "sys/kernel/tracing/events", "proc",
		  "sys", true },
		{ "sys/devices", "sys/devices/system/cpu", "sys/kernel/tracing/events", "proc",
		  "sys", false },
		{ BUS_PATH, "devices/system/cpu", "kernel/tracing/events", NULL, ".", true },
		{ "devices", "devices/system/cpu", "kernel/tracing/events", NULL, ".", false },
		{ ".", "system/cpu", NULL, NULL, NULL, false },
	};
	size_t i = 0;

	while (!open_pmu_folder(arena, directory, layouts[i].pmus) && !directory->live &&
	       i + 1 < PPE_COUNT(layouts))
		i++;
	directory->prefix[PPE_AREA_CPUS] = layouts[i].cpus;
	directory->prefix[PPE_AREA_TRACING] = layouts[i].tracing;
	directory->prefix[PPE_AREA_PROC] = layouts[i].proc;
	directory->prefix[PPE_AREA_SYS] = layouts[i].sys;
	directory->only_pmus = layouts[i].only_pmus;
}

const char *ppe_directory_root(struct ppe_arena *arena, const char *path, bool use_sibling_proc)
{
	const char *real, *parent;

	/* The usual case, a whole capture, is cheaper to see than the real path. */
	if (!access(ppe_path(arena, path, "sys/" BUS_PATH, NULL), F_OK))
		return NULL;
	real = realpath(path, ppe_alloc(arena, PATH_MAX));
	if (!real)
		return NULL;
	if (ppe_ends_with(real, "/" BUS_PATH))
		return ppe_strndup(arena, real, strlen(real) - strlen(BUS_PATH));
	if (!use_sibling_proc || !ppe_ends_with(real, "/sys"))
		return NULL;
	parent = ppe_strndup(arena, real, strlen(real) - strlen("sys"));
	return access(ppe_path(arena, parent, "proc", NULL), F_OK) ? NULL : parent;
}
