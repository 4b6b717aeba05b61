/* Which events of a box use which fields of its filter. */
#ifndef PPE_DRIVER_INTEL_MODELS_FILTERS_H
#define PPE_DRIVER_INTEL_MODELS_FILTERS_H

#include <stdint.h>

/* An event whose config has `code` under `mask` uses these bits of the filter. */
struct ppe_intel_box_filter {
	uint32_t mask, code;
	uint64_t bits; /* 0 in the row that ends a table */
};

extern const struct ppe_intel_box_filter ppe_snbep_cbox_filter[], ppe_ivbep_cbox_filter[],
	ppe_hswep_cbox_filter[], ppe_hswep_ubox_filter[], ppe_knl_cha_filter[],
	ppe_skx_cha_filter[], ppe_spr_cha_filter[];

#endif
