/* Opens the machines that the options name. */
#include "cli/cli.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *near_program(const char *name)
{
	static const char *const places[] = { "", "../share/" PROGRAM "/" };
	char folder[PATH_MAX];
	ssize_t length = readlink("/proc/self/exe", folder, sizeof(folder));
	const char *slash = length > 0 ? memrchr(folder, '/', length) : NULL;

	for (size_t i = 0; slash && i < COUNT_OF(places); i++) {
		char *path =
			format_text("%.*s/%s%s", (int)(slash - folder), folder, places[i], name);

		if (!access(path, F_OK))
			return path;
		free(path);
	}
	return NULL;
}

int or_die(int status, const struct ppe_error *error)
{
	if (status == -EBADMSG)
		die("%s; make it again with gen-events.py", error->message);
	if (status < 0)
		die("%s", error->message);
	return status;
}

/* Without --machine, --cpuid changes the events' names and nothing else. */
static void point_to_catalogue(const char *folder, const char *cpuid)
{
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .flags = PPE_MACHINE_NO_TABLE };
	const struct ppe_catalogue_entry *entry;
	struct ppe_catalogue *catalogue = NULL;
	struct ppe_machine *host;

	if (!ppe_machine_open(&options, &host, NULL) && !ppe_machine_has_cpu(host, cpuid)) {
		ppe_catalogue_open(folder, &catalogue, NULL);
		entry = ppe_catalogue_find(catalogue, cpuid);
		if (entry)
			complain(
				"this host is no %s, and the PMUs are still its own; for that CPU's, use --machine @%s",
				cpuid, entry->name);
		else
			complain("this host is no %s, and the PMUs are still its own; '" PROGRAM
				 " machines' lists others",
				 cpuid);
	}
	ppe_catalogue_close(catalogue);
	ppe_machine_close(host);
}

/* `label` tells which of several machines it is, and is else NULL. */
static void print_notices(const struct ppe_machine *machine, const char *label)
{
	const enum ppe_need need = ppe_machine_need(machine);
	const char *notice;

	for (size_t i = 0; (notice = ppe_machine_notice(machine, i)); i++)
		complain("%s%s%s%s", label ? label : "", label ? ": " : "", notice,
			 ppe_machine_notice(machine, i + 1) || !need ? "" :
			 need == PPE_NEEDS_CPUID ? "; vendor events need --cpuid" :
						   "; --machine takes a capture of it");
}

static uint64_t counters_in(const struct settings *settings, const char *text)
{
	char *end;
	const unsigned long count = text ? strtoul(text, &end, 10) : 0;

	if (text && (*text < '1' || *text > '9' || *end))
		usage_error(settings, "--counters takes a number from 1 up, and not '%s'", text);
	return count;
}

static bool is_in_catalogue(const char *name)
{
	const struct ppe_catalogue_entry *entry;
	struct ppe_catalogue *catalogue = NULL;
	char *folder = near_program("machines");
	bool is_there = false;

	ppe_catalogue_open(folder, &catalogue, NULL);
	for (size_t i = 0; (entry = ppe_catalogue_at(catalogue, i)); i++)
		is_there |= !strcmp(entry->name, name);
	ppe_catalogue_close(catalogue);
	free(folder);
	return is_there;
}

/* For a --machine that is neither a file nor in the catalogue. */
static _Noreturn void die_of_unknown(const char *path, const struct ppe_error *error)
{
	if (*path == '@')
		die("%s; '" PROGRAM " machines' lists them all", error->message);
	if (is_in_catalogue(path))
		die("%s; the catalogue's is @%s", error->message, path);
	die("%s", error->message);
}

/* `log` may be NULL. */
static int open_for(const struct settings *settings, size_t index, const struct ppe_log *log,
		    struct ppe_machine **machine, struct ppe_error *error)
{
	const char *path =
		index < settings->machines.count ? settings->machines.items[index] : NULL;
	const struct description *description =
		path ? &settings->descriptions[index] : &settings->description;
	char *table = near_program("events.ppe"),
	     *catalogue = !path || *path == '@' ? near_program("machines") : NULL;
	struct ppe_machine_options options = {
		.size = sizeof(options),
		.flags = PPE_MACHINE_USE_ENVIRONMENT |
			 (settings->no_events ? PPE_MACHINE_NO_TABLE : 0),
		.path = path,
		.events_table = settings->events_table,
		.installed_table = table,
		.installed_catalogue = catalogue,
		.cpuid = description->cpuid,
		.kernel = description->kernel,
		.counters = counters_in(settings, description->counters),
	};
	int status;

	if (path && !strcmp(path, "-")) {
		if (settings->from && !strcmp(settings->from, "-"))
			usage_error(settings,
				    "standard input cannot hold both the machine and the events");
		options.flags |= PPE_MACHINE_FROM_FD;
		options.snapshot_fd = STDIN_FILENO;
		options.path = "standard input";
	}
	status = log ? ppe_machine_open_for_log(&options, log, machine, error) :
		       ppe_machine_open(&options, machine, error);
	if (!status)
		print_notices(*machine, settings->label);
	if (!status && settings->command->shows_every_pmu && ppe_machine_is_partial(*machine))
		complain(
			"%s is incomplete: it shows only some of the machine's PMUs; " FOR_A_WHOLE_PASTE
			" %s",
			path ? path : "SYSFS_PATH", ppe_paste_command());
	if (!status && description->cpuid && ppe_machine_is_live(*machine))
		point_to_catalogue(catalogue, ppe_machine_cpuid(*machine));
	free(catalogue);
	free(table);
	return status;
}

static struct ppe_machine *open_or_die(const struct settings *settings, size_t index,
				       const struct ppe_log *log)
{
	const char *path =
		index < settings->machines.count ? settings->machines.items[index] : NULL;
	struct ppe_machine *machine;
	struct ppe_error error;
	const int status = open_for(settings, index, log, &machine, &error);

	if (status == -ENOENT && path && !strchr(path, '/') && access(path, F_OK) &&
	    !(*path == '@' && is_in_catalogue(path + 1)))
		die_of_unknown(path, &error);
	or_die(status, &error);
	return machine;
}

struct ppe_machine *open_machine(const struct settings *settings, size_t index)
{
	return open_or_die(settings, index, NULL);
}

struct ppe_machine *open_machine_for_log(const struct settings *settings, const struct ppe_log *log)
{
	return open_or_die(settings, 0, log);
}

static int try_opening(const char *path, struct ppe_error *error)
{
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .flags = PPE_MACHINE_NO_TABLE,
						     .path = path };
	struct ppe_machine *machine;
	int status = ppe_machine_open(&options, &machine, error);

	ppe_machine_close(machine);
	return status;
}

/* Such as a README. A file that is empty, cut short or unreadable may have been a snapshot. */
static bool shows_no_pmu(const char *path, const struct ppe_error *error)
{
	struct stat status;

	return error->number == EINVAL && strstr(error->message, "' shows no PMU;") &&
	       !stat(path, &status) && status.st_size;
}

int try_machine(const struct settings *settings, size_t index, struct ppe_machine **machine,
		struct ppe_error *error)
{
	const char *path = settings->machines.items[index];
	struct ppe_error alone;
	int status;

	if (!settings->descriptions[index].is_from_folder) {
		*machine = open_machine(settings, index);
		return 0;
	}
	status = open_for(settings, index, NULL, machine, error);
	/* If the file opens by itself, an option or the table is at fault. */
	if (status && !try_opening(path, &alone))
		or_die(status, error);
	if (!status || !shows_no_pmu(path, error))
		return status;
	complain("left out: '%s' shows no PMU", path);
	return 0;
}

/* Whether the path is a folder that is not itself a machine. */
static bool may_hold_snapshots(const char *path)
{
	char *sys = format_text("%s/sys", path);
	struct stat status;
	bool may = !stat(path, &status) && S_ISDIR(status.st_mode) && access(sys, F_OK) &&
		   try_opening(path, NULL) == -EINVAL;

	free(sys);
	return may;
}

static int is_visible(const struct dirent *file)
{
	return *file->d_name != '.';
}

/* Returns how many files there were. */
static int add_snapshots(const char *folder, struct description description,
			 struct settings *settings)
{
	struct dirent **files;
	const int count = scandir(folder, &files, is_visible, versionsort);

	description.is_from_folder = true;
	for (int i = 0; i < count; i++) {
		append_machine(settings,
			       format_text("%s%s%s", folder,
					   folder[strlen(folder) - 1] == '/' ? "" : "/",
					   files[i]->d_name),
			       description);
		free(files[i]);
	}
	if (count >= 0)
		free(files);
	return count;
}

void expand_folders(struct settings *settings)
{
	const struct strings named = settings->machines;
	struct description *descriptions = settings->descriptions;

	settings->machines = (struct strings){ 0 };
	settings->descriptions = NULL;
	settings->is_fleet = named.count > 1;
	for (size_t i = 0; i < named.count; i++) {
		if (may_hold_snapshots(named.items[i]) &&
		    add_snapshots(named.items[i], descriptions[i], settings) > 0)
			settings->is_fleet = true;
		else
			append_machine(settings, named.items[i], descriptions[i]);
	}
	free(named.items);
	free(descriptions);
}
