#include "driver/generic.h"

#include "base/text.h"
#include "pmu/encode.h"
#include "pmu/names.h"
#include "pmu/sysfs-events.h"

#include <errno.h>
#include <inttypes.h>

struct ppe_sysfs_event *ppe_find_equivalent(const struct ppe_call *call, struct ppe_pmu *pmu,
					    const struct ppe_definition *generic,
					    const struct ppe_generic_alias *aliases)
{
	const char *usual = ppe_usual_name(generic);
	struct ppe_sysfs_event *own = usual ? ppe_sysfs_event(call, pmu, usual) : NULL;

	for (size_t i = PPE_HW_COUNT;
	     !own && generic->type == PPE_TYPE_HARDWARE && i < ppe_hardware_names.count; i++)
		if (ppe_hardware_names.items[i].config == generic->config)
			own = ppe_sysfs_event(call, pmu, ppe_hardware_names.items[i].name);
	for (; !own && usual && aliases && aliases->generic; aliases++)
		if (ppe_equal(aliases->generic, usual))
			own = ppe_sysfs_event(call, pmu, aliases->own);
	return own;
}

enum ppe_mapping ppe_map_as_listed(const struct ppe_call *call, struct ppe_pmu *pmu, uint32_t type,
				   uint64_t config, const struct ppe_generic_alias *aliases,
				   uint64_t *raw)
{
	const struct ppe_definition *generic = ppe_generic_numbered(call->arena, type, config);
	struct ppe_sysfs_event *own =
		generic ? ppe_find_equivalent(call, pmu, generic, aliases) : NULL;

	/* A paste may have left the events out. */
	if (!own)
		return ppe_sysfs_event_count(call, pmu) ? PPE_UNMAPPED : PPE_MAPPED_SOMEHOW;
	return ppe_config_of(call, pmu, ppe_sysfs_definition(call, own), raw) ? PPE_MAPPED :
										PPE_MAPPED_SOMEHOW;
}

enum ppe_mapping ppe_raw_config(const struct ppe_call *call, const struct ppe_driver *driver,
				struct ppe_pmu *pmu, uint32_t type, uint64_t config, uint64_t *raw)
{
	*raw = config;
	if (!ppe_is_generic_type(type))
		return PPE_MAPPED;
	return driver->map_generic ?
		       driver->map_generic(call, pmu, type, ppe_generic_config(config), raw) :
		       PPE_MAPPED_SOMEHOW;
}

/* x86_setup_perfctr(), armpmu_map_event() */
struct ppe_refusal *ppe_check_generic(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	uint64_t config = ppe_generic_config(attr->config), raw;

	if (!ppe_is_generic_type(attr->type))
		return NULL;
	if (!ppe_is_generic_in_range(attr->type, config))
		return ppe_refuse(opening, PPE_CODE_GENERIC_UNMAPPED, EINVAL,
				  "%#" PRIx64 " is not a generic event", config);
	if (ppe_raw_config(opening->call, opening->driver, opening->pmu, attr->type, config,
			   &raw) == PPE_UNMAPPED)
		return ppe_refuse_for(opening, PPE_CODE_GENERIC_UNMAPPED, ENOENT,
				      PPE_CAUSE_UNMAPPED);
	return NULL;
}
