#include "driver/x86/cpu.h"

#include "base/text.h"
#include "pmu/cpuid.h"

/* From an identity such as GenuineIntel-6-8F-8. */
static const void *read_cpu(const struct ppe_call *call, void *unused)
{
	struct ppe_x86_cpu *cpu = PPE_NEW(call->arena, struct ppe_x86_cpu);
	char *rest = ppe_strdup(call->arena, ppe_identity(call)->cpuid);
	uint64_t family, model;

	(void)unused;
	strsep(&rest, "-");
	if (rest && !ppe_parse_number(strsep(&rest, "-"), &family) && family <= UINT8_MAX && rest &&
	    !ppe_parse_hex(strsep(&rest, "-"), &model) && model <= UINT8_MAX)
		*cpu = (struct ppe_x86_cpu){ family, model };
	return cpu;
}

const struct ppe_x86_cpu *ppe_x86_cpu(const struct ppe_call *call)
{
	return ppe_cached(call, &call->machine->cache, read_cpu, NULL);
}

bool ppe_x86_is_among(const struct ppe_call *call, const uint16_t *cpus)
{
	const struct ppe_x86_cpu *cpu = ppe_x86_cpu(call);

	while (*cpus && *cpus != PPE_X86_CPU(cpu->family, cpu->model))
		cpus++;
	return *cpus;
}

bool ppe_x86_lacks_flag(const struct ppe_call *call, const char *flag)
{
	const char *flags = ppe_info_value(call->arena, ppe_identity(call)->cpuinfo, "flags");

	return flags && !strstr(ppe_sprintf(call->arena, " %s ", flags),
				ppe_sprintf(call->arena, " %s ", flag));
}
