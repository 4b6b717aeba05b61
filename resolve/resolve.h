/* Syntax tree to events. */
#ifndef PPE_RESOLVE_RESOLVE_H
#define PPE_RESOLVE_RESOLVE_H

#include "parse/parse.h"
#include "resolve/evlist.h"

/* Adds the events of a string that is parsed. */
void ppe_resolve_events(struct ppe_evlist *evlist, const struct ppe_string *string);
/* Parses and resolves a text that the library itself has made, such as an event of a metric. */
struct ppe_string ppe_resolve_text(struct ppe_evlist *evlist, const char *text);

#endif
