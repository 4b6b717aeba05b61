#include "decode/mend.h"

#include "decode/name.h"
#include "decode/read/field.h"

static void set_excludes(struct ppe_attr *attr, unsigned int excludes, bool value)
{
	for (unsigned int i = 0; i < PPE_EXCLUDE_BITS; i++)
		if (excludes >> i & 1)
			ppe_attr_set(attr, ppe_exclude_field(i), value);
}

/* What cannot be had at all can be done without. */
static void do_without(struct ppe_attr *attr, enum ppe_code code)
{
	if (code == PPE_CODE_BRANCH_STACK_REFUSED)
		attr->sample_type &= ~(uint64_t)PPE_SAMPLE_BRANCH_STACK;
	if (code == PPE_CODE_SAMPLING_REFUSED)
		attr->sample_period = attr->freq = 0;
}

/* Returns whether the attr has changed. */
static bool apply(struct ppe_attr *attr, const struct ppe_refusal *refusal)
{
	const struct ppe_remedy *remedy = &refusal->remedy;
	const struct ppe_attr before = *attr;

	if (remedy->kind == PPE_CLEAR_EXCLUDES || remedy->kind == PPE_SET_EXCLUDES)
		set_excludes(attr, remedy->value, remedy->kind == PPE_SET_EXCLUDES);
	else if (remedy->kind == PPE_SET_PRECISE_IP && refusal->code == PPE_CODE_COUNTS_NOTHING)
		attr->precise_ip = remedy->value;
	else if (remedy->kind == PPE_SET_PRECISE_IP && attr->precise_ip)
		attr->precise_ip =
			remedy->value < attr->precise_ip ? remedy->value : attr->precise_ip - 1U;
	else if (remedy->kind == PPE_WATCH_WRITES)
		attr->bp_type |= PPE_BP_WRITE;
	else if (remedy->kind == PPE_UNPIN)
		attr->pinned = attr->exclusive = 0;
	else if (remedy->kind == PPE_SET_FIELD)
		ppe_attr_set(attr, remedy->field, remedy->value);
	else
		do_without(attr, refusal->code);
	return memcmp(attr, &before, sizeof(before)) != 0;
}

/* The same objection, or one that certainly keeps the member from counting. Else NULL. */
static const struct ppe_refusal *what_remains(const struct ppe_logged_group *group,
					      const struct ppe_open_error *first)
{
	struct ppe_open_errors open_errors =
		ppe_simulate_open(group->sim, group->members, first->member + 1);

	for (size_t i = 0; i < open_errors.count; i++) {
		const struct ppe_open_error *open_error = &open_errors.items[i];

		if (open_error->member == first->member &&
		    (open_error->refusal->code == first->refusal->code ||
		     ((open_error->refusal->error || ppe_means_zero(open_error->refusal->code)) &&
		      !open_error->assumptions)))
			return open_error->refusal;
	}
	return NULL;
}

/* One change may uncover the need for another. */
static bool fix(const struct ppe_logged_group *group, struct ppe_attr *attr,
		const struct ppe_open_error *open_error)
{
	enum { MOST_CHANGES = 5 };
	const struct ppe_refusal *refusal = open_error->refusal;

	for (int round = 0; refusal && round < MOST_CHANGES && apply(attr, refusal); round++)
		refusal = what_remains(group, open_error);
	return !refusal;
}

static const char *word_changes(struct ppe_arena *arena, const struct ppe_attr *before,
				const struct ppe_attr *after, uint64_t changed)
{
	struct ppe_modifiers old = ppe_modifiers_of(before, 0), new = ppe_modifiers_of(after, 0);
	struct ppe_buffer text = { .arena = arena };
	bool cleared = false;

	for (; changed; changed &= changed - 1) {
		enum ppe_attr_field_id field = __builtin_ctzll(changed);
		const char *name = ppe_attr_name_in_use(before, field);
		bool clears = !ppe_attr_get(after, field);

		ppe_append(&text, !text.length ? "" : changed & (changed - 1) ? ", " : " and ");
		ppe_appendf(&text, "%s%s",
			    text.length && clears == cleared ? "" :
			    clears			     ? "clear " :
							       "set ",
			    name);
		if (!clears && ppe_attr_field_width(field) > 1)
			ppe_appendf(&text, " to %s", ppe_log_value_text(arena, after, field));
		cleared = clears;
	}
	if (old.letters != new.letters || old.precise != new.precise) {
		ppe_append(&text, new.letters || new.precise ?
					  "; in an event string, the modifiers :" :
					  "; in an event string, no modifiers");
		ppe_append_modifiers(&text, new);
	}
	return ppe_buffer_text(&text);
}

struct rewriting {
	const char *text;
	struct ppe_span span; /* from the first change to the last */
	struct ppe_buffer replacement;
};

static void replace(struct rewriting *rewriting, struct ppe_span span, const char *text)
{
	if (!rewriting->replacement.data)
		rewriting->span = ppe_span_at(span.start);
	ppe_append_bytes(&rewriting->replacement, rewriting->text + rewriting->span.end,
			 span.start - rewriting->span.end);
	ppe_append(&rewriting->replacement, text);
	rewriting->span.end = span.end;
}

/* A field that the log has gets its new value, and any other is added at the end. */
static void rewrite(struct rewriting *rewriting, const struct ppe_log *log,
		    const struct ppe_logged_attr *logged, const struct ppe_attr *after,
		    uint64_t changed)
{
	struct ppe_arena *arena = rewriting->replacement.arena;
	/* Nothing that is used here writes to the log. */
	struct ppe_scan scan = { (struct ppe_log *)log, log->text + logged->fields_span.start,
				 true };
	struct ppe_field_name name;

	while (ppe_scan_offset(&scan) < logged->fields_span.end) {
		struct ppe_scanned_value value;

		if (!ppe_scan_field_name(&scan, &name)) {
			scan.at++;
		} else if (name.field >= 0 && changed & PPE_FIELD_BIT(name.field)) {
			if (!ppe_scan_literal(&scan, "="))
				ppe_scan_literal(&scan, ":");
			value = ppe_scan_value(&scan, name.field);
			if (value.status || value.span.end > logged->fields_span.end)
				continue;
			replace(rewriting, value.span,
				ppe_log_value_text(arena, after, name.field));
			changed &= ~PPE_FIELD_BIT(name.field);
		}
	}
	for (; changed; changed &= changed - 1)
		replace(rewriting, ppe_span_at(logged->fields_span.end),
			ppe_sprintf(arena, "%s%s%s%s", logged->format->between_fields,
				    ppe_attr_field_name(__builtin_ctzll(changed)),
				    logged->format->before_value,
				    ppe_log_value_text(arena, after, __builtin_ctzll(changed))));
}

void ppe_offer_attr_fix(struct ppe_evlist *evlist, const struct ppe_log *log, struct ppe_diag *diag,
			const struct ppe_logged_group *group,
			const struct ppe_open_error *open_error)
{
	size_t named = open_error->refusal->remedy.member,
	       index = named ? named - 1 : open_error->member;
	struct rewriting rewriting = { .text = log->text, .replacement.arena = evlist->call.arena };
	struct ppe_attr *attr = &group->members[index].attr;
	const struct ppe_attr before = *attr;
	uint64_t changed = 0;

	if (diag && !open_error->failure && fix(group, attr, open_error)) {
		for (enum ppe_attr_field_id field = 0; field < PPE_ATTR_FIELD_COUNT; field++)
			changed |= ppe_attr_get(attr, field) != ppe_attr_get(&before, field) ?
					   PPE_FIELD_BIT(field) :
					   0;
		rewrite(&rewriting, log, group->calls[index]->attr, attr, changed);
		ppe_report_fix(evlist->report, diag, rewriting.span, rewriting.replacement.data,
			       word_changes(evlist->call.arena, &before, attr, changed));
	}
	*attr = before;
}
