/* Collects a machine's files, and writes them as a snapshot or a directory. */
#include "sysfs/capture.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

static void keep(struct ppe_capture *capture, enum ppe_area area, const char *path,
		 struct ppe_file file)
{
	/* A line of a snapshot could not hold such a path, and no event string could name it. */
	if (strpbrk(path, ": \t") || ppe_escaped(capture->arena, path) != path)
		file = (struct ppe_file){ .error = EILSEQ };
	PPE_PUSH(capture->arena, &capture->files, ((struct ppe_captured){ area, path, file }));
}

static void take_file(struct ppe_capture *capture, enum ppe_area area, const char *path)
{
	struct ppe_file file = ppe_read(capture->arena, capture->reader, area, path);

	if (file.error != ENOENT)
		keep(capture, area, path, file);
}

static struct ppe_folder enter(struct ppe_capture *capture, enum ppe_area area, const char *path)
{
	struct ppe_folder folder = ppe_read_folder(capture->arena, capture->reader, area, path);

	/* Tracepoints are missed if tracefs is not there, so that is worth saying. */
	if (folder.error && (folder.error != ENOENT || (area == PPE_AREA_TRACING && !*path)))
		keep(capture, area, path, (struct ppe_file){ .error = folder.error });
	return folder;
}

void ppe_capture_pmu(struct ppe_capture *capture, const char *name)
{
	struct ppe_arena *arena = capture->arena;

	for (size_t i = 0; ppe_pmu_files[i]; i++)
		take_file(capture, PPE_AREA_PMUS, ppe_path(arena, name, ppe_pmu_files[i], NULL));
	for (size_t i = 0; ppe_pmu_folders[i]; i++) {
		struct ppe_folder folder = enter(capture, PPE_AREA_PMUS,
						 ppe_path(arena, name, ppe_pmu_folders[i], NULL));

		for (size_t j = 0; j < folder.count; j++)
			take_file(capture, PPE_AREA_PMUS,
				  ppe_path(arena, name, ppe_pmu_folders[i], folder.items[j].name));
	}
}

/* Only the first line of each listed key: these files also hold serial numbers and names. */
static void take_keys(struct ppe_capture *capture, const char *path, const char *const *keys)
{
	struct ppe_file file = ppe_read(capture->arena, capture->reader, PPE_AREA_PROC, path);
	struct ppe_buffer kept = { .arena = capture->arena };
	char *rest = file.text, *line;
	uint32_t seen = 0;

	while ((line = strsep(&rest, "\n"))) {
		for (size_t i = 0; keys[i]; i++) {
			const char *after = ppe_after(line, keys[i]);

			if (after && after[strspn(after, " \t")] == ':' && !(seen & 1U << i)) {
				ppe_append_item(&kept, "\n", line);
				seen |= 1U << i;
			}
		}
	}
	file.text = kept.data;
	if (file.text || (file.error && file.error != ENOENT))
		keep(capture, PPE_AREA_PROC, path, file);
}

static void take_proc(struct ppe_capture *capture)
{
	static const char *const cpuinfo[] = { "processor",    "vendor_id", "cpu family", "model",
					       "model name",   "stepping",  "flags",	  "cpu",
					       "revision",     "mvendorid", "marchid",	  "mimpid",
					       "# processors", "isa",	    "bogomips",	  NULL };
	static const char *const sysinfo[] = { "Manufacturer", "Type", "Model", NULL };
	static const char *const service_levels[] = { "CPU-MF", NULL };
	static const char *const settings[] = { "osrelease", "nmi_watchdog", "perf_event_paranoid",
						"perf_event_max_sample_rate",
						"perf_event_max_stack" };
	size_t count = capture->files.count;
	struct utsname host;

	take_file(capture, PPE_AREA_PROC, "sys/kernel/arch");
	if (count == capture->files.count && ppe_reader_is_live(capture->reader) && !uname(&host))
		keep(capture, PPE_AREA_PROC, "sys/kernel/arch",
		     (struct ppe_file){ ppe_strdup(capture->arena, host.machine), 0 });
	for (size_t i = 0; i < PPE_COUNT(settings); i++)
		take_file(capture, PPE_AREA_PROC,
			  ppe_path(capture->arena, "sys/kernel", settings[i], NULL));
	take_keys(capture, "cpuinfo", cpuinfo);
	take_keys(capture, "sysinfo", sysinfo);
	take_keys(capture, "service_levels", service_levels);
}

static void take_cpus(struct ppe_capture *capture)
{
	static const char *const shared[] = { "online", "possible", "present", "smt/active",
					      "smt/control" };
	static const char *const own[] = { "regs/identification/midr_el1",
					   "topology/physical_package_id", "topology/die_id",
					   "topology/core_id", "topology/thread_siblings_list" };
	struct ppe_folder folder = enter(capture, PPE_AREA_CPUS, "");

	for (size_t i = 0; i < PPE_COUNT(shared); i++)
		take_file(capture, PPE_AREA_CPUS, shared[i]);
	for (size_t i = 0; i < folder.count; i++) {
		const char *name = folder.items[i].name;

		for (size_t j = 0;
		     ppe_after(name, "cpu") && ppe_is_digit(name[3]) && j < PPE_COUNT(own); j++)
			take_file(capture, PPE_AREA_CPUS,
				  ppe_path(capture->arena, name, own[j], NULL));
	}
}

static void take_tracepoints(struct ppe_capture *capture)
{
	struct ppe_folder systems = enter(capture, PPE_AREA_TRACING, "");

	for (size_t i = 0; i < systems.count; i++) {
		const char *system = systems.items[i].name;
		struct ppe_folder points = { 0 };

		if (systems.items[i].may_be_folder)
			points = enter(capture, PPE_AREA_TRACING, system);
		for (size_t j = 0; j < points.count; j++)
			if (points.items[j].may_be_folder)
				take_file(capture, PPE_AREA_TRACING,
					  ppe_path(capture->arena, system, points.items[j].name,
						   "id"));
	}
}

void ppe_capture_measured(struct ppe_capture *capture, const char *path, const char *text)
{
	keep(capture, PPE_AREA_SYS, ppe_sprintf(capture->arena, PPE_MEASURED "%s", path),
	     (struct ppe_file){ ppe_strdup(capture->arena, text), 0 });
}

void ppe_capture_rest(struct ppe_capture *capture)
{
	take_file(capture, PPE_AREA_SYS, PPE_BOOT_LOG);
	take_proc(capture);
	take_cpus(capture);
	take_tracepoints(capture);
}

void ppe_capture_report_gaps(const struct ppe_capture *capture, struct ppe_report *report)
{
	enum { MOST_NAMED = 8 };
	struct ppe_buffer problems = { .arena = capture->arena };
	size_t count = 0;

	for (size_t i = 0; i < capture->files.count; i++) {
		const struct ppe_captured *item = &capture->files.items[i];

		if (item->file.error && count++ < MOST_NAMED)
			ppe_append_item(
				&problems, "; ",
				item->file.error == ENOENT ?
					"tracefs is not mounted, so there are no tracepoints" :
					ppe_file_problem(problems.arena, item->area, item->path,
							 item->file.error));
	}
	if (count > MOST_NAMED)
		ppe_appendf(&problems, "; and %zu more", count - MOST_NAMED);
	if (count)
		ppe_report(report, PPE_CODE_NOT_CAPTURED, ppe_span_at(0), "not captured: %s",
			   problems.data);
}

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

		/*
		 * The error is written as grep would write it, so that the reader has one form to
		 * know.
		 */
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
		ppe_throw(arena, errno, "cannot create '%s': %s", path, strerror(errno));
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
		ppe_throw(arena, error, "cannot create '%s': %s", path, strerror(error));
}
