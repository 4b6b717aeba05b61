/* Opens and closes machines, and describes their PMUs. */
#include "driver/registry.h"
#include "lib/scratch.h"
#include "pmu/discover.h"
#include "pmu/format.h"
#include "pmu/table/table.h"

#include <errno.h>
#include <stdlib.h>

struct opening {
	struct ppe_machine *machine;
	struct ppe_machine_options options;
};

static const char *from_environment(const struct ppe_machine_options *options, const char *name)
{
	const char *value =
		options->flags & PPE_MACHINE_USE_ENVIRONMENT ? secure_getenv(name) : NULL;

	return value && *value ? value : NULL;
}

static void open_machine(void *argument)
{
	const struct opening *opening = argument;
	const struct ppe_machine_options *options = &opening->options;
	struct ppe_machine *machine = opening->machine;
	const struct ppe_call call = { machine, &machine->arena };
	const char *path = options->path ? options->path : from_environment(options, "SYSFS_PATH");
	const char *cpuid =
		options->cpuid ? options->cpuid : from_environment(options, "PERF_CPUID");
	const char *table = options->events_table ? options->events_table : PPE_INSTALLED_TABLE;

	if (options->flags & PPE_MACHINE_FROM_FD) {
		path = options->path ? options->path : "the snapshot";
		ppe_snapshot_load(call.arena, &machine->reader.snapshot, (int)options->snapshot_fd,
				  path);
	} else if (path) {
		ppe_reader_open_path(call.arena, &machine->reader, path, !options->path);
	} else {
		ppe_reader_open_live(call.arena, &machine->reader);
	}
	machine->drivers = &ppe_driver_facts;
	machine->cpuid_override = ppe_strdup(call.arena, cpuid);
	ppe_table_open(&call, options->flags & PPE_MACHINE_NO_TABLE ? NULL : table,
		       options->events_table);
	ppe_machine_find_pmus(&call, path);
}

int ppe_machine_open(const struct ppe_machine_options *options, struct ppe_machine **opened,
		     struct ppe_error *error)
{
	const uint64_t known =
		PPE_MACHINE_USE_ENVIRONMENT | PPE_MACHINE_NO_TABLE | PPE_MACHINE_FROM_FD;
	struct ppe_machine *machine;
	struct opening opening;
	struct ppe_trap trap;
	int status = ppe_copy_sized(&opening.options, sizeof(opening.options), options, error);

	*opened = NULL;
	if (status)
		return status;
	if (opening.options.flags & ~known)
		return ppe_fail(error, EINVAL, "a flag is newer than this library");
	opening.machine = machine = calloc(1, sizeof(*machine));
	if (!machine)
		return ppe_fail(error, ENOMEM, "out of memory");
	pthread_mutex_init(&machine->lock, NULL);
	atomic_init(&machine->references, 1);
	ppe_reader_init(&machine->reader);
	trap.error = error;
	machine->arena.trap = &trap;
	status = ppe_copy_sized(&machine->provider, sizeof(machine->provider),
				opening.options.provider, error);
	if (!status)
		status = ppe_trap_run(&trap, open_machine, &opening);
	machine->arena.trap = NULL;
	if (status)
		ppe_machine_close(machine);
	else
		*opened = machine;
	return status;
}

void ppe_machine_close(struct ppe_machine *machine)
{
	if (!machine || atomic_fetch_sub(&machine->references, 1) != 1)
		return;
	ppe_table_close(machine->table);
	ppe_reader_close(&machine->reader);
	ppe_arena_release(&machine->arena);
	pthread_mutex_destroy(&machine->lock);
	free(machine);
}

bool ppe_machine_is_live(const struct ppe_machine *machine)
{
	return ppe_reader_is_live(&machine->reader);
}

const char *ppe_machine_notice(const struct ppe_machine *machine, size_t index)
{
	return index < machine->reader.snapshot.notices.count ?
		       machine->reader.snapshot.notices.items[index] :
		       NULL;
}

const char *ppe_pmu_name(const struct ppe_pmu *pmu)
{
	return pmu->name;
}

uint32_t ppe_pmu_type(const struct ppe_pmu *pmu)
{
	return pmu->type;
}

enum ppe_pmu_kind ppe_pmu_kind(const struct ppe_pmu *pmu)
{
	return pmu->kind;
}

const char *ppe_pmu_cpus(const struct ppe_pmu *pmu)
{
	return pmu->cpus->text;
}

struct field_query {
	struct ppe_pmu *pmu;
	size_t index;
	const struct ppe_field *field;
};

static void find_field(const struct ppe_call *call, void *argument)
{
	struct field_query *query = argument;

	if (query->index < ppe_pmu_format_count(call, query->pmu))
		query->field = ppe_pmu_format_at(call, query->pmu, query->index);
}

int ppe_pmu_field(const struct ppe_pmu *pmu, size_t index, const struct ppe_field **field)
{
	struct field_query query = { (struct ppe_pmu *)pmu, index, NULL };
	int status = ppe_with_scratch(pmu->machine, find_field, &query);

	*field = query.field;
	return status || query.field ? status : -ENOENT;
}
