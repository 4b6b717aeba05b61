#include "resolve/explain/foreign.h"

#include "base/text.h"
#include "resolve/bare-name.h"
#include "resolve/explain/table.h"

/* What libpfm4 (c=1) and Intel's tools (c1) put after a colon, and perf's term or modifier. */
static const struct {
	const char *theirs, *term, *modifier;
} qualifiers[] = {
	{ "c", "cmask", NULL },
	{ "i", "inv", NULL },
	{ "e", "edge", NULL },
	{ "t", "any", NULL },
	{ "amt", "any", NULL },
	{ "intx", "in_tx", NULL },
	{ "intxcp", "in_tx_cp", NULL },
	{ "ldlat", "ldlat", NULL },
	{ "period", "period", NULL },
	{ "freq", "freq", NULL },
	{ "cmask", "cmask", NULL },
	{ "ocr_msr_val", "offcore_rsp", NULL },
	{ "u", NULL, "u" },
	{ "user", NULL, "u" },
	{ "k", NULL, "k" },
	{ "sup", NULL, "k" },
	{ "h", NULL, "h" },
	{ "pinned", NULL, "D" },
	{ "precise", NULL, "p" },
};

struct translation {
	struct ppe_buffer name, terms, modifiers;
	bool has_values; /* something that only the other spellings have */
	bool failed;
};

static bool translate_qualifier(struct translation *out, const struct ppe_pair *part)
{
	for (size_t i = 0; i < PPE_COUNT(qualifiers); i++) {
		const char *rest = ppe_after_nocase(part->name.text, qualifiers[i].theirs);
		const char *value = part->value.text ? part->value.text :
				    rest && *rest    ? rest :
						       "1";
		uint64_t number;

		if (!rest || (*rest && part->value.text) || ppe_parse_number(value, &number))
			continue;
		out->has_values |= *rest || part->value.text;
		if (qualifiers[i].term) {
			ppe_append_item(&out->terms, ",", qualifiers[i].term);
			ppe_appendf(&out->terms, "=%s", value);
		} else if (*rest && *qualifiers[i].modifier == 'u') {
			/* Intel's u0x20 is a unit mask. */
			ppe_append_item(&out->terms, ",", "umask=");
			ppe_append(&out->terms, value);
		} else {
			for (uint64_t n = 0; n < number && n < PPE_MAX_PRECISE; n++)
				ppe_append(&out->modifiers, qualifiers[i].modifier);
		}
		return true;
	}
	return false;
}

static struct translation translate(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_arena *arena = job->call.arena;
	struct translation out = { .name.arena = arena,
				   .terms.arena = arena,
				   .modifiers.arena = arena };
	const struct ppe_pair *part = node->tail->parts;
	const char *name = node->head.text;

	/* libpfm4 names its own PMU first: icl::INST_RETIRED. */
	if (!*part->name.text && part->next) {
		name = part->next->name.text;
		part = part->next->next;
		out.has_values = true;
	}
	ppe_append(&out.name, ppe_lowercase(arena, name));
	for (; part; part = part->next) {
		if (translate_qualifier(&out, part))
			continue;
		if (part->value.text)
			out.failed = out.has_values = true;
		else if (ppe_spelt_like_modifiers(part->name.text))
			ppe_append(&out.modifiers, part->name.text);
		else
			ppe_append_item(&out.name, ".", ppe_lowercase(arena, part->name.text));
	}
	return out;
}

bool ppe_explain_foreign(struct ppe_job *job, const struct ppe_event_node *node, bool head_known)
{
	struct translation out = translate(job, node);
	struct ppe_word name = { out.name.data, node->span };
	bool known = ppe_is_known_name(&job->call, name.text);
	bool renamed = !ppe_equal_nocase(name.text, node->head.text);
	struct ppe_finding *finding;

	if (!known && !head_known && ppe_explain_from_table(job, name, &finding))
		return true;
	if (!out.has_values && !(known && (renamed || (out.terms.data && node->tail->parts->next))))
		return false;
	finding = ppe_report(job->report, PPE_CODE_FOREIGN_SYNTAX, node->span,
			     "this is how libpfm4 or Intel's tools spell an event%s",
			     known ? "" :
				     ppe_sprintf(job->call.arena, ", and this machine has no '%s'",
						 ppe_clipped(job->call.arena, name.text)));
	ppe_report_help(job->report, finding,
			"perf joins a unit mask with a dot, and puts the rest "
			"between slashes: event.umask/cmask=1,inv=1/u");
	if (out.terms.data)
		ppe_appendf(&out.name, "/%s/%s", out.terms.data, ppe_buffer_text(&out.modifiers));
	else if (out.modifiers.length)
		ppe_appendf(&out.name, ":%s", out.modifiers.data);
	if (!out.failed)
		ppe_report_fix(job->report, finding, node->span, out.name.data, NULL);
	return true;
}
