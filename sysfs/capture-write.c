#include "sysfs/capture-write.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void append_lines(struct ppe_buffer *out, const char *path, const char *text)
{
	char *rest = ppe_strdup(out->arena, text), *line;

	while ((line = strsep(&rest, "\n"))) {
		for (char *tab = line; (tab = strchr(tab, '\t'));)
			*tab = ' ';
		ppe_appendf(out, "%s:%s\n", path, ppe_escaped(out->arena, line));
	}
}

const char *ppe_capture_as_snapshot(const struct ppe_capture *capture)
{
	struct ppe_buffer out = { .arena = capture->arena };

	ppe_appendf(&out, PPE_SNAPSHOT_HEADER PPE_SNAPSHOT_FORMAT "\n# origin: %s\n",
		    ppe_reader_is_live(capture->reader) ? "captured on a live machine" :
							  "copied from a directory or snapshot");
	for (size_t i = 0; i < capture->files.count; i++) {
		const struct ppe_captured *item = &capture->files.items[i];
		const char *path =
			ppe_escaped(out.arena, ppe_full_path(out.arena, item->area, item->path));
		int error = item->file.error;

		/* As grep would say it, so that the reader has one form to know. */
		if (!error)
			append_lines(&out, path, item->file.text);
		else if (error != ENOENT)
			ppe_appendf(&out, "%sgrep: %s: %s\n", strpbrk(path, ": \\") ? "# " : "",
				    path,
				    error == EACCES || error == EPERM ? "Permission denied" :
				    error == EILSEQ		      ? "binary file matches" :
									"not readable");
	}
	ppe_append(&out, PPE_SNAPSHOT_TRAILER "\n");
	return out.data;
}

/* Returns 0 or an errno. The path is changed and put back. */
static int write_file(char *path, size_t root_length, const char *text)
{
	int fd, error = 0;

	for (char *slash = path + root_length; !error && (slash = strchr(slash + 1, '/'));
	     *slash = '/') {
		*slash = '\0';
		error = mkdir(path, 0777) && errno != EEXIST ? errno : 0;
	}
	fd = error ? -1 : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd < 0)
		return error ? error : errno;
	error = dprintf(fd, "%s\n", text) < 0 ? errno : 0;
	return close(fd) && !error ? errno : error;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status;
	(void)kind;
	(void)place;
	remove(path);
	return 0;
}

void ppe_capture_as_directory(const struct ppe_capture *capture, const char *path)
{
	enum { OPEN_FOLDERS = 16 };
	struct ppe_arena *arena = capture->arena;
	char **paths = PPE_NEW_ARRAY(arena, char *, capture->files.count);
	char *target = ppe_strdup(arena, path), *scratch;
	size_t length = strlen(target);
	int error = 0;

	while (length > 1 && target[length - 1] == '/')
		target[--length] = '\0';
	/* Everything is allocated first: nothing may unwind while the scratch folder exists. */
	scratch = ppe_sprintf(arena, "%s.XXXXXX/new", target);
	length = strlen(scratch);
	for (size_t i = 0; i < capture->files.count; i++)
		paths[i] = ppe_sprintf(arena, "%s%s", scratch,
				       ppe_full_path(arena, capture->files.items[i].area,
						     capture->files.items[i].path));
	scratch[length - strlen("/new")] = '\0';
	if (!mkdtemp(scratch))
		ppe_throw(arena->error_context, errno, "cannot create '%s': %s", path,
			  strerror(errno));
	scratch[length - strlen("/new")] = '/';
	for (size_t i = 0; i < capture->files.count && !error; i++)
		if (!capture->files.items[i].file.error)
			error = write_file(memcpy(paths[i], scratch, length),
					   length - strlen("/new"),
					   capture->files.items[i].file.text);
	if (!error && rename(scratch, target))
		error = errno;
	scratch[length - strlen("/new")] = '\0';
	nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
	if (error)
		ppe_throw(arena->error_context, error, "cannot create '%s': %s", path,
			  strerror(error));
}
