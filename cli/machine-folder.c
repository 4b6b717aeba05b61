#include "cli/machine-folder.h"

#include "cli/terminal.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* A folder that is a machine itself is not. */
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

/* Such as a README. A file that is empty, cut short or unreadable may have been a snapshot. */
static bool is_no_machine(const char *path)
{
	struct ppe_error error;
	struct stat status;

	return !stat(path, &status) && status.st_size && try_opening(path, &error) == -EINVAL &&
	       strstr(error.message, "' shows no PMU;");
}

/* Returns how many there were. */
static size_t add_snapshots(const char *folder, struct strings *expanded)
{
	struct dirent **files;
	int count = scandir(folder, &files, is_visible, versionsort);
	size_t before = expanded->count;

	for (int i = 0; i < count; i++) {
		char *path =
			format_text("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
				    files[i]->d_name);

		if (is_no_machine(path)) {
			complain("left out: '%s' shows no PMU", path);
			free(path);
		} else {
			append_string(expanded, path);
		}
		free(files[i]);
	}
	if (count >= 0)
		free(files);
	return expanded->count - before;
}

bool expand_folders(const struct settings *given, struct settings *expanded)
{
	bool has_folder = false;

	expanded->machines = expanded->cpuids = (struct strings){ 0 };
	for (size_t i = 0; i < given->machines.count; i++) {
		const char *path = given->machines.items[i];

		if (may_hold_snapshots(path) && add_snapshots(path, &expanded->machines))
			has_folder = true;
		else
			append_string(&expanded->machines, must(strdup(path)));
		while (expanded->cpuids.count < expanded->machines.count)
			append_string(&expanded->cpuids, given->cpuids.items[i]);
	}
	return has_folder;
}

void free_expanded(const struct settings *expanded)
{
	for (size_t i = 0; i < expanded->machines.count; i++)
		free((char *)expanded->machines.items[i]);
	free(expanded->machines.items);
	free(expanded->cpuids.items);
}
