/* Moves through the text of a log, which may have been quoted, coloured or wrapped in a mail. */
#ifndef PPE_DECODE_READ_SCAN_H
#define PPE_DECODE_READ_SCAN_H

#include "decode/log.h"
#include "decode/read/constants.h"

enum { PPE_LONGEST_WORD = 63 };

struct ppe_scan {
	struct ppe_log *log;
	const char *at;
	bool joins_lines; /* a line break is a blank */
};

static inline uint32_t ppe_scan_offset(const struct ppe_scan *scan)
{
	return scan->at - scan->log->text;
}

bool ppe_is_word_character(char c);
const char *ppe_line_end(const char *at);
/* Passes blanks, colours and comments in the style of C. */
void ppe_scan_blanks(struct ppe_scan *scan);
/* Passes blanks and the marks that quote a mail. */
void ppe_scan_margin(struct ppe_scan *scan);
/* Goes to the start of the next line. False if there is none, or a limit has been passed. */
bool ppe_scan_next_line(struct ppe_scan *scan);

/* Whether only blanks are left on this line. */
bool ppe_scan_is_at_line_end(struct ppe_scan scan);

/* These pass blanks first, and leave the scan as it was if they return false. */
bool ppe_scan_literal(struct ppe_scan *scan, const char *literal);
bool ppe_scan_word(struct ppe_scan *scan, char word[PPE_LONGEST_WORD + 1]);
bool ppe_scan_integer(struct ppe_scan *scan, int64_t *value);

/* Goes past the next place on this line that has the literal. */
bool ppe_scan_past(struct ppe_scan *scan, const char *literal);
/* The text up to one of `ends` or the end of the line, without blanks around it. */
char *ppe_scan_text(struct ppe_scan *scan, const char *ends);

struct ppe_scanned_value {
	uint64_t number; /* of the parts that could be read */
	enum {
		PPE_VALUE_READ,
		PPE_VALUE_MISSING,
		PPE_VALUE_UNKNOWN_WORD,
		PPE_VALUE_TOO_BIG
	} status;
	struct ppe_span span; /* of the part at fault, if one is */
};

/* Numbers and the field's constants, joined by `<<` and `|`. */
struct ppe_scanned_value ppe_scan_value(struct ppe_scan *scan, int field);

#endif
