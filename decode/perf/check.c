/* Runs the stages of the check of a command, and the last ones: limits, verdicts and shares. */
#include "base/limits.h"
#include "decode/perf/perf.h"
#include "resolve/resolve.h"
#include "verdict/verdict.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Each string gets a line of the result's text, so that none can reach into the next. */
static void write_text(struct ppe_perf_check *check)
{
	static const char lexed[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_*?.[]!-:,={}/'@";
	struct ppe_buffer text = { .arena = check->arena };
	char *blanked;

	for (size_t i = 0; i < check->strings.count; i++) {
		struct ppe_perf_string *string = &check->strings.items[i];

		ppe_append(&text, i ? "\n" : "");
		string->parsed.span.start = text.length;
		ppe_append(&text, string->text);
		string->parsed.span.end = text.length;
	}
	check->text.text = ppe_buffer_text(&text);
	check->text.span.end = text.length;
	for (size_t i = 0; i < check->strings.count; i++)
		check->strings.items[i].parsed.text = check->text.text;
	check->text_as_lexed = blanked = ppe_strdup(check->arena, check->text.text);
	for (; *(blanked += strspn(blanked, lexed)); blanked++)
		*blanked = ' ';
	/* So is a brace that no other closes. */
	for (size_t i = 0; i < check->strings.count; i++) {
		const struct ppe_span span = check->strings.items[i].parsed.span;

		for (blanked = (char *)check->text_as_lexed + span.end;
		     blanked > check->text_as_lexed + span.start && *--blanked != '}';)
			*blanked = (char)(*blanked == '{' ? ' ' : *blanked);
	}
	if (text.length > PPE_MAX_TEXT_BYTES)
		ppe_report_limit(check->evlist->report, ppe_span_at(0), "bytes of event text",
				 PPE_MAX_TEXT_BYTES);
}

static void read_strings(struct ppe_perf_check *check, size_t first)
{
	struct ppe_evlist *evlist = check->evlist;

	write_text(check);
	for (size_t i = first; i < check->strings.count && !evlist->report->stopped; i++) {
		struct ppe_perf_string *string = &check->strings.items[i];
		const size_t before = evlist->events.count;

		if (check->perf->is_linked) {
			ppe_parse(evlist->report, &string->parsed, evlist->options.flags);
			ppe_resolve_events(evlist, &string->parsed);
			continue;
		}
		ppe_parse_as_perf(check, string);
		ppe_resolve_as_perf(check, string);
		ppe_group_as_perf(check, string, before);
	}
}

static void remark_on_shell(struct ppe_perf_check *check)
{
	const struct ppe_shell_command *command = &check->request->command;
	struct ppe_report *report = check->evlist->report;

	if (command->variable)
		ppe_perf_not_judged(
			check, ppe_span_at(0),
			"'%s' is not checked: nothing is expanded here, and a corrected command has it in quotes",
			ppe_clipped(check->arena, command->variable));
	if (command->braces)
		ppe_report_help(
			report,
			ppe_report(
				report, PPE_CODE_PERF_DIFFERS, ppe_span_at(0),
				"bash and zsh take '%s' apart at its commas, before perf sees it",
				ppe_clipped(check->arena, command->braces)),
			"put it in quotes, as it is checked here");
	for (size_t i = 0; i < command->subcommand; i++)
		if (ppe_after(command->words.items[i], "PERF_CPUID=") ||
		    ppe_after(command->words.items[i], "SYSFS_PATH="))
			ppe_perf_not_judged(
				check, ppe_span_at(0),
				"%s is not checked: give this tool --cpuid or --machine",
				ppe_clipped(check->arena, command->words.items[i]));
}

/* perf has a table of its own, so it may know metrics that we do not. */
static bool can_check_metrics(struct ppe_perf_check *check)
{
	const struct ppe_call *call = &check->evlist->call;

	if (check->metrics.data && (!ppe_has_table(call) || !call->machine->table->metrics.count)) {
		ppe_perf_not_judged(
			check, ppe_span_at(0),
			"--metrics (-M) and --topdown are not checked: no vendor table with metrics is loaded");
		check->opens_nothing = true;
		return false;
	}
	if (check->metrics.data && !check->perf->is_linked)
		ppe_perf_not_judged(
			check, ppe_span_at(0), "the groups of the %smetrics are not checked: %s %s",
			check->has_default_metrics ? "default " : "", check->perf->name,
			ppe_table_is_of_perf(call, check->perf) ?
				"may share and order their events in another way" :
				"has formulas of its own, where these are the vendor table's");
	return check->metrics.data;
}

static void add_metrics(struct ppe_perf_check *check)
{
	struct ppe_evlist *evlist = check->evlist;
	const struct ppe_plan_options options = { .flags = check->has_thresholds ?
								   PPE_PLAN_THRESHOLDS :
								   0,
						  .metrics = check->metrics.data,
						  .literals = check->request->literals };
	const struct ppe_options own = evlist->options;
	struct ppe_metrics *metrics = PPE_NEW(check->arena, struct ppe_metrics);
	ppe_metric_instances with_events;

	*metrics =
		(struct ppe_metrics){ .rules = check->may_lose_metrics ? &ppe_perf_default_rules :
									 &ppe_perf_stat_rules,
				      .plan = ppe_start_plan(evlist, &check->text),
				      .arena = check->arena };
	ppe_request_groups(metrics->plan, PPE_REQUEST_WRITTEN);
	with_events = ppe_plan_metrics(metrics, &options);
	check->text.text = metrics->plan->text.data;
	if (ppe_gives_events(evlist))
		metrics->rules->make_groups(metrics->plan, &with_events);
	if (ppe_gives_events(evlist))
		ppe_bind_metrics(metrics, &with_events);
	if (check->may_lose_metrics && !check->has_default_metrics &&
	    with_events.count < metrics->chosen.count)
		ppe_report(
			evlist->report, PPE_CODE_PERF_DIFFERS, ppe_span_at(0),
			"%s prints a syntax error for the topdown events that this machine lacks, and goes on without --topdown",
			check->perf->name);
	evlist->options = check->perf->is_linked ? evlist->options : own;
	check->planned = metrics;
}

/* "32M" or "8192", as pages. 0 if it is neither. */
static uint64_t pages_in(const char *text, uint64_t page)
{
	char *end;
	uint64_t pages = strtoull(text, &end, 10), rounded = 1;
	const char *unit = *end && *end != ',' ? strchr("BKMG", *end) : NULL;

	if (unit && pages <= UINT32_MAX)
		pages = ((pages << 10 * (unit - "BKMG")) + page - 1) / page;
	if (!pages || pages > INT32_MAX || !strchr(",", end[!!unit]))
		return 0;
	while (rounded < pages)
		rounded *= 2;
	return rounded;
}

/* perf maps a buffer for each CPU that has an event, or else for each thread. */
static void check_buffers(struct ppe_perf_check *check, size_t buffers)
{
	const struct ppe_call *call = &check->evlist->call;
	const struct ppe_perf_option *option = ppe_perf_option(check, "mmap-pages");
	const uint64_t page = ppe_page_size(call),
		       pages = option ? pages_in(option->value, page) : 0;
	const struct ppe_refusal *refusal;
	struct ppe_diag *diag;

	/* Its default is the most that perf_event_mlock_kb allows, and ",N" sizes only a trace's.
	 */
	if (!option || *option->value == ',')
		return;
	if (!pages) {
		ppe_perf_refuse(check, ppe_span_at(0), "does not take '%s' as the value of -m",
				ppe_clipped(check->arena, option->value));
		return;
	}
	refusal = check->target.opener == PPE_UNPRIVILEGED ?
			  NULL :
			  ppe_check_ring_buffers(call, &check->target, pages, buffers);
	if (!refusal)
		return;
	diag = ppe_perf_report_refusal(check, refusal);
	if (refusal->remedy.value && option->word_count)
		ppe_perf_offer_words(
			check, diag, option->value_word, 1,
			ppe_sprintf(check->arena, "%.*s%" PRIu64,
				    (int)(option->value -
					  check->request->command.words.items[option->value_word]),
				    check->request->command.words.items[option->value_word],
				    refusal->remedy.value));
}

static void check_limits(struct ppe_perf_check *check)
{
	enum { PERFS_OWN_DESCRIPTORS = 6 };
	const struct ppe_events *events = &check->evlist->events;
	const struct ppe_cpuset *mapped = NULL;
	const struct ppe_refusal *refusal;
	size_t threads = 1, descriptors = 0;
	struct stat folder;

	/* A folder has a link for each folder in it, and two more. */
	if (check->target.process && ppe_perf_option(check, "pid") &&
	    !stat(ppe_sprintf(check->arena, "/proc/%d/task", check->target.process), &folder) &&
	    folder.st_nlink > 2)
		threads = folder.st_nlink - 2;
	for (size_t i = 0; i < events->count; i++) {
		const struct ppe_event *event = events->items[i];

		if (event->flags & PPE_EVENT_LEFT_OUT || event->pmu->kind == PPE_PMU_TOOL)
			continue;
		descriptors += threads * (check->cpus ? ppe_cpuset_size(event->cpus) : 1);
		mapped = mapped ? ppe_cpuset_union(check->arena, mapped, event->cpus) : event->cpus;
	}
	refusal = ppe_check_descriptors(&check->evlist->call, &check->target,
					descriptors + PERFS_OWN_DESCRIPTORS);
	if (refusal)
		ppe_perf_report_refusal(check, refusal);
	else if (check->kind != PPE_PERF_STAT && mapped)
		check_buffers(check, check->cpus ? ppe_cpuset_size(mapped) : threads);
}

/* On a hybrid machine, a task that is kept to one type of core counts nothing on the others. */
static void check_affinity(struct ppe_perf_check *check)
{
	const struct ppe_words *words = &check->request->command.words;
	const struct ppe_events *events = &check->evlist->events;
	const struct ppe_cpuset *cpus = NULL;
	const char *problem;

	for (size_t i = 0; !check->target.system_wide && i + 2 < words->count; i++)
		if (ppe_ends_with(words->items[i], "taskset") &&
		    ppe_place_in("-c --cpu-list", words->items[i + 1]) >= 0)
			cpus = ppe_cpuset_parse(check->arena, words->items[i + 2], &problem);
	for (size_t i = 0; cpus && i < events->count; i++)
		if (events->items[i]->pmu->kind == PPE_PMU_CORE &&
		    ppe_core_pmus(&check->evlist->call)->count > 1 &&
		    !ppe_cpuset_overlaps(events->items[i]->cpus, cpus))
			ppe_report_event(
				check->evlist, PPE_CODE_PERF_RETRIES, events->items[i],
				"taskset keeps the task off %s's CPUs, %s, so this is <not counted> there",
				events->items[i]->pmu->name, events->items[i]->cpus->text);
}

static void open_events(struct ppe_perf_check *check)
{
	struct ppe_evlist *evlist = check->evlist;

	ppe_impose_options(evlist);
	ppe_configure_as_perf(check);
	ppe_open_as_perf(check);
	if (!ppe_gives_events(evlist))
		return;
	check_limits(check);
	check_affinity(check);
	/* What is open can still fail to count. */
	ppe_add_verdicts(evlist, check->target);
}

/* Counts the stage, if it has passed. */
static bool passes(struct ppe_perf_check *check)
{
	check->progress += !check->evlist->report->errors;
	return ppe_gives_events(check->evlist);
}

struct ppe_perf_check *ppe_run_perf_check(struct ppe_evlist *evlist,
					  const struct ppe_perf_request *request)
{
	struct ppe_perf_check *check = PPE_NEW(evlist->call.arena, struct ppe_perf_check);
	size_t written;

	*check = (struct ppe_perf_check){ .evlist = evlist,
					  .arena = evlist->call.arena,
					  .request = request,
					  .perf = &request->perf,
					  .given_options = evlist->options,
					  .metrics.arena = evlist->call.arena };
	remark_on_shell(check);
	ppe_read_perf_options(check);
	ppe_choose_perf_target(check);
	ppe_list_written_strings(check);
	read_strings(check, 0);
	written = check->strings.count;
	if (passes(check))
		ppe_settle_perf_target(check);
	if (passes(check))
		ppe_list_default_strings(check);
	read_strings(check, written);
	if (check->perf->is_linked)
		ppe_rewrite_groups(evlist);
	else if (ppe_gives_events(evlist))
		ppe_map_cpus_as_perf(check);
	if (passes(check) && can_check_metrics(check))
		add_metrics(check);
	if (ppe_perf_option(check, "dry-run"))
		evlist->events.count = 0;
	if (passes(check) && check->perf->is_linked)
		ppe_add_verdicts(evlist, check->target);
	else if (ppe_gives_events(evlist))
		open_events(check);
	passes(check);
	if (ppe_gives_events(evlist))
		check->placements = ppe_find_shares(evlist);
	return check;
}
