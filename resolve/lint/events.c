#include "resolve/lint/events.h"

#include "base/text.h"
#include "pmu/encode.h"
#include "pmu/format.h"
#include "pmu/names.h"
#include "pmu/sysfs-events.h"

#include <inttypes.h>

/* UNIT_MAX_LEN and the buffer of perf_pmu__parse_scale(), in tools/perf/util/pmu.c. */
enum { LONGEST_UNIT = 31, LONGEST_SCALE = 127 };

static bool has_letter_between(const char *name, char first, char last)
{
	while (*name && (*name < first || *name > last))
		name++;
	return *name;
}

static bool is_mixed_case(const char *name)
{
	return has_letter_between(name, 'a', 'z') && has_letter_between(name, 'A', 'Z');
}

/* perf_pmu__find_alias(), and perf's lexer */
static void lint_name(struct ppe_linting *linting, const struct ppe_sysfs_event *event)
{
	const struct ppe_call *call = &linting->evlist->call;
	const char *name = event->name;

	if (!ppe_perf_can_parse(name) || strpbrk(name, "!]"))
		ppe_report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "events", name,
			"perf cannot find the event '%s': a name has only letters, digits, '_', '.' and '-', and is no number",
			name);
	else if (ppe_is_perf_term(name))
		ppe_report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "events", name,
			"perf cannot find the event '%s' between slashes, where it is a term of perf's own",
			name);
	else if (event > linting->pmu->events && ppe_equal_nocase(name, event[-1].name))
		ppe_report_fault(linting, PPE_CODE_SYSFS_DUPLICATE, "events", name,
				 "the events '%s' and '%s' differ only in case, which perf ignores",
				 event[-1].name, name);
	else if (is_mixed_case(name) && ppe_generic_named(call->arena, name))
		ppe_report_fault(
			linting, PPE_CODE_SYSFS_IRREGULAR, "events", name,
			"the ABI asks for a name in all lower or all upper case; perf knows this one as a generic event, and may use that in its place");
	else if (is_mixed_case(name))
		ppe_report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "events", name,
			"perf may not find the event '%s': it looks only for names in all lower or all upper case",
			name);
	else if (ppe_pmu_has_format(call, linting->pmu, name))
		ppe_report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "events", name,
			"%s has both an event and a field called '%s', and perf takes that word for the field",
			linting->family, name);
}

static void lint_settings(struct ppe_linting *linting, const char *name,
			  const struct ppe_settings *settings)
{
	const struct ppe_call *call = &linting->evlist->call;
	struct ppe_config config = { 0 };

	for (size_t i = 0; i < settings->count; i++) {
		const struct ppe_setting *setting = &settings->items[i];
		const struct ppe_config before = config;
		struct ppe_config alone = { 0 };
		const struct ppe_field *field;
		enum ppe_setting_status status =
			ppe_encode_setting(call, linting->pmu, setting, &config, &field);

		if (status == PPE_SETTING_HAS_NO_FIELD ||
		    (status == PPE_SETTING_IS_PARAMETER && !field))
			ppe_report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "events", name,
					 "the event '%s' does not encode: %s has no field '%s'",
					 name, linting->family, setting->name);
		else if (status == PPE_SETTING_TOO_WIDE)
			ppe_report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "events", name,
					 "the event '%s' does not encode: %#" PRIx64
					 " is too wide for '%s', which has %d bits",
					 name, setting->value, setting->name,
					 __builtin_popcountll(field->mask));
		if (status != PPE_SETTING_ENCODED || !field)
			continue;
		ppe_encode_setting(call, linting->pmu, setting, &alone, &field);
		/* perf ORs the terms, and a whole word is meant to have fields added to it. */
		if (field->mask != UINT64_MAX && before.written_bits[field->word] != UINT64_MAX &&
		    (before.words[field->word] ^ alone.words[field->word]) &
			    before.written_bits[field->word] & field->mask)
			ppe_report_fault(
				linting, PPE_CODE_SYSFS_IRREGULAR, "events", name,
				"in the event '%s', '%s' and an earlier term give the same bits different values",
				name, setting->name);
	}
}

static void lint_event(struct ppe_linting *linting, const struct ppe_sysfs_event *event)
{
	const struct ppe_call *call = &linting->evlist->call;
	struct ppe_file file = ppe_pmu_read(call, linting->pmu, "events", event->name);
	struct ppe_settings settings = { 0 };
	const char *why = file.error ? ppe_without_path(ppe_file_problem(call->arena, PPE_AREA_PMUS,
									 "", file.error)) :
				       ppe_parse_settings(call->arena, file.text, &settings);

	lint_name(linting, event);
	if (why)
		ppe_report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "events", event->name,
				 "the event '%s' does not encode: its file %s", event->name, why);
	else
		lint_settings(linting, event->name, &settings);
}

static void lint_side_file(struct ppe_linting *linting, const char *file, const char *suffix)
{
	const struct ppe_call *call = &linting->evlist->call;
	const char *name = ppe_strndup(call->arena, file, suffix - file),
		   *text = ppe_pmu_read(call, linting->pmu, "events", file).text;
	const struct ppe_sysfs_event *event = ppe_sysfs_event(call, linting->pmu, name);
	double scale;

	if (!event || !ppe_equal(event->name, name))
		ppe_report_fault(linting, PPE_CODE_SYSFS_IRREGULAR, "events", file,
				 "'%s' is an orphan: %s has no event called '%s'", file,
				 linting->family, name);
	else if (ppe_equal(suffix, ".scale") &&
		 (!text || !ppe_parse_positive_real(text, &scale) || strlen(text) > LONGEST_SCALE))
		ppe_report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "events", file,
				 "the scale of '%s' is not a number above zero that perf can read",
				 name);
	else if (ppe_equal(suffix, ".unit") && text && strlen(text) > LONGEST_UNIT)
		ppe_report_fault(linting, PPE_CODE_SYSFS_IRREGULAR, "events", file,
				 "perf cuts the unit of '%s' to %d characters", name, LONGEST_UNIT);
}

void ppe_lint_events(struct ppe_linting *linting)
{
	const struct ppe_call *call = &linting->evlist->call;
	struct ppe_pmu *pmu = linting->pmu;
	struct ppe_folder folder =
		ppe_read_folder(call->arena, &call->machine->reader, PPE_AREA_PMUS,
				ppe_path(call->arena, pmu->name, "events", NULL));

	for (size_t i = 0; i < ppe_sysfs_event_count(call, pmu); i++)
		lint_event(linting, &pmu->events[i]);
	for (size_t i = 0; i < folder.count; i++)
		if (ppe_is_side_file(folder.items[i].name))
			lint_side_file(linting, folder.items[i].name,
				       strrchr(folder.items[i].name, '.'));
}
