/* Checks a machine's sysfs against the kernel's ABI, and against what perf can use. */
#include "resolve/job.h"

#include <inttypes.h>

struct ppe_linting {
	struct ppe_evlist *evlist;
	struct ppe_buffer text;
	struct ppe_pmu *pmu;
	const char *family; /* messages use this name, so that those of instances are alike */
};

/* `folder` may be NULL. Returns as ppe_report() does. */
PPE_PRINTF(5, 6)
static struct ppe_diag *report_fault(struct ppe_linting *linting, enum ppe_code code,
				     const char *folder, const char *file, const char *format, ...)
{
	struct ppe_evlist *evlist = linting->evlist;
	const char *content = ppe_pmu_read(&evlist->call, linting->pmu, folder, file).text,
		   *message;
	struct ppe_span span = { .start = linting->text.length };
	va_list arguments;

	ppe_append(&linting->text,
		   ppe_escaped(evlist->call.arena,
			       ppe_pmu_path(evlist->call.arena, linting->pmu->name, folder, file)));
	span.end = linting->text.length;
	ppe_appendf(&linting->text, "%s%s\n", content ? ":" : "",
		    content ? ppe_escaped(evlist->call.arena,
					  ppe_clipped(evlist->call.arena, content)) :
			      "");
	va_start(arguments, format);
	message = ppe_vsprintf(evlist->call.arena, format, arguments);
	va_end(arguments);
	return ppe_report(evlist->report, code, span, "%s", message);
}

/* What a loader has said of a file, less the file's path. */
static const char *without_path(const char *problem)
{
	const char *blank = strchr(problem, ' ');

	return blank ? blank + 1 : problem;
}

/* Whether perf's lexer takes the word between slashes for one of its own terms. */
static bool is_perf_term(const char *name)
{
	return ppe_built_in_term_named(name) >= 0 || ppe_config_word(name) >= 0 ||
	       ppe_equal(name, "legacy-hardware-config") || ppe_equal(name, "legacy-cache-config");
}

/* Whether perf's lexer reads it as one name, which is no pattern. */
static bool perf_can_parse(const char *name)
{
	uint64_t number;

	return ppe_is_plain_word(name) && !ppe_is_glob(name) && !strchr(".-!", *name) &&
	       ppe_parse_number(name, &number) == PPE_NOT_A_NUMBER;
}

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
static void lint_event_name(struct ppe_linting *linting, const struct ppe_sysfs_event *event)
{
	const struct ppe_call *call = &linting->evlist->call;
	const char *name = event->name;

	if (!perf_can_parse(name) || strpbrk(name, "!]"))
		report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "events", name,
			"perf cannot find the event '%s': a name has only letters, digits, '_', '.' and '-', and is no number",
			name);
	else if (is_perf_term(name))
		report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "events", name,
			"perf cannot find the event '%s' between slashes, where it is a term of perf's own",
			name);
	else if (event > linting->pmu->events && ppe_equal_nocase(name, event[-1].name))
		report_fault(linting, PPE_CODE_SYSFS_DUPLICATE, "events", name,
			     "the events '%s' and '%s' differ only in case, which perf ignores",
			     event[-1].name, name);
	else if (is_mixed_case(name) && ppe_generic_named(call->arena, name))
		report_fault(
			linting, PPE_CODE_SYSFS_IRREGULAR, "events", name,
			"the ABI asks for a name in all lower or all upper case; perf knows this one as a generic event, and may use that in its place");
	else if (is_mixed_case(name))
		report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "events", name,
			"perf may not find the event '%s': it looks only for names in all lower or all upper case",
			name);
	else if (ppe_pmu_has_format(call, linting->pmu, name))
		report_fault(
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
			report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "events", name,
				     "the event '%s' does not encode: %s has no field '%s'", name,
				     linting->family, setting->name);
		else if (status == PPE_SETTING_TOO_WIDE)
			report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "events", name,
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
			report_fault(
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
	const char *why =
		file.error ?
			without_path(ppe_file_problem(call->arena, PPE_AREA_PMUS, "", file.error)) :
			ppe_parse_settings(call->arena, file.text, &settings);

	lint_event_name(linting, event);
	if (why)
		report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "events", event->name,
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
		report_fault(linting, PPE_CODE_SYSFS_IRREGULAR, "events", file,
			     "'%s' is an orphan: %s has no event called '%s'", file,
			     linting->family, name);
	else if (ppe_equal(suffix, ".scale") &&
		 (!text || !ppe_parse_positive_real(text, &scale) || strlen(text) > LONGEST_SCALE))
		report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "events", file,
			     "the scale of '%s' is not a number above zero that perf can read",
			     name);
	else if (ppe_equal(suffix, ".unit") && text && strlen(text) > LONGEST_UNIT)
		report_fault(linting, PPE_CODE_SYSFS_IRREGULAR, "events", file,
			     "perf cuts the unit of '%s' to %d characters", name, LONGEST_UNIT);
}

static void lint_events(struct ppe_linting *linting)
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

static void lint_name(struct ppe_linting *linting)
{
	const struct ppe_call *call = &linting->evlist->call;
	const char *name = linting->pmu->name, *suffix = strrchr(name, '_'),
		   *alias = ppe_pmu_alias(call, linting->pmu);
	const struct ppe_pmu *namesake = alias ? ppe_pmu_named(call->machine, alias) : NULL;
	uint64_t number;

	if (!perf_can_parse(name))
		report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, NULL, "type",
			"perf cannot find the PMU '%s': a name has only letters, digits, '_', '.' and '-'",
			linting->family);
	if (namesake && namesake != linting->pmu)
		report_fault(linting, PPE_CODE_SYSFS_DUPLICATE, NULL, "alias",
			     "the alias of %s is the name of another PMU", name);
	if (!suffix || name[linting->pmu->family_length] || ppe_parse_hex(suffix + 1, &number))
		return;
	/* The name cpum_cf ends like an instance's too, but has no instances beside it. */
	for (size_t i = 0; i < call->machine->pmus.count; i++) {
		const struct ppe_pmu *other = call->machine->pmus.items[i];

		if (other->family_length == (size_t)(suffix - name) &&
		    other->name[other->family_length] &&
		    !strncmp(other->name, name, other->family_length)) {
			report_fault(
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
		report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, NULL, "type",
			     "%s cannot be used: its type %s", linting->family,
			     without_path(pmu->problem));
		return;
	}
	slot = ppe_map_at(linting->evlist->call.arena, owners, (struct ppe_key){ .a = pmu->type });
	owner = *slot;
	if (owner)
		report_fault(linting, PPE_CODE_SYSFS_DUPLICATE, NULL, "type",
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
		report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, NULL, file,
			     "the list of CPUs of %s %s", linting->family,
			     without_path(pmu->cpus_problem));
	if (pmu->cpus_problem || pmu->cpus->unknown)
		return;
	if (!is_core && !online->unknown && !ppe_cpuset_within(pmu->cpus, online))
		report_fault(linting, PPE_CODE_SYSFS_IRREGULAR, NULL, file,
			     "%s asks to be opened on a CPU that is not online; those are %s",
			     linting->family, online->text);
	for (size_t i = 0; is_core && cores->items[i] != pmu; i++)
		if (!cores->items[i]->cpus_problem &&
		    ppe_cpuset_overlaps(pmu->cpus, cores->items[i]->cpus))
			report_fault(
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
		report_fault(linting, PPE_CODE_SYSFS_UNUSABLE, "format", field->name,
			     "the field '%s' %s", field->name, without_path(field->problem));
	if (!perf_can_parse(field->name))
		report_fault(
			linting, PPE_CODE_SYSFS_UNREACHABLE, "format", field->name,
			"perf cannot find the field '%s': a name has only letters, digits, '_', '.' and '-', and is no number",
			field->name);
	else if (is_perf_term(field->name) && !is_whole_word)
		report_fault(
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
		lint_events(&linting);
	}
	return ppe_buffer_text(&linting.text);
}
