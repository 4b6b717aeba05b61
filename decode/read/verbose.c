/*
 * A block of fields under "perf_event_attr:", and then a line for each call that uses it. To name
 * a config, perf 7.3 may probe the kernel, and so print other blocks in the middle of one.
 */
#include "base/text.h"
#include "decode/read/read.h"

#include <limits.h>

static const struct ppe_log_format format = {
	.writer = "the log",
	.between_fields = "\n  ",
	.before_value = " ",
	.how_to_see_all = "paste each block whole, or use strace -v, which shows more",
};

#define BEFORE_CONFIG (PPE_FIELD_BIT(PPE_ATTR_TYPE) | PPE_FIELD_BIT(PPE_ATTR_OWN_SIZE))

struct block {
	struct ppe_logged_attr *attr;
	bool is_open; /* no rule of dashes has ended it */
	bool was_ended, has_calls, opened;
	uint64_t unread; /* the fields that lines name, but that could not be read from them */
};

struct verbose {
	struct ppe_scan scan;
	PPE_VECTOR(struct block *) blocks;
	struct block *current;
	struct block *interrupted;	 /* the latest before it that has had no call */
	struct ppe_logged_call *waiting; /* for its answer */
	int64_t group_fd;
	bool is_skipping;    /* the latest call was left out */
	size_t prefix_words; /* that a CI log, the journal or cat -n has put before the block */
	struct ppe_descriptors descriptors;
};

static struct ppe_span line_span(const struct ppe_scan *line)
{
	return (struct ppe_span){ ppe_scan_offset(line), ppe_line_end(line->at) - line->log->text };
}

static void start_block(struct verbose *verbose, const struct ppe_scan *line)
{
	struct block *block = PPE_NEW(&line->log->arena, struct block);

	block->attr = ppe_start_attr(line, &format);
	block->attr->span = line_span(line);
	block->is_open = true;
	if (verbose->current && !verbose->current->has_calls)
		verbose->interrupted = verbose->current;
	verbose->current = block;
	PPE_PUSH(&line->log->arena, &verbose->blocks, block);
}

static bool is_field_line(struct ppe_scan *scan, struct ppe_field_name *name, bool in_block)
{
	struct ppe_scan rest;

	if (!ppe_scan_field_name(scan, name) || (name->field < 0 && !in_block) ||
	    ppe_is_word_character(*scan->at))
		return false;
	rest = *scan;
	if (ppe_scan_value(&rest, name->field).status && name->field < 0)
		return false;
	ppe_scan_blanks(&rest);
	return rest.at != scan->at && (*rest.at == '(' || rest.at == ppe_line_end(rest.at));
}

static bool is_at_word(const struct ppe_scan *scan)
{
	return scan->at == scan->log->text || !ppe_is_word_character(scan->at[-1]);
}

/* Goes on to the next blank. False at the end of the line. */
static bool pass_prefix_word(struct ppe_scan *scan)
{
	const char *start;

	ppe_scan_margin(scan);
	start = scan->at;
	scan->at += strcspn(start, " \t\r\n");
	return scan->at != start;
}

static size_t count_words(struct ppe_scan scan, const char *end)
{
	size_t count = 0;

	for (ppe_scan_margin(&scan); scan.at < end && pass_prefix_word(&scan);
	     ppe_scan_margin(&scan))
		count++;
	return count;
}

/* A prefix need not have as many words on each line, so a field that is known may be anywhere. */
static bool find_field(struct verbose *verbose, struct ppe_scan line, struct ppe_field_name *name)
{
	enum { MOST_PREFIX_WORDS = 32 };
	const bool in_block = verbose->current && verbose->current->is_open;
	const size_t last = verbose->prefix_words || !verbose->current ? MOST_PREFIX_WORDS : 0;

	for (size_t passed = 0; passed <= last; passed++) {
		ppe_scan_margin(&line);
		verbose->scan = line;
		if (is_field_line(&verbose->scan, name,
				  in_block && passed == verbose->prefix_words) &&
		    (passed == verbose->prefix_words || !passed || in_block ||
		     (!verbose->current && name->field == PPE_ATTR_TYPE))) {
			verbose->prefix_words = verbose->current ? verbose->prefix_words : passed;
			return true;
		}
		if (!pass_prefix_word(&line))
			break;
	}
	return false;
}

/* perf leaves out a field that is 0, so one whose line cannot be read must not pass for absent. */
static void note_unread_fields(struct block *block, struct ppe_scan line)
{
	for (const char *end = ppe_line_end(line.at); line.at < end; line.at++) {
		struct ppe_scan rest = line;
		struct ppe_field_name name;

		if ((*line.at != '{' && !(ppe_is_word_character(*line.at) && is_at_word(&line))) ||
		    !ppe_scan_field_name(&rest, &name) || name.field < 0)
			continue;
		ppe_scan_blanks(&rest);
		if (rest.at == end || ppe_is_digit(*rest.at) ||
		    (*rest.at >= 'A' && *rest.at <= 'Z'))
			block->unread |= PPE_FIELD_BIT(name.field);
	}
}

/* Reports a block that would be taken for another event. */
static bool check_block(struct ppe_log *log, const struct block *block)
{
	const uint64_t needed = PPE_FIELD_BIT(PPE_ATTR_TYPE) | PPE_FIELD_BIT(PPE_ATTR_CONFIG);

	if (block->attr->seen && !(block->unread & ~block->attr->seen & needed))
		return true;
	ppe_report(&log->report, PPE_CODE_LOG_DAMAGED, block->attr->span,
		   "the type or the config of this attr cannot be read, so it is left out");
	return false;
}

static bool can_take(const struct block *block, const struct ppe_field_name *name)
{
	return block &&
	       (name->field < 0 || name->bit || !(block->attr->seen & PPE_FIELD_BIT(name->field)));
}

static void read_field(struct verbose *verbose, const struct ppe_scan *line,
		       const struct ppe_field_name *name)
{
	struct ppe_report *report = &line->log->report;
	struct block *block = verbose->current;

	if (!block && name->field == PPE_ATTR_TYPE) {
		start_block(verbose, line);
	} else if (!block || !block->is_open || !can_take(block, name)) {
		if (!block || !can_take(verbose->interrupted, name)) {
			ppe_report(report, PPE_CODE_LOG_DAMAGED, line_span(line),
				   "this %s belongs to no attr that the log shows, and is left out",
				   name->word);
			return;
		}
		if (name->field != PPE_ATTR_CONFIG ||
		    verbose->interrupted->attr->seen & ~BEFORE_CONFIG)
			ppe_report(
				report, PPE_CODE_LOG_DAMAGED, line_span(line),
				"two attrs were printed at once; this %s is taken to go on with the earlier",
				name->word);
		verbose->current = verbose->interrupted;
		verbose->current->is_open = true;
		verbose->interrupted = block->has_calls ? NULL : block;
	}
	ppe_read_field_value(&verbose->scan, verbose->current->attr, name);
}

static void finish_call(struct verbose *verbose)
{
	if (verbose->waiting)
		ppe_log_follow_group_fd(&verbose->descriptors, verbose->waiting, verbose->group_fd);
	verbose->waiting = NULL;
}

static void read_descriptor(struct verbose *verbose)
{
	struct ppe_logged_call *call = verbose->waiting;
	int64_t fd;

	if (!call || !ppe_scan_literal(&verbose->scan, "=") ||
	    !ppe_scan_integer(&verbose->scan, &fd) || fd < 0)
		return;
	call->answer = PPE_OPENED;
	verbose->current->opened = true;
	finish_call(verbose);
	ppe_log_opened(verbose->scan.log, &verbose->descriptors, call, fd);
}

static bool scan_argument(struct ppe_scan *scan, const char *name, int64_t *value)
{
	return ppe_scan_literal(scan, name) && ppe_scan_integer(scan, value);
}

/* " pid 100  cpu -1  group_fd -1  flags 0x8 = 3" */
static void read_call(struct verbose *verbose, const struct ppe_scan *line)
{
	struct ppe_scan *scan = &verbose->scan;
	struct ppe_logged_call *call;
	int64_t pid, cpu, flags = 0;

	finish_call(verbose);
	if (!verbose->current || !scan_argument(scan, "pid", &pid) ||
	    !scan_argument(scan, "cpu", &cpu) ||
	    !scan_argument(scan, "group_fd", &verbose->group_fd)) {
		ppe_report(&scan->log->report, PPE_CODE_LOG_DAMAGED, line_span(line),
			   "%s, so it is left out",
			   verbose->current ? "this call's arguments are damaged" :
					      "the log starts after this call's attr");
		return;
	}
	scan_argument(scan, "flags", &flags);
	verbose->current->is_open = false;
	verbose->current->has_calls = verbose->current->was_ended = true;
	verbose->is_skipping = !check_block(scan->log, verbose->current);
	if (verbose->is_skipping)
		return;
	call = verbose->waiting = ppe_log_add_call(scan->log, verbose->current->attr);
	call->position = ppe_scan_offset(line);
	call->has_arguments = true;
	call->arguments =
		(struct ppe_arguments){ .pid = (int)pid, .cpu = (int)cpu, .flags = flags };
	read_descriptor(verbose);
}

static void read_failure(struct verbose *verbose, const struct ppe_scan *line)
{
	struct ppe_log *log = line->log;
	int64_t error;

	if (!ppe_scan_integer(&verbose->scan, &error) || error >= 0 || error < -INT_MAX)
		return;
	/* People often leave out the line with the arguments. */
	if (!verbose->waiting && verbose->current && !verbose->current->has_calls) {
		verbose->current->has_calls = true;
		if (!check_block(log, verbose->current))
			return;
		verbose->waiting = ppe_log_add_call(log, verbose->current->attr);
		verbose->waiting->group_unknown = true;
		verbose->group_fd = -1;
	}
	if (verbose->waiting)
		ppe_log_failed(log, verbose->waiting, ppe_errno_of_linux((int)-error));
	else if (!verbose->is_skipping)
		ppe_report(&log->report, PPE_CODE_LOG_DAMAGED, line_span(line),
			   "the log does not show which call this answers");
	finish_call(verbose);
}

static void read_line(struct verbose *verbose)
{
	struct ppe_scan *scan = &verbose->scan, line, past_prefix;
	struct block *block = verbose->current;
	struct ppe_field_name name;

	ppe_scan_margin(scan);
	line = past_prefix = *scan;
	for (size_t i = 0; i < verbose->prefix_words && pass_prefix_word(&past_prefix); i++)
		ppe_scan_margin(&past_prefix);
	if (ppe_scan_past(scan, "perf_event_attr:")) {
		verbose->prefix_words = count_words(line, scan->at - strlen("perf_event_attr:"));
		start_block(verbose, &line);
	} else if (ppe_scan_past(scan, "sys_perf_event_open:")) {
		read_call(verbose, &line);
	} else if (ppe_scan_past(scan, "sys_perf_event_open failed, error")) {
		read_failure(verbose, &line);
	} else if (ppe_scan_past(scan, "Using CPUID ")) {
		ppe_log_set_cpuid(scan->log, ppe_scan_text(scan, ""), line_span(&line));
	} else if (*line.at == '=' || *past_prefix.at == '=') {
		*scan = *line.at == '=' ? line : past_prefix;
		read_descriptor(verbose);
	} else if (block && (ppe_scan_literal(scan, "---") || ppe_scan_past(scan, "----------"))) {
		block->is_open = false;
		block->was_ended = true;
	} else if (find_field(verbose, line, &name)) {
		read_field(verbose, &line, &name);
	} else if (block && block->is_open) {
		note_unread_fields(block, line);
	}
}

/* From perf's first word on, so that a prefix is left out. */
static void keep_line(const struct ppe_scan line)
{
	static const char *const starts[] = { "perf_event_attr:", "sys_perf_event_open",
					      "----------" };

	for (size_t i = 0; i < PPE_COUNT(starts); i++) {
		struct ppe_scan scan = line;

		if (!ppe_scan_past(&scan, starts[i]))
			continue;
		scan.at -= strlen(starts[i]);
		ppe_log_keep(scan.log, line_span(&scan));
	}
}

static void finish_block(struct ppe_log *log, const struct block *block)
{
	struct ppe_logged_attr *attr = block->attr;

	if ((!attr->seen && !block->unread) || !check_block(log, block))
		return;
	ppe_log_leave_out(attr, block->unread);
	if (!block->was_ended)
		ppe_log_leave_out(attr, ppe_log_later_fields(attr));
	ppe_log_leave_out(attr, PPE_LATE_CONFIG_WORDS);
	ppe_log_take_pmu_names(log, attr, block->opened);
	if (!block->has_calls)
		ppe_log_add_call(log, attr)->group_unknown = true;
}

void ppe_read_perf_verbose(struct ppe_log *log)
{
	struct verbose verbose = { .scan = { .log = log, .at = log->text } };

	if (!strstr(log->text, "perf_event_attr:") && !strstr(log->text, "sys_perf_event_open:") &&
	    !strstr(log->text, "sys_perf_event_open failed"))
		return;
	do {
		keep_line(verbose.scan);
		read_line(&verbose);
	} while (ppe_scan_next_line(&verbose.scan));
	finish_call(&verbose);
	for (size_t i = 0; i < verbose.blocks.count; i++)
		finish_block(log, verbose.blocks.items[i]);
}
