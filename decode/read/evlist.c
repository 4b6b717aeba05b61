/* NAME: type: 4, size: 136, config: 0x3c, ... A field that is 0 is left out, even `type`. */
#include "base/text.h"
#include "decode/facts.h"
#include "decode/read/field.h"
#include "decode/read/readers.h"

static const struct ppe_log_format format = {
	.writer = "perf",
	.between_fields = ", ",
	.before_value = ": ",
	.how_to_see_all = "give decode the perf.data itself",
};

/* A name may have colons, and terms that look like fields. */
static bool pass_name(struct ppe_scan *scan)
{
	while (ppe_scan_past(scan, ": ")) {
		struct ppe_scan ahead = *scan;
		int64_t number;

		if ((ppe_scan_literal(&ahead, "type:") || ppe_scan_literal(&ahead, "size:")) &&
		    ppe_scan_integer(&ahead, &number))
			return true;
	}
	return false;
}

static void read_line(struct ppe_scan *scan)
{
	struct ppe_log *log = scan->log;
	struct ppe_logged_attr *attr;
	struct ppe_logged_call *call;
	struct ppe_scan start;
	const char *colon;

	ppe_scan_margin(scan);
	start = *scan;
	if (!pass_name(scan))
		return;
	colon = memrchr(start.at, ':', scan->at - start.at);
	/* A name has no blank, so what is before one is a prefix of the line. */
	for (const char *at = start.at; at + 1 < colon; at++)
		if (*at == ' ' || *at == '\t')
			start.at = at + 1;
	attr = ppe_start_attr(&start, &format);
	attr->name = ppe_strndup(&log->arena, start.at, colon - start.at);
	if (!ppe_read_line_of_fields(scan, attr, ":"))
		return;
	ppe_log_take_pmu_names(log, attr, true);
	call = ppe_log_add_call(log, attr);
	call->answer = PPE_OPENED;
	call->group_unknown = true;
}

void ppe_read_perf_evlist(struct ppe_log *log)
{
	struct ppe_scan scan = { .log = log, .at = log->text };

	do
		read_line(&scan);
	while (ppe_scan_next_line(&scan));
}
