/* Reads an attr's fields, in a tool's list or as a person writes them. */
#include "base/text.h"
#include "decode/read/read.h"

struct ppe_logged_attr *ppe_start_attr(const struct ppe_scan *scan,
				       const struct ppe_log_format *format)
{
	struct ppe_logged_attr *attr = PPE_NEW(&scan->log->arena, struct ppe_logged_attr);

	attr->format = format;
	attr->span = attr->fields_span = ppe_span_at(ppe_scan_offset(scan));
	return attr;
}

bool ppe_scan_field_name(struct ppe_scan *scan, struct ppe_field_name *name)
{
	static const char *const aux_actions[] = { "aux_start_paused", "aux_pause", "aux_resume" };
	struct ppe_scan ahead = *scan;
	char other[PPE_LONGEST_WORD + 1];
	bool is_union;

	ppe_scan_blanks(&ahead);
	name->start = ppe_scan_offset(&ahead);
	is_union = ppe_scan_literal(&ahead, "{");
	if (!ppe_scan_word(&ahead, name->word) ||
	    (is_union && !(ppe_scan_literal(&ahead, ",") && ppe_scan_word(&ahead, other) &&
			   ppe_scan_literal(&ahead, "}"))))
		return false;
	name->field = ppe_attr_field_named(name->word);
	name->bit = 0;
	for (size_t i = 0; i < PPE_COUNT(aux_actions); i++) {
		if (ppe_equal(name->word, aux_actions[i])) {
			name->field = PPE_ATTR_AUX_ACTION;
			name->bit = 1U << i;
		}
	}
	*scan = ahead;
	return true;
}

/* As in "0x2 (PERF_COUNT_SW_PAGE_FAULTS)". */
static const char *read_label(struct ppe_scan *scan)
{
	enum { LONGEST_LABEL = 400 };
	struct ppe_scan ahead = *scan;
	const char *end;

	if (!ppe_scan_literal(&ahead, "("))
		return NULL;
	end = memchr(ahead.at, ')', strnlen(ahead.at, LONGEST_LABEL));
	if (!end || (!scan->joins_lines && end > ppe_line_end(ahead.at)))
		return NULL;
	scan->at = end + 1;
	return ppe_strndup(&scan->log->arena, ahead.at, end - ahead.at);
}

static void report_value(struct ppe_log *log, const struct ppe_field_name *name,
			 struct ppe_scanned_value value)
{
	const char *text =
		ppe_clipped(&log->arena, ppe_strndup(&log->arena, log->text + value.span.start,
						     value.span.end - value.span.start));
	unsigned int width = name->bit ? 1 : ppe_attr_field_width(name->field);

	if (value.status == PPE_VALUE_TOO_BIG)
		ppe_report(&log->report, PPE_CODE_BAD_ATTR, value.span,
			   "%s does not fit in %s, which has %u bit%s", text, name->word, width,
			   width == 1 ? "" : "s");
	else
		ppe_report(&log->report, PPE_CODE_BAD_ATTR, value.span,
			   "expected a 64-bit number or one of the kernel's constants%s%s%s",
			   *text ? ", not '" : "", text, *text ? "'" : "");
}

static void store(struct ppe_log *log, struct ppe_logged_attr *attr,
		  const struct ppe_field_name *name, struct ppe_scanned_value value)
{
	unsigned int width = name->bit ? 1 : ppe_attr_field_width(name->field);

	if (!value.status && width < 64 && value.number >> width)
		value.status = PPE_VALUE_TOO_BIG;
	/* Without its type or its config, it would be taken for another event. */
	if (value.status == PPE_VALUE_TOO_BIG || (value.status && name->field <= PPE_ATTR_BP_TYPE))
		report_value(log, name, value);
	else if (value.status)
		attr->unknown |= PPE_FIELD_BIT(name->field);
	attr->seen |= PPE_FIELD_BIT(name->field);
	if (name->bit)
		value.number = ppe_attr_get(&attr->attr, name->field) | value.number * name->bit;
	ppe_attr_set(&attr->attr, name->field, value.number);
}

/* strace shows flags that it does not know as "__reserved_1=0x1", then "Bits 63..38". */
static bool store_newer_flags(const struct ppe_scan *scan, struct ppe_logged_attr *attr,
			      uint64_t bits)
{
	enum { COMMENT_ROOM = 32 };
	struct ppe_scan range = { scan->log,
				  memmem(scan->at, strnlen(scan->at, COMMENT_ROOM), "63..", 4),
				  false };
	int64_t first;

	if (!range.at || !ppe_scan_literal(&range, "63..") || !ppe_scan_integer(&range, &first) ||
	    first < 0 || first > 63)
		return false;
	for (enum ppe_attr_field_id field = 0; field < PPE_ATTR_FIELD_COUNT; field++) {
		unsigned int start = ppe_attr_field_start(field);

		if (start >= PPE_FLAGS_BIT + first && start < PPE_FLAGS_END)
			ppe_attr_set(&attr->attr, field, bits >> (start - PPE_FLAGS_BIT - first));
	}
	return true;
}

void ppe_read_field_value(struct ppe_scan *scan, struct ppe_logged_attr *attr,
			  const struct ppe_field_name *name)
{
	bool negative = name->field == PPE_ATTR_CLOCKID && ppe_scan_literal(scan, "-");
	struct ppe_scanned_value value = ppe_scan_value(scan, name->field);
	const char *label;

	if (negative)
		value.number = (uint32_t)-value.number;
	/* strace shows the size that the kernel wrote back with E2BIG. */
	if (ppe_scan_literal(scan, "=>"))
		ppe_scan_value(scan, name->field);
	label = read_label(scan);
	if (name->field == PPE_ATTR_TYPE)
		attr->type_label = label;
	if (name->field == PPE_ATTR_CONFIG)
		attr->config_label = label;
	if (name->field < 0)
		attr->has_newer_fields |= value.number || value.status;
	else if (name->field != PPE_ATTR_RESERVED_1 || !store_newer_flags(scan, attr, value.number))
		store(scan->log, attr, name, value);
	if (attr->fields_span.start == attr->fields_span.end)
		attr->fields_span.start = name->start;
	attr->span.end = attr->fields_span.end = ppe_scan_offset(scan);
}

bool ppe_read_field_list(struct ppe_scan *scan, struct ppe_logged_attr *attr, const char *sign)
{
	struct ppe_scan ahead = *scan;
	struct ppe_field_name name;

	ahead.joins_lines = true;
	do {
		const char *before = ahead.at;
		bool on_new_line;

		if (!ppe_scan_field_name(&ahead, &name))
			return false;
		on_new_line = memchr(before, '\n', ahead.at - before) ||
			      memchr(before, '\r', ahead.at - before);
		/* The next line may be another event's, and not the rest of this one. */
		if ((on_new_line && name.field < 0) || !ppe_scan_literal(&ahead, sign))
			return false;
		ppe_read_field_value(&ahead, attr, &name);
		attr->last_listed = name.field;
		scan->at = ahead.at;
	} while (ppe_scan_literal(&ahead, ","));
	return true;
}

void ppe_forget_last_field(struct ppe_logged_attr *attr)
{
	if (attr->last_listed < 0)
		return;
	attr->unknown |= PPE_FIELD_BIT(attr->last_listed);
	ppe_attr_set(&attr->attr, attr->last_listed, 0);
}

/* As "cd" or "cd, size: 136" does, where a terminal has cut "config: 0x1cd" in two. */
static bool next_line_goes_on(struct ppe_scan scan, const char *sign)
{
	struct ppe_field_name name;
	size_t digits;

	ppe_scan_next_line(&scan);
	ppe_scan_margin(&scan);
	digits = strspn(scan.at, "x0123456789abcdef");
	if (digits && scan.at + digits == ppe_line_end(scan.at))
		return true;
	while (ppe_is_word_character(*scan.at) || *scan.at == '|')
		scan.at++;
	if (ppe_scan_literal(&scan, "("))
		ppe_scan_past(&scan, ")");
	return ppe_scan_literal(&scan, ", ") && ppe_scan_field_name(&scan, &name) &&
	       name.field >= 0 && ppe_scan_literal(&scan, sign);
}

bool ppe_read_line_of_fields(struct ppe_scan *scan, struct ppe_logged_attr *attr, const char *sign)
{
	bool is_whole = ppe_read_field_list(scan, attr, sign);
	struct ppe_scan rest = *scan;

	/* A quotation may close after the last value. */
	rest.at += strspn(rest.at, "`'\"");
	if (is_whole && (!ppe_scan_is_at_line_end(rest) || next_line_goes_on(rest, sign))) {
		is_whole = false;
		ppe_forget_last_field(attr);
	}
	if (!is_whole)
		ppe_log_leave_out(attr, ppe_log_later_fields(attr));
	ppe_log_leave_out(attr, PPE_LATE_CONFIG_WORDS);
	if (!(attr->unknown & PPE_FIELD_BIT(PPE_ATTR_CONFIG)))
		return true;
	ppe_report(&scan->log->report, PPE_CODE_LOG_DAMAGED,
		   (struct ppe_span){ attr->span.start, ppe_scan_offset(scan) },
		   "this event's line breaks off before the end of its config, so it is left out");
	return false;
}

static const struct ppe_log_format format = {
	.writer = "the text",
	.between_fields = ", ",
	.before_value = "=",
	.how_to_see_all = "write each value as a number",
};

/* Between slashes, `config=` is a term of an event string. */
static bool is_event_string(const char *text)
{
	return strchr(text, '/') && !strstr(text, ": ") && !strstr(text, "/*") &&
	       !strpbrk(text, "(;");
}

/* Prose has words such as "task" and "size" before a number too. */
static bool pass_sign(struct ppe_scan *scan, int field)
{
	if (ppe_scan_literal(scan, "=") || ppe_scan_literal(scan, ":"))
		return true;
	ppe_scan_blanks(scan);
	return ppe_is_digit(*scan->at) && field < PPE_ATTR_OWN_SIZE;
}

/* The other fields are words that any text may have. */
static void finish_attr(struct ppe_log *log, const struct ppe_logged_attr *attr)
{
	if (attr && attr->seen & (PPE_FIELD_BIT(PPE_ATTR_BP_TYPE + 1) - 1))
		ppe_log_add_call(log, attr)->group_unknown = true;
}

void ppe_read_loose_fields(struct ppe_log *log)
{
	struct ppe_scan scan = { .log = log, .at = log->text };
	struct ppe_logged_attr *attr = NULL;
	struct ppe_field_name name;

	if (is_event_string(log->text))
		return;
	while (*scan.at && !log->report.stopped) {
		ppe_scan_blanks(&scan);
		if (!ppe_scan_field_name(&scan, &name)) {
			scan.at += *scan.at != '\0';
			continue;
		}
		if (name.field < 0 || !pass_sign(&scan, name.field))
			continue;
		if (!attr || (!name.bit && attr->seen & PPE_FIELD_BIT(name.field))) {
			finish_attr(log, attr);
			attr = ppe_start_attr(&scan, &format);
			attr->span.start = name.start;
		}
		ppe_read_field_value(&scan, attr, &name);
	}
	finish_attr(log, attr);
}
