/* Every core that has a model. */
#ifndef PPE_DRIVER_INTEL_MODELS_CORES_H
#define PPE_DRIVER_INTEL_MODELS_CORES_H

#include "driver/intel/models/core.h"

/* nehalem.c */
extern const struct ppe_intel_core ppe_nehalem, ppe_westmere;
/* bridges.c */
extern const struct ppe_intel_core ppe_sandy_bridge, ppe_sandy_bridge_ep, ppe_ivy_bridge,
	ppe_ivy_bridge_ep;
/* haswell.c */
extern const struct ppe_intel_core ppe_haswell, ppe_broadwell;
/* skylake.c */
extern const struct ppe_intel_core ppe_skylake, ppe_ice_lake, ppe_ice_lake_x;
/* coves.c */
extern const struct ppe_intel_core ppe_golden_cove, ppe_golden_cove_x, ppe_redwood_cove,
	ppe_redwood_cove_x, ppe_lion_cove, ppe_lion_cove_arrow_lake, ppe_panther_cove,
	ppe_coyote_cove;
/* silvermont.c */
extern const struct ppe_intel_core ppe_silvermont, ppe_knights_landing;
/* monts.c */
extern const struct ppe_intel_core ppe_goldmont, ppe_goldmont_plus, ppe_tremont, ppe_gracemont,
	ppe_crestmont, ppe_skymont, ppe_darkmont, ppe_darkmont_x, ppe_arctic_wolf;

#endif
