/* Replaces perf's __parse_events(). perf/build.sh includes this in perf's parse-events.c. */
#include "evsel.h"

#include <api/fs/tracing_path.h>

struct ppe_parse_call {
	const char *text, *pmu_filter;
	uint64_t flags;
	bool fake_pmu;
	bool from_user; /* given with -e, as opposed to composed by perf */
	bool from_metrics;
};

static char *ppe_advice(const struct ppe_result *result, const struct ppe_diagnostic *diagnostic)
{
	const char *text = ppe_result_text(result);
	const struct ppe_fix *fix;
	char *advice = NULL;
	size_t size = 0;
	FILE *out = open_memstream(&advice, &size);

	for (size_t i = 0; out && (fix = ppe_diagnostic_fix(diagnostic, i)); i++) {
		fprintf(out, "%s %.*s%s%s", i ? "\n or:" : "try:", (int)fix->start, text, fix->text,
			text + fix->end);
		if (fix->reason)
			fprintf(out, "\n     (%s)", fix->reason);
	}
	if (out && diagnostic->help)
		fprintf(out, "%s%s", ppe_diagnostic_fix(diagnostic, 0) ? "\n" : "",
			diagnostic->help);
	if (out && (fclose(out) || !size))
		zfree(&advice);
	return advice;
}

/* perf prints the latest entry first. */
static void ppe_pass_errors_on(const struct ppe_result *result, struct parse_events_error *error)
{
	for (size_t i = ppe_result_diagnostic_count(result); error && i--;) {
		const struct ppe_diagnostic *diagnostic = ppe_result_diagnostic(result, i);

		if (diagnostic->severity == PPE_ERROR)
			parse_events_error__handle(error, diagnostic->start,
						   strdup(diagnostic->message),
						   ppe_advice(result, diagnostic));
	}
}

/* Verdicts do not block perf, which has retries of its own. */
static void ppe_show_remarks(const struct ppe_result *result)
{
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_event *event;
	bool fanned_out = false;
	char *text;

	for (size_t i = 0; (event = ppe_result_event(result, i)); i++)
		fanned_out |=
			ppe_event_flags(event) & PPE_EVENT_WILDCARD && i &&
			ppe_event_start(event) <= ppe_event_start(ppe_result_event(result, i - 1));
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++) {
		/* Whoever writes a name that is on several PMUs expects its groups to be split. */
		if (diagnostic->severity == PPE_NOTE && fanned_out && verbose <= 0)
			continue;
		if (!ppe_diagnostic_render(result, diagnostic, NULL, &text))
			pr_warning("%s", text);
		free(text);
	}
}

static bool ppe_lacks_tracefs(const struct ppe_result *result)
{
	const struct ppe_diagnostic *diagnostic;

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		if (!strcmp(diagnostic->code, "tracefs-missing"))
			return true;
	return false;
}

/* A new machine each time: perf adds probes, and its tests add PMUs, between calls. */
static int ppe_ask(struct ppe_build *build, const struct ppe_parse_call *call,
		   struct ppe_result **result)
{
	const struct ppe_provider provider = ppe_perf_provider(call->fake_pmu);
	const struct ppe_machine_options machine = {
		.size = sizeof(machine),
		.flags = PPE_MACHINE_USE_ENVIRONMENT | PPE_MACHINE_NO_TABLE,
		.provider = &provider,
	};
	struct ppe_options options = { .size = sizeof(options),
				       .flags = call->flags,
				       .pmu_filter = call->pmu_filter };
	struct ppe_error error;
	int status;

	/* Only perf stat restricts the terms; the other commands that take -e sample. */
	if (call->from_user)
		options.flags |=
			PPE_NO_PERMISSION_VERDICTS | (config_term_shrinked ? 0 : PPE_RECORD);
	else
		options.flags |= PPE_NO_VERDICTS;
	ppe_result_free(*result);
	ppe_machine_close(build->machine);
	*result = NULL;
	status = ppe_machine_open(&machine, &build->machine, &error);
	/* A metric's pmu/cycles/ was written for stock perf, and means pmu/hw:cycles/. */
	if (!status)
		status = (call->from_metrics ? ppe_migrate : ppe_resolve)(
			build->machine, call->text, &options, result, &error);
	if (status < 0 && build->error)
		parse_events_error__handle(build->error, 0, strdup(error.message), NULL);
	return status;
}

static int ppe_add_evsels(struct ppe_build *build, const struct ppe_result *result)
{
	const struct ppe_event *event;
	struct evsel *leader = NULL;
	int status = 0;

	build->first_match =
		calloc(strlen(ppe_result_text(result)) + 1, sizeof(*build->first_match));
	if (!build->first_match)
		return -ENOMEM;
	for (size_t i = 0; !status && (event = ppe_result_event(result, i)); i++) {
		if (ppe_event_leader(event) == i)
			leader = NULL;
		status = ppe_add_evsel(build, event, &leader);
	}
	free(build->first_match);
	return status;
}

static int ppe_parse_events(struct evlist *evlist, const struct ppe_parse_call *call,
			    struct parse_events_error *error)
{
	struct ppe_build build = {
		.error = error,
		.evsels = LIST_HEAD_INIT(build.evsels),
		.fake_tracepoints = call->flags & PPE_ASSUME_TRACEPOINTS,
#if PPE_PERF_VERSION >= 703
		.index = evlist__nr_entries(evlist),
#else
		.index = evlist->core.nr_entries,
#endif
	};
	struct ppe_result *result = NULL;
	int status = ppe_ask(&build, call, &result);

	/* perf mounts tracefs when it first needs it. */
	if (status == PPE_REJECTED && ppe_lacks_tracefs(result) && tracing_path_mount())
		status = ppe_ask(&build, call, &result);
	if (status == PPE_REJECTED)
		ppe_pass_errors_on(result, error);
	if (!status)
		status = ppe_add_evsels(&build, result);
	if (!status && call->from_user)
		ppe_show_remarks(result);
	/* The evlist owns even a partial list, and frees it. */
	evlist__splice_list_tail(evlist, &build.evsels);
	if (!status)
		evlist__last(evlist)->cmdline_group_boundary = true;
	ppe_result_free(result);
	ppe_machine_close(build.machine);
	/* perf's own parser returns 1 for a bad string too, and some commands exit with it. */
	return status;
}

#if PPE_PERF_VERSION >= 703
#define PPE_FILTER_PARAMETERS const char *pmu_filter, bool cputype_filter
#define PPE_FILTER_FLAG (cputype_filter ? PPE_FILTER_CORE_ONLY : 0)
#else
/* Before 7.3 the only filter that a user can give is --cputype. */
#define PPE_FILTER_PARAMETERS const char *pmu_filter
#define PPE_FILTER_FLAG PPE_FILTER_CORE_ONLY
#endif

#define PPE_DEFINE_ENTRY(name, is_from_user)                                               \
	int name(struct evlist *evlist, const char *text, PPE_FILTER_PARAMETERS,           \
		 struct parse_events_error *error, bool fake_pmu, bool warn_if_reordered,  \
		 bool fake_tp)                                                             \
	{                                                                                  \
		const struct ppe_parse_call call = {                                       \
			.text = text,                                                      \
			.pmu_filter = pmu_filter,                                          \
			.flags = PPE_FILTER_FLAG | (fake_tp ? PPE_ASSUME_TRACEPOINTS : 0), \
			.fake_pmu = fake_pmu,                                              \
			.from_user = is_from_user,                                         \
			.from_metrics = !warn_if_reordered && strstr(text, "metric-id="),  \
		};                                                                         \
		return ppe_parse_events(evlist, &call, error);                             \
	}

/* clang-format off */
PPE_DEFINE_ENTRY(__parse_events, false)
static PPE_DEFINE_ENTRY(ppe_parse_user_events, true)
	/* clang-format on */
