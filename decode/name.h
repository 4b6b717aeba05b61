/* From an encoding back to a name. */
#ifndef PPE_DECODE_NAME_H
#define PPE_DECODE_NAME_H

#include "resolve/evlist.h"

/* Gives the event the definition that has its bits, if it has none and the machine has one. */
void ppe_identify(const struct ppe_call *call, struct ppe_event *event);
/* The modifiers that say what the attr's flags do, where a driver has these excludes by default. */
struct ppe_modifiers ppe_modifiers_of(const struct ppe_attr *attr, unsigned int default_excludes);
/* False if it excludes every level or both sides, which no modifiers can say. */
bool ppe_has_modifiers_for(const struct ppe_attr *attr);

#endif
