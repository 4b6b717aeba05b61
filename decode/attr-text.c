#include "decode/attr-text.h"

#include "base/text.h"
#include "print/spell.h"

#include <inttypes.h>

/* The fields that become modifiers, in the order of the modifiers' bits. */
static const enum ppe_attr_field_id modifier_fields[] = {
	PPE_ATTR_EXCLUDE_USER, PPE_ATTR_EXCLUDE_KERNEL, PPE_ATTR_EXCLUDE_HV, PPE_ATTR_EXCLUDE_GUEST,
	PPE_ATTR_EXCLUDE_HOST, PPE_ATTR_EXCLUDE_IDLE,	PPE_ATTR_PINNED,     PPE_ATTR_EXCLUSIVE,
};

/* The kernel's constants. Each one's value is its place in its list. */
static const struct {
	const char *prefix, *names;
} constants[] = {
	{ "PERF_TYPE_", "HARDWARE SOFTWARE TRACEPOINT HW_CACHE RAW BREAKPOINT" },
	{ "PERF_COUNT_HW_",
	  "CPU_CYCLES INSTRUCTIONS CACHE_REFERENCES CACHE_MISSES BRANCH_INSTRUCTIONS "
	  "BRANCH_MISSES BUS_CYCLES STALLED_CYCLES_FRONTEND STALLED_CYCLES_BACKEND REF_CPU_CYCLES" },
	{ "PERF_COUNT_HW_CACHE_", "L1D L1I LL DTLB ITLB BPU NODE" },
	{ "PERF_COUNT_HW_CACHE_OP_", "READ WRITE PREFETCH" },
	{ "PERF_COUNT_HW_CACHE_RESULT_", "ACCESS MISS" },
	{ "PERF_COUNT_SW_",
	  "CPU_CLOCK TASK_CLOCK PAGE_FAULTS CONTEXT_SWITCHES CPU_MIGRATIONS PAGE_FAULTS_MIN "
	  "PAGE_FAULTS_MAJ ALIGNMENT_FAULTS EMULATION_FAULTS DUMMY BPF_OUTPUT CGROUP_SWITCHES" },
	{ "HW_BREAKPOINT_", "EMPTY R W RW X" },
};

struct scan {
	struct ppe_job *job;
	const char *at;
	struct ppe_buffer out;
	uint64_t values[PPE_ATTR_FIELD_COUNT];
	uint64_t seen;
	bool started;
	struct ppe_span span; /* of the latest word */
};

static bool is_word_character(char c)
{
	return c == '_' || ppe_is_digit(c) || (ppe_lower(c) >= 'a' && ppe_lower(c) <= 'z');
}

static void take_word(struct scan *scan, char word[64])
{
	size_t length = 0;

	scan->span.start = scan->at - scan->job->text;
	for (; is_word_character(*scan->at); scan->at++)
		if (length < 63)
			word[length++] = *scan->at;
	word[length] = '\0';
	scan->span.end = scan->at - scan->job->text;
}

static bool constant_named(const char *word, uint64_t *value)
{
	for (size_t i = 0; i < PPE_COUNT(constants); i++) {
		const char *name = ppe_after(word, constants[i].prefix), *list = constants[i].names;

		for (*value = 0; name && *list; ++*value) {
			size_t length = strcspn(list, " ");

			if (length == strlen(name) && !strncmp(list, name, length))
				return true;
			list += length + (list[length] == ' ');
		}
	}
	return false;
}

/* Skips blanks and the comments that strace puts after a number it has no name for. */
static void skip_padding(struct scan *scan)
{
	for (;;) {
		scan->at += strspn(scan->at, " \t");
		if (!ppe_after(scan->at, "/*"))
			return;
		for (scan->at += 2; *scan->at && *scan->at != '\n' && !ppe_after(scan->at, "*/");)
			scan->at++;
		scan->at += *scan->at == '*' ? 2 : 0;
	}
}

static bool take_atom(struct scan *scan, uint64_t *value)
{
	char word[64];

	skip_padding(scan);
	take_word(scan, word);
	skip_padding(scan);
	if (!ppe_parse_number(word, value) || constant_named(word, value))
		return true;
	ppe_report(scan->job->report, PPE_CODE_BAD_ATTR, scan->span,
		   "expected a 64-bit number or one of the kernel's constants%s%s%s",
		   *word ? ", not '" : "", word, *word ? "'" : "");
	return false;
}

/* ATOM[<<ATOM][|...] */
static bool take_value(struct scan *scan, uint64_t *value)
{
	for (*value = 0;; scan->at++) {
		uint64_t part, shift = 0;

		if (!take_atom(scan, &part))
			return false;
		if (ppe_after(scan->at, "<<") && (scan->at += 2) && !take_atom(scan, &shift))
			return false;
		if (shift > 63 || part << shift >> shift != part) {
			ppe_report(scan->job->report, PPE_CODE_BAD_ATTR, scan->span,
				   "this shift goes past 64 bits");
			return false;
		}
		*value |= part << shift;
		if (*scan->at != '|')
			return true;
	}
}

static void append_modifiers(struct scan *scan, bool after_slash)
{
	struct ppe_modifiers modifiers = { .precise = scan->values[PPE_ATTR_PRECISE_IP] &
						      PPE_MAX_PRECISE };
	unsigned int set = 0;

	for (size_t i = 0; i < PPE_COUNT(modifier_fields); i++)
		set |= (scan->values[modifier_fields[i]] != 0) << i;
	if ((set & PPE_MOD_LEVELS) == PPE_MOD_LEVELS || (set & PPE_MOD_SIDES) == PPE_MOD_SIDES)
		ppe_report(scan->job->report, PPE_CODE_BAD_ATTR, scan->span,
			   "this attr excludes everything, which no event string can say");
	/* Letters name what is counted; the attr names what is not. */
	modifiers.letters = set ^ (set & PPE_MOD_LEVELS ? PPE_MOD_LEVELS : 0) ^
			    (set & PPE_MOD_SIDES ? PPE_MOD_SIDES : 0);
	ppe_append(&scan->out, !after_slash && (modifiers.letters || modifiers.precise) ? ":" : "");
	ppe_append_modifiers(&scan->out, modifiers);
}

static void finish_attr(struct scan *scan)
{
	const uint64_t *values = scan->values;
	bool breakpoint =
		     values[PPE_ATTR_TYPE] == PPE_TYPE_BREAKPOINT && values[PPE_ATTR_BP_TYPE] & 7,
	     has_terms = false;

	if (!scan->started)
		return;
	ppe_append(&scan->out, scan->out.length ? "," : "");
	if (breakpoint)
		ppe_append_breakpoint(&scan->out, values[PPE_ATTR_CONFIG1],
				      values[PPE_ATTR_CONFIG2], values[PPE_ATTR_BP_TYPE]);
	else
		ppe_appendf(&scan->out, "%" PRIu64 ":0x%" PRIx64, values[PPE_ATTR_TYPE],
			    values[PPE_ATTR_CONFIG]);
	for (int key = PPE_ATTR_CONFIG1; key <= PPE_ATTR_CONFIG4 && !breakpoint; key++) {
		if (values[key])
			ppe_appendf(&scan->out, "%s%s=0x%" PRIx64, has_terms ? "," : "/",
				    ppe_attr_field_name(key), values[key]);
		has_terms |= values[key] != 0;
	}
	ppe_append(&scan->out, has_terms ? "/" : "");
	append_modifiers(scan, has_terms);
	memset(scan->values, 0, sizeof(scan->values));
	scan->seen = 0;
	scan->started = false;
}

/* -1 for a field that says how to sample or read, and not what to count. */
static int key_named(const char *word)
{
	int key = ppe_attr_field_named(word);

	for (size_t i = 0; i < PPE_COUNT(modifier_fields); i++)
		if (key == (int)modifier_fields[i])
			return key;
	return key <= PPE_ATTR_BP_TYPE || key == PPE_ATTR_PRECISE_IP ? key : -1;
}

/* "key=1", "key: 1", "key   1" or "{ bp_addr, key }   1". */
static bool take_pair(struct scan *scan, int key)
{
	const char *value = scan->at + strspn(scan->at, " \t}");
	bool assigned = *value == '=' || *value == ':';

	if (!assigned && !ppe_is_digit(*value))
		return true;
	scan->at = value + assigned;
	if (scan->seen & 1ULL << key)
		finish_attr(scan);
	scan->seen |= 1ULL << key;
	scan->started = true;
	return take_value(scan, &scan->values[key]);
}

/* In a log, an attr runs from its heading to the rule of dashes or the end of strace's struct. */
static bool opens_attr(const char *word, const char *next)
{
	return (ppe_equal(word, "perf_event_attr") && *next == ':') ||
	       (ppe_equal(word, "perf_event_open") && ppe_after(next, "({"));
}

const char *ppe_attrs_as_string(struct ppe_job *job)
{
	struct scan scan = { .job = job, .at = job->text, .out.arena = job->call.arena };
	bool in_log =
		strstr(job->text, "perf_event_attr:") || strstr(job->text, "perf_event_open({");
	bool inside = !in_log;
	char word[64];

	/* Between slashes, `config=` is a term of an event string. */
	if (!in_log && !strstr(job->text, ": ") && strchr(job->text, '/') &&
	    !strstr(job->text, "/*") && !strchr(job->text, '('))
		return NULL;
	while (*scan.at && !job->report->errors) {
		if (!is_word_character(*scan.at)) {
			if (in_log && (ppe_after(scan.at, "---") || ppe_after(scan.at, "},")))
				inside = false;
			scan.at++;
			continue;
		}
		take_word(&scan, word);
		if (opens_attr(word, scan.at)) {
			finish_attr(&scan);
			inside = scan.started = true;
		} else if (inside && key_named(word) >= 0) {
			take_pair(&scan, key_named(word));
		}
	}
	finish_attr(&scan);
	return job->report->errors ? NULL : scan.out.data;
}
