/* The letters after an event or a group. */
#ifndef PPE_PARSE_MODIFIERS_H
#define PPE_PARSE_MODIFIERS_H

#include "base/attr.h"
#include "base/buffer.h"
#include "parse/tree.h"

/* Bit N is letter N. */
#define PPE_MODIFIER_LETTERS "ukhGHIDeWPSbRX"

/* The first six have the bits of the excludes that they are about. */
enum ppe_modifier {
	PPE_MOD_USER = PPE_EXCLUDE_USER,
	PPE_MOD_KERNEL = PPE_EXCLUDE_KERNEL,
	PPE_MOD_HYPERVISOR = PPE_EXCLUDE_HV,
	PPE_MOD_GUEST = PPE_EXCLUDE_GUEST,
	PPE_MOD_HOST = PPE_EXCLUDE_HOST,
	PPE_MOD_NOT_IDLE = PPE_EXCLUDE_IDLE,
	PPE_MOD_PINNED = 1 << 6,
	PPE_MOD_EXCLUSIVE = 1 << 7,
	PPE_MOD_WEAK = 1 << 8,
	PPE_MOD_PRECISE_MAX = 1 << 9,
	PPE_MOD_SAMPLE_READ = 1 << 10,
	PPE_MOD_BPF = 1 << 11,
	PPE_MOD_RETIRE_LATENCY = 1 << 12,
	PPE_MOD_NO_REGROUP = 1 << 13,

	PPE_MOD_LEVELS = PPE_MOD_USER | PPE_MOD_KERNEL | PPE_MOD_HYPERVISOR,
	PPE_MOD_SIDES = PPE_MOD_GUEST | PPE_MOD_HOST,
	PPE_MOD_LEADER_ONLY = PPE_MOD_PINNED | PPE_MOD_EXCLUSIVE,
	PPE_MAX_PRECISE = 3,
};

struct ppe_modifiers {
	uint16_t letters;
	uint16_t precise;
};

bool ppe_looks_like_modifiers(const char *text);
/* Whether the event has one word after one colon, and nothing else, as in `cycles:u`. */
bool ppe_parts_may_be_modifiers(const struct ppe_event_node *node);
/* Reports what is wrong and returns false. */
bool ppe_parse_modifiers(struct ppe_report *report, struct ppe_word word, bool on_group,
			 struct ppe_modifiers *modifiers);
/* A member's modifiers once its group's apply. D and e are left to the rewriter. */
struct ppe_modifiers ppe_inherit_modifiers(struct ppe_modifiers member, struct ppe_modifiers group);
void ppe_append_modifiers(struct ppe_buffer *buffer, struct ppe_modifiers modifiers);

/* Of the privilege levels or the sides, those left out. Naming none leaves none out. */
static inline unsigned int ppe_excluded(struct ppe_modifiers modifiers, unsigned int family)
{
	return modifiers.letters & family ? family & ~modifiers.letters : 0;
}

#endif
