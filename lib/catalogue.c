/* The public functions that read the catalogue, and choose a machine for a log from it. */
#include "decode/log.h"
#include "lib/lib.h"

#include <stdlib.h>
#include <unistd.h>

struct ppe_catalogue {
	struct ppe_arena arena;
	const char *folder; /* while it is being read */
	ppe_catalogue_entries entries;
};

static void read_catalogue(void *argument)
{
	struct ppe_catalogue *catalogue = argument;

	catalogue->entries = ppe_read_catalogue(&catalogue->arena, catalogue->folder);
}

int ppe_catalogue_open(const char *folder, struct ppe_catalogue **catalogue,
		       struct ppe_error *error)
{
	struct ppe_error_context context;
	struct ppe_catalogue *made;
	int status;

	if (!catalogue)
		return ppe_with_errno(
			ppe_fail(error, EINVAL, "there is nowhere to put the catalogue"));
	*catalogue = NULL;
	made = malloc(sizeof(*made));
	if (!made)
		return ppe_with_errno(ppe_fail(error, ENOMEM, "out of memory"));
	*made = (struct ppe_catalogue){ .arena.error_context = &context,
					.folder = ppe_catalogue_folder(folder) };
	context.error = error;
	status = ppe_try(&context, read_catalogue, made);
	made->arena.error_context = NULL;
	if (status)
		ppe_catalogue_close(made);
	else
		*catalogue = made;
	return ppe_with_errno(status);
}

void ppe_catalogue_close(struct ppe_catalogue *catalogue)
{
	if (catalogue)
		ppe_arena_release(&catalogue->arena);
	free(catalogue);
}

const struct ppe_catalogue_entry *ppe_catalogue_at(const struct ppe_catalogue *catalogue,
						   size_t index)
{
	return ppe_given(catalogue) && index < catalogue->entries.count ?
		       &catalogue->entries.items[index] :
		       NULL;
}

const struct ppe_catalogue_entry *ppe_catalogue_find(const struct ppe_catalogue *catalogue,
						     const char *cpuid)
{
	if (!ppe_given(catalogue) || !ppe_given(cpuid))
		return NULL;
	return ppe_entry_for_cpu(&catalogue->entries, cpuid);
}

struct choice {
	struct ppe_machine_options options;
	const struct ppe_log *log;
	struct ppe_machine *machine; /* the one that is open */
};

static void reopen(const struct ppe_call *call, struct choice *choice,
		   const struct ppe_machine_options *options)
{
	int status;

	ppe_machine_close(choice->machine);
	status = ppe_machine_open(options, &choice->machine, call->arena->error_context->error);
	if (status)
		ppe_rethrow(call->arena, -status);
}

/* To look at its PMUs. `path` is NULL for the host. */
static void reopen_without_table(const struct ppe_call *call, struct choice *choice,
				 const char *path)
{
	reopen(call, choice,
	       &(struct ppe_machine_options){
		       .size = sizeof(struct ppe_machine_options),
		       .flags = PPE_MACHINE_NO_TABLE |
				(choice->options.flags &
				 (PPE_MACHINE_USE_ENVIRONMENT | PPE_MACHINE_NO_DESCRIPTORS)),
		       .path = path,
		       .installed_catalogue = choice->options.installed_catalogue });
}

/* How many of the log's PMUs the open machine has. `cpu` says nothing about which CPU it is. */
static size_t count_pmus(const struct ppe_call *scratch, const struct choice *choice,
			 bool only_cores)
{
	const struct ppe_call call = { choice->machine, scratch->arena };
	size_t count = 0;

	for (size_t i = 0; i < choice->log->pmus.count; i++) {
		const char *name = choice->log->pmus.items[i].name;
		struct ppe_pmus pmus = { 0 };

		ppe_match_pmus(&call, name, &pmus);
		count += pmus.count && (!only_cores || (ppe_pmu_is_core(&call, pmus.items[0]) &&
							!ppe_equal(name, "cpu")));
	}
	return count;
}

/* Whether a run shows a generic event that opened. */
static bool has_used_core_pmu(struct ppe_arena *arena, const struct ppe_log *log)
{
	for (size_t i = 0; i < log->runs.count; i++) {
		for (size_t j = 0; j < log->runs.items[i]->observations.count; j++) {
			const struct ppe_observation *seen =
				log->runs.items[i]->observations.items[j];

			if ((seen->was_counted || seen->was_not_counted) &&
			    ppe_generic_named(arena,
					      ppe_split_printed_name(arena, seen->name).event))
				return true;
		}
	}
	return false;
}

/* `named` is the entry that the log's words name, or NULL. */
static bool may_be_from_host(const struct ppe_call *scratch, struct choice *choice,
			     const ppe_catalogue_entries *entries,
			     const struct ppe_catalogue_entry *named)
{
	const struct ppe_log *log = choice->log;
	const char *release = ppe_log_kernel_file(log, "osrelease");
	struct ppe_call call = *scratch;

	reopen_without_table(scratch, choice, NULL);
	call.machine = choice->machine;
	if (!ppe_machine_is_live(choice->machine))
		return true;
	if (log->cpuid ? !ppe_machine_has_cpu(choice->machine, log->cpuid) :
			 named && (!ppe_identity(&call)->cpuid ||
				   named != ppe_entry_for_cpu(entries, ppe_identity(&call)->cpuid)))
		return false;
	if (log->runs.count &&
	    ((release && ppe_version_of_release(release) != ppe_kernel(&call)->version) ||
	     (!ppe_core_pmus(&call)->count &&
	      (log->cpuid || named || has_used_core_pmu(call.arena, log)))))
		return false;
	return count_pmus(scratch, choice, false) == log->pmus.count;
}

/* The first entry that has the most of the log's core PMUs, or NULL if none has one. */
static const char *entry_for_pmus(const struct ppe_call *call, struct choice *choice,
				  const ppe_catalogue_entries *entries)
{
	const char *best = NULL;
	size_t most = 0;

	for (size_t i = 0; choice->log->pmus.count && i < entries->count; i++) {
		const char *path = ppe_sprintf(call->arena, "@%s", entries->items[i].name);
		size_t count;

		reopen_without_table(call, choice, path);
		count = count_pmus(call, choice, true);
		if (count > most) {
			most = count;
			best = path;
		}
	}
	return best;
}

static void open_stand_in(const struct ppe_call *call, struct choice *choice,
			  const ppe_catalogue_entries *entries,
			  const struct ppe_catalogue_entry *named)
{
	/* The PMUs that every kernel has, and one for the generic events. */
	static const char bare[] = "/sys/devices/software/type:1\n/sys/devices/cpu/type:4\n";
	const char *cpuid = choice->options.cpuid ? choice->options.cpuid : choice->log->cpuid;
	const struct ppe_catalogue_entry *entry = cpuid ? ppe_entry_for_cpu(entries, cpuid) : named;
	struct ppe_machine_options options = choice->options;
	const char *notice;

	if (entry && choice->log->is_guest)
		entry = ppe_guest_of_entry(call->arena, entries, entry);
	options.path = entry ? ppe_sprintf(call->arena, "@%s", entry->name) : NULL;
	if (entry && cpuid)
		notice = ppe_sprintf(call->arena,
				     "the log's CPU is a %s, so %s stands in for its machine",
				     ppe_escaped(call->arena, cpuid), options.path);
	else if (entry)
		notice = ppe_sprintf(call->arena,
				     "the log names the CPU of %s, which stands in for its machine",
				     options.path);
	else if ((options.path = entry_for_pmus(call, choice, entries)))
		notice = ppe_sprintf(
			call->arena,
			"the log has the core PMUs of %s, which stands in for its machine",
			options.path);
	else if (options.flags & PPE_MACHINE_NOT_HOST)
		notice =
			"the log names no machine of the catalogue, so only generic events get names";
	else
		notice =
			"the log is from a machine that is not this one or in the catalogue, so only generic events get names";
	/* Another CPU with these PMUs would have other vendor events. */
	options.flags |= cpuid || entry ? 0 : PPE_MACHINE_NO_TABLE;
	if (!options.kernel && choice->log->runs.count)
		options.kernel = ppe_log_kernel_file(choice->log, "osrelease");
	reopen(call, choice,
	       options.path ? &options :
			      &(struct ppe_machine_options){ .size = sizeof(options),
							     .flags = PPE_MACHINE_NO_TABLE,
							     .snapshot_bytes = bare,
							     .snapshot_size = strlen(bare) });
	choice->machine->is_stand_in = true;
	choice->machine->need = !options.path	 ? PPE_NEEDS_WHOLE_MACHINE :
				!cpuid && !entry ? PPE_NEEDS_CPUID :
						   PPE_NEEDS_NOTHING;
	choice->machine->arena.error_context = call->arena->error_context;
	PPE_PUSH(&choice->machine->arena, &choice->machine->reader.snapshot.notices,
		 ppe_strdup(&choice->machine->arena, notice));
	choice->machine->arena.error_context = NULL;
}

static void choose_machine(const struct ppe_call *call, void *argument)
{
	struct choice *choice = argument;
	const struct ppe_machine_options *options = &choice->options;
	const bool is_named =
		options->path || options->snapshot_bytes || options->flags & PPE_MACHINE_FROM_FD;
	const char *folder = ppe_catalogue_folder(options->installed_catalogue);
	const ppe_catalogue_entries entries = is_named || access(folder, F_OK) ?
						      (ppe_catalogue_entries){ 0 } :
						      ppe_read_catalogue(call->arena, folder);
	const struct ppe_catalogue_entry *named =
		choice->log->prose ? ppe_entry_named_in(&entries, choice->log->prose) : NULL;

	if (is_named || (!(options->flags & PPE_MACHINE_NOT_HOST) &&
			 may_be_from_host(call, choice, &entries, named)))
		reopen(call, choice, options);
	else
		open_stand_in(call, choice, &entries, named);
}

int ppe_machine_open_for_log(const struct ppe_machine_options *options, const struct ppe_log *log,
			     struct ppe_machine **machine, struct ppe_error *error)
{
	struct choice choice = { .log = log };
	int status = ppe_copy_sized(&choice.options, sizeof(choice.options), options, error);

	if (machine)
		*machine = NULL;
	if (!log || !machine)
		return ppe_with_errno(
			ppe_fail(error, EINVAL, "the log, or the place for the machine, is NULL"));
	choice.options.size = sizeof(choice.options);
	if (!status)
		status = ppe_try_with_scratch(NULL, choose_machine, &choice, error);
	if (status)
		ppe_machine_close(choice.machine);
	else
		*machine = choice.machine;
	return ppe_with_errno(status);
}
