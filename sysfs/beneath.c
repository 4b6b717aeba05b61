#include "sysfs/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

/* Too large for a small thread's stack. */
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
