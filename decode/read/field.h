/* One field of an attr and its value, which every format of text writes in much the same way. */
#ifndef PPE_DECODE_READ_FIELD_H
#define PPE_DECODE_READ_FIELD_H

#include "decode/read/scan.h"

struct ppe_field_name {
	char word[PPE_LONGEST_WORD + 1];
	int field;    /* -1 if the attr has none of that name */
	uint64_t bit; /* of the field, if the name is that of one of its bits; else 0 */
	uint32_t start;
};

/* An attr with no fields yet, which starts where the scan is. */
struct ppe_logged_attr *ppe_start_attr(const struct ppe_scan *scan,
				       const struct ppe_log_format *format);
/* `name`, or perf's `{ name, other name }`. False, with the scan as it was, if neither is next. */
bool ppe_scan_field_name(struct ppe_scan *scan, struct ppe_field_name *name);
/* Reads the value that is next, and any label after it. Reports what it cannot read. */
void ppe_read_field_value(struct ppe_scan *scan, struct ppe_logged_attr *attr,
			  const struct ppe_field_name *name);
/* Reads `name SIGN value, ...`. Returns false if the list breaks off after a comma. */
bool ppe_read_field_list(struct ppe_scan *scan, struct ppe_logged_attr *attr, const char *sign);

/* For a list that has no proper end after its last value, which may have been cut. */
void ppe_forget_last_field(struct ppe_logged_attr *attr);
/*
 * Reads a list that ends its line and leaves out what is 0. What follows a break is unknown.
 * Reports, and returns false, if the event cannot be told.
 */
bool ppe_read_line_of_fields(struct ppe_scan *scan, struct ppe_logged_attr *attr, const char *sign);

#endif
