/* Finds a machine's PMUs, also where a log's facts are put over them. */
#include "base/limits.h"
#include "base/text.h"
#include "pmu/events.h"
#include "sysfs/capture.h"

#include <errno.h>
#include <stdlib.h>

/* These have fixed type numbers, so a snapshot that leaves them out loses nothing. */
static struct ppe_pmu *built_in(const struct ppe_call *call, const char *name, uint32_t type,
				enum ppe_pmu_kind kind)
{
	struct ppe_pmu *pmu = ppe_pmu_named(call->machine, name);

	if (!pmu)
		pmu = ppe_machine_add_pmu(call, name, PPE_BUILT_IN);
	pmu->origin = PPE_BUILT_IN;
	pmu->type = type;
	pmu->kind = kind;
	return pmu;
}

static struct ppe_pmu *absent(const struct ppe_call *call, const char *name, enum ppe_pmu_kind kind)
{
	struct ppe_pmu *pmu = ppe_pmu_new(call, name, PPE_ABSENT);

	pmu->index = call->machine->pmus.count;
	pmu->first_of_family = true;
	pmu->type = PPE_TYPE_RAW;
	pmu->kind = kind;
	return pmu;
}

/* 0 if it looks like a PMU's folder, ENOENT if it does not, and else why that is not known. */
static int probe_pmu_folder(const struct ppe_call *call, const char *name)
{
	const struct ppe_reader *reader = &call->machine->reader;
	struct ppe_arena *arena = call->arena;
	int error =
		ppe_read(arena, reader, PPE_AREA_PMUS, ppe_path(arena, name, "type", NULL)).error;

	return error && !ppe_read_folder(arena, reader, PPE_AREA_PMUS,
					 ppe_path(arena, name, "format", NULL))
				       .count ?
		       error :
		       0;
}

static bool is_amended_away(const struct ppe_call *call, const char *name)
{
	const struct ppe_snapshot *amendments = call->machine->reader.amendments;
	const char *path = amendments ? ppe_path(call->arena, name, "type", NULL) : NULL;

	return path && ppe_snapshot_has(amendments, PPE_AREA_PMUS, path) &&
	       !ppe_snapshot_read(call->arena, amendments, PPE_AREA_PMUS, path).text;
}

/* A long path loses its start, which leaves the file's name, and space for PPE_PASTE_COMMAND. */
static const char *end_of_path(struct ppe_arena *arena, const char *path)
{
	enum { LONGEST = 96 };
	const size_t length = strlen(path);

	return length > LONGEST ? ppe_sprintf(arena, "...%s", path + length - LONGEST) : path;
}

static void list_sysfs_pmus(const struct ppe_call *call, const char *path)
{
	struct ppe_machine *machine = call->machine;
	struct ppe_folder folder =
		ppe_read_folder(call->arena, &machine->reader, PPE_AREA_PMUS, "");
	bool has_pmu = false;

	if (folder.count > PPE_MAX_PMUS)
		ppe_throw(call->arena, E2BIG, "the machine is past the limit of %d PMUs",
			  PPE_MAX_PMUS);
	for (size_t i = 0; i < folder.count; i++) {
		const struct ppe_entry *entry = &folder.items[i];
		int error;

		if (!entry->may_be_folder || is_amended_away(call, entry->name))
			continue;
		error = ppe_reader_has_only_pmus(&machine->reader) ?
				0 :
				probe_pmu_folder(call, entry->name);
		/* A link that leads out of the directory may be anything. */
		has_pmu |= error != ENOENT && error != EXDEV && error != ELOOP;
		if (error != ENOENT)
			PPE_PUSH(call->arena, &machine->pmus,
				 ppe_pmu_new(call, entry->name, PPE_FROM_SYSFS));
	}
	if (has_pmu || machine->base || ppe_reader_is_live(&machine->reader))
		return;
	if (folder.error && folder.error != ENOENT)
		ppe_throw(call->arena, folder.error, "cannot read the machine '%s': %s", path,
			  ppe_file_problem(call->arena, PPE_AREA_PMUS, "", folder.error));
	ppe_throw(call->arena, EINVAL,
		  "'%s' shows no PMU; this line of bash prints a machine's files: %s",
		  end_of_path(call->arena, path), PPE_PASTE_COMMAND);
}

void ppe_machine_find_pmus(const struct ppe_call *call, const char *path)
{
	struct ppe_machine *machine = call->machine;

	list_sysfs_pmus(call, path);
	machine->software = built_in(call, "software", PPE_TYPE_SOFTWARE, PPE_PMU_SOFTWARE);
	machine->tracepoint = built_in(call, "tracepoint", PPE_TYPE_TRACEPOINT, PPE_PMU_SOFTWARE);
	machine->breakpoint = built_in(call, "breakpoint", PPE_TYPE_BREAKPOINT, PPE_PMU_SOFTWARE);
	machine->tool = built_in(call, "tool", PPE_TYPE_TOOL, PPE_PMU_TOOL);
	ppe_provider_add_pmus(call);
	machine->absent_core = absent(call, "cpu", PPE_PMU_CORE);
	machine->absent_other = absent(call, "unknown", PPE_PMU_OTHER);
	for (size_t i = 0; i < machine->pmus.count; i++) {
		struct ppe_pmu *pmu = machine->pmus.items[i];
		const struct ppe_pmu *before = i ? machine->pmus.items[i - 1] : NULL;

		pmu->index = i;
		pmu->first_of_family = !before || before->family_length != pmu->family_length ||
				       !before->name[before->family_length] ||
				       strncmp(before->name, pmu->name, pmu->family_length) != 0;
	}
}

/* Every kernel has the software PMU, so whoever left it out was not copying them all. */
static const void *find_whether_partial(const struct ppe_call *call, void *unused)
{
	const struct ppe_reader *reader = &call->machine->reader;
	bool *is_partial = PPE_NEW(call->arena, bool);

	(void)unused;
	*is_partial = !ppe_reader_is_live(reader) &&
		      ppe_read(call->arena, reader, PPE_AREA_PMUS, "software/type").error == ENOENT;
	return is_partial;
}

bool ppe_is_partial(const struct ppe_call *call)
{
	return *(const bool *)ppe_cached(call, &call->machine->cache, find_whether_partial, NULL);
}

static void forget_cpus(const struct ppe_call *call, const struct ppe_amendments *amendments,
			struct ppe_pmu *pmu)
{
	const char *given = ppe_snapshot_read(call->arena, &amendments->files, PPE_AREA_PMUS,
					      ppe_path(call->arena, pmu->name, "cpus", NULL))
				    .text;

	ppe_pmu_load(call, pmu);
	if (given ? *given : !amendments->cpus_unknown)
		return;
	if (given || pmu->kind == PPE_PMU_UNCORE ||
	    (pmu->kind == PPE_PMU_CORE && ppe_core_pmus(call)->count > 1))
		pmu->cpus = &ppe_unknown_cpus;
	else
		pmu->cpus = ppe_online_cpus(call);
	pmu->cpus_problem = NULL;
}

void ppe_amend_machine(struct ppe_call *call, const struct ppe_amendments *amendments)
{
	struct ppe_machine *base = call->machine, *machine = calloc(1, sizeof(*machine));
	const struct ppe_call own = { machine, machine ? &machine->arena : NULL };

	if (!machine)
		ppe_throw(call->arena, ENOMEM, "out of memory");
	pthread_mutex_init(&machine->lock, NULL);
	atomic_init(&machine->references, 1);
	machine->base = base;
	call->machine = machine;

	machine->reader = base->reader;
	machine->reader.amendments = &amendments->files;
	machine->table = base->table;
	machine->drivers = base->drivers;
	machine->given = base->given;
	machine->catalogue_name = base->catalogue_name;
	machine->is_stand_in = base->is_stand_in;
	if (amendments->cpuid)
		machine->given.cpuid = amendments->cpuid;
	machine->cpus_unknown = amendments->cpus_unknown;

	machine->arena.error_context = call->arena->error_context;
	ppe_machine_find_pmus(&own, "the log's machine");
	for (size_t i = 0; i < machine->pmus.count; i++)
		forget_cpus(&own, amendments, machine->pmus.items[i]);
	machine->arena.error_context = NULL;
}
