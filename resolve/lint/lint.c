#include "resolve/lint/lint.h"

#include "base/text.h"
#include "pmu/cores.h"
#include "pmu/format.h"
#include "pmu/instance.h"
#include "pmu/load.h"
#include "pmu/match.h"
#include "resolve/lint/events.h"

#include <inttypes.h>

static void lint_name(struct ppe_linting *linting)
{
	const struct ppe_call *call = &linting->evlist->call;
	const char *name = linting->pmu->name, *suffix = strrchr(name, '_'),
		   *alias = ppe_pmu_alias(call, linting->pmu);
	const struct ppe_pmu *namesake = alias ? ppe_pmu_named(call->machine, alias) : NULL;
	uint64_t number;

	if (!ppe_perf_can_parse(name))
		ppe_report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, NULL, "type",
			"perf cannot find the PMU '%s': a name has only letters, digits, '_', '.' and '-'",
			linting->family);
	if (namesake && namesake != linting->pmu)
		ppe_report_fault(linting, PPE_CODE_SYSFS_DUPLICATE, NULL, "alias",
				 "the alias of %s is the name of another PMU", name);
	if (!suffix || name[linting->pmu->family_length] || ppe_parse_hex(suffix + 1, &number))
		return;
	/* cpum_cf ends like this too, and has no instances beside it. */
	for (size_t i = 0; i < call->machine->pmus.count; i++) {
		const struct ppe_pmu *other = call->machine->pmus.items[i];

		if (other->family_length == (size_t)(suffix - name) &&
		    other->name[other->family_length] &&
		    !strncmp(other->name, name, other->family_length)) {
			ppe_report_fault(
				linting, PPE_CODE_SYSFS_IRREGULAR, NULL, "type",
				"perf does not take %s for an instance beside %s: a hexadecimal suffix needs three digits",
				name, other->name);
			return;
		}
	}
}

static void lint_type(struct ppe_linting *linting, struct ppe_map *owners)
{
	struct ppe_pmu *pmu = linting->pmu;
	const struct ppe_pmu *owner;
	void **slot;

	if (pmu->problem) {
		ppe_report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, NULL, "type",
				 "%s cannot be used: its type %s", linting->family,
				 ppe_without_path(pmu->problem));
		return;
	}
	slot = ppe_map_at(linting->evlist->call.arena, owners, (struct ppe_key){ .a = pmu->type });
	owner = *slot;
	if (owner)
		ppe_report_fault(linting, PPE_CODE_SYSFS_DUPLICATE, NULL, "type",
				 "%s and %s have the same type, %" PRIu32
				 ", so the events of one go to the other",
				 owner->name, pmu->name, pmu->type);
	else
		*slot = pmu;
}

static void lint_cpus(struct ppe_linting *linting)
{
	const struct ppe_call *call = &linting->evlist->call;
	const struct ppe_cpuset *online = ppe_online_cpus(call);
	const struct ppe_pmus *cores = ppe_core_pmus(call);
	const struct ppe_pmu *pmu = linting->pmu;
	bool is_core = pmu->kind == PPE_PMU_CORE;
	const char *file =
		is_core && ppe_pmu_read(call, pmu, NULL, "cpus").text ? "cpus" : "cpumask";

	/* A core PMU's list is empty while all its CPUs are offline. */
	if (pmu->cpus_problem && !(is_core && !pmu->cpus->count))
		ppe_report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, NULL, file,
				 "the list of CPUs of %s %s", linting->family,
				 ppe_without_path(pmu->cpus_problem));
	if (pmu->cpus_problem || pmu->cpus->unknown)
		return;
	if (!is_core && !online->unknown && !ppe_cpuset_within(pmu->cpus, online))
		ppe_report_fault(linting, PPE_CODE_SYSFS_IRREGULAR, NULL, file,
				 "%s asks to be opened on a CPU that is not online; those are %s",
				 linting->family, online->text);
	for (size_t i = 0; is_core && cores->items[i] != pmu; i++)
		if (!cores->items[i]->cpus_problem &&
		    ppe_cpuset_overlaps(pmu->cpus, cores->items[i]->cpus))
			ppe_report_fault(
				linting, PPE_CODE_SYSFS_IRREGULAR, NULL, file,
				"%s and %s are both core PMUs of one CPU; a PMU of another kind has a cpumask file, and no cpus file",
				cores->items[i]->name, pmu->name);
}

static void lint_field(struct ppe_linting *linting, const struct ppe_field *field)
{
	/* Such a field and perf's term of its name mean the same. */
	bool is_whole_word =
		ppe_config_word(field->name) == (int)field->word && field->mask == UINT64_MAX;

	if (field->problem)
		ppe_report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "format", field->name,
				 "the field '%s' %s", field->name,
				 ppe_without_path(field->problem));
	if (!ppe_perf_can_parse(field->name))
		ppe_report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "format", field->name,
			"perf cannot find the field '%s': a name has only letters, digits, '_', '.' and '-', and is no number",
			field->name);
	else if (ppe_is_perf_term(field->name) && !is_whole_word)
		ppe_report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "format", field->name,
			"the field '%s' is named like a built-in term, which perf uses in its place",
			field->name);
}

const char *ppe_lint_machine(struct ppe_evlist *evlist)
{
	const struct ppe_call *call = &evlist->call;
	struct ppe_linting linting = { .evlist = evlist, .text.arena = call->arena };
	struct ppe_pmu *const built_in[] = { call->machine->software, call->machine->tracepoint,
					     call->machine->breakpoint };
	struct ppe_map owners = { 0 };

	for (size_t i = 0; i < PPE_COUNT(built_in); i++)
		*ppe_map_at(call->arena, &owners, (struct ppe_key){ .a = built_in[i]->type }) =
			built_in[i];
	for (size_t i = 0; i < call->machine->pmus.count && !evlist->report->stopped; i++) {
		struct ppe_pmu *pmu = linting.pmu = call->machine->pmus.items[i];

		if (pmu->origin != PPE_FROM_SYSFS)
			continue;
		ppe_pmu_load(call, pmu);
		linting.family = ppe_family_name(call, pmu);
		lint_name(&linting);
		lint_type(&linting, &owners);
		lint_cpus(&linting);
		for (size_t j = 0; j < ppe_pmu_format_count(call, pmu); j++)
			lint_field(&linting, ppe_pmu_format_at(call, pmu, j));
		ppe_lint_events(&linting);
	}
	return ppe_buffer_text(&linting.text);
}
