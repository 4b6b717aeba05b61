/* Lays a named event's settings into config words, through its PMU's format fields. */
#ifndef PPE_PMU_ENCODE_H
#define PPE_PMU_ENCODE_H

#include "pmu/definition.h"
#include "pmu/pmu.h"

struct ppe_config {
	uint64_t words[PPE_CONFIG_WORDS];
	uint64_t written_bits[PPE_CONFIG_WORDS]; /* those that were set, even if to 0 */
};

struct ppe_encoded {
	const struct ppe_pmu *pmu;
	struct ppe_config config;
};

enum ppe_setting_status {
	PPE_SETTING_ENCODED,
	PPE_SETTING_IS_PARAMETER,
	PPE_SETTING_HAS_NO_FIELD,
	PPE_SETTING_FIELD_UNUSABLE,
	PPE_SETTING_TOO_WIDE,
};

/* Sets *found to the field that the setting names, or to NULL. */
enum ppe_setting_status ppe_encode_setting(const struct ppe_call *call, struct ppe_pmu *pmu,
					   const struct ppe_setting *setting,
					   struct ppe_config *config,
					   const struct ppe_field **found);
/* All of a PMU's own event. NULL if the event is unusable or needs parameters. */
const struct ppe_encoded *ppe_encode_definition(const struct ppe_call *call, struct ppe_pmu *pmu,
						const struct ppe_definition *definition);
/* The `config` of a PMU's own event. False if the event is unusable or needs parameters. */
bool ppe_config_of(const struct ppe_call *call, struct ppe_pmu *pmu,
		   const struct ppe_definition *definition, uint64_t *config);

#endif
