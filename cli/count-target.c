#include "cli/count-target.h"

#include "cli/terminal.h"

#include <ctype.h>
#include <limits.h>
#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

struct count_target read_target(const struct settings *settings)
{
	bool whole_cpus = settings->all_cpus || settings->cpus;
	struct count_target target = { 0 };
	char *end;

	if (settings->pids.count && (settings->all_cpus || settings->cgroup))
		usage_error(settings, "-p and %s contradict each other",
			    settings->cgroup ? "-G" : "-a");
	if (!settings->operands.count && !settings->pids.count && !settings->cgroup &&
	    !(whole_cpus && settings->interval))
		usage_error(settings, "no command is given");
	if (settings->separator && settings->json)
		usage_error(settings, "-x and --json contradict each other");
	if (settings->separator && (!*settings->separator || strpbrk(settings->separator, "\"\n.")))
		usage_error(settings,
			    "-x takes a separator such as ',', with no quote, dot or line break");
	if (settings->cgroup && !*settings->cgroup)
		usage_error(settings, "the cgroup's name is empty");
	if (settings->interval) {
		target.interval = read_positive(settings->interval, &end) / 1000.0;
		if (!target.interval || *end)
			usage_error(settings,
				    "-I takes a whole number of milliseconds, and not '%s'",
				    settings->interval);
	}
	for (size_t i = 0; i < settings->pids.count; i++)
		read_pids(settings, settings->pids.items[i], &target);
	target.cgroup = settings->cgroup ? cgroup_folder(settings->cgroup) : NULL;
	return target;
}

void free_target(struct count_target *target)
{
	free(target->pids);
	free(target->cgroup);
}

struct ppe_open_options open_options_for(const struct settings *settings,
					 const struct count_target *target, int child)
{
	struct ppe_open_options options = {
		.size = sizeof(options),
		.flags = PPE_OPEN_INHERIT | PPE_OPEN_UNCORE_SYSTEM_WIDE |
			 (settings->keep_going ? PPE_OPEN_KEEP_GOING : 0),
		.cpus = settings->cpus,
		.processes = target->pids,
		.process_count = target->pid_count,
		.cgroup = target->cgroup,
	};

	if (target->pid_count || target->cgroup)
		return options;
	options.pid = child;
	options.flags |=
		settings->all_cpus || settings->cpus ? PPE_OPEN_SYSTEM_WIDE : PPE_OPEN_ON_EXEC;
	return options;
}
