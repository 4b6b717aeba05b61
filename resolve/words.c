/*
 * Reads the words of a search, a name or a description as terms, so that their forms match:
 * "level 2 misses" and L2D_CACHE_REFILL both have the terms l2 and miss.
 */
#include "resolve/search.h"

struct synonym {
	const char *word, *terms;
};

/* Each `word` is a stem. */
static const struct synonym abbreviations[] = {
	{ "br", "branch" },
	{ "brn", "branch" },
	{ "bw", "bandwidth" },
	{ "clk", "cycle" },
	{ "cyc", "cycle" },
	{ "dcach", "l1 data cache" },
	{ "dtlb", "data tlb" },
	{ "fe", "frontend" },
	{ "flop", "fp operation" },
	{ "icach", "l1 instruction cache" },
	{ "insn", "instruction" },
	{ "inst", "instruction" },
	{ "instr", "instruction" },
	{ "itlb", "instruction tlb" },
	{ "l1d", "l1 data" },
	{ "l1i", "l1 instruction" },
	{ "l2d", "l2 data" },
	{ "l2i", "l2 instruction" },
	{ "l3d", "l3 data" },
	{ "ld", "load" },
	{ "ll", "l3" },
	{ "llc", "l3" },
	{ "mem", "memory" },
	{ "misp", "mispredict" },
	{ "mispr", "mispredict" }, /* what is left of "mispred" */
	{ "op", "operation" },
	{ "ops", "operation" },
	{ "pf", "prefetch" },
	{ "refill", "miss" },
	{ "req", "request" },
	{ "rqst", "request" },
	{ "st", "store" },
	{ "stlb", "l2 tlb" },
	{ "topdownl1", "topdown l1" },
	{ "topdownl2", "topdown l2" },
};

/* Each `word` is two stems, which make one term. */
static const struct synonym pairs[] = {
	{ "1st level", "l1" },	      { "2nd level", "l2" },
	{ "back end", "backend" },    { "first level", "l1" },
	{ "float point", "fp" },      { "front end", "frontend" },
	{ "last level", "l3" },	      { "level 1", "l1" },
	{ "level 2", "l2" },	      { "level 3", "l3" },
	{ "micro op", "uop" },	      { "micro operat", "uop" },
	{ "micro ops", "uop" },	      { "mid level", "l2" },
	{ "mis pred", "mispredict" }, { "mis predict", "mispredict" },
	{ "second level", "l2" },     { "third level", "l3" },
	{ "top down", "topdown" },
};

/* With ppe_place_in() here, a search of every description runs a quarter more instructions. */
static bool is_filler(const char *stem)
{
	static const char *const stems[] = { "a",      "an", "and", "count", "event", "for", "in",
					     "number", "of", "on",  "that",  "the",   "to" };

	for (size_t i = 0; i < PPE_COUNT(stems); i++)
		if (ppe_equal(stems[i], stem))
			return true;
	return false;
}

static void cut_ending(char *word, size_t length)
{
	enum { SHORTEST_STEM = 3 };
	static const char *const endings[] = { "ions", "ion", "ing", "ed", "es", "s", "e" };

	for (size_t i = 0; i < PPE_COUNT(endings); i++) {
		const size_t size = strlen(endings[i]);

		if (length < SHORTEST_STEM + size || !ppe_equal(word + length - size, endings[i]))
			continue;
		if (!ppe_ends_with(word, "ss"))
			word[length - size] = '\0';
		return;
	}
}

/* Returns the text after the word, or NULL if it has no more. */
static const char *read_stem(const char *text, char stem[PPE_TERM_SIZE])
{
	size_t length = 0;

	while (*text && !ppe_is_letter_or_digit(*text))
		text++;
	for (; ppe_is_letter_or_digit(*text); text++)
		if (length < PPE_TERM_SIZE - 1)
			stem[length++] = ppe_lower(*text);
	stem[length] = '\0';
	cut_ending(stem, length);
	return length ? text : NULL;
}

/* The terms that the word stands for, or NULL. A pair also takes the next word of *rest. */
static const char *terms_for(const char *stem, const char **rest)
{
	char next[PPE_TERM_SIZE];

	for (size_t i = 0; i < PPE_COUNT(pairs); i++) {
		const char *second = ppe_after(pairs[i].word, stem);
		const char *after = second && *second == ' ' ? read_stem(*rest, next) : NULL;

		if (after && ppe_equal(second + 1, next)) {
			*rest = after;
			return pairs[i].terms;
		}
	}
	for (size_t i = 0; i < PPE_COUNT(abbreviations); i++)
		if (ppe_equal(abbreviations[i].word, stem))
			return abbreviations[i].terms;
	return NULL;
}

bool ppe_next_term(struct ppe_term_reader *words)
{
	for (;;) {
		if (words->expansion &&
		    (words->expansion = read_stem(words->expansion, words->term)))
			return true;
		if (!words->rest || !(words->rest = read_stem(words->rest, words->term)))
			return false;
		words->expansion = terms_for(words->term, &words->rest);
		if (!words->expansion && !is_filler(words->term))
			return true;
	}
}
