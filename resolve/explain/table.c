#include "resolve/explain/table.h"

#include "base/text.h"
#include "pmu/cores.h"
#include "pmu/kernel.h"
#include "pmu/table/model.h"
#include "resolve/explain/absent.h"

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
