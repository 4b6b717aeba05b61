/* Finds the names that a mistyped word most likely meant. */
#ifndef PPE_BASE_SIMILAR_H
#define PPE_BASE_SIMILAR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PPE_MAX_SIMILAR = 3 };

/* A name, with what is needed to rule it out cheaply. */
struct ppe_spelling {
	const char *name;
	uint64_t letters;
	size_t length;
};

struct ppe_similar {
	struct ppe_spelling word;
	unsigned int distance; /* of the best so far, or the most that is allowed */
	const char *best[PPE_MAX_SIMILAR];
	size_t count;
	bool by_words;
};

struct ppe_spelling ppe_spelling_of(const char *name);
struct ppe_similar ppe_similar_to(const char *word);
/* Finds instead the names that have one word more or one word less. */
struct ppe_similar ppe_similar_but_for_a_word(const char *name);
void ppe_similar_offer(struct ppe_similar *search, const char *name);
void ppe_similar_offer_all(struct ppe_similar *search, const struct ppe_spelling *names,
			   size_t count);

#endif
