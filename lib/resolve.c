/* The public functions that take a text through the stages. */
#include "resolve/resolve.h"
#include "group/rewrite.h"
#include "lib/result.h"
#include "print/emit.h"
#include "print/stock-groups.h"
#include "print/stock-meaning.h"
#include "verdict/apply-fixes.h"
#include "verdict/conclude.h"

static void resolve(struct ppe_result *result, const void *unused)
{
	(void)unused;
	ppe_resolve_text(&result->job);
	ppe_rewrite_groups(&result->job);
	ppe_conclude(&result->job);
}

int ppe_resolve(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
		struct ppe_result **result, struct ppe_error *error)
{
	return ppe_produce(machine, text, options, resolve, NULL, result, error);
}

static void emit(struct ppe_result *result, const void *unused)
{
	struct ppe_job *job = &result->job;

	(void)unused;
	job->options.flags |= PPE_NO_SOFTWARE_COPIES;
	ppe_resolve_text(job);
	ppe_rewrite_groups(job);
	if (ppe_gives_events(job))
		ppe_warn_of_stock_regrouping(job);
	ppe_conclude(job);
	result->output = ppe_format_for_stock_perf(job);
}

int ppe_emit(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
	     struct ppe_result **result, struct ppe_error *error)
{
	return ppe_produce(machine, text, options, emit, NULL, result, error);
}

static void migrate(struct ppe_result *result, const void *unused)
{
	/* One fix can uncover another. */
	enum { MOST_ROUNDS = 4 };
	ppe_changes changes = { 0 };

	result->job.options.flags |= PPE_JOB_SHOWS_TRANSLATIONS;
	ppe_fix_syntax(&result->job, &changes);
	resolve(result, unused);
	for (int round = 0; round < MOST_ROUNDS && ppe_apply_certain_fixes(&result->job, &changes);
	     round++)
		resolve(result, unused);
	ppe_note_stock_meanings(&result->job);
	ppe_note_changes(&result->job, &changes);
	result->output = result->job.text;
}

int ppe_migrate(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
		struct ppe_result **result, struct ppe_error *error)
{
	return ppe_produce(machine, text, options, migrate, NULL, result, error);
}
