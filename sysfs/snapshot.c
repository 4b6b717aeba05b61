/* One-file snapshots: what `grep -r .` prints, as captured or as pasted into a mail. */
#include "base/limits.h"
#include "base/text.h"
#include "sysfs/reader.h"

#include <errno.h>

static int compare_place(const struct ppe_snapshot_line *line, int area, const char *path)
{
	return line->area != area ? line->area - area : strcmp(line->path, path);
}

static int compare_lines(const void *left, const void *right)
{
	const struct ppe_snapshot_line *a = left, *b = right;
	int order = compare_place(a, b->area, b->path);

	return order ? order : (a->number > b->number) - (a->number < b->number);
}

void ppe_snapshot_sort(struct ppe_snapshot *snapshot)
{
	PPE_SORT(&snapshot->lines, compare_lines);
}

void ppe_snapshot_load(struct ppe_arena *arena, struct ppe_snapshot *snapshot,
		       struct ppe_text_file file)
{
	ppe_paste_parse(arena, snapshot,
			ppe_read_whole_text(arena, file, PPE_MAX_SNAPSHOT_BYTES, "a snapshot"),
			file.name);
	ppe_snapshot_sort(snapshot);
}

static size_t first_at_or_after(const struct ppe_snapshot *snapshot, int area, const char *path)
{
	const struct ppe_snapshot_line before_all = { .path = path, .area = area };

	return PPE_LOWER_BOUND(&before_all, &snapshot->lines, compare_lines);
}

bool ppe_snapshot_has(const struct ppe_snapshot *snapshot, enum ppe_area area, const char *path)
{
	size_t at = first_at_or_after(snapshot, area, path);

	return at < snapshot->lines.count && !compare_place(&snapshot->lines.items[at], area, path);
}

void ppe_snapshot_add(struct ppe_arena *arena, struct ppe_snapshot *snapshot, enum ppe_area area,
		      const char *path, const char *text)
{
	struct ppe_snapshot_line line = { path, text, snapshot->lines.count, area,
					  text ? 0 : ENOENT };

	PPE_PUSH(arena, &snapshot->lines, line);
}

struct ppe_file ppe_snapshot_read(struct ppe_arena *arena, const struct ppe_snapshot *snapshot,
				  enum ppe_area area, const char *path)
{
	struct ppe_buffer text = { .arena = arena };
	int error = ENOENT;

	for (size_t i = first_at_or_after(snapshot, area, path); i < snapshot->lines.count; i++) {
		const struct ppe_snapshot_line *line = &snapshot->lines.items[i];

		if (compare_place(line, area, path))
			break;
		if (line->error) {
			error = line->error;
			continue;
		}
		/* A paste may show one file twice: by both its paths, or quoted and again. */
		if (text.data && !strcmp(text.data, line->text))
			continue;
		if (text.length + strnlen(line->text, PPE_MAX_FILE_BYTES + 1) >
		    PPE_MAX_FILE_BYTES) {
			if (area == PPE_AREA_PROC)
				break;
			return (struct ppe_file){ .error = EFBIG };
		}
		ppe_append_item(&text, "\n", line->text);
	}
	return (struct ppe_file){ .text = text.data, .error = text.data ? 0 : error };
}

void ppe_snapshot_list(struct ppe_arena *arena, const struct ppe_snapshot *snapshot,
		       enum ppe_area area, const char *path, struct ppe_folder *folder)
{
	const char *prefix = *path ? ppe_path(arena, path, "", NULL) : "";
	size_t prefix_length = strlen(prefix);
	const char *latest = "";

	for (size_t i = first_at_or_after(snapshot, area, prefix); i < snapshot->lines.count; i++) {
		const struct ppe_snapshot_line *line = &snapshot->lines.items[i];
		const char *rest;
		size_t length;

		if (line->area != area || strncmp(line->path, prefix, prefix_length) != 0)
			break;
		rest = line->path + prefix_length;
		length = strcspn(rest, "/");
		if (!length || *rest == '.' || (!strncmp(latest, rest, length) && !latest[length]))
			continue;
		latest = ppe_strndup(arena, rest, length);
		PPE_PUSH(arena, folder,
			 ((struct ppe_entry){ latest, rest[length] || line->error }));
	}
	if (!folder->count) {
		int error = ppe_snapshot_read(arena, snapshot, area, path).error;

		folder->error = error ? error : ENOENT;
	}
}
