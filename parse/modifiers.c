/* The letters after an event or a group. */
#include "parse/tree.h"

/* Bit N is letter N. */
#define PPE_MODIFIER_LETTERS "ukhGHIDeWPSbRX"

static const char letters[] = PPE_MODIFIER_LETTERS;

static unsigned int bit_of(char letter)
{
	for (unsigned int i = 0; letters[i]; i++)
		if (letters[i] == letter)
			return 1U << i;
	return 0;
}

bool ppe_looks_like_modifiers(const char *text)
{
	while (*text && (*text == 'p' || bit_of(*text)))
		text++;
	return !*text;
}

bool ppe_parts_may_be_modifiers(const struct ppe_event_node *node)
{
	const struct ppe_pair *part = node->tail->parts;

	return part && !part->next && !part->value.text && !ppe_node_has_slashes(node) &&
	       ppe_looks_like_modifiers(part->name.text);
}

static void report_unknown(struct ppe_report *report, struct ppe_word word, size_t at,
			   struct ppe_span span)
{
	char other_case[2] = { (char)(word.text[at] ^ 0x20) };
	struct ppe_diag *diag = ppe_report(report, PPE_CODE_BAD_MODIFIER, span,
					   "'%c' is not a modifier", word.text[at]);

	ppe_report_help(report, diag, "the modifiers are p%s", letters);
	if (bit_of(*other_case))
		ppe_report_fix(report, diag, span, ppe_strdup(report->arena, other_case), NULL);
	ppe_report_fix(report, diag, ppe_span_at(word.span.start), ",", "if it is another event");
}

bool ppe_parse_modifiers(struct ppe_report *report, struct ppe_word word, bool on_group,
			 struct ppe_modifiers *modifiers)
{
	for (size_t i = 0; word.text[i]; i++) {
		struct ppe_span span = { word.span.start + i, word.span.start + i + 1 };
		unsigned int bit = bit_of(word.text[i]);
		const char *problem = NULL;

		if (word.text[i] == 'p') {
			if (++modifiers->precise > PPE_MAX_PRECISE)
				problem = "is given more than three times";
		} else if (!bit) {
			report_unknown(report, word, i, span);
			return false;
		} else if (modifiers->letters & bit) {
			problem = "is given twice";
		} else if (bit == PPE_MOD_WEAK && !on_group) {
			problem = "applies to a group, as in {a,b}:W";
		}
		if (problem) {
			ppe_report_fix(report,
				       ppe_report(report, PPE_CODE_BAD_MODIFIER, span,
						  "modifier '%c' %s", word.text[i], problem),
				       span, "", NULL);
			return false;
		}
		modifiers->letters |= bit;
	}
	return true;
}

struct ppe_modifiers ppe_inherit_modifiers(struct ppe_modifiers member, struct ppe_modifiers group)
{
	static const unsigned int families[] = { PPE_MOD_LEVELS, PPE_MOD_SIDES };

	/*
	 * As in perf, naming every letter of a family is the same as naming none, so the group's
	 * letters apply.
	 */
	for (size_t i = 0; i < PPE_COUNT(families); i++)
		if ((member.letters & families[i]) == families[i] && (group.letters & families[i]))
			member.letters &= ~families[i];
	member.letters |= group.letters & ~PPE_MOD_LEADER_ONLY;
	member.precise += group.precise;
	return member;
}

void ppe_append_modifiers(struct ppe_buffer *buffer, struct ppe_modifiers modifiers)
{
	for (unsigned int i = 0; letters[i]; i++)
		if (modifiers.letters & 1U << i)
			ppe_append_bytes(buffer, &letters[i], 1);
	ppe_append_bytes(buffer, "ppp", modifiers.precise);
}
