#include "cli/catalogue.h"

#include "cli/installed.h"
#include "cli/terminal.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define SUFFIX ".txt"

static char *find_folder(void)
{
	char *folder = near_program("machines/");

	return folder ? folder : must(strdup(PPE_INSTALLED_MACHINES "/"));
}

static char *header_value(FILE *file, const char *key)
{
	char *line = NULL, *prefix = format_text("# %s: ", key), *value = NULL;
	size_t size = 0, length = strlen(prefix);

	rewind(file);
	while (!value && getline(&line, &size, file) > 0 && *line == '#')
		if (!strncmp(line, prefix, length))
			value = must(strndup(line + length, strcspn(line + length, "\r\n")));
	free(line);
	free(prefix);
	return value ? value : must(strdup(""));
}

static struct entry read_entry(const char *folder, const char *name)
{
	char *path = format_text("%s%s", folder, name);
	FILE *file = fopen(path, "r");
	struct entry entry;

	if (!file)
		die("cannot read %s: %s", path, strerror(errno));
	entry.name = must(strndup(name, strlen(name) - strlen(SUFFIX)));
	entry.about = header_value(file, "about");
	entry.kernel = header_value(file, "kernel");
	entry.reconstructed = header_value(file, "reconstructed");
	entry.cpuids = header_value(file, "cpuids");
	fclose(file);
	free(path);
	return entry;
}

static int is_entry(const struct dirent *file)
{
	return !fnmatch("*" SUFFIX, file->d_name, FNM_PERIOD);
}

static int compare_entries(const void *a, const void *b)
{
	return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

struct catalogue read_catalogue(void)
{
	char *folder = find_folder();
	struct dirent **files;
	int count = scandir(folder, &files, is_entry, NULL);
	struct catalogue catalogue = { 0 };

	if (count < 0)
		die("cannot read the catalogue of machines in %s: %s", folder, strerror(errno));
	catalogue.entries = must(calloc(count + 1, sizeof(*catalogue.entries)));
	for (int i = 0; i < count; i++) {
		catalogue.entries[catalogue.count++] = read_entry(folder, files[i]->d_name);
		free(files[i]);
	}
	qsort(catalogue.entries, catalogue.count, sizeof(*catalogue.entries), compare_entries);
	free(files);
	free(folder);
	return catalogue;
}

void free_catalogue(struct catalogue catalogue)
{
	for (size_t i = 0; i < catalogue.count; i++) {
		struct entry *entry = &catalogue.entries[i];

		free(entry->name);
		free(entry->about);
		free(entry->kernel);
		free(entry->reconstructed);
		free(entry->cpuids);
	}
	free(catalogue.entries);
}

static _Noreturn void die_of_unknown(const char *name)
{
	struct catalogue catalogue = read_catalogue();
	char *near = NULL;

	for (size_t i = 0; *name && i < catalogue.count; i++)
		if (!strncasecmp(name, catalogue.entries[i].name, 4) ||
		    strcasestr(catalogue.entries[i].about, name))
			extend_text(&near, "%s@%s", near ? ", " : " (it has ",
				    catalogue.entries[i].name);
	die("the catalogue has no machine called '@%s'%s%s; '" PROGRAM " machines' lists them all",
	    name, near ? near : "", near ? ")" : "");
}

char *catalogue_path(const char *machine)
{
	char *folder, *path;

	/* A file of that name was a machine before there was a catalogue. */
	if (*machine != '@' || strchr(machine, '/') || !access(machine, F_OK))
		return NULL;
	folder = find_folder();
	path = format_text("%s%s" SUFFIX, folder, machine + 1);
	free(folder);
	if (access(path, F_OK))
		die_of_unknown(machine + 1);
	return path;
}

static bool stands_for(const struct entry *entry, const char *cpuid)
{
	char *globs = must(strdup(entry->cpuids)), *rest = globs;
	bool found = false;

	while (rest && !found) {
		const char *glob = strsep(&rest, " ");
		char *with_stepping = format_text("%s-*", glob);

		found = !fnmatch(glob, cpuid, FNM_CASEFOLD) ||
			!fnmatch(with_stepping, cpuid, FNM_CASEFOLD);
		free(with_stepping);
	}
	free(globs);
	return found;
}

struct catalogue read_catalogue_if_any(void)
{
	char *folder = find_folder();
	bool exists = !access(folder, F_OK);

	free(folder);
	return exists ? read_catalogue() : (struct catalogue){ 0 };
}

char *entry_for_cpu(const char *cpuid)
{
	struct catalogue catalogue = read_catalogue_if_any();
	char *name = NULL;

	for (size_t i = 0; !name && i < catalogue.count; i++)
		if (stands_for(&catalogue.entries[i], cpuid))
			name = must(strdup(catalogue.entries[i].name));
	free_catalogue(catalogue);
	return name;
}

bool is_same_cpu(const char *host, const char *cpuid)
{
	size_t length = strlen(cpuid);

	return host && !strncasecmp(host, cpuid, length) && (!host[length] || host[length] == '-');
}
