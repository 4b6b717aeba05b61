/* Writes resolved events as strings again. */
#ifndef PPE_PRINT_SPELL_H
#define PPE_PRINT_SPELL_H

#include "resolve/event.h"

/* An event being written: HEAD/TERMS/MODIFIERS, or HEAD:MODIFIERS. */
struct ppe_spelt {
	const struct ppe_call *call;
	const struct ppe_event *event;
	struct ppe_buffer head, terms;
	struct ppe_modifiers modifiers;
	bool head_is_pmu;
};

struct ppe_spelt ppe_start_spelling(const struct ppe_call *call, const struct ppe_event *event);
void ppe_spell_term(struct ppe_spelt *spelt, const char *name, const char *text, uint64_t number);
void ppe_spell_pmu(struct ppe_spelt *spelt);
void ppe_append_breakpoint(struct ppe_buffer *out, uint64_t address, uint64_t length,
			   uint64_t access);
bool ppe_can_name_pmu(const struct ppe_pmu *pmu);
/* Whether terms between the slashes of its PMU can give the event. */
bool ppe_can_spell_on_pmu(const struct ppe_event *event);
/* TYPE:CONFIG or a raw code, or a breakpoint. */
void ppe_spell_numbers(struct ppe_spelt *spelt);
/* `configN=` for the words from `first` on that are not zero. */
void ppe_spell_words(struct ppe_spelt *spelt, unsigned int first);
/* perf's own terms, but for `name=`. */
void ppe_spell_built_in(struct ppe_spelt *spelt);
void ppe_finish_spelling(struct ppe_spelt *spelt, struct ppe_buffer *out);

typedef void ppe_speller(const struct ppe_call *call, const struct ppe_event *event,
			 struct ppe_buffer *out, void *context);
void ppe_spell_groups(const struct ppe_call *call, const struct ppe_events *events,
		      struct ppe_buffer *out, ppe_speller *spell, void *context);

#endif
