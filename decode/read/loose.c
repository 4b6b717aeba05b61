/* "type=4, config=0x3c", "type: 4" or "type   4", anywhere. A field given again starts a new attr.
 */
#include "base/text.h"
#include "decode/read/field.h"
#include "decode/read/readers.h"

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
