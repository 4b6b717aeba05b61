/*
 * perf_event_open({FIELDS}, pid, cpu, group_fd, flags) = ANSWER. With -f, another thread may break
 * a call in two at any point: "<unfinished ...>", and later "<... perf_event_open resumed>".
 */
#include "decode/read/readers.h"

#include "base/errno-name.h"
#include "base/text.h"
#include "decode/read/field.h"

static const struct ppe_log_format format = {
	.writer = "strace",
	.between_fields = ", ",
	.before_value = "=",
	.how_to_see_all = "run strace with -v; it shows only the fields that its version knows",
};

struct unanswered {
	struct ppe_logged_call *call;
	int64_t group_fd;
};

struct trace {
	struct ppe_scan scan;
	int64_t process;	   /* of this line, or 0 */
	struct ppe_map unanswered; /* by process */
	struct ppe_descriptors descriptors;
	size_t pointers; /* calls that show only their attr's address */
	struct ppe_span first_pointer;
};

/* "[pid 12] " on a terminal, and "12 " in a file. A time has a colon or a point after its digits.
 */
static int64_t read_process(struct ppe_scan scan)
{
	bool in_brackets = ppe_scan_literal(&scan, "[pid");
	int64_t process;

	return ppe_scan_integer(&scan, &process) &&
			       (in_brackets || *scan.at == ' ' || *scan.at == '<') ?
		       process :
		       0;
}

static struct unanswered *unanswered_of(struct trace *trace)
{
	return ppe_map_entry(&trace->scan.log->arena, &trace->unanswered,
			     (struct ppe_key){ .a = trace->process }, sizeof(struct unanswered));
}

/* Without -v, strace prints the flags that are set and precise_ip. Old versions stop at config. */
static uint64_t fields_behind_dots(const struct ppe_logged_attr *attr)
{
	if (!(attr->seen & PPE_FIELD_BIT(PPE_ATTR_PRECISE_IP)))
		return ppe_attr_fields_from(0);
	return ppe_log_later_fields(attr) & ppe_attr_fields_from(PPE_FLAGS_END);
}

/* -y adds what a descriptor stands for. */
static bool scan_argument(struct ppe_scan *scan, int64_t *value)
{
	if (!ppe_scan_literal(scan, ",") || !ppe_scan_integer(scan, value))
		return false;
	if (*scan->at == '<')
		ppe_scan_past(scan, ">");
	return true;
}

static void read_answer(struct trace *trace)
{
	struct unanswered *waiting = unanswered_of(trace);
	struct ppe_logged_call *call = waiting->call;
	struct ppe_scan scan = trace->scan;
	char name[PPE_LONGEST_WORD + 1];
	int64_t answer;

	scan.joins_lines = true;
	if (!call || !ppe_scan_literal(&scan, ")") || !ppe_scan_literal(&scan, "=") ||
	    !ppe_scan_integer(&scan, &answer))
		return;
	if (answer >= 0) {
		call->answer = PPE_OPENED;
	} else if (ppe_scan_word(&scan, name)) {
		call->answer = PPE_FAILED;
		call->error = ppe_errno_named(name);
		call->error_name = ppe_strdup(&scan.log->arena, name);
	}
	ppe_log_follow_group_fd(scan.log, &trace->descriptors, call, waiting->group_fd);
	if (answer >= 0)
		ppe_log_opened(scan.log, &trace->descriptors, call, answer);
	waiting->call = NULL;
	trace->scan.at = scan.at;
}

static void read_arguments(struct trace *trace, struct ppe_scan *scan, struct ppe_logged_call *call)
{
	int64_t pid, cpu, group_fd = -1;

	call->has_arguments = scan_argument(scan, &pid) && scan_argument(scan, &cpu) &&
			      scan_argument(scan, &group_fd);
	if (call->has_arguments)
		call->arguments = (struct ppe_arguments){ .pid = (int)pid, .cpu = (int)cpu };
	if (call->has_arguments && ppe_scan_literal(scan, ","))
		call->arguments.flags = ppe_scan_value(scan, PPE_FLAGS_ARGUMENT).number;
	/* Until the answer comes, it is not known to have joined its group. */
	call->group_unknown = !call->has_arguments || group_fd != -1;
	*unanswered_of(trace) = (struct unanswered){ call, group_fd };
}

static void read_call(struct trace *trace)
{
	struct ppe_scan scan = trace->scan;
	struct ppe_logged_attr *attr;
	struct ppe_logged_call *call;
	bool is_whole;

	scan.joins_lines = true;
	ppe_scan_blanks(&scan);
	attr = ppe_start_attr(&scan, &format);
	ppe_scan_literal(&scan, "{");
	is_whole = ppe_read_field_list(&scan, attr, "=");
	if (is_whole && !ppe_scan_literal(&scan, "}")) {
		is_whole = false;
		ppe_forget_last_field(attr);
	}
	if (!is_whole) {
		bool has_dots = ppe_scan_literal(&scan, ",") && ppe_scan_literal(&scan, "...");

		ppe_log_leave_out(attr,
				  has_dots ? fields_behind_dots(attr) : ppe_log_later_fields(attr));
		if (!ppe_scan_literal(&scan, "}"))
			ppe_scan_past(&scan, "}");
	}
	attr->span.end = ppe_scan_offset(&scan);
	trace->scan.at = scan.at;
	if (!(attr->seen & PPE_FIELD_BIT(PPE_ATTR_TYPE)) ||
	    attr->unknown & PPE_FIELD_BIT(PPE_ATTR_CONFIG)) {
		ppe_report(&scan.log->report, PPE_CODE_LOG_DAMAGED, attr->span,
			   "this attr ends before its config, so it is left out");
		return;
	}
	call = ppe_log_add_call(scan.log, attr);
	call->process = trace->process;
	read_arguments(trace, &scan, call);
	trace->scan.at = scan.at;
	read_answer(trace);
}

/* The scan is after "perf_event_open(" or "resumed>". */
static void read_rest(struct trace *trace)
{
	struct ppe_scan ahead = trace->scan;
	uint32_t start = ppe_scan_offset(&ahead);

	ahead.joins_lines = true;
	if (ppe_scan_literal(&ahead, "{")) {
		read_call(trace);
	} else if (ppe_scan_literal(&ahead, "0x") || ppe_scan_literal(&ahead, "NULL")) {
		ppe_scan_text(&ahead, ",");
		if (!trace->pointers++)
			trace->first_pointer = (struct ppe_span){ start, ppe_scan_offset(&ahead) };
		trace->scan.at = ahead.at;
	} else {
		read_answer(trace);
	}
}

static void report_pointers(const struct trace *trace, bool found_attrs)
{
	struct ppe_report *report = &trace->scan.log->report;
	struct ppe_finding *finding =
		found_attrs ?
			ppe_report(
				report, PPE_CODE_ATTR_INCOMPLETE, trace->first_pointer,
				"calls that show only the address of their attr are left out: %zu",
				trace->pointers) :
			ppe_report(report, PPE_CODE_NO_ATTR, trace->first_pointer,
				   "no attr in this text: strace printed only its address");

	ppe_report_help(report, finding,
			"run strace -f -v -e perf_event_open, without -e raw or -e verbose=none; "
			"if the address stays, strace could not read the attr there");
}

void ppe_read_strace(struct ppe_log *log)
{
	struct trace trace = { .scan = { .log = log, .at = log->text } };
	struct ppe_scan *scan = &trace.scan;
	size_t earlier = log->calls.count;

	do {
		ppe_scan_margin(scan);
		trace.process = read_process(*scan);
		while (!log->report.stopped && ppe_scan_past(scan, "perf_event_open")) {
			struct ppe_scan ahead = *scan;

			ahead.joins_lines = true;
			if (!ppe_scan_literal(&ahead, "(") && !ppe_scan_literal(&ahead, "resumed>"))
				continue;
			scan->at = ahead.at;
			read_rest(&trace);
		}
	} while (ppe_scan_next_line(scan));
	if (trace.pointers)
		report_pointers(&trace, log->calls.count > earlier);
}
