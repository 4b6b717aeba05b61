/* Runs the stages in order. */
#include "resolve/resolve.h"
#include "lib/result.h"
#include "verdict/verdict.h"

void ppe_run_stages(struct ppe_result *result)
{
	struct ppe_job *job = &result->job;
	bool has_topdown;

	result->tree = ppe_parse(job->report, job->text, result->text_length, job->options.flags);
	ppe_resolve_tree(job, result->tree);
	if (!job->report->stopped)
		ppe_split_groups(job);
	if (job->report->stopped)
		return;
	has_topdown = ppe_rewrite_topdown(job);
	ppe_choose_samplers(job);
	if (has_topdown)
		ppe_check_topdown(job);
	ppe_finish_groups(job);
}

/* Notes tell what was done to events, and a rejected string gives none. A limit must stand out. */
static void drop_noise(struct ppe_report *report)
{
	enum { MOST_BEFORE_A_LIMIT = 20 };
	size_t kept = 0;

	for (size_t i = 0; i < report->findings.count; i++) {
		struct ppe_finding *finding = report->findings.items[i];

		if (finding->public.severity != PPE_NOTE &&
		    (!report->stopped || kept < MOST_BEFORE_A_LIMIT ||
		     finding->code == PPE_CODE_LIMIT))
			report->findings.items[kept++] = finding;
	}
	report->findings.count = kept;
}

static void promote_warnings(struct ppe_report *report)
{
	for (size_t i = 0; i < report->findings.count; i++) {
		struct ppe_diagnostic *diagnostic = &report->findings.items[i]->public;

		if (diagnostic->severity == PPE_WARNING) {
			diagnostic->severity = PPE_ERROR;
			report->errors++;
		}
	}
}

static bool gives_events(const struct ppe_job *job)
{
	return !job->report->stopped &&
	       (!job->report->errors || job->options.flags & PPE_KEEP_GOING);
}

void ppe_produce_resolution(struct ppe_result *result, const void *unused)
{
	struct ppe_job *job = &result->job;

	(void)unused;
	ppe_run_stages(result);
	if (gives_events(job) && !(job->options.flags & PPE_NO_VERDICTS))
		ppe_judge(job);
	if (!job->report->findings.count)
		return;
	if (!gives_events(job))
		drop_noise(job->report);
	ppe_report_sort(job->report);
	ppe_verify_fixes(result);
	if (job->options.flags & PPE_STRICT)
		promote_warnings(job->report);
	if (!gives_events(job))
		job->events.count = 0;
}

int ppe_resolve(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
		struct ppe_result **result, struct ppe_error *error)
{
	return ppe_produce(machine, text, options, ppe_produce_resolution, NULL, result, error);
}
