/* The snapshots that come with the library, which @NAME stands for. */
#include "base/similar.h"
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
			 .cpuids = header_value(&top, "cpuids"),
			 .evidence = header_value(&top, "evidence"),
			 .is_guest = ppe_equal(header_value(&top, "runs on"), "a hypervisor") }));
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

	/* The amalgamation has no folder of its own. */
	if (!*folder)
		ppe_throw(arena, ENOENT, "this program has no catalogue of machines");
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
	struct ppe_similar similar = ppe_similar_to(name);
	struct ppe_buffer near = { .arena = arena };

	for (size_t i = 0; *name && i < entries.count; i++) {
		ppe_similar_offer(&similar, entries.items[i].name);
		if (!strncasecmp(name, entries.items[i].name, SAME_START) ||
		    ppe_contains_nocase(entries.items[i].description, name))
			ppe_append_item(&near, ", @", entries.items[i].name);
	}
	for (size_t i = 0, count = near.length ? 0 : similar.count; i < count; i++)
		ppe_append_item(&near, ", @", similar.best[i]);
	ppe_throw(arena, ENOENT, "the catalogue has no machine called '@%s'%s",
		  ppe_clipped(arena, name),
		  near.length ? ppe_sprintf(arena, " (it has @%s)", near.data) : "");
}

const char *ppe_catalogue_path(struct ppe_arena *arena, const char *folder, const char *path)
{
	const char *file;

	/* A file with such a name wins. */
	if (*path != '@' || strchr(path, '/') || !access(path, F_OK))
		return NULL;
	file = ppe_sprintf(arena, "%s/%s" SUFFIX, folder, path + 1);
	if (!*folder || access(file, F_OK))
		throw_unknown(arena, folder, path + 1);
	return file;
}

/*
 * An entry has a folder linux-SERIES for each older kernel that it was captured on. It holds the
 * PMU files that differ from the next newer kernel's, and `lacks`, which names the files and the
 * PMUs that were not there. Returns the version of the line's folder, and sets *path to what
 * follows it.
 */
static int series_of(const struct ppe_snapshot_line *line, const char **path)
{
	const char *rest =
		line->area == PPE_AREA_SYS ? ppe_after(line->path, PPE_OWN_FOLDER "linux-") : NULL;

	*path = rest && strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL;
	return *path ? ppe_version_of_release(rest) : PPE_UNKNOWN_SETTING;
}

/* Adds the changes of the newest series before `later`, and returns that series. */
static int add_changes(struct ppe_arena *arena, const struct ppe_snapshot *files, int later,
		       struct ppe_snapshot *changes)
{
	int newest = PPE_UNKNOWN_SETTING;
	const char *path;

	for (size_t i = 0; i < files->lines.count; i++) {
		int series = series_of(&files->lines.items[i], &path);

		newest = series > newest && series < later ? series : newest;
	}
	for (size_t i = 0; newest != PPE_UNKNOWN_SETTING && i < files->lines.count; i++) {
		const struct ppe_snapshot_line *line = &files->lines.items[i];

		if (series_of(line, &path) != newest)
			continue;
		if (ppe_equal(path, "lacks"))
			ppe_snapshot_add(arena, changes, PPE_AREA_PMUS, line->text, NULL);
		else
			ppe_snapshot_add(arena, changes, PPE_AREA_PMUS, path, line->text);
	}
	ppe_snapshot_sort(changes);
	return newest;
}

static void apply_changes(struct ppe_arena *arena, struct ppe_snapshot *files,
			  const struct ppe_snapshot *changes)
{
	size_t kept = 0;

	for (size_t i = 0; i < files->lines.count; i++) {
		const struct ppe_snapshot_line line = files->lines.items[i];

		if (!ppe_snapshot_has(changes, line.area, line.path) &&
		    !ppe_snapshot_has(changes, line.area,
				      ppe_strndup(arena, line.path, strcspn(line.path, "/"))))
			files->lines.items[kept++] = line;
	}
	files->lines.count = kept;
	for (size_t i = 0; i < changes->lines.count; i++)
		if (changes->lines.items[i].text)
			PPE_PUSH(arena, &files->lines, changes->lines.items[i]);
	ppe_snapshot_sort(files);
}

static int series_after(int series)
{
	return series < PPE_LINUX_6_1  ? PPE_LINUX_6_1 :
	       series < PPE_LINUX_6_12 ? PPE_LINUX_6_12 :
					 PPE_LINUX_7_3;
}

/* A kernel between two series gets the newer one's files, and one with backports the newest. */
void ppe_use_older_files(const struct ppe_call *call)
{
	struct ppe_snapshot *files = &call->machine->reader.snapshot;
	const struct ppe_kernel *kernel = ppe_kernel(call);
	int series = ppe_version_of_release(
		ppe_snapshot_read(call->arena, files, PPE_AREA_PROC, "sys/kernel/osrelease").text);

	while (kernel->version < series) {
		struct ppe_snapshot changes = { 0 };
		bool is_unsettled;

		series = add_changes(call->arena, files, series, &changes);
		/* An entry has no folder for a series in which nothing changed. */
		is_unsettled = kernel->has_backports ||
			       (kernel->version > series && kernel->version < series_after(series));
		for (size_t i = 0; is_unsettled && i < changes.lines.count; i++)
			PPE_PUSH(call->arena, &call->machine->unsettled.lines,
				 changes.lines.items[i]);
		if (!kernel->has_backports && kernel->version <= series)
			apply_changes(call->arena, files, &changes);
	}
	ppe_snapshot_sort(&call->machine->unsettled);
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

/* "Alder Lake" and "ALDERLAKE" both start with alderlake. */
static bool starts_with_name(const char *text, const char *name)
{
	for (; *name; text++, name++) {
		text += *text == ' ' || *text == '-' || *text == '_';
		name += *name == '-';
		if (ppe_lower(*text) != *name)
			return false;
	}
	return !ppe_is_letter_or_digit(*text);
}

const struct ppe_catalogue_entry *ppe_entry_named_in(const ppe_catalogue_entries *entries,
						     const char *text)
{
	const struct ppe_catalogue_entry *found = NULL;

	for (const char *word = text; !found && *word; word++) {
		if (!ppe_is_letter_or_digit(*word) ||
		    (word > text && ppe_is_letter_or_digit(word[-1])))
			continue;
		/* A name that starts with another comes after it. "grace" is also a plain word. */
		for (size_t i = 0; i < entries->count; i++)
			if (starts_with_name(word, entries->items[i].name) &&
			    !ppe_after(word, "grace"))
				found = &entries->items[i];
	}
	return found;
}

const struct ppe_catalogue_entry *ppe_guest_of_entry(struct ppe_arena *arena,
						     const ppe_catalogue_entries *entries,
						     const struct ppe_catalogue_entry *entry)
{
	const char *name = ppe_sprintf(arena, "%s-guest", entry->name);

	for (size_t i = 0; i < entries->count; i++)
		if (ppe_equal(entries->items[i].name, name))
			return &entries->items[i];
	return entry;
}
