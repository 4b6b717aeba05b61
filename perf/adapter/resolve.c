// SPDX-License-Identifier: MIT
#include "resolve.h"

#include "provider.h"

#include <api/fs/tracing_path.h>
#include <string.h>

static struct ppe_machine *machine;
static struct libppe_extras extras;

static void forget_machine(void)
{
	ppe_machine_close(machine);
	machine = NULL;
}

static int open_machine(struct ppe_error *error)
{
	const struct ppe_provider provider = libppe__provider(&extras);
	/* perf test closes every descriptor in its children, and takes a new one for a leak. */
	const struct ppe_machine_options options = {
		.size = sizeof(options),
		.flags = PPE_MACHINE_USE_ENVIRONMENT | PPE_MACHINE_NO_TABLE |
			 PPE_MACHINE_NO_DESCRIPTORS,
		.provider = &provider,
	};

	return ppe_machine_open(&options, &machine, error);
}

static bool is_perf_s_own(const struct libppe_request *request)
{
	return request->purpose == PARSE_EVENTS__FOR_METRIC ||
	       request->purpose == PARSE_EVENTS__FOR_PERF_ITSELF;
}

static int ask(const struct libppe_request *request, const struct ppe_options *options,
	       struct ppe_result **result, struct ppe_error *error)
{
	int status = machine ? 0 : open_machine(error);

	*result = NULL;
	if (status)
		return status;
	if (is_perf_s_own(request))
		return ppe_migrate(machine, request->text, options, result, error);
	return ppe_resolve(machine, request->text, options, result, error);
}

static bool has_code(const struct ppe_result *result, const char *code)
{
	const struct ppe_diagnostic *diagnostic;

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		if (!strcmp(diagnostic->code, code))
			return true;
	return false;
}

static bool has_tracepoint(const struct ppe_result *result)
{
	const struct ppe_event *event;

	for (size_t i = 0; (event = ppe_result_event(result, i)); i++)
		if (ppe_event_source(event) == PPE_SOURCE_TRACEPOINT)
			return true;
	return false;
}

static uint64_t flags_for(const struct libppe_request *request)
{
	return PPE_NO_SOFTWARE_COPIES | PPE_NO_CPU_BINDING |
	       (request->purpose == PARSE_EVENTS__FOR_SAMPLING ? PPE_RECORD : 0) |
	       (request->cputype_filter ? PPE_FILTER_CORE_ONLY : 0) |
	       (request->fake_tp ? PPE_ASSUME_TRACEPOINTS : 0);
}

int libppe__resolve(const struct libppe_request *request, struct ppe_options options,
		    struct ppe_result **result, struct ppe_error *error)
{
	int status;

	options.size = sizeof(options);
	options.flags |= flags_for(request);
	options.pmu_filter = request->pmu_filter;
	if (extras.fake_pmu != request->fake_pmu)
		forget_machine();
	extras.fake_pmu = request->fake_pmu;
	status = ask(request, &options, result, error);

	/* What was not found may have been added since, or be on a PMU that only perf has. */
	if (status == PPE_REJECTED) {
		/* perf mounts tracefs when it first needs it. */
		if (has_code(*result, "tracefs-missing"))
			tracing_path_mount();
		ppe_result_free(*result);
		forget_machine();
		extras.own_pmus = true;
		extras.suggestions = !is_perf_s_own(request);
		status = ask(request, &options, result, error);
		extras.suggestions = false;
	}
	/* Probes come and go, so keep no machine that has listed tracefs, as for a suggestion. */
	if (status || has_tracepoint(*result))
		forget_machine();
	return status;
}
