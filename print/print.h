/* Events and diagnostics as text. */
#ifndef PPE_PRINT_PRINT_H
#define PPE_PRINT_PRINT_H

#include "resolve/event.h"

/* ---- canonical.c ---- */

/* An event being written: HEAD/TERMS/MODIFIERS, or HEAD:MODIFIERS. */
struct ppe_formatted {
	const struct ppe_call *call;
	const struct ppe_event *event;
	struct ppe_buffer head, terms;
	struct ppe_modifiers modifiers;
	bool head_is_pmu;
};

struct ppe_formatted ppe_start_formatting(const struct ppe_call *call,
					  const struct ppe_event *event);
void ppe_format_term(struct ppe_formatted *formatted, const char *name, const char *text,
		     uint64_t number);
void ppe_format_pmu(struct ppe_formatted *formatted);
bool ppe_can_name_pmu(const struct ppe_pmu *pmu);
/* Whether terms between the slashes of its PMU can give the event. */
bool ppe_can_name_on_pmu(const struct ppe_event *event);
/* TYPE:CONFIG or a raw code, or a breakpoint. */
void ppe_format_numbers(struct ppe_formatted *formatted);
/* `configN=` for the words from `first` on that are not zero. */
void ppe_format_words(struct ppe_formatted *formatted, unsigned int first);
/* The format fields that turn `base` into the event's config. */
void ppe_format_differences(struct ppe_formatted *formatted, const uint64_t base[PPE_CONFIG_WORDS]);
/* The event's bits as its PMU's format fields, with no name. */
void ppe_format_fields(struct ppe_formatted *formatted);
/* perf's own terms, but for `name=`. */
void ppe_format_built_in(struct ppe_formatted *formatted);
void ppe_finish_formatting(struct ppe_formatted *formatted, struct ppe_buffer *out);

typedef void ppe_formatter(const struct ppe_call *call, const struct ppe_event *event,
			   struct ppe_buffer *out, void *context);
void ppe_format_groups(const struct ppe_call *call, const struct ppe_events *events,
		       struct ppe_buffer *out, ppe_formatter *format, void *context);

const char *ppe_canonical_event(const struct ppe_call *call, const struct ppe_event *event);
const char *ppe_canonical_events(const struct ppe_call *call, const struct ppe_events *events);

/* ---- render.c ---- */

/* `text` is what the ranges refer to. */
const char *ppe_render(struct ppe_arena *arena, const char *text, const struct ppe_diag *diag,
		       struct ppe_render_options options);

/* ---- emit.c ---- */

bool ppe_has_safe_sysfs_name(const struct ppe_call *call, const struct ppe_event *event);

/* Returns NULL if there is no event, or after reporting one that cannot be written for perf. */
const char *ppe_format_for_stock_perf(struct ppe_evlist *evlist);

/* ---- stock-differences.c ---- */

/* What a perf takes for a topdown event, in the order in which it sorts them. */
enum ppe_topdown_rank { PPE_RANK_SLOTS, PPE_RANK_METRIC, PPE_RANK_NOT_TOPDOWN };

/* perf 7.3 goes `by_encoding`, and 6.12 by the event's name. */
enum ppe_topdown_rank ppe_rank_for_stock_perf(const struct ppe_evlist *evlist,
					      const struct ppe_event *event, bool by_encoding);
/* perf has a list of these, which is shorter than the kernel's. */
bool ppe_is_software_to_perf(const struct ppe_event *event);
/* The config words that perf makes of the event's name and `pairs`. False if they are ours. */
bool ppe_encode_as_stock_perf(const struct ppe_call *call, const struct ppe_event *event,
			      const struct ppe_pair *pairs, uint64_t words[PPE_CONFIG_WORDS]);

/*
 * Warns of each group that some perf from 6.1 to 7.3 would split, join to another or lead
 * otherwise.
 */
void ppe_warn_of_stock_regrouping(struct ppe_evlist *evlist);
/* Gives the X modifier to each topdown group that perf 7.3 would join to the first. */
void ppe_keep_topdown_groups_apart(struct ppe_evlist *evlist);

/* Notes where a string means something else to stock perf. docs/perf.md has the list. */
void ppe_note_stock_meanings(struct ppe_evlist *evlist);

#endif
