/* Where the other tools' names differ from those in the vendors' lists. */
#ifndef PPE_RESOLVE_FOREIGN_DIALECT_H
#define PPE_RESOLVE_FOREIGN_DIALECT_H

#include <stddef.h>

/* A list of these ends with an empty one. Of several for one name, the first that exists is used.
 */
struct ppe_renaming {
	const char *theirs, *ours;
};

struct ppe_dialect {
	const char *cpus; /* libpfm4's names for them */
	/* EVENT or EVENT.MASK, and a name, terms, or a name and terms, with commas between. */
	const struct ppe_renaming *names;
	/* The two parts of a name, where the same renaming serves for many. */
	const struct ppe_renaming *events, *masks;
	/* Names that the vendor encodes in another way than libpfm4 4.13, and what that gives. */
	const struct ppe_renaming *differences;
};

/* Each ends with one that is empty. */
extern const struct ppe_dialect ppe_intel_dialects[], ppe_amd_dialects[];

#endif
