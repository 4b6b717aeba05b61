/* Opens all of a result's events for their target. */
#include "count/counters.h"
#include "group/group.h"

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
			ppe_rethrow(arena, error);
	} else if (error != ENOENT && error != ESRCH) {
		ppe_throw(arena, error, "cannot list the threads of process %d: %s", process,
			  strerror(error));
	} else if (must_exist) {
		ppe_throw(arena, ESRCH, "there is no process %d", process);
	}
}

static int compare_ids(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

/* Lists the tasks afresh. Returns whether there is one that the list before did not have. */
static bool find_tasks(struct ppe_counters *counters)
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
		has_new |= !ppe_bsearch(&id, before, count_before, sizeof(id), compare_ids);
	}
	counters->tasks.count = kept;
	return has_new;
}

static void open_cgroup(struct ppe_counters *counters)
{
	const char *path = counters->options.cgroup;
	struct statfs system;

	counters->cgroup_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (counters->cgroup_fd < 0 || fstatfs(counters->cgroup_fd, &system))
		ppe_throw(&counters->arena, errno, "cannot open the cgroup %s: %s", path,
			  strerror(errno));
	if (system.f_type != CGROUP2_SUPER_MAGIC && system.f_type != CGROUP_SUPER_MAGIC)
		ppe_throw(&counters->arena, EINVAL,
			  "%s is no cgroup; those are the folders of a cgroup file system", path);
}

static void close_cgroup(struct ppe_counters *counters)
{
	if (counters->cgroup_fd >= 0)
		close(counters->cgroup_fd);
	counters->cgroup_fd = -1;
}

enum { MOST_ATTACH_TRIES = 8 };

static struct ppe_open_failure open_and_note(struct ppe_counters *counters,
					     struct ppe_kernel_group *group)
{
	struct ppe_open_failure failure;

	PPE_PUSH(&counters->arena, &counters->kernel_groups, group);
	failure = ppe_open_kernel_group(counters, group);
	if (!failure.error && (failure = ppe_open_clocks(counters, group)).error)
		ppe_close_kernel_group(counters, group);
	for (size_t i = 0; i < group->members.count; i++) {
		struct ppe_count *count = ppe_member_count(counters, group, i);

		counters->kernel_group_of[group->members.items[i].event] = group;
		count->system_wide = group->target == PPE_FOR_CPUS;
		count->precise_ip = group->members.items[i].attr.precise_ip;
	}
	/* Breakpoints do not multiplex, so whether one opens depends on those before it. */
	if (counters->options.flags & PPE_OPEN_PROBE &&
	    group->members.items[0].attr.type != PPE_TYPE_BREAKPOINT)
		ppe_close_kernel_group(counters, group);
	return failure;
}

static void give_up(struct ppe_counters *counters, const struct ppe_kernel_group *group,
		    struct ppe_open_failure failure)
{
	const char *message = ppe_word_open_failure(counters, group, failure);

	/* Choosing CPUs is a way to leave other core types out, not a mistake. */
	if (!(counters->options.flags & (PPE_OPEN_KEEP_GOING | PPE_OPEN_PROBE)) && !failure.why)
		ppe_throw(&counters->arena, failure.error, "%s", message);
	for (size_t i = 0; i < group->members.count; i++) {
		ppe_member_count(counters, group, i)->error_number = failure.error;
		ppe_member_count(counters, group, i)->failure = message;
	}
}

/* Metrics stay with slots, without which they would not open at all. */
static void open_apart(struct ppe_counters *counters, const struct ppe_kernel_group *whole)
{
	PPE_VECTOR(struct ppe_kernel_group *) pieces = { 0 };

	for (size_t i = 0; i < whole->members.count; i++) {
		bool stays =
			i && ppe_member_event(counters, whole, i)->flags & PPE_EVENT_TOPDOWN_METRIC;

		if (!stays)
			PPE_PUSH(&counters->arena, &pieces,
				 PPE_NEW(&counters->arena, struct ppe_kernel_group));
		PPE_PUSH(&counters->arena, &pieces.items[stays ? 0 : pieces.count - 1]->members,
			 whole->members.items[i]);
		ppe_member_count(counters, whole, i)->left_weak_group = i && !stays;
	}
	for (size_t i = 0; i < pieces.count; i++) {
		struct ppe_open_failure failure = open_and_note(counters, pieces.items[i]);

		if (failure.error)
			give_up(counters, pieces.items[i], failure);
	}
}

/*
 * Opens as many of the members as the kernel takes in one group, and returns the others as a new
 * group. A member is given up only where no other group would help.
 */
static struct ppe_kernel_group *open_what_fits(struct ppe_counters *counters,
					       struct ppe_kernel_group *group)
{
	struct ppe_kernel_group *left = PPE_NEW(&counters->arena, struct ppe_kernel_group);

	while (group->members.count) {
		struct ppe_kernel_group *rest = PPE_NEW(&counters->arena, struct ppe_kernel_group);
		struct ppe_open_failure failure;
		size_t at;

		/* Arm's driver sees all of a weak group; see try_with_leader(). */
		group->is_weak = group->members.count > 1;
		failure = open_and_note(counters, group);
		if (!failure.error)
			break;
		at = failure.member;
		if (at &&
		    !(ppe_member_event(counters, group, at)->flags & PPE_EVENT_TOPDOWN_METRIC)) {
			PPE_PUSH(&counters->arena, &left->members, group->members.items[at]);
		} else {
			ppe_member_count(counters, group, at)->error_number = failure.error;
			ppe_member_count(counters, group, at)->failure =
				ppe_word_open_failure(counters, group, failure);
		}
		for (size_t i = 0; i < group->members.count; i++)
			if (i != at)
				PPE_PUSH(&counters->arena, &rest->members, group->members.items[i]);
		group = rest;
	}
	return left;
}

static void open_tool_event(struct ppe_counters *counters, const struct ppe_event *event,
			    struct ppe_count *count)
{
	bool is_cpu_time = event->config[0] == PPE_USER_TIME || event->config[0] == PPE_SYSTEM_TIME;

	if (event->config[0] == PPE_DURATION_TIME || counters->options.flags & PPE_OPEN_PROBE)
		return;
	if (is_cpu_time && counters->options.flags & PPE_OPEN_SYSTEM_WIDE &&
	    !counters->options.syscalls) {
		counters->tool_times.cpus = counters->cpus;
		count->system_wide = true;
		return;
	}
	count->error_number = EOPNOTSUPP;
	count->failure =
		is_cpu_time ? "this is known only for whole CPUs, or for a command that has ended" :
			      "this is a value of the perf tool, not of the kernel";
}

static void open_group(struct ppe_counters *counters, struct ppe_group events)
{
	struct ppe_kernel_group *group = PPE_NEW(&counters->arena, struct ppe_kernel_group);
	struct ppe_open_failure failure;

	for (size_t i = 0; i < events.count; i++) {
		const struct ppe_event *event = events.events[i];
		const struct ppe_kernel_member member = { .event = event->leader + i };

		group->is_weak |= event->modifiers.letters & PPE_MOD_WEAK && events.count > 1;
		if (event->pmu->kind == PPE_PMU_TOOL)
			open_tool_event(counters, event, &counters->counts[member.event]);
		else
			PPE_PUSH(&counters->arena, &group->members, member);
	}
	if (counters->evlist->is_for_region) {
		while (group->members.count)
			group = open_what_fits(counters, group);
		return;
	}
	if (!group->members.count)
		return;
	failure = open_and_note(counters, group);
	if (failure.error == EINVAL && group->is_weak && failure.member)
		open_apart(counters, group);
	else if (failure.error)
		give_up(counters, group, failure);
}

static void open_groups(struct ppe_counters *counters)
{
	counters->counts =
		PPE_NEW_ARRAY(&counters->arena, struct ppe_count, counters->evlist->events.count);
	for (struct ppe_group group = { 0 }; ppe_next_group(&counters->evlist->events, &group);)
		open_group(counters, group);
}

static bool has_inherited_group(const struct ppe_counters *counters)
{
	for (size_t i = 0; i < counters->kernel_groups.count; i++)
		if (counters->kernel_groups.items[i]->members.items[0].attr.inherit)
			return true;
	return false;
}

/*
 * A thread that starts meanwhile may have inherited all of the events, some or none, and nothing
 * tells which. One with half a group makes it unreadable. So the only cure is to start again.
 */
static void attach(struct ppe_counters *counters)
{
	for (int tries = 1;; tries++) {
		bool has_new_threads;

		open_groups(counters);
		has_new_threads = find_tasks(counters);
		if (!has_inherited_group(counters))
			return;
		if (tries >= MOST_ATTACH_TRIES || !has_new_threads) {
			for (size_t i = 0; i < counters->evlist->events.count; i++)
				counters->counts[i].may_lack_threads =
					has_new_threads && counters->kernel_group_of[i];
			if (ppe_groups_are_whole(counters))
				return;
		}
		if (tries == 2 * MOST_ATTACH_TRIES)
			ppe_throw(
				&counters->arena, EAGAIN,
				"the process starts threads or children so fast that one always inherits half a group; count the events without braces");
		ppe_close_all(counters);
	}
}

static void prepare(struct ppe_counters *counters)
{
	struct ppe_arena *arena = &counters->arena;
	const struct ppe_call call = { counters->evlist->call.machine, arena };
	const struct ppe_attr_template *attr_template = counters->evlist->attr_template;
	size_t count = counters->evlist->events.count;
	const char *problem = NULL;

	counters->cpus = counters->online = ppe_online_cpus(&call);
	counters->is_in_guest = ppe_platform(&call) == PPE_GUEST;
	if (counters->options.cpus) {
		counters->cpus = ppe_cpuset_parse(arena, counters->options.cpus, &problem);
		if (!counters->cpus)
			ppe_throw(arena, EINVAL, "'%s' is %s", counters->options.cpus, problem);
		if (!counters->cpus->count || !ppe_cpuset_within(counters->cpus, counters->online))
			ppe_throw(arena, EINVAL, "CPUs '%s' are not among those online, %s",
				  counters->options.cpus, counters->online->text);
	}
	if (attr_template && attr_template->attr.enable_on_exec)
		counters->options.flags |= PPE_OPEN_ON_EXEC;
	counters->kernel_group_of = PPE_NEW_ARRAY(arena, struct ppe_kernel_group *, count);
	counters->buffer = PPE_NEW_ARRAY(arena, uint64_t, ppe_most_words_read(count));
	if (counters->options.cgroup)
		open_cgroup(counters);
	find_tasks(counters);
}

static void list_descriptors(struct ppe_counters *counters, const struct ppe_kernel_group *group)
{
	for (size_t i = 0; i < group->opened.count; i++) {
		for (size_t j = 0; j < group->members.count; j++) {
			const struct ppe_kernel_member *member = &group->members.items[j];
			const struct ppe_descriptor descriptor = {
				.event = member->event,
				.attr = (const struct perf_event_attr *)&member->attr,
				.fd = group->opened.items[i].fds[j],
				.pid = group->opened.items[i].pid,
				.cpu = group->opened.items[i].cpu,
			};

			PPE_PUSH(&counters->arena, &counters->descriptors, descriptor);
		}
	}
}

void ppe_open_all(struct ppe_counters *counters)
{
	prepare(counters);
	(counters->options.process_count ? attach : open_groups)(counters);
	close_cgroup(counters);
	if (counters->options.flags & PPE_OPEN_PROBE)
		ppe_close_all(counters);
	ppe_choose_clock_mode(counters);
	if (counters->options.pid && counters->syscalls.open == ppe_kernel_syscalls.open &&
	    !(counters->options.flags & (PPE_OPEN_SYSTEM_WIDE | PPE_OPEN_PROBE)))
		ppe_exec_watch_open(&counters->exec_watch, (int)counters->options.pid);
	for (size_t i = 0; i < counters->kernel_groups.count; i++)
		list_descriptors(counters, counters->kernel_groups.items[i]);
}

static void close_groups(struct ppe_counters *counters, const struct ppe_kernel_groups *groups)
{
	for (size_t i = 0; i < groups->count; i++)
		ppe_close_kernel_group(counters, groups->items[i]);
}

void ppe_close_all(struct ppe_counters *counters)
{
	close_groups(counters, &counters->kernel_groups);
	close_groups(counters, &counters->cpu_clocks);
	close_groups(counters, &counters->pmu_clocks);
	ppe_exec_watch_close(&counters->exec_watch);
	counters->kernel_groups.count = 0;
	close_cgroup(counters);
}
