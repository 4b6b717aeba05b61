#include "sysfs/beneath.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static int fail(int error)
{
	errno = error;
	return -1;
}

int ppe_walk_beneath(int root_fd, const char *path, int flags)
{
	/* `done` holds no link, so ".." can be taken off it as text. */
	char done[PATH_MAX] = ".", pending[PATH_MAX], target[PATH_MAX], *rest = pending;
	size_t length = 1;
	const char *name;
	int links = 0;

	if (snprintf(pending, sizeof(pending), "%s", path) >= (int)sizeof(pending))
		return fail(ENAMETOOLONG);
	while ((name = strsep(&rest, "/"))) {
		size_t room = sizeof(done) - length;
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
		size = readlinkat(root_fd, done, target, sizeof(target) - 1);
		if (size < 0 && errno != EINVAL)
			return -1;
		if (size < 0) {
			length += strlen(done + length);
			continue;
		}
		if (++links > MOST_LINKS || target[0] == '/')
			return fail(links > MOST_LINKS ? ELOOP : EXDEV);
		room = sizeof(target) - size;
		if (snprintf(target + size, room, "/%s", rest ? rest : "") >= (int)room)
			return fail(ENAMETOOLONG);
		done[length] = '\0';
		rest = memcpy(pending, target, strlen(target) + 1);
	}
	return openat(root_fd, done, flags | O_NOFOLLOW);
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
