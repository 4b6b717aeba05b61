/*
 * Reads what people paste of perf itself: a command, and then its error messages or the table of
 * perf stat. Each message is known by a few of its words, which all versions from 3.x to 7.3 share.
 */
#include "decode/counts/counts.h"
#include "decode/read/read.h"

#include <errno.h>

enum {
	MOST_RUNS = 64,
	MOST_OBSERVATIONS = 2000,
	MOST_WORDS_OF_PROMPT = 16,
	MOST_LINES_OF_COMMAND = 200,
	ERRNO_FOLLOWS = -1,
	LAST_ERRNO = 133
};

#define ONLY_WITH_PRIVILEGE \
	"without CAP_PERFMON, perf_event_paranoid forbids whole CPUs above 0 and the kernel above 1; so do another user's task and a security module"
#define NO_INTERRUPT \
	"usually the PMU has no overflow interrupt or records no branches for -b and -j, as in many guests and boards, or the event is too precise for it; cpu-clock samples anywhere, without branches"

/* The first row whose `words` a line has is taken. */
static const struct message {
	const char *words;
	enum ppe_printed kind;
	int error;
	/* The event's name follows `opening` and ends at one of `ends`. With "", it starts the
	 * line. */
	const char *opening, *ends;
	const char *option; /* that perf record must have had, or "" for any */
	const char *usual;
} messages[] = {
	{ "syscall returned with", PPE_PRINTED_ERROR, ERRNO_FOLLOWS, "for event (", ")", NULL,
	  NULL },
	{ "syscall failed for event", PPE_PRINTED_ERROR, ERRNO_FOLLOWS, "(", ")", NULL, NULL },
	{ "failed with unexpected error", PPE_PRINTED_ERROR, ERRNO_FOLLOWS, NULL, NULL, NULL,
	  NULL },
	{ "event is not supported by the kernel", PPE_PRINTED_ERROR, 0, "", " ", NULL, NULL },
	{ "event is not supported", PPE_PRINTED_ERROR, ENOENT, "The ", " ", NULL, NULL },
	{ "support branch stack sampling", PPE_PRINTED_ERROR, EOPNOTSUPP, "", " ", "-b", NULL },
	{ "support sampling/overflow", PPE_PRINTED_ERROR, EOPNOTSUPP, "", " ", "", NO_INTERRUPT },
	{ "No hardware sampling interrupt", PPE_PRINTED_ERROR, EOPNOTSUPP, NULL, NULL, "",
	  NO_INTERRUPT },
	{ "request may not be supported", PPE_PRINTED_ERROR, EOPNOTSUPP, NULL, NULL, NULL, NULL },
	{ "Unsupported event (", PPE_PRINTED_ERROR, EOPNOTSUPP, "(", ")", NULL, NULL },
	{ "Invalid event (", PPE_PRINTED_ERROR, EINVAL, "(", ")", NULL, NULL },
	{ "AMD IBS ", PPE_PRINTED_ERROR, EINVAL, NULL, NULL, "", NULL },
	{ "No permission to enable", PPE_PRINTED_ERROR, EPERM, "enable ", " ", NULL, NULL },
	{ "observability operations is limited", PPE_PRINTED_ERROR, EACCES, NULL, NULL, NULL,
	  ONLY_WITH_PRIVILEGE },
	{ "may not have permission to collect", PPE_PRINTED_ERROR, EACCES, NULL, NULL, NULL,
	  ONLY_WITH_PRIVILEGE },
	{ "Too many events are opened", PPE_PRINTED_ERROR, EMFILE, NULL, NULL, NULL, NULL },
	{ "counters are busy", PPE_PRINTED_ERROR, EBUSY, NULL, NULL, NULL, NULL },
	{ "out-of-range profile CPU", PPE_PRINTED_ERROR, ENODEV, NULL, NULL, NULL, NULL },
	{ "load latency event alone", PPE_PRINTED_ERROR, ENODATA, NULL, NULL, "-d", NULL },
	{ "event syntax error:", PPE_PRINTED_REFUSAL, 0, "'", "'", NULL, NULL },
	{ "invalid or unsupported event:", PPE_PRINTED_REFUSAL, 0, "'", "'", NULL, NULL },
	{ "Cannot find metric or group", PPE_PRINTED_REFUSAL, 0, NULL, NULL, NULL, NULL },
	{ "does not support topdown", PPE_PRINTED_REFUSAL, 0, NULL, NULL, NULL, NULL },
	{ "Topdown requested but", PPE_PRINTED_REFUSAL, 0, NULL, NULL, NULL, NULL },
	{ "memory events not supported", PPE_PRINTED_REFUSAL, 0, NULL, NULL, NULL, NULL },
	{ "no PMU supports the memory events", PPE_PRINTED_REFUSAL, 0, NULL, NULL, NULL, NULL },
	{ "Usage: perf", PPE_PRINTED_REFUSAL, 0, NULL, NULL, NULL, NULL },
	{ "Permission error mapping pages", PPE_PRINTED_MMAP_ERROR, EPERM, NULL, NULL, "", NULL },
	{ "ailed to mmap", PPE_PRINTED_MMAP_ERROR, ERRNO_FOLLOWS, NULL, NULL, "", NULL },
};

struct output {
	struct ppe_scan scan; /* at the start of a line */
	struct ppe_log *log;
	struct ppe_logged_run *run; /* the latest, or NULL */
	struct ppe_map names, rows; /* the rows by their run and name */
	struct ppe_span removed;    /* the name in perf 7.3's line before a message */
	bool is_in_table;
	size_t words_of_prefix; /* that a CI log or the journal has put before the table's lines */
	char *line, *room;
};

static struct ppe_span span_of(const struct output *output, const char *start, const char *end)
{
	return (struct ppe_span){ start - output->log->text, end - output->log->text };
}

static void start_run(struct output *output)
{
	struct ppe_log *log = output->log;

	if (log->runs.count == MOST_RUNS)
		ppe_report_limit(&log->report, ppe_span_at(0), "commands in a paste", MOST_RUNS);
	output->run = PPE_NEW(&log->arena, struct ppe_logged_run);
	output->is_in_table = false;
	PPE_PUSH(&log->arena, &log->runs, output->run);
}

static struct ppe_observation *observe(struct output *output, enum ppe_printed kind,
				       struct ppe_span span)
{
	struct ppe_log *log = output->log;
	struct ppe_observation *seen = PPE_NEW(&log->arena, struct ppe_observation);

	if (!output->run)
		start_run(output);
	if (output->run->observations.count == MOST_OBSERVATIONS)
		ppe_report_limit(&log->report, span, "events and messages of one command",
				 MOST_OBSERVATIONS);
	*seen = (struct ppe_observation){ .kind = kind, .span = span, .share = 1 };
	PPE_PUSH(&log->arena, &output->run->observations, seen);
	ppe_log_keep(log, span);
	return seen;
}

/* In a command and the lines that continue it. Two spaces keep every offset. */
static void widen_no_break_spaces(const char *line, const char *end)
{
	for (int more = 0; more < MOST_LINES_OF_COMMAND && *end && end[-1] == '\\'; more++)
		end = ppe_line_end(end + strspn(end, "\r\n"));
	for (char *at = (char *)line; (at = memmem(at, end - at, "\u00a0", 2));)
		at[0] = at[1] = ' ';
}

static const char *next_word(const char *at, const char *end)
{
	while (at < end && *at != '`' && ppe_skip_blank(at) == at)
		at++;
	while (*at == '`' || ppe_skip_blank(at) != at)
		at = *at == '`' ? at + 1 : ppe_skip_blank(at);
	return at < end ? at : NULL;
}

/* Prose and perf's own advice name its commands too, but with no option, or with a gap for one. */
static bool is_real_command(const struct ppe_shell_command *command, const char *line,
			    const char *start)
{
	const size_t next = command->subcommand + 1;
	const char *first = next < command->words.count ? command->words.items[next] : "";

	while (start > line && ppe_is_space(start[-1]))
		start--;
	if (ppe_equal(first, "...") || *first == '[')
		return false;
	return *first == '-' || start == line || strchr("$#%>`", start[-1]) || start[-1] & 0x80;
}

static bool read_command(struct output *output, const char *line, const char *end)
{
	struct ppe_arena *arena = &output->log->arena;
	/* A prompt may touch the command. */
	const char *start = line + (*line == '$' || *line == '#');

	widen_no_break_spaces(line, end);
	for (int word = 0; start && word < MOST_WORDS_OF_PROMPT;
	     word++, start = next_word(start, end)) {
		const bool is_quoted = start > line && start[-1] == '`';
		const char *text =
			is_quoted ? ppe_strndup(arena, start, strcspn(start, "`\r\n")) : start;
		const char *after = text;
		struct ppe_shell_command command;

		if (!ppe_may_start_command(arena, text) ||
		    !ppe_read_shell_line(arena, &after, &command) ||
		    !is_real_command(&command, line, start))
			continue;
		start_run(output);
		output->run->command = command;
		output->run->start = start - output->log->text;
		output->run->text = ppe_strndup(arena, text, after - text);
		output->scan.at = start + (after - text);
		return true;
	}
	return false;
}

/* "22 (Invalid argument)", or since perf 7.0 only the words. */
static int read_errno(struct ppe_scan scan)
{
	int64_t number;

	ppe_scan_literal(&scan, "with");
	if (ppe_scan_integer(&scan, &number))
		return number > 0 && number <= LAST_ERRNO ? ppe_errno_of_linux((int)number) : 0;
	ppe_scan_past(&scan, ": ");
	return ppe_errno_named(
		ppe_trim(ppe_strndup(&scan.log->arena, scan.at, strcspn(scan.at, "\r\n"))));
}

/* `words` is where the message's own words start. The span is empty if it names no event. */
static struct ppe_span find_name(const struct output *output, const struct message *message,
				 const char *line, const char *words)
{
	struct ppe_scan scan = { output->log, line, false };
	const char *end;

	if (!message->opening)
		return output->removed;
	if (!*message->opening) {
		end = memmem(line, words - line, ": PMU", 5);
		end = end ? end : *message->words == 'e' && words > line ? words - 1 : line;
		for (scan.at = end; scan.at > line && !ppe_is_space(scan.at[-1]);)
			scan.at--;
		return span_of(output, scan.at, end);
	}
	scan.at = ppe_equal(message->opening, "The ") ? line : words;
	/* A mail may have wrapped the line. */
	if (!ppe_scan_past(&scan, message->opening) &&
	    !(*message->ends == ')' && ppe_scan_next_line(&scan) && ppe_scan_past(&scan, "(")))
		return output->removed;
	end = scan.at + strcspn(scan.at, ppe_sprintf(&output->log->arena, "%s\r\n", message->ends));
	return span_of(output, scan.at, end);
}

/* perf follows a syntax error with its usage, and once followed EPERM with the advice for EACCES.
 */
static bool repeats(const struct output *output, const struct message *message)
{
	for (size_t i = 0; output->run && i < output->run->observations.count; i++) {
		const struct ppe_observation *seen = output->run->observations.items[i];

		if (seen->kind == message->kind &&
		    (seen->kind != PPE_PRINTED_ERROR ||
		     (!message->opening &&
		      (seen->error == EPERM || seen->error == message->error))))
			return true;
	}
	return false;
}

/* It looks for the messages of the kinds from `first` on. */
static bool read_message(struct output *output, const char *line, enum ppe_printed first)
{
	for (const struct message *message = messages; message < messages + PPE_COUNT(messages);
	     message++) {
		struct ppe_scan scan = { output->log, line, false };
		struct ppe_observation *seen;
		struct ppe_span name;
		const char *words;

		words = message->kind < first ? NULL : ppe_scan_past(&scan, message->words);
		if (!words)
			continue;
		if (repeats(output, message))
			return true;
		name = find_name(output, message, line, words);
		seen = observe(output, message->kind,
			       name.end > name.start ? name : span_of(output, words, scan.at));
		if (name.end > name.start)
			seen->name =
				ppe_strndup(&output->log->arena, output->log->text + name.start,
					    name.end - name.start);
		seen->error = message->error == ERRNO_FOLLOWS ? read_errno(scan) : message->error;
		seen->option = message->option;
		seen->usual = message->usual;
		output->removed = ppe_span_at(0);
		output->log->has_older_messages |= message == &messages[0];
		output->log->has_newer_messages |= message == &messages[1];
		return true;
	}
	return false;
}

/* Outside a table, a number and a word may be anything. */
static bool is_surely_a_count(const struct output *output, const struct ppe_count_line *row)
{
	struct ppe_arena *arena = &output->log->arena;
	const struct ppe_printed_name name = ppe_split_printed_name(arena, row->name);

	return *row->number == '<' || ppe_name_in(&ppe_software_names, name.event) ||
	       ppe_name_in(&ppe_hardware_names, name.event) ||
	       (output->run && output->run->is_of_stat && !output->run->has_ended);
}

/* All the rows of one name, for each CPU or interval, are one observation. */
static void take_row(struct output *output, const struct ppe_count_line *row, const char *line,
		     const char *end)
{
	struct ppe_arena *arena = &output->log->arena;
	const char *name = memmem(line, end - line, row->name, strlen(row->name));
	const char *number = memmem(line, end - line, row->number, strlen(row->number));
	struct ppe_observation **seen;

	if (!output->run)
		start_run(output);
	seen = (struct ppe_observation **)ppe_map_at(
		arena, &output->rows,
		(struct ppe_key){
			(uintptr_t)output->run,
			ppe_intern(arena, &output->names, row->name, strlen(row->name) + 1), 0 });
	if (!*seen) {
		*seen = observe(output, PPE_PRINTED_ROW,
				name ? span_of(output, name, name + strlen(row->name)) :
				       span_of(output, line, line));
		(*seen)->name = ppe_strdup(arena, row->name);
		ppe_log_keep(output->log, span_of(output, number ? number : end, end));
	}
	output->run->is_of_stat = output->run->has_opened = true;
	(*seen)->is_unsupported |= ppe_after(row->number, "<not s") != NULL;
	(*seen)->was_not_counted |= ppe_after(row->number, "<not c") != NULL;
	(*seen)->was_counted |= *row->number != '<';
	(*seen)->is_above_zero |= *row->number != '<' && row->value != 0;
	if (*row->number != '<' && row->run_share > 0 && row->run_share / 100 < (*seen)->share)
		(*seen)->share = row->run_share / 100;
}

static void read_row(struct output *output, const char *line, const char *end)
{
	struct ppe_count_line row;

	for (size_t i = 0; line && output->is_in_table && i < output->words_of_prefix; i++)
		line = next_word(line, end);
	if (!line || end - line >= PPE_LONGEST_COUNT_LINE)
		return;
	memcpy(output->line, line, end - line);
	output->line[end - line] = '\0';
	ppe_strip_markup(output->line);
	row = ppe_read_text_line(output->line, true, output->room);
	if (row.kind == PPE_LINE_FOOTER && output->run) {
		output->is_in_table = false;
		output->run->has_ended = true;
	} else if (row.kind == PPE_LINE_COUNT &&
		   (output->is_in_table || is_surely_a_count(output, &row))) {
		take_row(output, &row, line, end);
	}
}

static void start_table(struct output *output, const char *line, const char *header,
			struct ppe_scan after)
{
	if (!output->run || output->run->has_ended || output->is_in_table)
		start_run(output);
	output->run->is_of_stat = output->run->has_opened = output->is_in_table = true;
	output->run->header = span_of(output, header, after.at);
	output->run->is_system_wide =
		ppe_scan_literal(&after, "'system wide") || ppe_scan_literal(&after, "'CPU(s)");
	for (output->words_of_prefix = 0; line && line < header; output->words_of_prefix++)
		line = next_word(line, header);
}

/* The line under a syntax error. */
static void take_missing_pmu(struct output *output, const char *name)
{
	const size_t count = output->run ? output->run->observations.count : 0;
	struct ppe_observation *seen = count ? output->run->observations.items[count - 1] : NULL;

	if (seen && seen->kind == PPE_PRINTED_REFUSAL)
		seen->missing_pmu = ppe_strndup(&output->log->arena, name, strcspn(name, "'\r\n"));
}

static void read_line(struct output *output)
{
	struct ppe_scan scan = output->scan;
	const char *line, *end, *header;

	ppe_scan_margin(&scan);
	line = scan.at;
	end = ppe_line_end(line);
	header = output->log->calls.count ? NULL :
					    ppe_scan_past(&scan, "Performance counter stats for");
	if (header) {
		start_table(output, line, header, scan);
	} else if (ppe_scan_past(&scan, "Failure to open event '")) {
		output->removed = span_of(output, scan.at, scan.at + strcspn(scan.at, "'\r\n"));
		output->log->has_newer_messages = true;
	} else if (ppe_scan_past(&scan, "Cannot find PMU `") ||
		   ppe_scan_past(&scan, "Unable to find PMU or event on a PMU of '")) {
		take_missing_pmu(output, scan.at);
	} else if (ppe_scan_past(&scan, "perf record: Captured and wrote")) {
		if (output->run)
			output->run->has_opened = output->run->has_ended = true;
	} else if (output->log->calls.count) {
		read_message(output, line, PPE_PRINTED_MMAP_ERROR);
	} else if (!read_message(output, line, PPE_PRINTED_ROW) &&
		   !(memmem(line, end - line, "perf", 4) && read_command(output, line, end))) {
		read_row(output, line, end);
	}
}

void ppe_read_perf_output(struct ppe_log *log)
{
	struct output output = { .scan = { .log = log, .at = log->text },
				 .log = log,
				 .line = ppe_alloc(&log->arena, PPE_LONGEST_COUNT_LINE),
				 .room = ppe_alloc(&log->arena, PPE_LONGEST_COUNT_LINE + 64) };
	size_t kept = 0;

	do
		read_line(&output);
	while (ppe_scan_next_line(&output.scan));
	/* Beside a command that went wrong, the others are only the writer's remarks. */
	for (size_t i = 0; i < log->runs.count; i++)
		if (log->runs.items[i]->observations.count)
			log->runs.items[kept++] = log->runs.items[i];
		else if (log->runs.items[i]->header.end)
			ppe_report(&log->report, PPE_CODE_LOG_DAMAGED, log->runs.items[i]->header,
				   "no count can be read in this table");
	log->runs.count = kept ? kept : log->runs.count;
}
