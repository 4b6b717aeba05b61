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

/* Returns how many there were. What is in the folder and is no machine is named, and left out. */
static size_t add_snapshots(const char *folder, struct strings *expanded)
{
	struct dirent **files;
	int count = scandir(folder, &files, is_visible, versionsort);
	size_t before = expanded->count;

	for (int i = 0; i < count; i++) {
		char *path =
			format_text("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
				    files[i]->d_name);
		struct ppe_error error;

		if (try_opening(path, &error)) {
			complain("left out: %.*s", (int)strcspn(error.message, ";"), error.message);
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

bool expand_folders(const struct strings *paths, struct strings *expanded)
{
	bool has_folder = false;

	*expanded = (struct strings){ 0 };
	for (size_t i = 0; i < paths->count; i++) {
		if (may_hold_snapshots(paths->items[i]) && add_snapshots(paths->items[i], expanded))
			has_folder = true;
		else
			append_string(expanded, must(strdup(paths->items[i])));
	}
	return has_folder;
}

void free_expanded(struct strings expanded)
{
	for (size_t i = 0; i < expanded.count; i++)
		free((char *)expanded.items[i]);
	free(expanded.items);
}
