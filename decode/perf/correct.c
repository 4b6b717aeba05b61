/*
 * Corrects a command. The stages offer fixes freely, in our language or as edits of the command's
 * words. Each is tried by checking the whole changed command, so only those that this perf takes
 * are kept. The corrected command is made by applying one that works, again and again.
 */
#include "decode/perf/perf.h"
#include "verdict/verdict.h"

/* Trials are counted in the events and bytes that they check. */
enum { MOST_ROUNDS = 12, MOST_EFFORT = 400000, EFFORT_OF_EVENT = 16, LEAST_EFFORT = 1000 };

struct outcome {
	size_t errors, warnings, zeros, progress;
	size_t codes[PPE_CODE_COUNT]; /* of the errors and warnings */
};

struct corrector {
	struct ppe_arena *arena;
	const struct ppe_perf_check *first;
	size_t effort;
};

static void tally(const struct ppe_perf_check *check, struct outcome *outcome)
{
	const struct ppe_report *report = check->evlist->report;

	*outcome = (struct outcome){ .errors = report->errors, .progress = check->progress };
	for (size_t i = 0; i < report->diags.count; i++) {
		const struct ppe_diag *diag = report->diags.items[i];

		if (diag->public.severity == PPE_NOTE)
			continue;
		outcome->codes[diag->code]++;
		outcome->warnings += diag->public.severity == PPE_WARNING;
		outcome->zeros += ppe_means_zero(diag->code);
	}
}

static struct ppe_perf_check *check_again(const struct corrector *corrector,
					  struct ppe_arena *arena,
					  const struct ppe_perf_request *request)
{
	struct ppe_report *report = PPE_NEW(arena, struct ppe_report);
	struct ppe_evlist *evlist = PPE_NEW(arena, struct ppe_evlist);
	struct ppe_perf_check *check;

	report->arena = arena;
	*evlist = (struct ppe_evlist){ .call = { corrector->first->evlist->call.machine, arena },
				       .report = report,
				       .options = corrector->first->given_options };
	check = ppe_run_perf_check(evlist, request);
	ppe_settle_report(evlist);
	return check;
}

struct trial {
	const struct corrector *corrector;
	struct ppe_arena arena;
	const struct ppe_perf_request *request;
	struct outcome *outcome;
};

static void run_trial(void *argument)
{
	struct trial *trial = argument;

	tally(check_again(trial->corrector, &trial->arena, trial->request), trial->outcome);
}

static struct ppe_perf_request *
apply(struct ppe_arena *arena, const struct ppe_perf_request *request, struct ppe_word_edit edit)
{
	struct ppe_perf_request *changed =
		memcpy(PPE_NEW(arena, struct ppe_perf_request), request, sizeof(*request));
	const struct ppe_words *words = &request->command.words;

	changed->command.words = (struct ppe_words){ 0 };
	changed->command.braces = NULL;
	for (size_t i = 0; i <= words->count; i++) {
		if (i == edit.word && edit.inserted)
			PPE_PUSH(arena, &changed->command.words, edit.inserted);
		if (i < words->count && (i < edit.word || i >= edit.word + edit.removed))
			PPE_PUSH(arena, &changed->command.words, words->items[i]);
	}
	/* Only sudo goes before perf. */
	if (!edit.word && edit.inserted) {
		changed->command.subcommand++;
		changed->command.with_sudo = true;
		changed->opener = PPE_CALLER_WITH_SUDO;
	}
	return changed;
}

/* The changed command, if it loses the diagnostic and gains nothing worse. Else NULL. */
static const struct ppe_perf_request *
try_edit(struct corrector *corrector, const struct ppe_perf_check *check, struct ppe_word_edit edit)
{
	struct outcome *before = PPE_NEW_ARRAY(corrector->arena, struct outcome, 2),
		       *after = before + 1;
	struct trial trial = { .corrector = corrector, .outcome = after };
	const enum ppe_code code = edit.diag->code;
	bool works;

	corrector->effort +=
		LEAST_EFFORT + check->text.span.end + EFFORT_OF_EVENT * check->evlist->events.count;
	if (corrector->effort > MOST_EFFORT)
		return NULL;
	trial.request = apply(corrector->arena, check->request, edit);
	ppe_arena_borrow(corrector->arena, &trial.arena, run_trial, &trial);
	tally(check, before);
	if (edit.diag->public.severity == PPE_ERROR)
		works = after->errors < before->errors || after->progress > before->progress;
	else
		works = after->errors <= before->errors &&
			after->codes[code] < before->codes[code] &&
			(before->errors ||
			 (after->warnings < before->warnings && after->zeros <= before->zeros));
	return works ? trial.request : NULL;
}

/* The edit of the word that a fix's range is in. Its `inserted` is NULL if perf wrote that text. */
static struct ppe_word_edit edit_for(const struct ppe_perf_check *check,
				     const struct ppe_diag *diag, const struct ppe_fix *fix)
{
	const char *old =
		ppe_strndup(check->arena, check->text.text + fix->start, fix->end - fix->start);
	const struct ppe_perf_option *option = NULL;
	const char *at = NULL, *word;

	for (size_t i = 0; i < check->strings.count; i++) {
		const struct ppe_perf_string *string = &check->strings.items[i];

		if (string->option && string->parsed.span.start <= fix->start &&
		    fix->end <= string->parsed.span.end) {
			option = string->option;
			at = option->value + fix->start - string->parsed.span.start;
		}
	}
	for (size_t i = 0; !at && diag->code == PPE_CODE_UNKNOWN_METRIC && i < check->options.count;
	     i++)
		if (ppe_equal((option = &check->options.items[i])->name, "metrics"))
			at = strstr(option->value, old);
	if (!at)
		return (struct ppe_word_edit){ .diag = diag };
	word = check->request->command.words.items[option->value_word];
	return (struct ppe_word_edit){ diag, option->value_word, 1,
				       ppe_sprintf(check->arena, "%.*s%s%s", (int)(at - word), word,
						   fix->text, at + strlen(old)) };
}

/* The resolver's fixes are in our language, and hw: is all of it that stock perf lacks. */
static void drop_generic_prefixes(const struct ppe_perf_check *check, struct ppe_fix *fix)
{
	for (const char *prefix; !check->perf->is_linked && (prefix = strstr(fix->text, "hw:"));)
		fix->text = ppe_sprintf(check->arena, "%.*s%s", (int)(prefix - fix->text),
					fix->text, prefix + 3);
}

/* Drops the diagnostic's fixes that do not work. Returns the command after the best, or NULL. */
static const struct ppe_perf_request *
try_fixes(struct corrector *corrector, const struct ppe_perf_check *check, struct ppe_diag *diag)
{
	const struct ppe_perf_request *best = NULL;

	for (size_t i = 0; !best && i < check->edits.count; i++)
		if (check->edits.items[i].diag == diag)
			best = try_edit(corrector, check, check->edits.items[i]);
	for (struct ppe_fix_link **link = &diag->fixes; *link;) {
		const struct ppe_perf_request *changed = NULL;
		struct ppe_word_edit edit;

		drop_generic_prefixes(check, &(*link)->fix);
		edit = edit_for(check, diag, &(*link)->fix);
		if (edit.inserted && !((*link)->is_fallback && link != &diag->fixes) &&
		    diag->public.severity != PPE_NOTE)
			changed = try_edit(corrector, check, edit);
		best = best || (*link)->is_approximate ? best : changed;
		if (changed)
			link = &(*link)->next;
		else
			*link = (*link)->next;
	}
	diag->has_tried_fixes = true;
	if (!best && diag->code == PPE_CODE_PERMISSION && check->evlist->report->errors &&
	    check->request->opener == PPE_CALLER &&
	    ppe_read_capabilities(true) != ppe_read_capabilities(false))
		best = try_edit(corrector, check, (struct ppe_word_edit){ diag, 0, 0, "sudo" });
	return best;
}

/* The command after one fix: that of the first error that has one, or else of the first warning. */
static const struct ppe_perf_request *next_step(struct corrector *corrector,
						const struct ppe_perf_check *check)
{
	const struct ppe_report *report = check->evlist->report;
	const struct ppe_perf_request *next = NULL;

	for (enum ppe_severity severity = PPE_ERROR; severity <= PPE_NOTE; severity++) {
		for (size_t i = 0; i < report->diags.count && (!next || check == corrector->first);
		     i++) {
			const struct ppe_perf_request *changed =
				report->diags.items[i]->public.severity == severity ?
					try_fixes(corrector, check, report->diags.items[i]) :
					NULL;

			next = next ? next : changed;
		}
	}
	return next;
}

const char *ppe_correct_perf_command(struct ppe_perf_check *check)
{
	struct corrector corrector = { check->arena, check, 0 };
	const struct ppe_perf_check *latest = check;
	const struct ppe_perf_request *next;

	ppe_settle_report(check->evlist);
	for (int round = 0; round < MOST_ROUNDS && (next = next_step(&corrector, latest)); round++)
		latest = check_again(&corrector, check->arena, next);
	if (latest->evlist->report->errors || (latest == check && !check->request->command.braces))
		return NULL;
	return ppe_quote_words(check->arena, &latest->request->command.words);
}
