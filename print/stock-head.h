/* Chooses the name or the numbers by which stock perf finds an event's type and config. */
#ifndef PPE_PRINT_STOCK_HEAD_H
#define PPE_PRINT_STOCK_HEAD_H

#include "print/spell.h"
#include "resolve/evlist.h"

struct ppe_stock_format {
	struct ppe_evlist *evlist;
	struct ppe_formatted formatted;
	struct ppe_buffer differences; /* an event gets one note for them all */
};

void ppe_note_difference(struct ppe_stock_format *stock, const char *difference);
bool ppe_has_safe_sysfs_name(const struct ppe_call *call, const struct ppe_event *event);
/* Returns whether to leave the naming to perf. */
bool ppe_format_stock_head(struct ppe_stock_format *stock);

#endif
