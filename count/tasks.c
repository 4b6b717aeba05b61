#include "count/tasks.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { CGROUP_SUPER_MAGIC = 0x27e0eb, CGROUP2_SUPER_MAGIC = 0x63677270 };

struct thread_listing {
	struct ppe_counters *counters;
	DIR *folder;
};

static void add_listed_threads(void *argument)
{
	struct thread_listing *listing = argument;
	struct ppe_counters *counters = listing->counters;
	uint64_t id;

	for (const struct dirent *entry; (entry = readdir(listing->folder));)
		if (!ppe_parse_number(entry->d_name, &id) && id <= INT_MAX)
			PPE_PUSH(&counters->arena, &counters->tasks, (int)id);
}

static void add_threads(struct ppe_counters *counters, int process, bool must_exist)
{
	struct ppe_arena *arena = &counters->arena;
	struct thread_listing listing = { counters,
					  opendir(ppe_sprintf(arena, "/proc/%d/task", process)) };
	int error = errno;

	if (listing.folder) {
		error = -ppe_arena_try(arena, add_listed_threads, &listing);
		closedir(listing.folder);
		if (error)
			ppe_rethrow(arena->error_context, error);
	} else if (error != ENOENT && error != ESRCH) {
		ppe_throw(arena->error_context, error, "cannot list the threads of process %d: %s",
			  process, strerror(error));
	} else if (must_exist) {
		ppe_throw(arena->error_context, ESRCH, "there is no process %d", process);
	}
}

static int compare_ids(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

bool ppe_find_tasks(struct ppe_counters *counters)
{
	const int *before = counters->tasks.items;
	size_t count_before = counters->tasks.count, kept = 0;
	bool has_new = false;

	memset(&counters->tasks, 0, sizeof(counters->tasks));
	if (!counters->options.process_count)
		PPE_PUSH(&counters->arena, &counters->tasks, (int)counters->options.pid);
	for (size_t i = 0; i < counters->options.process_count; i++)
		add_threads(counters, counters->options.processes[i], !before);
	PPE_SORT(&counters->tasks, compare_ids);
	for (size_t i = 0; i < counters->tasks.count; i++) {
		int id = counters->tasks.items[i];

		if (kept && counters->tasks.items[kept - 1] == id)
			continue;
		counters->tasks.items[kept++] = id;
		has_new |= !ppe_search(&id, before, count_before, sizeof(id), compare_ids);
	}
	counters->tasks.count = kept;
	return has_new;
}

void ppe_open_cgroup(struct ppe_counters *counters)
{
	const char *path = counters->options.cgroup;
	struct statfs system;

	counters->cgroup_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (counters->cgroup_fd < 0 || fstatfs(counters->cgroup_fd, &system))
		ppe_throw(counters->arena.error_context, errno, "cannot open the cgroup %s: %s",
			  path, strerror(errno));
	if (system.f_type != CGROUP2_SUPER_MAGIC && system.f_type != CGROUP_SUPER_MAGIC)
		ppe_throw(counters->arena.error_context, EINVAL,
			  "%s is no cgroup; those are the folders of a cgroup file system", path);
}

void ppe_close_cgroup(struct ppe_counters *counters)
{
	if (counters->cgroup_fd >= 0)
		close(counters->cgroup_fd);
	counters->cgroup_fd = -1;
}
