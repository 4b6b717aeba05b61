/* What core drivers share: mapping a generic event to one of the PMU's own. */
#include "base/text.h"
#include "driver/driver.h"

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

struct ppe_raw_event ppe_map_as_listed(const struct ppe_opening *opening, uint32_t type,
				       uint64_t config, const struct ppe_generic_alias *aliases)
{
	const struct ppe_call *call = opening->call;
	const struct ppe_definition *generic = ppe_generic_numbered(call->arena, type, config);
	struct ppe_sysfs_event *own =
		generic ? ppe_find_equivalent(call, opening->pmu, generic, aliases) : NULL;
	struct ppe_raw_event raw = { PPE_MAPPED_SOMEHOW, 0, opening->attr->config1 };

	/* A paste may have left the events out. */
	if (!own && ppe_sysfs_event_count(call, opening->pmu))
		raw.mapping = PPE_UNMAPPED;
	if (own && ppe_config_of(call, opening->pmu, ppe_sysfs_definition(call, own), &raw.config))
		raw.mapping = PPE_MAPPED;
	return raw;
}

struct ppe_raw_event ppe_raw_event_of(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	uint64_t config = ppe_generic_config(attr->config);

	if (!ppe_is_generic_type(attr->type))
		return (struct ppe_raw_event){ PPE_MAPPED, attr->config, attr->config1 };
	if (!opening->driver->map_generic || !ppe_is_generic_in_range(attr->type, config))
		return (struct ppe_raw_event){ .mapping = PPE_MAPPED_SOMEHOW };
	return opening->driver->map_generic(opening, attr->type, config);
}

/* x86_setup_perfctr(), armpmu_map_event() */
struct ppe_refusal *ppe_check_generic(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	uint64_t config = ppe_generic_config(attr->config);
	enum ppe_mapping mapping = opening->raw.mapping;

	if (ppe_is_generic_type(attr->type) && !ppe_is_generic_in_range(attr->type, config))
		return ppe_refuse(opening, PPE_CODE_GENERIC_UNMAPPED, EINVAL,
				  "%#" PRIx64 " is not a generic event", config);
	if (mapping != PPE_UNMAPPED && mapping != PPE_MEANINGLESS)
		return NULL;
	return ppe_refuse_for(opening, PPE_CODE_GENERIC_UNMAPPED,
			      mapping == PPE_UNMAPPED ? ENOENT : EINVAL, PPE_CAUSE_UNMAPPED);
}
