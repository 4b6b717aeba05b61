#include "base/similar.h"

#include "base/text.h"

enum { LONGEST_NAME = 127, FAR = 255 };

/* Case and the choice of separator are free: they are the commonest slips. */
static char fold(char c)
{
	return (char)(c == '_' || c == '.' ? '-' : ppe_lower(c));
}

struct ppe_spelling ppe_spelling_of(const char *name)
{
	struct ppe_spelling spelling = { .name = name };

	for (; name[spelling.length]; spelling.length++) {
		unsigned char c = fold(name[spelling.length]);

		spelling.letters |= 1ULL << (c >= 'a' ? (c - 'a') & 31 : 32 + (c & 31));
	}
	return spelling;
}

struct ppe_similar ppe_similar_to(const char *word)
{
	struct ppe_similar search = { .word = ppe_spelling_of(word) };
	size_t length = search.word.length;

	search.distance = length < 3 ? 0 : length < 6 ? 1 : length < 16 ? 2 : 3;
	return search;
}

/* A name that lacks a word, or adds one for "any", is nearer than one that adds another. */
enum { NEAR_BY_A_WORD = 1, FAR_BY_A_WORD };

struct ppe_similar ppe_similar_but_for_a_word(const char *name)
{
	return (struct ppe_similar){ .word = ppe_spelling_of(name),
				     .distance = FAR_BY_A_WORD,
				     .by_words = true };
}

static bool same_letters(const char *a, const char *b, size_t length)
{
	while (length && fold(a[length - 1]) == fold(b[length - 1]))
		length--;
	return !length;
}

/* The word that `longer` has and `shorter` lacks, or NULL if they differ in more. */
static const char *extra_word(const struct ppe_spelling *longer, const struct ppe_spelling *shorter)
{
	enum { SHORTEST_NAME = 6 };
	size_t extra = longer->length - shorter->length;

	if (shorter->length < SHORTEST_NAME || shorter->letters & ~longer->letters)
		return NULL;
	for (const char *word = longer->name; *word; word += *word != '\0') {
		size_t length = strcspn(word, "-_."), before = word - longer->name;

		/* The last word takes the separator before it, and any other the one after. */
		if (length + 1 == extra &&
		    (word[length] ? same_letters(longer->name, shorter->name, before) &&
					    same_letters(word + extra, shorter->name + before,
							 shorter->length - before) :
				    same_letters(longer->name, shorter->name, shorter->length)))
			return word;
		word += length;
	}
	return NULL;
}

static unsigned int distance_in_words(const struct ppe_spelling *word,
				      const struct ppe_spelling *name)
{
	const char *extra;

	if (name->length <= word->length)
		return extra_word(word, name) ? NEAR_BY_A_WORD : FAR;
	extra = extra_word(name, word);
	return !extra						  ? FAR :
	       ppe_equal(extra, "any") || ppe_equal(extra, "all") ? NEAR_BY_A_WORD :
								    FAR_BY_A_WORD;
}

static unsigned int smaller(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

/*
 * The Damerau-Levenshtein distance, restricted. Only the band that can stay within `limit` is
 * computed.
 */
static unsigned int distance(const struct ppe_spelling *x, const struct ppe_spelling *y,
			     size_t limit)
{
	const char *a = x->name, *b = y->name;
	size_t rows = x->length, columns = y->length;
	unsigned char cost[3][LONGEST_NAME + 2];

	for (; rows && columns && fold(*a) == fold(*b); a++, b++) {
		rows--;
		columns--;
	}
	memset(cost, FAR, sizeof(cost));
	for (size_t j = 0; j <= columns && j <= limit; j++)
		cost[0][j] = j;
	for (size_t i = 1; i <= rows; i++) {
		unsigned char *row = cost[i % 3];
		const unsigned char *above = cost[(i + 2) % 3], *two_above = cost[(i + 1) % 3];
		size_t from = i > limit ? i - limit : 1;
		unsigned int best = row[from - 1] = i > limit ? FAR : i;

		for (size_t j = from; j <= columns && j <= i + limit; j++) {
			unsigned int here = above[j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));

			here = smaller(here, smaller(above[j], row[j - 1]) + 1);
			if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
			    fold(a[i - 2]) == fold(b[j - 1]))
				here = smaller(here, two_above[j - 2] + 1);
			row[j] = smaller(here, FAR);
			best = smaller(best, here);
		}
		if (best > limit)
			return FAR;
	}
	return cost[rows % 3][columns];
}

/* Whether more than `limit` bits are set. */
static bool has_more_bits(uint64_t bits, unsigned int limit)
{
	for (; limit; limit--)
		bits &= bits - 1;
	return bits;
}

static void consider(struct ppe_similar *search, const struct ppe_spelling *name)
{
	unsigned int found;

	if (name->length > LONGEST_NAME || search->word.length > LONGEST_NAME)
		return;
	found = search->by_words ? distance_in_words(&search->word, name) :
				   distance(&search->word, name, search->distance);
	if (found > search->distance)
		return;
	if (found < search->distance)
		search->count = 0;
	search->distance = found;
	for (size_t i = 0; i < search->count; i++)
		if (ppe_equal_nocase(search->best[i], name->name))
			return;
	if (search->count < PPE_MAX_SIMILAR)
		search->best[search->count++] = name->name;
}

void ppe_similar_offer_all(struct ppe_similar *search, const struct ppe_spelling *names,
			   size_t count)
{
	const struct ppe_spelling word = search->word;

	for (size_t i = 0; search->by_words && i < count; i++)
		if (!(word.letters & ~names[i].letters) || !(names[i].letters & ~word.letters))
			consider(search, &names[i]);
	for (size_t i = 0; !search->by_words && i < count; i++) {
		unsigned int limit = search->distance;

		if (names[i].length <= word.length + limit &&
		    word.length <= names[i].length + limit &&
		    !has_more_bits(word.letters & ~names[i].letters, limit) &&
		    !has_more_bits(names[i].letters & ~word.letters, limit))
			consider(search, &names[i]);
	}
}

void ppe_similar_offer(struct ppe_similar *search, const char *name)
{
	struct ppe_spelling spelling = ppe_spelling_of(name);

	ppe_similar_offer_all(search, &spelling, 1);
}
