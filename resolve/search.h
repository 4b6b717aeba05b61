/* Finds events and metrics by words, and ranks them. */
#ifndef PPE_RESOLVE_SEARCH_H
#define PPE_RESOLVE_SEARCH_H

#include "base/text.h"
#include "driver/quantities.h"

/* ---- words.c ---- */

enum { PPE_TERM_SIZE = 32 };

/* Zero it, and set `rest` to the text. */
struct ppe_term_reader {
	const char *rest, *expansion;
	char term[PPE_TERM_SIZE];
};

/* Fills `term`. False past the last. */
bool ppe_next_term(struct ppe_term_reader *words);

/* ---- search.c ---- */

/* Ranks compare field by field, and the lowest is the best. */
struct ppe_rank {
	enum ppe_matched_by {
		PPE_BY_WHOLE_NAME,
		PPE_BY_QUANTITY,
		PPE_BY_NAME,
		PPE_BY_SUMMARY,
		PPE_BY_DETAILS,
		PPE_BY_PART_OF_A_WORD,
		PPE_NOT_MATCHED
	} by;
	int distance;			   /* how much more it says than the search */
	const struct ppe_measure *measure; /* its row, if it is matched by a quantity */
};

int ppe_compare_ranks(const struct ppe_rank *a, const struct ppe_rank *b);

struct ppe_ranked_row {
	struct ppe_rank rank;
	struct ppe_search_row row;
	const struct ppe_pmu *pmu; /* NULL unless it is an event */
	const char *bare_name;
	/* That name stands for such an event on each core PMU, and for no other. */
	bool may_be_bare;
	size_t order;
};

struct ppe_matched_quantity {
	const struct ppe_measure *quantity;
	int distance;
};

struct ppe_ranked_event {
	struct ppe_match match;
	struct ppe_rank rank;
};

struct ppe_search {
	const struct ppe_call *call;
	const char *text;
	PPE_VECTOR(const char *) terms;
	PPE_VECTOR(struct ppe_matched_quantity) quantities; /* best first */
	bool wants_only_best;
	bool is_settled;  /* a quantity gives the best match, so no description need be read */
	bool is_narrowed; /* it covers only some of the machine, so nothing is said to be absent */
	PPE_VECTOR(struct ppe_ranked_event) events; /* of those quantities, best first */
	PPE_VECTOR(struct ppe_ranked_row) rows;
};

/* Throws EINVAL if the text has too many words. */
struct ppe_search *ppe_start_search(const struct ppe_call *call, const char *text,
				    bool wants_only_best, bool is_narrowed);
/* Adds those that the PMU has. */
void ppe_events_of_quantities(const struct ppe_search *search, const struct ppe_pmu *pmu,
			      ppe_definitions *events);
struct ppe_rank ppe_rank_event(const struct ppe_search *search, struct ppe_pmu *pmu,
			       const struct ppe_definition *definition);
/* The texts may be NULL. */
struct ppe_rank ppe_rank_metric(const struct ppe_search *search, const char *name,
				const char *summary, const char *details);
void ppe_add_search_row(struct ppe_search *search, struct ppe_ranked_row found);
/*
 * Sorts the rows, adds one that says so if nothing measures the best quantity, and marks the
 * best.
 */
void ppe_finish_search(struct ppe_search *search);

#endif
