/* Sorts the terms between the slashes, and checks those that mean the same on every PMU. */
#ifndef PPE_RESOLVE_TERMS_H
#define PPE_RESOLVE_TERMS_H

#include "base/text.h"
#include "resolve/event.h"

enum { PPE_GRAPH_NONE, PPE_GRAPH_FP, PPE_GRAPH_DWARF, PPE_GRAPH_LBR };

extern const struct ppe_terms ppe_no_terms;

/*
 * Fills in written->terms and adds to written->modifiers. `owner` is the PMU before the slashes,
 * if there is one. Returns false after reporting mistakes; the other terms are still sorted.
 */
bool ppe_read_terms(struct ppe_job *job, struct ppe_written_event *written, struct ppe_pmu *owner,
		    bool on_tracepoint);
void ppe_offer_term_names(struct ppe_similar *search);
/* Reads a term's value or an address. Reports why if it is no number. */
bool ppe_read_number(struct ppe_job *job, const char *what, struct ppe_word word, uint64_t *value);
/* "r1a" or "r0x1a". */
enum ppe_number_status ppe_parse_raw_code(const char *text, uint64_t *value);

#endif
