#include "sysfs/reader.h"

#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void ppe_reader_init(struct ppe_reader *reader)
{
	*reader = (struct ppe_reader){ .directory = { .root_fd = -1, .pmus_fd = -1 } };
}

static void throw_unreadable(struct ppe_arena *arena, const char *path)
{
	ppe_throw(arena, errno, "cannot read the machine '%s': %s", path, strerror(errno));
}

static int open_or_throw(struct ppe_arena *arena, const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		throw_unreadable(arena, path);
	return fd;
}

void ppe_reader_open_live(struct ppe_arena *arena, struct ppe_reader *reader)
{
	reader->directory.live = true;
	reader->directory.root = "/";
	reader->directory.root_fd = open_or_throw(arena, "/", PPE_FOLDER_FLAGS);
	ppe_directory_find_layout(arena, &reader->directory);
}

struct snapshot_loading {
	struct ppe_arena *arena;
	struct ppe_snapshot *snapshot;
	int fd;
	const char *name;
};

static void load_snapshot(void *argument)
{
	const struct snapshot_loading *loading = argument;

	/* Now that it is open, a pipe with a writer is worth waiting for. */
	fcntl(loading->fd, F_SETFL, 0);
	ppe_snapshot_load(loading->arena, loading->snapshot,
			  (struct ppe_text_file){ .name = loading->name, .fd = loading->fd });
}

void ppe_reader_open_path(struct ppe_arena *arena, struct ppe_reader *reader, const char *path,
			  bool use_sibling_proc)
{
	const char *root = ppe_directory_root(arena, path, use_sibling_proc);
	struct stat file;
	int fd, status;

	if (use_sibling_proc && root && !strcmp(root, "/")) {
		ppe_reader_open_live(arena, reader);
		return;
	}
	fd = open_or_throw(arena, root ? root : path, PPE_FILE_FLAGS);
	if (!fstat(fd, &file) && S_ISDIR(file.st_mode)) {
		reader->directory.root_fd = fd;
		reader->directory.root = root ? root : ppe_strdup(arena, path);
		ppe_directory_find_layout(arena, &reader->directory);
		return;
	}
	status = ppe_arena_try(arena, load_snapshot,
			       &(struct snapshot_loading){ arena, &reader->snapshot, fd, path });
	close(fd);
	if (status)
		ppe_rethrow(arena, -status);
}

static void close_descriptors(struct ppe_directory *directory)
{
	if (directory->root_fd >= 0)
		close(directory->root_fd);
	if (directory->pmus_fd >= 0)
		close(directory->pmus_fd);
	directory->root_fd = directory->pmus_fd = -1;
}

void ppe_reader_drop_descriptors(struct ppe_arena *arena, struct ppe_reader *reader)
{
	const char *root = reader->directory.root;

	/* The program may change its working directory. */
	if (root && !(reader->directory.root = realpath(root, ppe_alloc(arena, PATH_MAX))))
		throw_unreadable(arena, root);
	close_descriptors(&reader->directory);
}

void ppe_reader_close(struct ppe_reader *reader)
{
	close_descriptors(&reader->directory);
	ppe_reader_init(reader);
}

struct ppe_file ppe_read(struct ppe_arena *arena, const struct ppe_reader *reader,
			 enum ppe_area area, const char *path)
{
	struct ppe_file file;

	if (reader->amendments && ppe_snapshot_has(reader->amendments, area, path))
		file = ppe_snapshot_read(arena, reader->amendments, area, path);
	else if (reader->directory.root)
		file = ppe_directory_read(arena, &reader->directory, area, path);
	else
		file = ppe_snapshot_read(arena, &reader->snapshot, area, path);
	if (file.text)
		file.text = ppe_trim(file.text);
	return file;
}

static int compare_entries(const void *a, const void *b)
{
	return ppe_compare_natural(((const struct ppe_entry *)a)->name,
				   ((const struct ppe_entry *)b)->name);
}

struct ppe_folder ppe_read_folder(struct ppe_arena *arena, const struct ppe_reader *reader,
				  enum ppe_area area, const char *path)
{
	struct ppe_folder folder = { 0 };
	size_t kept = 0;

	if (reader->directory.root)
		ppe_directory_list(arena, &reader->directory, area, path, &folder);
	else
		ppe_snapshot_list(arena, &reader->snapshot, area, path, &folder);
	if (reader->amendments && area == PPE_AREA_PMUS && !*path)
		ppe_snapshot_list(arena, reader->amendments, area, path, &folder);
	PPE_SORT(&folder, compare_entries);
	for (size_t i = 0; i < folder.count; i++) {
		if (kept && ppe_equal(folder.items[kept - 1].name, folder.items[i].name))
			folder.items[kept - 1].may_be_folder |= folder.items[i].may_be_folder;
		else
			folder.items[kept++] = folder.items[i];
	}
	folder.count = kept;
	return folder;
}
