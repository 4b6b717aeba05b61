/* The snapshots that come with the library, which @NAME stands for. */
#include "base/text.h"
#include "pmu/machine.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#define SUFFIX ".txt"

/* The lines that describe an entry are comments at the top of its file. */
static bool keep_comments(void *context, const char *bytes, size_t size)
{
	struct ppe_buffer *top = context;

	ppe_append_bytes(top, bytes, size);
	return !strstr(top->data, "\n/");
}

static const char *header_value(const struct ppe_buffer *top, const char *key)
{
	const char *prefix = ppe_sprintf(top->arena, "# %s: ", key);

	for (const char *line = top->data; line && *line == '#'; line = ppe_next_line(line)) {
		const char *value = ppe_after(line, prefix);

		if (value)
			return ppe_strndup(top->arena, value, strcspn(value, "\r\n"));
	}
	return "";
}

struct reading {
	struct ppe_arena *arena;
	const char *folder;
	DIR *files;
	int fd; /* of the entry that is being read, or -1 */
	ppe_catalogue_entries entries;
};

static void read_entry(struct reading *reading, const char *file)
{
	struct ppe_arena *arena = reading->arena;
	const char *path = ppe_path(arena, reading->folder, file, NULL);
	struct ppe_buffer top = { .arena = arena };

	reading->fd = open(path, O_RDONLY | O_CLOEXEC);
	if (reading->fd < 0)
		ppe_throw(arena, errno, "cannot read %s: %s", path, strerror(errno));
	ppe_stream_text(arena, (struct ppe_text_file){ .name = path, .fd = reading->fd },
			keep_comments, &top);
	close(reading->fd);
	reading->fd = -1;
	PPE_PUSH(arena, &reading->entries,
		 ((struct ppe_catalogue_entry){
			 .name = ppe_strndup(arena, file, strlen(file) - strlen(SUFFIX)),
			 .description = header_value(&top, "about"),
			 .kernel = header_value(&top, "kernel"),
			 .reconstructed = header_value(&top, "reconstructed"),
			 .cpuids = header_value(&top, "cpuids") }));
}

static void read_entries(void *argument)
{
	struct reading *reading = argument;

	for (const struct dirent *file; (file = readdir(reading->files));)
		if (*file->d_name != '.' && ppe_ends_with(file->d_name, SUFFIX))
			read_entry(reading, file->d_name);
}

static int compare_entries(const void *a, const void *b)
{
	return strcmp(((const struct ppe_catalogue_entry *)a)->name,
		      ((const struct ppe_catalogue_entry *)b)->name);
}

ppe_catalogue_entries ppe_read_catalogue(struct ppe_arena *arena, const char *folder)
{
	struct reading reading = {
		.arena = arena, .folder = folder, .files = opendir(folder), .fd = -1
	};
	int status;

	if (!reading.files)
		ppe_throw(arena, errno, "cannot read the catalogue of machines in %s: %s", folder,
			  strerror(errno));
	status = ppe_arena_try(arena, read_entries, &reading);
	closedir(reading.files);
	if (reading.fd >= 0)
		close(reading.fd);
	if (status)
		ppe_rethrow(arena, -status);
	PPE_SORT(&reading.entries, compare_entries);
	return reading.entries;
}

static _Noreturn void throw_unknown(struct ppe_arena *arena, const char *folder, const char *name)
{
	enum { SAME_START = 4 };
	const ppe_catalogue_entries entries = ppe_read_catalogue(arena, folder);
	struct ppe_buffer near = { .arena = arena };

	for (size_t i = 0; *name && i < entries.count; i++)
		if (!strncasecmp(name, entries.items[i].name, SAME_START) ||
		    ppe_contains_nocase(entries.items[i].description, name))
			ppe_appendf(&near, "%s@%s", near.length ? ", " : " (it has ",
				    entries.items[i].name);
	ppe_throw(arena, ENOENT, "the catalogue has no machine called '@%s'%s%s",
		  ppe_clipped(arena, name), ppe_buffer_text(&near), near.length ? ")" : "");
}

const char *ppe_catalogue_path(struct ppe_arena *arena, const char *folder, const char *path)
{
	const char *file;

	/* A file with such a name wins. */
	if (*path != '@' || strchr(path, '/') || !access(path, F_OK))
		return NULL;
	file = ppe_sprintf(arena, "%s/%s" SUFFIX, folder, path + 1);
	if (access(file, F_OK))
		throw_unknown(arena, folder, path + 1);
	return file;
}

static bool stands_for(const struct ppe_catalogue_entry *entry, const char *cpuid)
{
	for (const char *rest = entry->cpuids; *rest; rest += strspn(rest, " ")) {
		const int length = (int)strcspn(rest, " ");
		char glob[128];

		for (int with_stepping = 0; with_stepping < 2; with_stepping++) {
			snprintf(glob, sizeof(glob), "%.*s%s", length, rest,
				 with_stepping ? "-*" : "");
			if (!fnmatch(glob, cpuid, FNM_CASEFOLD))
				return true;
		}
		rest += length;
	}
	return false;
}

const struct ppe_catalogue_entry *ppe_entry_for_cpu(const ppe_catalogue_entries *entries,
						    const char *cpuid)
{
	for (size_t i = 0; i < entries->count; i++)
		if (stands_for(&entries->items[i], cpuid))
			return &entries->items[i];
	return NULL;
}
