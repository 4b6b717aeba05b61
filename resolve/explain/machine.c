/* Explains a name by what the machine or its vendor table lacks, or has in another form. */
#include "resolve/explain/explain.h"

#include <errno.h>

void ppe_explain_no_core(struct ppe_job *job, struct ppe_span span, const char *what)
{
	const struct ppe_driver *driver = ppe_driver_of(&job->call, job->call.machine->absent_core);
	struct ppe_diag *diag = ppe_report(job->report, PPE_CODE_NO_CORE_PMU, span,
					   "'%s' needs a core PMU, and this machine has none",
					   ppe_clipped(job->call.arena, what));

	ppe_report_help(job->report, diag, "%s", driver->why_absent(&job->call));
}

static bool is_loaded(const struct ppe_machine *machine, const struct ppe_driver *driver)
{
	for (size_t i = 0; i < machine->pmus.count; i++)
		if (ppe_driver_for_name(machine->pmus.items[i]->name) == driver)
			return true;
	return false;
}

void ppe_help_with_absent_pmu(struct ppe_job *job, struct ppe_diag *diag, const char *name)
{
	const struct ppe_driver *driver = ppe_driver_for_name(name);

	if (driver && driver->if_absent && !is_loaded(job->call.machine, driver))
		ppe_report_help(job->report, diag, "%s", driver->if_absent);
	else
		ppe_report_help(
			job->report, diag,
			"PMUs are the folders in /sys/bus/event_source/devices; "
			"one is absent if its driver is not loaded or a hypervisor hides it");
}

enum { MOST_MODELS_NAMED = 4 };

/* The identity of a type of core that the table has nothing for, or NULL. */
static const char *cpu_not_in_table(const struct ppe_call *call)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);

	if (ppe_machine_model(call) < 0)
		return ppe_identity(call)->cpuid;
	for (size_t i = 0; i < cores->count; i++)
		if (ppe_pmu_model(call, cores->items[i]) < 0)
			return ppe_pmu_cpuid(call, cores->items[i]);
	return NULL;
}

static enum ppe_need source_for(const struct ppe_call *call, const char *cpuid)
{
	enum { IMPLEMENTER_SHIFT = 24, ARM = 0x41, APPLE = 0x61 };
	uint64_t midr = 0;

	if (ppe_after(cpuid, "GenuineIntel"))
		return PPE_NEEDS_INTEL_PERFMON;
	if (ppe_identity(call)->arch == PPE_ARCH_ARM64)
		ppe_parse_hex(cpuid, &midr);
	if (midr >> IMPLEMENTER_SHIFT == ARM)
		return PPE_NEEDS_ARM_TELEMETRY;
	return midr >> IMPLEMENTER_SHIFT == APPLE ? PPE_NEEDS_APPLE_KPEP :
						    PPE_NEEDS_NEWER_KERNEL_TREE;
}

/* The Linux that the table was made from, if the machine runs a later one. Else NULL. */
static const char *older_source(const struct ppe_call *call)
{
	const char *source, *newest = NULL;
	int version = 0;

	for (size_t i = 0; (source = ppe_table_source(call, i)); i++) {
		const char *release = ppe_after(source, "Linux ");

		if (release && ppe_version_of_release(release) > version) {
			version = ppe_version_of_release(release);
			newest = source;
		}
	}
	return version < ppe_kernel(call)->version ? newest : NULL;
}

/* Whether it lacks this CPU, or is from an earlier Linux than the machine's. */
static bool table_may_be_old(const struct ppe_call *call)
{
	return ppe_has_table(call) && ppe_identity(call)->cpuid &&
	       (cpu_not_in_table(call) || older_source(call));
}

void ppe_help_with_table(struct ppe_evlist *evlist, struct ppe_diag *diag)
{
	const struct ppe_call *call = &evlist->call;

	if (!diag || call->machine->provider.list_events)
		return;
	if (!ppe_has_table(call)) {
		ppe_report_help(evlist->report, diag, "no vendor event table is loaded");
		diag->need = PPE_NEEDS_TABLE;
	} else if (!ppe_identity(call)->cpuid) {
		ppe_report_help(evlist->report, diag,
				"vendor events need the CPU's identity: add %s to the machine",
				ppe_identity(call)->missing);
		diag->need = PPE_NEEDS_CPUID;
	} else if (cpu_not_in_table(call)) {
		ppe_report_help(
			evlist->report, diag,
			"the vendor table may be too old: it has no events for this CPU, %s",
			ppe_clipped(call->arena, cpu_not_in_table(call)));
		diag->need = source_for(call, cpu_not_in_table(call));
	} else if (!diag->fixes && ppe_core_pmus(call)->count && older_source(call)) {
		ppe_report_help(
			evlist->report, diag,
			"the vendor table may be too old: it is from %s, and this machine runs a later kernel",
			older_source(call));
		diag->need = PPE_NEEDS_NEWER_KERNEL_TREE;
	}
}

const char *ppe_name_models(const struct ppe_call *call, const struct ppe_places *places)
{
	struct ppe_buffer list = { .arena = call->arena };
	uint32_t latest = UINT32_MAX;
	const char *vendor = "";
	size_t count = 0;

	for (uint32_t i = 0; i < places->count; i++) {
		uint32_t number = ppe_place_at(places, i).model;
		struct ppe_model model;

		if (number == latest || number == PPE_SYSTEM_MODEL)
			continue;
		latest = number;
		model = ppe_table_model(call, number);
		if (count++ >= MOST_MODELS_NAMED)
			continue;
		ppe_append_item(&list, ", ", ppe_equal(vendor, model.vendor) ? "" : model.vendor);
		ppe_appendf(&list, "%s%s", ppe_equal(vendor, model.vendor) ? "" : " ", model.name);
		vendor = model.vendor;
	}
	if (count > MOST_MODELS_NAMED)
		ppe_appendf(&list, " and %zu more", count - MOST_MODELS_NAMED);
	return ppe_buffer_text(&list);
}

bool ppe_explain_from_table(struct ppe_job *job, struct ppe_word name, struct ppe_diag **diag)
{
	const struct ppe_call *call = &job->call;
	struct ppe_places places = ppe_table_places(call, ppe_table_slot(call, name.text));
	const char *shown = ppe_clipped(call->arena, name.text);
	int model = places.count ? ppe_machine_model(call) : -1;

	*diag = NULL;
	for (uint32_t i = 0; i < places.count; i++) {
		struct ppe_place place = ppe_place_at(&places, i);
		const char *unit = ppe_table_unit(call, place.unit);

		if (!ppe_machine_has_model(call, place.model))
			continue;
		if (!ppe_core_pmus(call)->count && ppe_is_core_unit(call, place.unit))
			ppe_explain_no_core(job, name.span, name.text);
		else
			*diag = ppe_report(
				job->report, PPE_CODE_EVENT_NEEDS_PMU, name.span,
				ppe_unit_pmus(call, place.unit)->count ?
					"'%s' is for another version of the PMU %s" :
					"'%s' needs the PMU %s, which this machine does not show",
				shown, unit);
		return true;
	}
	if (!places.count)
		return false;
	if (!ppe_identity(call)->cpuid)
		*diag = ppe_report(
			job->report, PPE_CODE_EVENT_ON_OTHER_CPU, name.span,
			"'%s' is an event of %s, and this machine's CPU is unknown without %s",
			shown, ppe_name_models(call, &places), ppe_identity(call)->missing);
	else if (table_may_be_old(call))
		*diag = ppe_report(
			job->report, PPE_CODE_EVENT_ON_OTHER_CPU, name.span,
			"the vendor table may be too old to have '%s' for this CPU; it has it for %s",
			shown, ppe_name_models(call, &places));
	else
		*diag = ppe_report(job->report, PPE_CODE_EVENT_ON_OTHER_CPU, name.span,
				   "'%s' exists only on other CPUs (%s); this one is %s", shown,
				   ppe_name_models(call, &places),
				   ppe_table_model(call, model).name);
	ppe_help_with_table(job->evlist, *diag);
	return true;
}

bool ppe_explain_metric(struct ppe_job *job, struct ppe_word name)
{
	const char *shown = ppe_clipped(job->call.arena, name.text);

	if (!ppe_looks_like_metric(&job->call, name.text))
		return false;
	ppe_report_help(
		job->report,
		ppe_report(
			job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
			"'%s' is the name of a metric or of a group of metrics, and not of an event",
			shown),
		"a metric is computed from events, on the CPUs that have it; here and in perf stat, ask with -M %s",
		ppe_is_plain_word(shown) && !ppe_is_glob(shown) ? shown : "NAME");
	return true;
}

bool ppe_looks_like_metric(const struct ppe_call *call, const char *name)
{
	/* Intel's topdown metrics are known by their prefix, even without a table. */
	return ppe_after_nocase(name, "tma_") || ppe_after_nocase(name, "TopdownL") ||
	       ppe_table_has_metric(call, name);
}

/* perf calls a sensor temp1, or after its label, temp_cpu. */
static bool is_sensor(const char *name)
{
	static const char *const kinds[] = { "cpu", "curr",	 "energy", "fan", "humidity",
					     "in",  "intrusion", "power",  "pwm", "temp" };

	for (size_t i = 0; i < PPE_COUNT(kinds); i++) {
		const char *rest = ppe_after_nocase(name, kinds[i]);
		/* Real events start with cpu_, in_ and the like. */
		bool may_have_label = ppe_equal(kinds[i], "temp") || ppe_equal(kinds[i], "fan");

		if (rest && *rest &&
		    (!rest[strspn(rest, "0123456789")] || (may_have_label && *rest == '_')))
			return true;
	}
	return false;
}

bool ppe_explain_perf_only(struct ppe_job *job, struct ppe_word name, enum ppe_code code)
{
	bool is_pmu = code == PPE_CODE_UNKNOWN_PMU;
	bool is_hwmon = is_pmu ? ppe_after(name.text, "hwmon") != NULL : is_sensor(name.text);

	/* A provider may be perf itself, and would have listed the event if perf had it. */
	if (job->call.machine->provider.list_events ||
	    (!is_hwmon && !ppe_after(name.text, is_pmu ? "drm_" : "drm-")))
		return false;
	ppe_report_help(job->report,
			ppe_report(job->report, code, name.span,
				   "'%s' is the name of %s %s, which exists only inside perf",
				   ppe_clipped(job->call.arena, name.text),
				   is_hwmon ? "a hwmon" : "a drm", is_pmu ? "PMU" : "event"),
			"perf reads it from %s, and never calls perf_event_open for it",
			is_hwmon ? "/sys/class/hwmon" : "the fdinfo files in /proc");
	return true;
}

static bool has_unreadable_events(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return !ppe_sysfs_event_count(call, pmu) && pmu->events_error &&
	       pmu->events_error != ENOENT;
}

static const void *list_unreadable(const struct ppe_call *call, void *unused)
{
	struct ppe_pmus *found = PPE_NEW(call->arena, struct ppe_pmus);

	(void)unused;
	for (size_t i = 0; i < call->machine->pmus.count; i++)
		if (has_unreadable_events(call, call->machine->pmus.items[i]))
			PPE_PUSH(call->arena, found, call->machine->pmus.items[i]);
	return found;
}

void ppe_warn_of_unreadable_pmu(struct ppe_job *job, struct ppe_span span, struct ppe_pmu *pmu)
{
	struct ppe_arena *arena = job->call.arena;

	ppe_pmu_load(&job->call, pmu);
	if (pmu->problem)
		ppe_report(job->report, PPE_CODE_PMU_UNREADABLE, span, "%s is left out: %s",
			   pmu->name, pmu->problem);
	else if (has_unreadable_events(&job->call, pmu))
		ppe_report(job->report, PPE_CODE_PMU_UNREADABLE, span,
			   "the events of %s may be left out: %s", pmu->name,
			   ppe_file_problem(arena, PPE_AREA_PMUS,
					    ppe_path(arena, pmu->name, "events", NULL),
					    pmu->events_error));
}

static bool reaches(const struct ppe_job *job, size_t first, const struct ppe_pmu *pmu)
{
	for (size_t i = first; i < job->evlist->events.count; i++)
		if (job->evlist->events.items[i]->pmu == pmu)
			return true;
	return false;
}

void ppe_warn_of_unsearched_pmus(struct ppe_job *job, size_t first)
{
	const struct ppe_call *call = &job->call;
	const struct ppe_event *event = job->evlist->events.items[first];
	/* A generic or vendor name needs no events folder, but may be for every core PMU. */
	const struct ppe_pmus *pmus =
		event->definition->source == PPE_SOURCE_SYSFS ?
			ppe_cached(call, &call->machine->cache, list_unreadable, NULL) :
			ppe_pmus_that_may_be_cores(call);

	for (size_t i = 0; i < pmus->count; i++)
		if (!reaches(job, first, pmus->items[i]))
			ppe_warn_of_unreadable_pmu(job, ppe_event_span(event), pmus->items[i]);
}
