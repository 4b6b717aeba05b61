/*
 * The facts that an answer rests on and that are only assumed. The simulation finds those that
 * decide a verdict. The rest follow from the events and the errors of the finished answer.
 */
#include "pmu/table.h"
#include "verdict/verdict.h"

#define OPEN_IT "only opening the event on that machine settles it"

static void assume(struct ppe_evlist *evlist, const char *name, const char *value,
		   const char *statement, const char *help)
{
	ppe_report_fact(evlist->report,
			(struct ppe_fact){ name, NULL, value, statement, help, PPE_FACT_ASSUMED });
}

void ppe_state_counters(struct ppe_evlist *evlist, struct ppe_pmu *pmu)
{
	const struct ppe_call *call = &evlist->call;
	const struct ppe_hw_counters counters = ppe_usual_counters(call, pmu);
	const int general = __builtin_popcountll(counters.general);
	const int fixed = __builtin_popcountll(counters.fixed);
	struct ppe_fact fact = { .name = pmu->kind == PPE_PMU_CORE ? "counters" : "uncore-counters",
				 .pmu = ppe_family_name(call, pmu),
				 .value = ppe_sprintf(call->arena, "%d", general),
				 .help = "sysfs does not show them, and they cannot be measured",
				 .source = counters.source };

	/* One fixed counter is the cycle counter, which every such PMU has. */
	fact.statement =
		ppe_sprintf(call->arena, "%s has %d general%s counter%s", fact.pmu, general,
			    fixed > 1 ? ppe_sprintf(call->arena, " and %d fixed", fixed) : "",
			    general == 1 ? "" : "s");
	if (ppe_driver_of(call, pmu)->probe)
		fact.help =
			ppe_reader_is_live(&call->machine->reader) ?
				"the kernel refused the events that would measure them" :
				"a capture measures them, and a paste may have the boot log's lines about them";
	ppe_report_fact(evlist->report, fact);
}

static void state_hidden(struct ppe_evlist *evlist, struct ppe_pmu *pmu)
{
	const struct ppe_found *found = ppe_found_on(&evlist->call, pmu, true);
	struct ppe_arena *arena = evlist->call.arena;
	const char *how = found->hidden.count ? "hides some" : "hides none";

	ppe_report_fact(
		evlist->report,
		(struct ppe_fact){
			"registers", pmu->name, found->hidden.count ? "hidden" : "present",
			ppe_sprintf(arena,
				    "the hypervisor %s of %s's extra registers and AnyThread", how,
				    pmu->name),
			"a capture measures them", found->hidden_source });
}

static void assume_kernel(struct ppe_evlist *evlist)
{
	const struct ppe_kernel *kernel = ppe_kernel(&evlist->call);
	const char *release = kernel->version == PPE_UNKNOWN_SETTING ?
				      NULL :
				      ppe_clipped(evlist->call.arena, kernel->release);
	const char *like = "is like 6.12 or 7.3";

	if (kernel->has_backports)
		like = "may have backports";
	else if (kernel->version < PPE_LINUX_5_10)
		like = "has the drivers of 5.10";
	else if (kernel->version < PPE_LINUX_6_1)
		like = "is like 5.10 or 6.1";
	else if (kernel->version < PPE_LINUX_6_12)
		like = "is like 6.1 or 6.12";
	else if (kernel->version > PPE_LINUX_7_3)
		like = "has the drivers of 7.3";
	assume(evlist, "kernel", release ? release : "unknown",
	       release ? ppe_sprintf(evlist->call.arena, "Linux %s %s", release, like) :
			 "the kernel is like Linux 6.12",
	       release ? "only opening the events on that kernel settles it" :
			 "/proc/sys/kernel/osrelease settles it");
}

void ppe_state_assumptions(struct ppe_evlist *evlist, struct ppe_pmu *pmu, unsigned int assumptions)
{
	if (assumptions & PPE_ASSUMPTIONS_OF_COUNTERS)
		ppe_state_counters(evlist, pmu);
	if (assumptions & PPE_ASSUMPTION_HIDDEN_FROM_GUEST)
		state_hidden(evlist, pmu);
	if (assumptions & PPE_ASSUMPTIONS_OF_KERNEL)
		assume_kernel(evlist);
	if (assumptions & PPE_ASSUMPTION_SMT_OFF_IN_FIRMWARE)
		assume(evlist, "smt", "on", "SMT is on in the firmware",
		       "/sys/devices/system/cpu/smt/control settles it");
	if (assumptions & PPE_ASSUMPTION_CPU_FEATURE)
		assume(evlist, "cpu-feature", "absent",
		       "the CPU lacks a feature that sysfs does not show", OPEN_IT);
	if (assumptions & PPE_ASSUMPTION_KERNEL_AT_EL2)
		assume(evlist, "exception-level", "EL1", "the kernel runs at EL1", OPEN_IT);
}

enum entry_fact { PMU_NUMBERS, CPUS, TOPOLOGY, TRACEPOINTS, WATCHDOG };

/* "@zen4's CPUs" */
static void assume_of_entry(struct ppe_evlist *evlist, enum entry_fact fact)
{
	static const struct {
		const char *name, *what;
	} facts[] = {
		[PMU_NUMBERS] = { "pmu-numbers", "PMU numbers" },
		[CPUS] = { "cpus", "CPUs" },
		[TOPOLOGY] = { "topology", "sockets and uncore PMUs" },
		[TRACEPOINTS] = { "tracepoints", "tracepoints" },
		[WATCHDOG] = { "watchdog", "NMI watchdog" },
	};
	struct ppe_arena *arena = evlist->call.arena;
	const char *entry = ppe_sprintf(arena, "@%s", evlist->call.machine->catalogue_name);

	assume(evlist, facts[fact].name, entry,
	       ppe_sprintf(arena, "%s's %s", entry, facts[fact].what),
	       "a capture of the real machine settles it");
}

void ppe_assume_pmus_of_entry(struct ppe_evlist *evlist)
{
	if (!evlist->call.machine->catalogue_name)
		return;
	assume_of_entry(evlist, PMU_NUMBERS);
	assume_of_entry(evlist, CPUS);
	assume_of_entry(evlist, TOPOLOGY);
}

static bool is_unsettled(const struct ppe_call *call, const struct ppe_pmu *pmu, const char *folder,
			 const char *file)
{
	return ppe_snapshot_has(&call->machine->unsettled, PPE_AREA_PMUS,
				file ? ppe_pmu_path(call->arena, pmu->name, folder, file) :
				       pmu->name);
}

/* Whether the entry's files for the event differ between the kernels that the given one is near. */
static bool has_unsettled_files(const struct ppe_call *call, const struct ppe_event *event)
{
	const bool is_generic = ppe_is_generic_type(event->type);
	const char *name = event->definition->name;
	struct ppe_pmu *pmu = event->pmu;

	if (!call->machine->unsettled.lines.count)
		return false;
	for (size_t i = 0; !is_generic && i < ppe_pmu_format_count(call, pmu); i++) {
		const struct ppe_field *field = ppe_pmu_format_at(call, pmu, i);

		if (event->config[field->word] & field->mask &&
		    is_unsettled(call, pmu, "format", field->name))
			return true;
	}
	return is_unsettled(call, pmu, NULL, NULL) || is_unsettled(call, pmu, "caps", "pmu_name") ||
	       (name && is_unsettled(call, pmu, "events", name));
}

static void note_entry_of_event(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	const uint32_t number = ppe_is_generic_type(event->type) ?
					event->config[0] >> PPE_EXTENDED_TYPE_SHIFT :
					event->type;

	if (number > PPE_TYPE_BREAKPOINT && number != PPE_TYPE_TOOL)
		assume_of_entry(evlist, PMU_NUMBERS);
	if (event->pmu->kind == PPE_PMU_UNCORE)
		assume_of_entry(evlist, TOPOLOGY);
	else if (event->pmu->kind != PPE_PMU_TOOL &&
		 !ppe_cpuset_equal(event->cpus, ppe_online_cpus(&evlist->call)))
		assume_of_entry(evlist, CPUS);
	if (event->type == PPE_TYPE_TRACEPOINT)
		assume_of_entry(evlist, TRACEPOINTS);
	if (has_unsettled_files(&evlist->call, event))
		assume_kernel(evlist);
}

static void note_entry_of_diagnostic(struct ppe_evlist *evlist, enum ppe_code code)
{
	if (code == PPE_CODE_UNKNOWN_TRACEPOINT)
		assume_of_entry(evlist, TRACEPOINTS);
	else if (code == PPE_CODE_NO_CPUS || code == PPE_CODE_OUTSIDE_CPUS)
		assume_of_entry(evlist, CPUS);
	else if (code == PPE_CODE_UNKNOWN_PMU || code == PPE_CODE_EVENT_NEEDS_PMU)
		assume_of_entry(evlist, TOPOLOGY);
	else if (code == PPE_CODE_WATCHDOG)
		assume_of_entry(evlist, WATCHDOG);
}

/* The table's name for the CPU if only its family's pattern gives that, and else "". */
static const void *find_guessed_model(const struct ppe_call *call, void *unused)
{
	const struct ppe_driver *driver = ppe_driver_of(call, ppe_default_core(call));
	const char *name, *known;

	(void)unused;
	if (call->machine->given.names_model || ppe_machine_model(call) < 0 ||
	    !ppe_matches_only_family(call))
		return "";
	name = ppe_table_model(call, ppe_machine_model(call)).name;
	known = driver->table_model ? driver->table_model(call) : NULL;
	return known && ppe_equal(known, name) ? "" : name;
}

static void note_vendor_model(struct ppe_evlist *evlist)
{
	const struct ppe_call *call = &evlist->call;
	const char *model = ppe_cached(call, &call->machine->cache, find_guessed_model, NULL);

	if (*model)
		assume(evlist, "cpu-model", model,
		       ppe_sprintf(call->arena, "%s has the events of %s",
				   ppe_clipped(call->arena, ppe_identity(call)->cpuid), model),
		       "the vendor table has only a pattern for this CPU's whole family; one from a newer Linux may name the CPU");
}

static void note_driver(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	const struct ppe_call *call = &evlist->call;
	const int version = ppe_kernel(call)->version;
	const char *name;

	if (event->pmu->kind != PPE_PMU_SOFTWARE && event->pmu->kind != PPE_PMU_TOOL &&
	    version != PPE_UNKNOWN_SETTING && (version < PPE_LINUX_5_10 || version > PPE_LINUX_7_3))
		assume_kernel(evlist);
	if (event->verdict || ppe_is_fully_modelled(call, event->pmu))
		return;
	name = ppe_family_name(call, event->pmu);
	ppe_report_fact(evlist->report,
			(struct ppe_fact){
				"driver", name, "partly modelled",
				ppe_sprintf(call->arena,
					    "the partly modelled driver of %s accepts this", name),
				OPEN_IT, PPE_FACT_ASSUMED });
}

static void note_environment(struct ppe_evlist *evlist, bool depends_on_cpu)
{
	const struct ppe_overrides *given = &evlist->call.machine->given;
	struct ppe_arena *arena = evlist->call.arena;

	if (given->sysfs_path)
		assume(evlist, "machine", given->sysfs_path,
		       ppe_sprintf(arena, "the machine is $SYSFS_PATH, %s",
				   ppe_clipped(arena, given->sysfs_path)),
		       "unset SYSFS_PATH to ask about this host");
	if (given->perf_cpuid && depends_on_cpu)
		assume(evlist, "cpuid", given->perf_cpuid,
		       ppe_sprintf(arena, "the CPU is $PERF_CPUID, %s",
				   ppe_clipped(arena, given->perf_cpuid)),
		       "unset PERF_CPUID to use the machine's own CPU");
}

void ppe_list_assumed(struct ppe_evlist *evlist)
{
	const struct ppe_machine *machine = evlist->call.machine;
	/* A stand-in for a log's machine is assumed as a whole. */
	const bool is_entry = machine->catalogue_name && !machine->is_stand_in;
	bool depends_on_cpu = false, depends_on_table = false;

	for (size_t i = 0; i < evlist->events.count; i++) {
		const struct ppe_event *event = evlist->events.items[i];

		depends_on_cpu |= !ppe_is_software_context(event->pmu);
		depends_on_table |= event->definition->source == PPE_SOURCE_VENDOR;
		if (is_entry)
			note_entry_of_event(evlist, event);
		if (!(evlist->options.flags & PPE_NO_VERDICTS) && event->written->node)
			note_driver(evlist, event);
	}
	for (size_t i = 0; i < evlist->report->diags.count; i++) {
		const enum ppe_code code = evlist->report->diags.items[i]->code;

		depends_on_table |= code == PPE_CODE_UNKNOWN_EVENT ||
				    code == PPE_CODE_EVENT_ON_OTHER_CPU ||
				    code == PPE_CODE_UNKNOWN_METRIC;
		if (is_entry)
			note_entry_of_diagnostic(evlist, code);
	}
	if (depends_on_table)
		note_vendor_model(evlist);
	note_environment(evlist, depends_on_cpu || depends_on_table);
}

static void state(struct ppe_evlist *evlist, const char *name, const char *value, bool is_given,
		  const char *statement)
{
	ppe_report_fact(evlist->report,
			(struct ppe_fact){ name, NULL, value, statement, NULL,
					   is_given ? PPE_FACT_GIVEN : PPE_FACT_READ });
}

void ppe_list_facts(struct ppe_evlist *evlist)
{
	const struct ppe_call *call = &evlist->call;
	const char *release = ppe_kernel(call)->release, *cpuid = ppe_identity(call)->cpuid;
	const enum ppe_platform platform = ppe_platform(call);

	note_environment(evlist, true);
	if (release && !ppe_kernel(call)->has_backports)
		state(evlist, "kernel", release, call->machine->given.kernel,
		      ppe_sprintf(call->arena, "the kernel is Linux %s", release));
	else
		assume_kernel(evlist);
	if (cpuid)
		state(evlist, "cpuid", cpuid, call->machine->given.cpuid,
		      ppe_sprintf(call->arena, "the CPU is %s", cpuid));
	note_vendor_model(evlist);
	if (platform)
		state(evlist, "platform", platform == PPE_GUEST ? "guest" : "metal", false,
		      platform == PPE_GUEST ? "it is a guest" : "it is bare metal");
	for (size_t i = 0; i < call->machine->pmus.count; i++) {
		struct ppe_pmu *pmu = call->machine->pmus.items[i];
		const struct ppe_probe *probe = ppe_driver_of(call, pmu)->probe;
		const struct ppe_hw_counters counters = ppe_usual_counters(call, pmu);

		if (counters.general || counters.fixed)
			ppe_state_counters(evlist, pmu);
		if (platform == PPE_GUEST && probe && probe->hideable)
			state_hidden(evlist, pmu);
	}
}
