/* Identifies the architecture and the CPU from the machine's own files. */
#include "base/text.h"
#include "pmu/pmu.h"

#include <inttypes.h>
#include <sys/utsname.h>

static const struct {
	const char *pattern;
	enum ppe_arch arch;
	unsigned int word_size;
} uname_machines[] = {
	{ "x86_64", PPE_ARCH_X86, 8 },	   { "i?86", PPE_ARCH_X86, 4 },
	{ "aarch64*", PPE_ARCH_ARM64, 8 }, { "arm64", PPE_ARCH_ARM64, 8 },
	{ "arm*", PPE_ARCH_ARM, 4 },	   { "ppc64*", PPE_ARCH_POWERPC, 8 },
	{ "ppc*", PPE_ARCH_POWERPC, 4 },   { "s390*", PPE_ARCH_S390, 8 },
	{ "riscv32", PPE_ARCH_RISCV, 4 },  { "riscv*", PPE_ARCH_RISCV, 8 },
	{ "*", PPE_ARCH_OTHER, 8 },
};

static const struct {
	const char *key;
	enum ppe_arch arch;
} cpuinfo_keys[] = {
	{ "cpu family", PPE_ARCH_X86 },
	{ "mvendorid", PPE_ARCH_RISCV },
	{ "# processors", PPE_ARCH_S390 },
	{ "revision", PPE_ARCH_POWERPC },
};

const char *ppe_arch_name(enum ppe_arch arch)
{
	static const char *const names[] = { NULL,   "x86",   "arm64", "powerpc",
					     "s390", "riscv", NULL,    NULL };

	return names[arch];
}

const char *ppe_info_value(struct ppe_arena *arena, const char *text, const char *key)
{
	for (const char *line = text; line; line = ppe_next_line(line)) {
		const char *rest = ppe_after(line, key);

		if (rest && *(rest += strspn(rest, " \t")) == ':')
			return ppe_trim(ppe_strndup(arena, rest + 1, strcspn(rest + 1, "\n")));
	}
	return NULL;
}

static char *read_proc(const struct ppe_call *call, const char *path)
{
	return ppe_read(call->arena, &call->machine->reader, PPE_AREA_PROC, path).text;
}

static void find_arch(const struct ppe_call *call, struct ppe_identity *identity)
{
	const char *name = read_proc(call, "sys/kernel/arch");
	struct utsname host;

	if (!name && ppe_reader_is_live(&call->machine->reader) && !uname(&host))
		name = host.machine;
	for (size_t i = 0; name && !identity->arch; i++) {
		if (ppe_glob_match(uname_machines[i].pattern, name)) {
			identity->arch = uname_machines[i].arch;
			identity->word_size = uname_machines[i].word_size;
		}
	}
	/* That file is new in Linux 6.1, and a paste may not have it. */
	for (size_t i = 0; !identity->arch && i < PPE_COUNT(cpuinfo_keys); i++)
		if (ppe_info_value(call->arena, identity->cpuinfo, cpuinfo_keys[i].key))
			identity->arch = cpuinfo_keys[i].arch;
	for (size_t i = 0; !identity->arch && i < call->machine->pmus.count; i++)
		identity->arch = call->machine->drivers->arch(call->machine->pmus.items[i]->name);
}

static bool info_number(struct ppe_arena *arena, const char *text, const char *key, uint64_t *value)
{
	const char *found = ppe_info_value(arena, text, key);

	return found && !ppe_parse_number(found, value);
}

static const char *x86_cpuid(struct ppe_arena *arena, const char *cpuinfo)
{
	const char *vendor = ppe_info_value(arena, cpuinfo, "vendor_id"), *id;
	uint64_t family, model, stepping;

	if (!vendor || !info_number(arena, cpuinfo, "cpu family", &family) ||
	    !info_number(arena, cpuinfo, "model", &model))
		return NULL;
	id = ppe_sprintf(arena, "%s-%" PRIu64 "-%" PRIX64, vendor, family, model);
	return info_number(arena, cpuinfo, "stepping", &stepping) ?
		       ppe_sprintf(arena, "%s-%" PRIX64, id, stepping) :
		       id;
}

static const char *arm_cpuid(const struct ppe_call *call, int cpu)
{
	const char *path = ppe_sprintf(call->arena, "cpu%d/regs/identification/midr_el1", cpu);
	const char *text = ppe_read(call->arena, &call->machine->reader, PPE_AREA_CPUS, path).text;
	uint64_t midr;

	return text && !ppe_parse_hex(text, &midr) ?
		       ppe_sprintf(call->arena, "0x%016" PRIx64, midr) :
		       NULL;
}

static const char *power_cpuid(const struct ppe_call *call, const char *cpuinfo)
{
	const char *revision = ppe_info_value(call->arena, cpuinfo, "revision");
	const char *pvr = revision ? strstr(revision, "(pvr ") : NULL;

	if (!pvr || strlen(pvr) < strlen("(pvr 0080 0200"))
		return NULL;
	return ppe_sprintf(call->arena, "0x%.4s%.4s", pvr + 5, pvr + 10);
}

static void append_words(struct ppe_buffer *id, const char *words)
{
	while (*(words += strspn(words, " "))) {
		size_t length = strcspn(words, " ");

		ppe_append_item(id, ",", ppe_strndup(id->arena, words, length));
		words += length;
	}
}

static const char *s390_cpuid(const struct ppe_call *call)
{
	static const char *const keys[] = { "Manufacturer", "Type", "Model" };
	static const char *const facts[] = { "version=", "authorization=" };
	const char *sysinfo = read_proc(call, "sysinfo");
	const char *facility =
		ppe_info_value(call->arena, read_proc(call, "service_levels"), "CPU-MF");
	struct ppe_buffer id = { .arena = call->arena };

	for (size_t i = 0; i < PPE_COUNT(keys); i++) {
		const char *value = ppe_info_value(call->arena, sysinfo, keys[i]);

		if (!value)
			return NULL;
		append_words(&id, value);
	}
	for (size_t i = 0; facility && i < PPE_COUNT(facts); i++) {
		const char *value = strstr(facility, facts[i]);

		if (value) {
			value += strlen(facts[i]);
			append_words(&id, ppe_strndup(call->arena, value, strcspn(value, " ")));
		}
	}
	return id.data;
}

static const char *riscv_cpuid(struct ppe_arena *arena, const char *cpuinfo)
{
	const char *vendor = ppe_info_value(arena, cpuinfo, "mvendorid");
	const char *design = ppe_info_value(arena, cpuinfo, "marchid");
	const char *version = ppe_info_value(arena, cpuinfo, "mimpid");

	return vendor && design && version ?
		       ppe_sprintf(arena, "%s-%s-%s", vendor, design, version) :
		       NULL;
}

static const void *read_identity(const struct ppe_call *call, void *unused)
{
	struct ppe_identity identity = { .word_size = 8, .missing = "/proc/cpuinfo" };
	const char *imposed;

	(void)unused;
	identity.cpuinfo = read_proc(call, "cpuinfo");
	find_arch(call, &identity);
	imposed = call->machine->given.cpuid;
	if (!imposed)
		imposed = call->machine->drivers->cpuid(call, identity.arch);
	if (imposed) {
		identity.cpuid = imposed;
	} else if (identity.arch == PPE_ARCH_X86) {
		identity.cpuid = x86_cpuid(call->arena, identity.cpuinfo);
	} else if (identity.arch == PPE_ARCH_ARM64) {
		int first = ppe_cpuset_next(ppe_online_cpus(call), -1);

		identity.cpuid = arm_cpuid(call, first < 0 ? 0 : first);
		identity.missing = "/sys/devices/system/cpu/cpu*/regs/identification/midr_el1";
	} else if (identity.arch == PPE_ARCH_POWERPC) {
		identity.cpuid = power_cpuid(call, identity.cpuinfo);
	} else if (identity.arch == PPE_ARCH_S390) {
		identity.cpuid = s390_cpuid(call);
		identity.missing = "/proc/sysinfo";
	} else if (identity.arch == PPE_ARCH_RISCV) {
		identity.cpuid = riscv_cpuid(call->arena, identity.cpuinfo);
	}
	return memcpy(PPE_NEW(call->arena, struct ppe_identity), &identity, sizeof(identity));
}

const struct ppe_identity *ppe_identity(const struct ppe_call *call)
{
	return ppe_cached(call, &call->machine->cache, read_identity, NULL);
}

const char *ppe_pmu_cpuid(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct ppe_identity *identity = ppe_identity(call);

	if (identity->arch != PPE_ARCH_ARM64 || call->machine->given.cpuid ||
	    !ppe_pmu_is_core(call, pmu))
		return identity->cpuid;
	ppe_pmu_load(call, pmu);
	if (pmu->cpus_problem)
		return NULL;
	/* An offline CPU has no MIDR file. */
	for (int cpu = -1; (cpu = ppe_cpuset_next(pmu->cpus, cpu)) >= 0;) {
		const char *id = arm_cpuid(call, cpu);

		if (id)
			return id;
	}
	return NULL;
}

/* perf.data has commas and decimal numbers. With dashes, the model and stepping are hexadecimal. */
static const char *usual_x86_cpuid(struct ppe_arena *arena, const char *vendor, const char *numbers)
{
	struct ppe_buffer id = { .arena = arena };
	char *rest = ppe_strdup(arena, numbers + 1);
	size_t count = 0;

	ppe_append(&id, vendor);
	for (uint64_t number; rest; count++) {
		bool decimal = !count || *numbers == ',';

		if ((decimal ? ppe_parse_number : ppe_parse_hex)(ppe_trim(strsep(&rest, ",-")),
								 &number))
			return NULL;
		ppe_appendf(&id, count ? "-%" PRIX64 : "-%" PRIu64, number);
	}
	return count == 2 || count == 3 ? id.data : NULL;
}

const char *ppe_usual_cpuid(struct ppe_arena *arena, const char *text)
{
	static const char *const x86_vendors[] = { "GenuineIntel", "AuthenticAMD", "HygonGenuine",
						   "CentaurHauls" };
	char *revision = ppe_strdup(arena, text);
	const char *version = strsep(&revision, ","), *dash;
	uint64_t high, low;

	for (size_t i = 0; i < PPE_COUNT(x86_vendors); i++) {
		const char *numbers = ppe_after_nocase(text, x86_vendors[i]);

		if (numbers && (*numbers == ',' || *numbers == '-'))
			return usual_x86_cpuid(arena, x86_vendors[i], numbers);
	}
	/* Old perf gave the two halves of POWER's PVR in decimal. */
	if (revision && !ppe_parse_number(version, &high) && !ppe_parse_number(revision, &low))
		return ppe_sprintf(arena, "0x%04" PRIx64 "%04" PRIx64, high, low);
	/* After its first dash an identity has a digit. A name such as neoverse-v2 does not. */
	dash = strchr(text, '-');
	return revision || (dash && ppe_is_digit(dash[1])) || !ppe_parse_hex(text, &low) ? text :
											   NULL;
}
