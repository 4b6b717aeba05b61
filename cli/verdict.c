/* Words whether an event runs, and the last line of an answer, which says that of all of them. */
#include "cli/cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *style_of(enum level level)
{
	static const char *const styles[] = {
		[LEVEL_OK] = "32",	  [LEVEL_NOTE] = "36",	  [LEVEL_WARNING] = "33",
		[LEVEL_REFUSED] = "1;31", [LEVEL_ERROR] = "1;31",
	};

	return styles[level];
}

enum level level_of_outcome(enum ppe_outcome outcome)
{
	if (outcome == PPE_MAY_COUNT)
		return LEVEL_NOTE;
	return outcome > PPE_MAY_COUNT ? LEVEL_REFUSED : LEVEL_OK;
}

/* Only a share of 0 or 1 is shown as 0% or 100%. */
static char *percent_text(double share)
{
	if (share < 0.01)
		return format_text("%.2g%%", 100 * share);
	return format_text(share > 0.99 && share < 1 ? "%.2f%%" : "%.0f%%", 100 * share);
}

char *runs_text(const struct ppe_result *result, size_t index)
{
	static const char *const words[] = {
		[PPE_OUTCOME_UNKNOWN] = "?",  [PPE_COUNTS] = "opens",	  [PPE_MAY_COUNT] = "maybe",
		[PPE_NEVER_COUNTS] = "never", [PPE_GROUP_REFUSED] = "no", [PPE_REFUSED] = "refused",
	};
	const enum ppe_outcome outcome = ppe_result_outcome(result, index);
	const double share = ppe_result_share(result, index);

	return outcome == PPE_COUNTS && !isnan(share) ? percent_text(share) :
							format_text("%s", words[outcome]);
}

void add_to_tally(struct tally *tally, const struct ppe_result *result, size_t index)
{
	const enum ppe_outcome outcome = ppe_result_outcome(result, index);
	const double share = ppe_result_share(result, index);

	tally->events++;
	tally->outcomes[outcome]++;
	if (outcome != PPE_COUNTS || share == 1)
		return;
	if (isnan(share)) {
		tally->unknown_shares++;
		return;
	}
	if (!tally->multiplexed++ || share < tally->least)
		tally->least = share;
	if (share > tally->most)
		tally->most = share;
}

char *shares_text(const struct tally *tally, const char *between)
{
	char *text = percent_text(tally->least), *most = percent_text(tally->most);

	if (strcmp(text, most) != 0)
		extend_text(&text, "%s%s", between, most);
	free(most);
	return text;
}

void add_count(char **text, size_t count, const char *one, const char *several)
{
	if (count)
		extend_text(text, "%s%zu %s", *text ? "; " : "", count, count == 1 ? one : several);
}

enum level add_severities(char **text, const struct ppe_result *result)
{
	const struct ppe_diagnostic *diagnostic;
	size_t counts[PPE_NOTE + 1] = { 0 };

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		counts[diagnostic->severity]++;
	add_count(text, counts[PPE_ERROR], "error", "errors");
	add_count(text, counts[PPE_WARNING], "warning", "warnings");
	return counts[PPE_ERROR] ? LEVEL_ERROR : counts[PPE_WARNING] ? LEVEL_WARNING : LEVEL_OK;
}

static void add_multiplexing(char **text, const struct tally *tally, size_t open)
{
	char *shares;

	if (!tally->multiplexed)
		return;
	shares = shares_text(tally, " to ");
	if (tally->multiplexed == open && open > 1)
		extend_text(text, "; they multiplex");
	else
		add_count(text, tally->multiplexed, "multiplexes", "multiplex");
	extend_text(text, ", %s of the time%s", shares,
		    tally->multiplexed > 1 && !strchr(shares, ' ') ? " each" : "");
	free(shares);
}

static bool assumes_counters(const struct ppe_result *result)
{
	const struct ppe_fact *fact;

	for (size_t i = 0; (fact = ppe_result_assumed(result, i)); i++)
		if (strstr(fact->name, "counters"))
			return true;
	return false;
}

static char *opening_text(const struct ppe_result *result, const struct tally *tally)
{
	const size_t *outcomes = tally->outcomes, total = tally->events;
	const size_t refused = outcomes[PPE_REFUSED] + outcomes[PPE_GROUP_REFUSED];
	const size_t open = total - refused - outcomes[PPE_MAY_COUNT];
	char *text = NULL;

	if (open == total)
		add_count(&text, total, "event opens", "events open");
	else if (open)
		text = format_text("%zu of %zu events open%s", open, total, open == 1 ? "s" : "");
	add_multiplexing(&text, tally, open);
	if (outcomes[PPE_COUNTS] == total && !tally->multiplexed && !tally->unknown_shares)
		extend_text(&text, ", with no multiplexing");
	if (outcomes[PPE_COUNTS] && assumes_counters(result))
		extend_text(&text, ", if the counters are as assumed");
	add_count(&text, outcomes[PPE_REFUSED], text ? "will be refused" : "event will be refused",
		  text ? "will be refused" : "events will be refused");
	add_count(&text, outcomes[PPE_GROUP_REFUSED], "fails with its group",
		  "fail with their group");
	add_count(&text, outcomes[PPE_NEVER_COUNTS], "will never count", "will never count");
	add_count(&text, outcomes[PPE_MAY_COUNT], text ? "may not count" : "event may not count",
		  text ? "may not count" : "events may not count");
	add_count(&text, tally->unknown_shares, "may multiplex", "may multiplex");
	return text;
}

void print_last_line(FILE *stream, enum level level, char *text)
{
	char *wrapped;

	fflush(stdout);
	ppe_wrap(text, 0, 2, terminal_width(stream), &wrapped);
	set_style(stream, style_of(level));
	fwrite(wrapped, 1, strlen(must(wrapped)) - 1, stream);
	set_style(stream, "0");
	fputc('\n', stream);
	free(wrapped);
	free(text);
}

void print_tally(const struct settings *settings, const struct ppe_result *result,
		 struct tally tally)
{
	const bool is_of_perf = settings->command == &perf_command, ok = ppe_result_ok(result);
	char *text = tally.events ? opening_text(result, &tally) : NULL, *line;
	enum level level = add_severities(&text, result);
	const struct ppe_diagnostic *diagnostic;
	size_t unchecked = 0;

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		unchecked += !strcmp(diagnostic->code, "not-judged");
	add_count(&text, unchecked, "part is not checked", "parts are not checked");
	if (!ok)
		level = LEVEL_ERROR;
	else if (unchecked)
		level = LEVEL_WARNING;
	for (enum ppe_outcome outcome = PPE_COUNTS; outcome <= PPE_REFUSED; outcome++)
		if (tally.outcomes[outcome] && level_of_outcome(outcome) > level)
			level = level_of_outcome(outcome);
	line = format_text("%s%s",
			   is_of_perf ? (ok ? "perf would run: " : "perf would stop: ") :
			   ok	      ? "" :
					"rejected: ",
			   text ? text : "no event is opened");
	print_last_line(tally.events || ok ? stdout : stderr, level, line);
	free(text);
}
