#include "decode/read/scan.h"

#include "base/text.h"

#define NO_BREAK_SPACE "\xc2\xa0"

bool ppe_is_word_character(char c)
{
	return c == '_' || ppe_is_digit(c) || (ppe_lower(c) >= 'a' && ppe_lower(c) <= 'z');
}

const char *ppe_line_end(const char *at)
{
	return at + strcspn(at, "\r\n");
}

/* The end of the blank, colour or comment at `at`; `at` itself if there is none. */
static const char *past_blank(const char *at)
{
	/* Longer than any that strace writes. Without a bound, unclosed ones take quadratic time.
	 */
	enum { LONGEST_COMMENT = 200 };
	const char *end = ppe_skip_blank(at);

	if (end != at)
		return end;
	end = ppe_after(at, "/*") ? memmem(at, strnlen(at, LONGEST_COMMENT), "*/", 2) : NULL;
	return end ? end + 2 : at;
}

void ppe_scan_margin(struct ppe_scan *scan)
{
	for (const char *next; (next = past_blank(ppe_skip_quoting(scan->at, ""))) != scan->at;)
		scan->at = next;
}

void ppe_scan_blanks(struct ppe_scan *scan)
{
	for (const char *next; (next = past_blank(scan->at)) != scan->at;)
		scan->at = next;
	/* One break at most: a blank line ends whatever was wrapped. */
	if (scan->joins_lines && (*scan->at == '\r' || *scan->at == '\n')) {
		scan->at += ppe_after(scan->at, "\r\n") ? 2 : 1;
		ppe_scan_margin(scan);
	}
}

bool ppe_scan_next_line(struct ppe_scan *scan)
{
	const char *end = ppe_line_end(scan->at);

	scan->at = end + (ppe_after(end, "\r\n") ? 2 : *end != '\0');
	return *scan->at && !scan->log->report.stopped;
}

/* A space in the literal stands for any one blank. NULL if the text is another. */
static const char *past_literal(const char *at, const char *literal)
{
	for (; *literal; literal++) {
		const char *next = *literal == ' ' ? past_blank(at) : at + (*at == *literal);

		if (next == at)
			return NULL;
		at = next;
	}
	return at;
}

bool ppe_scan_literal(struct ppe_scan *scan, const char *literal)
{
	struct ppe_scan ahead = *scan;

	ppe_scan_blanks(&ahead);
	ahead.at = past_literal(ahead.at, literal);
	if (ahead.at)
		*scan = ahead;
	return ahead.at;
}

bool ppe_scan_word(struct ppe_scan *scan, char word[PPE_LONGEST_WORD + 1])
{
	struct ppe_scan ahead = *scan;
	size_t length = 0;

	ppe_scan_blanks(&ahead);
	for (; ppe_is_word_character(*ahead.at); ahead.at++)
		if (length < PPE_LONGEST_WORD)
			word[length++] = *ahead.at;
	word[length] = '\0';
	if (length)
		*scan = ahead;
	return length;
}

bool ppe_scan_integer(struct ppe_scan *scan, int64_t *value)
{
	struct ppe_scan ahead = *scan;
	bool negative = ppe_scan_literal(&ahead, "-");
	char word[PPE_LONGEST_WORD + 1];
	uint64_t number;

	if (!ppe_scan_word(&ahead, word) || ppe_parse_number(word, &number) || number > INT64_MAX)
		return false;
	*value = negative ? -(int64_t)number : (int64_t)number;
	*scan = ahead;
	return true;
}

bool ppe_scan_past(struct ppe_scan *scan, const char *literal)
{
	for (const char *at = scan->at; *at && *at != '\r' && *at != '\n'; at++) {
		const char *end = *at == *literal ? past_literal(at, literal) : NULL;

		if (end) {
			scan->at = end;
			return true;
		}
	}
	return false;
}

char *ppe_scan_text(struct ppe_scan *scan, const char *ends)
{
	struct ppe_buffer text = { .arena = &scan->log->arena };

	ppe_scan_blanks(scan);
	while (*scan->at && !strchr("\r\n", *scan->at)) {
		const char *past_space = ppe_after(scan->at, NO_BREAK_SPACE);
		const char *next = past_space ? " " : scan->at;

		if (strchr(ends, *next))
			break;
		ppe_append_bytes(&text, next, 1);
		scan->at = past_space ? past_space : scan->at + 1;
	}
	return ppe_trim(ppe_strdup(text.arena, ppe_buffer_text(&text)));
}

bool ppe_scan_is_at_line_end(struct ppe_scan scan)
{
	scan.joins_lines = false;
	ppe_scan_blanks(&scan);
	return !*scan.at || strchr("\r\n", *scan.at);
}

static uint64_t scan_atom(struct ppe_scan *scan, int field, struct ppe_scanned_value *value)
{
	enum ppe_number_status status = PPE_NOT_A_NUMBER;
	char word[PPE_LONGEST_WORD + 1];
	uint64_t number = 0;
	uint32_t start;

	ppe_scan_blanks(scan);
	start = ppe_scan_offset(scan);
	if (ppe_scan_word(scan, word))
		status = ppe_parse_number(word, &number);
	if (!status || ppe_constant_named(field, word, &number))
		return number;
	if (!value->status) {
		value->status = !*word			     ? PPE_VALUE_MISSING :
				status == PPE_NUMBER_TOO_BIG ? PPE_VALUE_TOO_BIG :
							       PPE_VALUE_UNKNOWN_WORD;
		value->span = (struct ppe_span){ start, ppe_scan_offset(scan) };
	}
	return 0;
}

struct ppe_scanned_value ppe_scan_value(struct ppe_scan *scan, int field)
{
	struct ppe_scanned_value value = { 0 };
	bool joins_lines = scan->joins_lines;
	uint32_t start;

	ppe_scan_blanks(scan);
	start = ppe_scan_offset(scan);
	scan->joins_lines = false;
	do {
		uint64_t part = scan_atom(scan, field, &value);
		uint64_t shift = ppe_scan_literal(scan, "<<") ? scan_atom(scan, field, &value) : 0;

		if (shift <= 63 && part << shift >> shift == part) {
			value.number |= part << shift;
		} else if (!value.status) {
			value.status = PPE_VALUE_TOO_BIG;
			value.span = (struct ppe_span){ start, ppe_scan_offset(scan) };
		}
	} while (ppe_scan_literal(scan, "|"));
	scan->joins_lines = joins_lines;
	if (!value.status)
		value.span = (struct ppe_span){ start, ppe_scan_offset(scan) };
	return value;
}
