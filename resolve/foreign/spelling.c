/* Reads another tool's spelling of an event, and translates those that need no vendor table. */
#include "resolve/foreign/foreign.h"

#include <errno.h>
#include <stdlib.h>

/* libpfm4 writes c=1, and Intel's tools c1. A switch alone means 1. */
static const struct qualifier {
	const char *theirs;
	enum { FIELD, SWITCH, LEVEL, LETTER, THRESHOLD, GUEST, NO_EFFECT } kind;
	const char *ours;
} qualifiers[] = {
	{ "c", FIELD, "cmask" },
	{ "cmask", FIELD, "cmask" },
	{ "ldlat", FIELD, "ldlat" },
	{ "ocr_msr_val", FIELD, "offcore_rsp" },
	{ "period", FIELD, "period" },
	{ "sa", FIELD, "period" },
	{ "freq", FIELD, "freq" },
	{ "cpu", FIELD, "cpu" },
	{ "i", SWITCH, "inv" },
	{ "e", SWITCH, "edge" },
	{ "eq", SWITCH, "eq" },
	{ "t", SWITCH, "any" },
	{ "amt", SWITCH, "any" },
	{ "intx", SWITCH, "in_tx" },
	{ "intxcp", SWITCH, "in_tx_cp" },
	{ "percore", SWITCH, "percore" },
	{ "u", LEVEL, "u" },
	{ "user", LEVEL, "u" },
	{ "k", LEVEL, "k" },
	{ "sup", LEVEL, "k" },
	{ "h", LEVEL, "h" },
	{ "mg", LETTER, "G" },
	{ "mh", LETTER, "H" },
	{ "excl", LETTER, "e" },
	{ "pinned", LETTER, "D" },
	{ "precise", LETTER, "p" },
	{ "hw_smpl", LETTER, "p" },
	{ "retire_latency", LETTER, "R" },
	{ "fe_thres", THRESHOLD, NULL },
	/* pfm_amd64_get_perf_encoding() clears this bit again. A G with no value is perf's. */
	{ "g", GUEST, NULL },
	/* The rewriter puts topdown metrics under slots anyway, so this qualifier is ignored. */
	{ "perf_metrics", NO_EFFECT, NULL },
};

struct reading {
	struct ppe_arena *arena;
	struct ppe_foreign_spelling spelling;
	bool turns_level_off;
	unsigned int rates; /* how many of libpfm4's `period` and `freq` it has */
};

/* libpfm4 reads numbers as C does, so that 010 is eight, and takes y and n for a switch. */
static bool read_value(const char *text, uint64_t *value)
{
	char *end;

	if (*text && !text[1] && strchr("ytnf", ppe_lower(*text))) {
		*value = strchr("yt", ppe_lower(*text)) != NULL;
		return true;
	}
	errno = 0;
	*value = strtoull(text, &end, 0);
	return ppe_is_digit(*text) && !*end && !errno;
}

static void add_term(struct reading *reading, const char *name, uint64_t value)
{
	struct ppe_foreign_spelling *spelling = &reading->spelling;

	for (size_t i = 0; i < spelling->terms.count; i++) {
		if (!ppe_equal(spelling->terms.items[i].name, name))
			continue;
		if (spelling->terms.items[i].value != value)
			spelling->problem =
				ppe_sprintf(reading->arena, "it gives %s two values", name);
		return;
	}
	PPE_PUSH(reading->arena, &spelling->terms, ((struct ppe_setting){ name, value, false }));
}

static void apply(struct reading *reading, const struct qualifier *qualifier, uint64_t value)
{
	struct ppe_foreign_spelling *spelling = &reading->spelling;
	bool is_precision = qualifier->kind == LETTER && *qualifier->ours == 'p';
	uint64_t most = is_precision ? PPE_MAX_PRECISE : 1;

	reading->rates +=
		value && qualifier->kind == FIELD &&
		(ppe_equal(qualifier->theirs, "period") || ppe_equal(qualifier->theirs, "freq"));
	if (qualifier->kind == THRESHOLD) {
		spelling->frontend_threshold = value;
	} else if (qualifier->kind == GUEST && value) {
		spelling->problem =
			"libpfm4 ignores g=1 under perf_events; write mg to count guests";
	} else if (qualifier->kind != FIELD && value > most) {
		spelling->problem = ppe_sprintf(reading->arena, "'%s' takes at most %d",
						qualifier->theirs, (int)most);
	} else if (qualifier->kind == FIELD || qualifier->kind == SWITCH) {
		add_term(reading, qualifier->ours, value);
	} else if (qualifier->ours) {
		reading->turns_level_off |= qualifier->kind == LEVEL && !value;
		for (const char *c = ppe_buffer_text(&spelling->modifiers); *c && value; c++)
			value -= *c == *qualifier->ours;
		while (value--)
			ppe_append(&spelling->modifiers, qualifier->ours);
	}
}

static bool read_qualifier(struct reading *reading, const struct ppe_pair *part)
{
	for (size_t i = 0; i < PPE_COUNT(qualifiers); i++) {
		const char *joined = ppe_after_nocase(part->name.text, qualifiers[i].theirs);
		const char *text = joined && *joined ? joined : part->value.text;
		uint64_t value = 1;

		if (!joined || (*joined && (part->value.text || !ppe_is_digit(*joined))) ||
		    (text && !read_value(text, &value)) ||
		    (!text && (qualifiers[i].kind == FIELD || qualifiers[i].kind == GUEST)))
			continue;
		reading->spelling.is_distinctive |= text != NULL;
		reading->spelling.has_word |= qualifiers[i].theirs[1] != '\0';
		/* Intel's u0x20 is a unit mask. */
		if (*joined && ppe_equal(qualifiers[i].theirs, "u"))
			add_term(reading, "umask", value);
		else
			apply(reading, &qualifiers[i], value);
		return true;
	}
	return false;
}

static void add_mask(struct reading *reading, const char *word)
{
	PPE_PUSH(reading->arena, &reading->spelling.masks, ppe_lowercase(reading->arena, word));
}

static void read_part(struct reading *reading, const struct ppe_pair *part)
{
	struct ppe_foreign_spelling *spelling = &reading->spelling;
	const char *word = part->name.text;

	if (read_qualifier(reading, part))
		return;
	spelling->is_distinctive |= part->value.text != NULL;
	if (!part->value.text && *word && ppe_looks_like_modifiers(word))
		ppe_append(&spelling->modifiers, word);
	else if (!part->value.text)
		add_mask(reading, word);
	else if (ppe_equal_nocase(word, "request") || ppe_equal_nocase(word, "response"))
		add_mask(reading, part->value.text);
	else
		spelling->problem = ppe_sprintf(reading->arena, "'%s=%s' has no equivalent",
						ppe_clipped(reading->arena, word),
						ppe_clipped(reading->arena, part->value.text));
}

/* Both tools also join unit masks with dots. */
static void read_event(struct reading *reading, const char *word)
{
	char *rest = ppe_lowercase(reading->arena, word);

	reading->spelling.event = strsep(&rest, ".");
	while (rest)
		add_mask(reading, strsep(&rest, "."));
}

struct ppe_foreign_spelling ppe_read_foreign_spelling(struct ppe_arena *arena,
						      const struct ppe_event_node *node,
						      bool first_is_mask)
{
	struct reading reading = { .arena = arena, .spelling.modifiers.arena = arena };
	struct ppe_foreign_spelling *spelling = &reading.spelling;
	const struct ppe_pair *part = node->tail->parts;

	if (part && !*part->name.text && part->next && !part->next->value.text) {
		spelling->pmu = ppe_lowercase(arena, node->head.text);
		spelling->is_distinctive = true;
		read_event(&reading, part->next->name.text);
		part = part->next->next;
	} else {
		read_event(&reading, node->head.text);
	}
	for (; part; part = part->next, first_is_mask = false) {
		if (first_is_mask && !part->value.text)
			add_mask(&reading, part->name.text);
		else
			read_part(&reading, part);
	}
	if (reading.turns_level_off && !strpbrk(ppe_buffer_text(&spelling->modifiers), "ukh"))
		spelling->problem =
			"it turns no privilege level on, so that libpfm4 would count nothing";
	if (reading.rates > 1)
		spelling->problem = "it takes one period or one frequency";
	spelling->samples = reading.rates;
	return *spelling;
}

/* The parts of MSR_OFFCORE_RSP_0 on Skylake and Cascade Lake servers. */
#define REQUESTS 0xffffULL
#define ANY_REQUEST 0x85b7ULL
#define ANY_RESPONSE 0x10000ULL
#define SUPPLIERS 0x7ffe0000ULL
#define SNOOPS 0x3f80000000ULL

static const struct {
	const char *name;
	uint64_t bits;
} masks[] = {
	{ "dmnd_data_rd", 1 << 0 },
	{ "dmnd_rfo", 1 << 1 },
	{ "dmnd_code_rd", 1 << 2 },
	{ "pf_l2_data_rd", 1 << 4 },
	{ "pf_l2_rfo", 1 << 5 },
	{ "pf_l3_data_rd", 1 << 7 },
	{ "pf_l3_rfo", 1 << 8 },
	{ "pf_l1d_and_sw", 1 << 10 },
	{ "other", 1 << 15 },
	{ "any_request", ANY_REQUEST },
	{ "any_data_rd", 0x491 },
	{ "any_data", 0x5b3 },
	{ "any_data_pf", 0x490 },
	{ "any_rfo", 0x122 },
	{ "any_response", ANY_RESPONSE },
	{ "supplier_none", 1 << 17 },
	{ "no_supp", 1 << 17 },
	{ "l3_hitm", 1 << 18 },
	{ "l3_hite", 1 << 19 },
	{ "l3_hits", 1 << 20 },
	{ "l3_hitf", 1 << 21 },
	{ "l3_hitmesf", 0xf << 18 },
	{ "l3_hit", 0xf << 18 },
	{ "l3_miss_local", 1 << 26 },
	{ "l3_miss", 1 << 26 },
	{ "l3_miss_remote_hop1_dram", 1 << 28 },
	{ "snp_none", 1ULL << 31 },
	{ "snp_not_needed", 1ULL << 32 },
	{ "snp_miss", 1ULL << 33 },
	{ "snp_hit_no_fwd", 1ULL << 34 },
	{ "snp_hit_with_fwd", 1ULL << 35 },
	{ "snp_hitm", 1ULL << 36 },
	{ "snp_non_dram", 1ULL << 37 },
	{ "snp_any", SNOOPS },
};

static uint64_t bits_of(const char *name)
{
	for (size_t i = 0; i < PPE_COUNT(masks); i++)
		if (ppe_equal(masks[i].name, name))
			return masks[i].bits;
	return 0;
}

uint64_t ppe_compose_offcore(const struct ppe_foreign_spelling *spelling)
{
	uint64_t value = 0;

	for (size_t i = 0; i < spelling->masks.count; i++) {
		if (!bits_of(spelling->masks.items[i]))
			return 0;
		value |= bits_of(spelling->masks.items[i]);
	}
	if (value & ANY_RESPONSE && value & (SUPPLIERS | SNOOPS))
		return 0;
	value |= value & REQUESTS ? 0 : ANY_REQUEST;
	if (!(value & SUPPLIERS))
		return value | ANY_RESPONSE;
	return value & SNOOPS ? value : value | SNOOPS;
}

static const struct ppe_renaming irregular[] = {
	{ "perf_count_hw_ref_cpu_cycles", "ref-cycles" },
	{ "perf_count_sw_page_faults_min", "minor-faults" },
	{ "perf_count_sw_page_faults_maj", "major-faults" },
	{ "perf_count_hw_cache_references", "cache-references" },
	{ "perf_count_hw_cache_misses", "cache-misses" },
};

static const char *cache_event(struct ppe_arena *arena, const char *cache,
			       const struct ppe_foreign_spelling *spelling)
{
	const char *operation = NULL, *result = NULL;

	for (size_t i = 0; i < spelling->masks.count; i++) {
		const char *mask = spelling->masks.items[i];
		const char **part =
			ppe_equal(mask, "access") || ppe_equal(mask, "miss") ? &result : &operation;

		if (*part)
			return NULL;
		*part = mask;
	}
	return ppe_sprintf(arena, "%s-%s-%s", ppe_equal(cache, "ll") ? "LLC" : cache,
			   operation ? operation : "read", result ? result : "miss");
}

const char *ppe_name_for_perf_constant(struct ppe_arena *arena,
				       const struct ppe_foreign_spelling *spelling)
{
	static const char *const prefixes[] = { "perf_count_hw_", "perf_count_sw_", "rapl_" };
	const char *cache = ppe_after(spelling->event, "perf_count_hw_cache_");

	for (size_t i = 0; !spelling->masks.count && i < PPE_COUNT(irregular); i++)
		if (ppe_equal(irregular[i].theirs, spelling->event))
			return irregular[i].ours;
	if (cache)
		return cache_event(arena, cache, spelling);
	for (size_t i = 0; !spelling->masks.count && i < PPE_COUNT(prefixes); i++) {
		char *name = ppe_strdup(arena, ppe_after(spelling->event, prefixes[i]));

		for (char *c = name; c && (c = strchr(c, '_'));)
			*c = '-';
		if (name)
			return ppe_equal(name, "energy-dram") ? "energy-ram" : name;
	}
	return NULL;
}
