#include "resolve/value.h"

#include <inttypes.h>

bool ppe_read_number(struct ppe_job *job, const char *what, struct ppe_word word, uint64_t *value)
{
	enum ppe_number_status status = ppe_parse_number(word.text, value);
	struct ppe_arena *arena = job->call.arena;
	const char *shown, *digits;
	struct ppe_diag *diag;
	uint64_t ignored;

	if (!status)
		return true;
	shown = ppe_clipped(arena, word.text);
	what = ppe_clipped(arena, what);
	/* Intel's manuals write 3CH. */
	digits = ppe_strndup(arena, word.text,
			     strlen(word.text) - (ppe_ends_with(word.text, "H") ||
						  ppe_ends_with(word.text, "h")));
	if (status == PPE_NUMBER_TOO_BIG) {
		ppe_report(job->report, PPE_CODE_VALUE_TOO_WIDE, word.span,
			   "%s, given for '%s', does not fit in 64 bits", shown, what);
	} else if (!ppe_parse_hex(digits, &ignored) && !ppe_after_nocase(digits, "0x")) {
		diag = ppe_report(job->report, PPE_CODE_HEX_WITHOUT_PREFIX, word.span,
				  "'%s' needs a number, and hexadecimal '%s' lacks its 0x", what,
				  shown);
		ppe_report_fix(job->report, diag, word.span, ppe_sprintf(arena, "0x%s", digits),
			       NULL);
	} else {
		ppe_report(job->report, PPE_CODE_BAD_VALUE, word.span,
			   "'%s' needs a number, not '%s'", what, shown);
	}
	return false;
}

bool ppe_read_bounded(struct ppe_job *job, const struct ppe_pair *pair, uint64_t maximum,
		      uint64_t *value)
{
	*value = 1;
	if (pair->value.text && !ppe_read_number(job, pair->name.text, pair->value, value))
		return false;
	if (*value > maximum)
		ppe_report(job->report, PPE_CODE_VALUE_TOO_WIDE, pair->value.span,
			   "%" PRIu64 " is too large for '%s', whose maximum is %" PRIu64, *value,
			   pair->name.text, maximum);
	return *value <= maximum;
}

bool ppe_require_value(struct ppe_job *job, const struct ppe_pair *pair)
{
	if (!pair->value.text)
		ppe_report(job->report, PPE_CODE_MISSING_VALUE, pair->name.span,
			   "'%s' needs a value", pair->name.text);
	return pair->value.text;
}
