/* The public functions that open, capture and check a machine. */
#include "lib/lib.h"
#include "sysfs/capture.h"
#include "verdict/verdict.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

const char *ppe_catalogue_folder(const char *given)
{
	return given ? given : PPE_INSTALLED_MACHINES;
}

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

static const char *identity_meant(const struct ppe_call *call, const char *text)
{
	const char *usual = ppe_usual_cpuid(call->arena, text);
	/* Searching the models' names would page in as much as a quarter of the tool's memory. */
	bool is_numeric = usual && (usual != text || ppe_is_digit(*text));
	const char *cpuid = is_numeric ? NULL : ppe_cpuid_of_model(call, text);

	call->machine->given.names_model = cpuid;
	if (cpuid || usual)
		return cpuid ? cpuid : usual;
	PPE_PUSH(
		call->arena, &call->machine->reader.snapshot.notices,
		ppe_escaped(
			call->arena,
			ppe_sprintf(
				call->arena,
				"'%s' is no CPU's identity, such as GenuineIntel-6-8F-8 or 0x410fd0c0, and no model in the vendor table",
				ppe_clipped(call->arena, text))));
	return text;
}

/* A table of the user's own comes first, since an install replaces the installed one. */
static const char *table_path(struct ppe_arena *arena, const struct ppe_machine_options *options)
{
	const char *data = secure_getenv("XDG_DATA_HOME"), *home = secure_getenv("HOME");
	const char *folders[] = { data, "/etc" };

	if (options->events_table)
		return options->events_table;
	if (!data || *data != '/')
		folders[0] =
			home && *home == '/' ? ppe_path(arena, home, ".local/share", NULL) : NULL;
	for (size_t i = 0; i < PPE_COUNT(folders); i++) {
		const char *path = folders[i] ? ppe_path(arena, folders[i],
							 "perf-parse-event/events.ppe", NULL) :
						NULL;

		if (path && !access(path, F_OK))
			return path;
	}
	return options->installed_table ? options->installed_table : PPE_INSTALLED_TABLE;
}

/* The vendor's codes would be encoded for a PMU on which they mean something else. */
static void check_vendor(const struct ppe_call *call, const char *given)
{
	const char *vendor = ppe_vendor_of_cpuid(call->machine->given.cpuid);
	const struct ppe_pmus *cores = ppe_core_pmus(call);

	for (size_t i = 0; vendor && i < cores->count; i++) {
		const char *own = ppe_driver_of(call, cores->items[i])->vendor;

		if (own && !ppe_equal(own, vendor))
			ppe_throw(call->arena, EINVAL,
				  "the CPU '%s' is %s's, but this machine's PMU %s is %s's",
				  ppe_clipped(call->arena, given), vendor, cores->items[i]->name,
				  own);
	}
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

	if (options->flags & PPE_MACHINE_FROM_FD || options->snapshot_bytes) {
		path = options->path ? options->path : "the snapshot";
		ppe_snapshot_load(
			call.arena, &machine->reader.snapshot,
			(struct ppe_text_file){
				path, options->snapshot_bytes, options->snapshot_size,
				options->snapshot_bytes ? -1 : (int)options->snapshot_fd });
	} else if (path) {
		const char *entry =
			options->path ?
				ppe_catalogue_path(
					call.arena,
					ppe_catalogue_folder(options->installed_catalogue), path) :
				NULL;

		if (entry) {
			machine->catalogue_name = ppe_strdup(call.arena, path + 1);
			path = entry;
		}
		ppe_reader_open_path(call.arena, &machine->reader, path, !options->path);
	} else {
		ppe_reader_open_live(call.arena, &machine->reader);
	}
	machine->given.kernel = ppe_strdup(call.arena, options->kernel);
	machine->given.counters = options->counters;
	if (!options->path && path && !options->snapshot_bytes &&
	    !(options->flags & PPE_MACHINE_FROM_FD) && !ppe_reader_is_live(&machine->reader))
		machine->given.sysfs_path = ppe_strdup(call.arena, path);
	if (!options->cpuid)
		machine->given.perf_cpuid = ppe_strdup(call.arena, cpuid);
	if (options->kernel && machine->catalogue_name)
		ppe_use_older_files(&call);
	if (options->flags & PPE_MACHINE_NO_DESCRIPTORS)
		ppe_reader_drop_descriptors(call.arena, &machine->reader);
	machine->drivers = &ppe_driver_facts;
	if (options->flags & PPE_MACHINE_NO_TABLE)
		ppe_table_open(&call, NULL, false);
	else if (options->table_bytes)
		ppe_table_borrow(&call, options->table_bytes, options->table_size);
	else
		ppe_table_open(&call, table_path(call.arena, options), options->events_table);
	if (cpuid)
		machine->given.cpuid = identity_meant(&call, ppe_strdup(call.arena, cpuid));
	ppe_machine_find_pmus(&call, path);
	if (options->cpuid)
		check_vendor(&call, options->cpuid);
}

static int make_machine(const struct ppe_machine_options *options, struct ppe_machine **opened,
			struct ppe_error *error)
{
	struct ppe_machine *machine;
	struct opening opening;
	struct ppe_error_context error_context;
	int status = ppe_copy_sized(&opening.options, sizeof(opening.options), options, error);

	if (status)
		return status;
	if (ppe_check_flags(opening.options.flags, PPE_FLAGS_OF_MACHINE, error))
		return -EINVAL;
	if (opening.options.table_bytes ? !!opening.options.events_table :
					  !!opening.options.table_size)
		return ppe_fail(error, EINVAL,
				"give either events_table, or table_bytes with table_size");
	if (opening.options.snapshot_bytes ? opening.options.flags & PPE_MACHINE_FROM_FD :
					     opening.options.snapshot_size)
		return ppe_fail(
			error, EINVAL,
			"give either PPE_MACHINE_FROM_FD, or snapshot_bytes with snapshot_size");
	if (opening.options.kernel &&
	    ppe_version_of_release(opening.options.kernel) == PPE_UNKNOWN_SETTING)
		return ppe_fail(
			error, EINVAL,
			"the kernel's release must start with its version, as in 5.10 or 6.8.0-45-generic");
	if (opening.options.counters >= PPE_FIRST_FIXED)
		return ppe_fail(error, EINVAL, "a core PMU has at most %d general counters",
				PPE_FIRST_FIXED - 1);
	opening.machine = machine = calloc(1, sizeof(*machine));
	if (!machine)
		return ppe_fail(error, ENOMEM, "out of memory");
	pthread_mutex_init(&machine->lock, NULL);
	atomic_init(&machine->references, 1);
	ppe_reader_init(&machine->reader);
	error_context.error = error;
	machine->arena.error_context = &error_context;
	status = ppe_copy_sized(&machine->provider, sizeof(machine->provider),
				opening.options.provider, error);
	if (!status)
		status = ppe_try(&error_context, open_machine, &opening);
	machine->arena.error_context = NULL;
	if (status)
		ppe_machine_close(machine);
	else
		*opened = machine;
	return status;
}

int ppe_machine_open(const struct ppe_machine_options *options, struct ppe_machine **machine,
		     struct ppe_error *error)
{
	if (!machine)
		return ppe_with_errno(
			ppe_fail(error, EINVAL, "there is nowhere to put the machine"));
	*machine = NULL;
	return ppe_with_errno(make_machine(options, machine, error));
}

void ppe_machine_close(struct ppe_machine *machine)
{
	while (machine && atomic_fetch_sub(&machine->references, 1) == 1) {
		struct ppe_machine *base = machine->base;

		if (!base) {
			ppe_table_close(machine->table);
			ppe_reader_close(&machine->reader);
		}
		ppe_arena_release(&machine->arena);
		pthread_mutex_destroy(&machine->lock);
		free(machine);
		machine = base;
	}
}

bool ppe_machine_is_live(const struct ppe_machine *machine)
{
	return ppe_given(machine) && ppe_reader_is_live(&machine->reader);
}

static void find_whether_partial(const struct ppe_call *call, void *is_partial)
{
	*(bool *)is_partial = ppe_is_partial(call);
}

bool ppe_machine_is_partial(struct ppe_machine *machine)
{
	bool is_partial = false;

	if (ppe_given(machine))
		ppe_with_scratch(machine, find_whether_partial, &is_partial);
	return is_partial;
}

static void find_cpuid(const struct ppe_call *call, void *cpuid)
{
	*(const char **)cpuid = ppe_identity(call)->cpuid;
}

const char *ppe_machine_cpuid(struct ppe_machine *machine)
{
	const char *cpuid = NULL;

	if (ppe_given(machine))
		ppe_with_scratch(machine, find_cpuid, &cpuid);
	return cpuid;
}

const char *ppe_machine_notice(const struct ppe_machine *machine, size_t index)
{
	return ppe_given(machine) && index < machine->reader.snapshot.notices.count ?
		       machine->reader.snapshot.notices.items[index] :
		       NULL;
}

const char *ppe_machine_table(const struct ppe_machine *machine)
{
	return ppe_given(machine) && machine->table->bytes ? machine->table->path : NULL;
}

struct source_wanted {
	size_t index;
	const char *text;
};

static void find_table_source(const struct ppe_call *call, void *argument)
{
	struct source_wanted *wanted = argument;

	wanted->text = ppe_table_source(call, wanted->index);
}

const char *ppe_machine_table_source(struct ppe_machine *machine, size_t index)
{
	struct source_wanted wanted = { index, NULL };

	if (ppe_given(machine))
		ppe_with_scratch(machine, find_table_source, &wanted);
	return wanted.text;
}

const char *ppe_machine_catalogue_name(const struct ppe_machine *machine)
{
	return ppe_given(machine) ? machine->catalogue_name : NULL;
}

bool ppe_machine_is_stand_in(const struct ppe_machine *machine)
{
	return ppe_given(machine) && machine->is_stand_in;
}

enum ppe_need ppe_machine_need(const struct ppe_machine *machine)
{
	return ppe_given(machine) ? machine->need : PPE_NEEDS_NOTHING;
}

bool ppe_machine_has_cpu(struct ppe_machine *machine, const char *cpuid)
{
	const char *own = ppe_machine_cpuid(machine);
	const char *rest = own && ppe_given(cpuid) ? ppe_after_nocase(own, cpuid) : NULL;

	return rest && (!*rest || *rest == '-');
}

int ppe_sink_add_pmu(struct ppe_sink *sink, const struct ppe_provided_pmu *pmu)
{
	return ppe_with_errno(sink ? ppe_sink_take_pmu(sink, pmu) : -EINVAL);
}

int ppe_sink_add_event(struct ppe_sink *sink, const struct ppe_provided_event *event)
{
	return ppe_with_errno(sink ? ppe_sink_take_event(sink, event) : -EINVAL);
}

static void capture_machine(struct ppe_result *result, const void *directory)
{
	const struct ppe_call *call = &result->evlist.call;
	const struct ppe_machine *machine = call->machine;
	const int has_pmem = ppe_has_pmem(call);
	struct ppe_capture capture = { .arena = &result->arena, .reader = &machine->reader };

	for (size_t i = 0; i < machine->pmus.count; i++)
		ppe_capture_pmu(&capture, machine->pmus.items[i]->name);
	ppe_capture_rest(&capture);
	for (size_t i = 0; i < ppe_core_pmus(call)->count; i++)
		ppe_capture_counters(call, ppe_core_pmus(call)->items[i], &capture);
	if (ppe_platform(call) == PPE_GUEST && ppe_cpu_flag(call, "hypervisor") != 1)
		ppe_capture_measured(&capture, "guest", "1");
	if (has_pmem != PPE_UNKNOWN_SETTING)
		ppe_capture_measured(&capture, "has_pmem", has_pmem ? "1" : "0");
	ppe_capture_report_gaps(&capture, &result->report);
	ppe_assume_pmus_of_entry(&result->evlist);
	if (directory)
		ppe_capture_as_directory(&capture, directory);
	else
		result->output = ppe_capture_as_snapshot(&capture);
}

int ppe_capture(struct ppe_machine *machine, const char *directory, struct ppe_result **result,
		struct ppe_error *error)
{
	return ppe_produce(machine, "", NULL, capture_machine, directory, result, error);
}

static void lint(struct ppe_result *result, const void *unused)
{
	(void)unused;
	result->string.text = ppe_lint_machine(&result->evlist);
	if (result->evlist.options.flags & PPE_STRICT)
		ppe_promote_warnings(&result->evlist);
}

int ppe_lint(struct ppe_machine *machine, uint64_t flags, struct ppe_result **result,
	     struct ppe_error *error)
{
	const struct ppe_options options = { .size = sizeof(options), .flags = flags };

	if (result)
		*result = NULL;
	if (ppe_check_flags(flags, PPE_FLAGS_OF_OPTIONS, error))
		return ppe_with_errno(-EINVAL);
	if (flags & ~(uint64_t)PPE_STRICT)
		return ppe_with_errno(ppe_fail(error, EINVAL, "the only flag is PPE_STRICT"));
	return ppe_produce(machine, "", &options, lint, NULL, result, error);
}
