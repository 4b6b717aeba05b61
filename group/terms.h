/* Built-in terms that the rewriter adds. */
#ifndef PPE_GROUP_TERMS_H
#define PPE_GROUP_TERMS_H

#include "resolve/evlist.h"

/* To this event alone, and not to the others that the same written one became. */
void ppe_add_term(struct ppe_evlist *evlist, struct ppe_event *event, struct ppe_built_in term);
/* The kernel wants one `inherit` in a group, so a member's term goes to those that have none. */
void ppe_share_inherit(struct ppe_evlist *evlist);

#endif
