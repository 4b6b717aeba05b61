/* Writes resolved events as strings again. */
#ifndef PPE_PRINT_SPELL_H
#define PPE_PRINT_SPELL_H

#include "resolve/event.h"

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
void ppe_append_breakpoint(struct ppe_buffer *out, uint64_t address, uint64_t length,
			   uint64_t access);
bool ppe_can_name_pmu(const struct ppe_pmu *pmu);
/* Whether terms between the slashes of its PMU can give the event. */
bool ppe_can_name_on_pmu(const struct ppe_event *event);
/* TYPE:CONFIG or a raw code, or a breakpoint. */
void ppe_format_numbers(struct ppe_formatted *formatted);
/* `configN=` for the words from `first` on that are not zero. */
void ppe_format_words(struct ppe_formatted *formatted, unsigned int first);
/* perf's own terms, but for `name=`. */
void ppe_format_built_in(struct ppe_formatted *formatted);
void ppe_finish_formatting(struct ppe_formatted *formatted, struct ppe_buffer *out);

typedef void ppe_formatter(const struct ppe_call *call, const struct ppe_event *event,
			   struct ppe_buffer *out, void *context);
void ppe_format_groups(const struct ppe_call *call, const struct ppe_events *events,
		       struct ppe_buffer *out, ppe_formatter *format, void *context);

#endif
