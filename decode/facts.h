/* Keeps what a log says about the machine that it came from. Text is copied. */
#ifndef PPE_DECODE_FACTS_H
#define PPE_DECODE_FACTS_H

#include "decode/log.h"

void ppe_log_name_pmu(struct ppe_log *log, const char *name, uint32_t type, enum ppe_naming naming);
/* Takes the names of PMUs from an attr's name and labels. */
void ppe_log_take_pmu_names(struct ppe_log *log, const struct ppe_logged_attr *attr, bool opened);
/* In any of perf's spellings. `span` is where it stands. */
void ppe_log_set_cpuid(struct ppe_log *log, const char *cpuid, struct ppe_span span);
/* `name` is a file in /proc/sys/kernel. */
void ppe_log_set_kernel_file(struct ppe_log *log, const char *name, const char *text);
/* `folder` may be NULL. */
void ppe_log_set_pmu_file(struct ppe_log *log, const char *pmu, const char *folder,
			  const char *name, const char *text);
void ppe_log_set_cpu_counts(struct ppe_log *log, uint64_t present, uint64_t online);

#endif
