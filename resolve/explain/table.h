/* Says why the vendor table has no such event for this machine. */
#ifndef PPE_RESOLVE_EXPLAIN_TABLE_H
#define PPE_RESOLVE_EXPLAIN_TABLE_H

#include "pmu/table/table.h"
#include "resolve/job.h"

/* Adds, as help, why vendor events are out of reach, if they are. */
void ppe_help_with_table(struct ppe_evlist *evlist, struct ppe_diag *diag);
/* Reports that the name belongs to other CPUs or to a PMU that is absent. False if it does not. */
bool ppe_explain_from_table(struct ppe_job *job, struct ppe_word name, struct ppe_diag **diag);

/* Such as "Intel haswell, skylake and 3 more". */
const char *ppe_name_models(const struct ppe_call *call, const struct ppe_places *places);

#endif
