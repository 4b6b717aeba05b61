/* What the machine runs on: a hypervisor or bare metal, and with what memory. */
#include "base/text.h"
#include "pmu/pmu.h"

#include <errno.h>

static struct ppe_file read_sys(const struct ppe_call *call, const char *path)
{
	return ppe_read(call->arena, &call->machine->reader, PPE_AREA_SYS, path);
}

const char *ppe_read_measured(const struct ppe_call *call, const char *path)
{
	return read_sys(call, ppe_sprintf(call->arena, PPE_MEASURED "%s", path)).text;
}

int ppe_cpu_flag(const struct ppe_call *call, const char *flag)
{
	const char *flags = ppe_info_value(call->arena, ppe_identity(call)->cpuinfo, "flags");

	if (!flags)
		return PPE_UNKNOWN_SETTING;
	return !!strstr(ppe_sprintf(call->arena, " %s ", flags),
			ppe_sprintf(call->arena, " %s ", flag));
}

/* Only x86 has a flag for it. Elsewhere the firmware gives a guest away. */
static bool firmware_is_virtual(const struct ppe_call *call)
{
	static const struct {
		const char *path, *pattern;
	} signs[] = {
		{ "hypervisor/type", "xen" },
		{ "firmware/devicetree/base/psci/method", "hvc" },
		{ "class/dmi/id/sys_vendor", "QEMU" },
		{ "class/dmi/id/sys_vendor", "Amazon EC2" },
		{ "class/dmi/id/product_name", "*Virtual*" },
		{ "class/dmi/id/product_name", "VMware*" },
		{ "class/dmi/id/product_name", "Google Compute Engine" },
		{ "class/dmi/id/product_name", "Alibaba Cloud ECS" },
		{ "class/dmi/id/product_name", "OpenStack*" },
	};
	const char *product = read_sys(call, "class/dmi/id/product_name").text;

	for (size_t i = 0; i < PPE_COUNT(signs); i++) {
		const char *text = read_sys(call, signs[i].path).text;

		if (text && ppe_glob_match(signs[i].pattern, text))
			return !product || !strstr(product, ".metal");
	}
	return false;
}

/* The drivers of these do not load in a guest. */
static bool has_pmu_of_bare_metal(const struct ppe_call *call)
{
	for (size_t i = 0; i < call->machine->pmus.count; i++) {
		const char *name = call->machine->pmus.items[i]->name;

		if (ppe_after(name, "uncore") || ppe_after(name, "cstate_"))
			return true;
	}
	return false;
}

static const void *find_platform(const struct ppe_call *call, void *unused)
{
	enum ppe_platform *platform = PPE_NEW(call->arena, enum ppe_platform);
	const char *recorded = ppe_read_measured(call, "guest");
	int flag = ppe_cpu_flag(call, "hypervisor");

	(void)unused;
	if (flag != PPE_UNKNOWN_SETTING)
		*platform = flag ? PPE_GUEST : PPE_BARE_METAL;
	else if (recorded ? ppe_equal(recorded, "1") : firmware_is_virtual(call))
		*platform = PPE_GUEST;
	else if (has_pmu_of_bare_metal(call))
		*platform = PPE_BARE_METAL;
	return platform;
}

enum ppe_platform ppe_platform(const struct ppe_call *call)
{
	return *(const enum ppe_platform *)ppe_cached(call, &call->machine->cache, find_platform,
						      NULL);
}

/* As perf does, this goes by ACPI's table of such memory, which only root may read. */
int ppe_has_pmem(const struct ppe_call *call)
{
	const char *recorded = ppe_read_measured(call, "has_pmem");

	if (ppe_reader_is_live(&call->machine->reader))
		return read_sys(call, "firmware/acpi/tables/NFIT").error != ENOENT;
	return recorded ? ppe_equal(recorded, "1") : PPE_UNKNOWN_SETTING;
}
