/* Finds a machine's PMUs. */
#include "pmu/machine.h"

#include "base/limits.h"
#include "base/text.h"

#include <errno.h>

struct load {
	struct ppe_call call;
	ppe_loader *loader;
	void *object;
};

static void run_loader(void *argument)
{
	struct load *load = argument;

	load->loader(&load->call, load->object);
}

void ppe_load_slow(const struct ppe_call *call, atomic_bool *loaded, ppe_loader *loader,
		   void *object)
{
	struct ppe_machine *machine = call->machine;
	struct load load = { { machine, &machine->arena }, loader, object };
	struct ppe_trap trap;
	int status = 0;

	/* One loader may need another; the lock is held already. */
	if (call->arena == &machine->arena) {
		loader(call, object);
		atomic_store_explicit(loaded, true, memory_order_release);
		return;
	}
	trap.error = call->arena->trap->error;
	pthread_mutex_lock(&machine->lock);
	if (!atomic_load_explicit(loaded, memory_order_relaxed)) {
		machine->arena.trap = &trap;
		status = ppe_trap_run(&trap, run_loader, &load);
		machine->arena.trap = NULL;
		atomic_store_explicit(loaded, !status, memory_order_release);
	}
	pthread_mutex_unlock(&machine->lock);
	if (status)
		ppe_reraise(call->arena->trap, -status);
}

static struct ppe_pmu *new_pmu(const struct ppe_call *call, const char *name)
{
	struct ppe_pmu *pmu = PPE_NEW(call->arena, struct ppe_pmu);

	pmu->name = name;
	pmu->machine = call->machine;
	pmu->family_length = ppe_family_length(name);
	return pmu;
}

static size_t position_of(const struct ppe_pmus *pmus, const char *name)
{
	size_t low = 0, high = pmus->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (ppe_compare_natural(pmus->items[middle]->name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct ppe_pmu *ppe_pmu_named(const struct ppe_machine *machine, const char *name)
{
	const struct ppe_pmus *pmus = &machine->pmus;
	size_t at = position_of(pmus, name);

	return at < pmus->count && ppe_equal(pmus->items[at]->name, name) ? pmus->items[at] : NULL;
}

struct ppe_pmu *ppe_machine_add_pmu(const struct ppe_call *call, const char *name)
{
	struct ppe_pmus *pmus = &call->machine->pmus;
	struct ppe_pmu *pmu = new_pmu(call, name);
	size_t at = position_of(pmus, name);

	PPE_PUSH(call->arena, pmus, pmu);
	for (size_t i = pmus->count - 1; i > at; i--)
		pmus->items[i] = pmus->items[i - 1];
	pmus->items[at] = pmu;
	return pmu;
}

/* These have fixed type numbers, so a snapshot that leaves them out loses nothing. */
static struct ppe_pmu *built_in(const struct ppe_call *call, const char *name, uint32_t type,
				enum ppe_pmu_kind kind)
{
	struct ppe_pmu *pmu = ppe_pmu_named(call->machine, name);

	if (!pmu)
		pmu = ppe_machine_add_pmu(call, name);
	pmu->in_sysfs = false;
	pmu->type = type;
	pmu->kind = kind;
	return pmu;
}

static struct ppe_pmu *placeholder(const struct ppe_call *call, const char *name,
				   enum ppe_pmu_kind kind)
{
	struct ppe_pmu *pmu = new_pmu(call, name);

	pmu->is_placeholder = true;
	pmu->index = call->machine->pmus.count + (kind != PPE_PMU_CORE);
	pmu->type = PPE_TYPE_RAW;
	pmu->kind = kind;
	return pmu;
}

static bool looks_like_pmu(const struct ppe_call *call, const char *name)
{
	const struct ppe_reader *reader = &call->machine->reader;
	struct ppe_arena *arena = call->arena;

	return ppe_read(arena, reader, PPE_AREA_PMUS, ppe_path(arena, name, "type", NULL)).error !=
		       ENOENT ||
	       ppe_read_folder(arena, reader, PPE_AREA_PMUS, ppe_path(arena, name, "format", NULL))
		       .count;
}

static void list_sysfs_pmus(const struct ppe_call *call, const char *path)
{
	struct ppe_machine *machine = call->machine;
	struct ppe_folder folder =
		ppe_read_folder(call->arena, &machine->reader, PPE_AREA_PMUS, "");

	if (folder.count > PPE_MAX_PMUS)
		ppe_raise(call->arena->trap, E2BIG, "the machine is past the limit of %d PMUs",
			  PPE_MAX_PMUS);
	for (size_t i = 0; i < folder.count; i++) {
		const struct ppe_entry *entry = &folder.items[i];
		struct ppe_pmu *pmu;

		if (!entry->may_be_folder || (!ppe_reader_has_only_pmus(&machine->reader) &&
					      !looks_like_pmu(call, entry->name)))
			continue;
		pmu = new_pmu(call, entry->name);
		pmu->in_sysfs = true;
		PPE_PUSH(call->arena, &machine->pmus, pmu);
	}
	if (machine->pmus.count || ppe_reader_is_live(&machine->reader))
		return;
	if (folder.error && folder.error != ENOENT)
		ppe_raise(call->arena->trap, folder.error, "cannot read the machine '%s': %s", path,
			  ppe_file_problem(call->arena, PPE_AREA_PMUS, "", folder.error));
	ppe_raise(
		call->arena->trap, EINVAL,
		"'%s' shows no PMU: expected files such as /sys/bus/event_source/devices/cpu/type",
		path);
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
	machine->missing_core = placeholder(call, "cpu", PPE_PMU_CORE);
	machine->unknown_type = placeholder(call, "unknown", PPE_PMU_OTHER);
	for (size_t i = 0; i < machine->pmus.count; i++) {
		struct ppe_pmu *pmu = machine->pmus.items[i];
		const struct ppe_pmu *before = i ? machine->pmus.items[i - 1] : NULL;

		pmu->index = i;
		pmu->first_of_family = !before || before->family_length != pmu->family_length ||
				       !before->name[before->family_length] ||
				       strncmp(before->name, pmu->name, pmu->family_length) != 0;
	}
}

static void load_cores(const struct ppe_call *call, void *unused)
{
	struct ppe_machine *machine = call->machine;
	struct ppe_pmus cores = { 0 };

	(void)unused;
	for (size_t i = 0; i < machine->pmus.count; i++)
		if (ppe_pmu_is_core(call, machine->pmus.items[i]))
			PPE_PUSH(call->arena, &cores, machine->pmus.items[i]);
	machine->cores = cores;
}

const struct ppe_pmus *ppe_core_pmus(const struct ppe_call *call)
{
	ppe_load(call, &call->machine->cores_loaded, load_cores, NULL);
	return &call->machine->cores;
}

static struct ppe_pmu *with_type(const struct ppe_call *call, const struct ppe_pmus *pmus,
				 uint32_t type)
{
	for (size_t i = 0; i < pmus->count; i++) {
		ppe_pmu_load(call, pmus->items[i]);
		if (pmus->items[i]->type == type && !pmus->items[i]->problem)
			return pmus->items[i];
	}
	return NULL;
}

struct ppe_pmu *ppe_pmu_of_type(const struct ppe_call *call, uint32_t type)
{
	return with_type(call, &call->machine->pmus, type);
}

struct ppe_pmu *ppe_default_core(const struct ppe_call *call)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);
	struct ppe_pmu *pmu = with_type(call, cores, PPE_TYPE_RAW);

	if (!pmu)
		pmu = cores->count ? cores->items[0] : call->machine->missing_core;
	ppe_pmu_load(call, pmu);
	return pmu;
}
