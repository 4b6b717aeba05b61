#include "resolve/foreign/pmus.h"

#include "base/text.h"
#include "pmu/cores.h"
#include "pmu/cpuid.h"
#include "pmu/match.h"

#define INTEL(models) "GenuineIntel-6-", models
#define AMD(family, models) "AuthenticAMD-" #family "-", models
#define ARM(parts) "0x*", parts
#define POWER(versions) "0x00", versions

/* The patterns are globs, each of which follows the prefix. */
static const struct libpfm_pmu {
	const char *name, *prefix, *patterns;
	const char *core_type; /* on a hybrid CPU, which has one identity for both */
} pmus[] = {
	{ "intel", "GenuineIntel-", "*", NULL },
	{ "ix86arch", "GenuineIntel-", "*", NULL },
	{ "nhm", INTEL("1[AEF]"), NULL },
	{ "nhm_ex", INTEL("2E"), NULL },
	{ "wsm", INTEL("25"), NULL },
	{ "wsm_dp", INTEL("2[CF]"), NULL },
	{ "snb", INTEL("2A"), NULL },
	{ "snb_ep", INTEL("2D"), NULL },
	{ "ivb", INTEL("3A"), NULL },
	{ "ivb_ep", INTEL("3E"), NULL },
	{ "ivbep", INTEL("3E"), NULL },
	{ "hsw", INTEL("3C 4[56]"), NULL },
	{ "hsw_ep", INTEL("3F"), NULL },
	{ "hswep", INTEL("3F"), NULL },
	{ "bdw", INTEL("3D 47"), NULL },
	{ "bdw_ep", INTEL("4F 56"), NULL },
	{ "bdx", INTEL("4F 56"), NULL },
	{ "skl", INTEL("[4589]E A[56]"), NULL },
	{ "skx", INTEL("55"), NULL },
	{ "clx", INTEL("55"), NULL },
	{ "icl", INTEL("7[DE] 8[CD] A7"), NULL },
	{ "icx", INTEL("6[AC]"), NULL },
	{ "spr", INTEL("8F CF"), NULL },
	{ "emr", INTEL("CF"), NULL },
	{ "gnr", INTEL("A[DE]"), NULL },
	{ "adl_glc", INTEL("9[7A] B[7AF]"), "cpu_core" },
	{ "adl_grt", INTEL("9[7A] B[7AF]"), "cpu_atom" },
	{ "slm", INTEL("37 4[ACD] 5A"), NULL },
	{ "glm", INTEL("5[CF]"), NULL },
	{ "tmt", INTEL("86 9[6C]"), NULL },
	{ "knl", INTEL("57"), NULL },
	{ "knm", INTEL("85"), NULL },
	{ "amd64_fam17h", AMD(23, "*"), NULL },
	{ "amd64_fam17h_zen1", AMD(23, "? [12]?"), NULL },
	{ "amd64_fam17h_zen2", AMD(23, "[3-9A-F][0-9A-F]"), NULL },
	{ "amd64_fam19h_zen3", AMD(25, "? [2-5]?"), NULL },
	{ "amd64_fam19h_zen4", AMD(25, "[16-9A-F][0-9A-F]"), NULL },
	{ "amd64_fam1ah_zen5", AMD(26, "*"), NULL },
	{ "arm_ac53", ARM("41?fd03?"), NULL },
	{ "arm_ac57", ARM("41?fd07?"), NULL },
	{ "arm_ac72", ARM("41?fd08?"), NULL },
	{ "arm_n1", ARM("41?fd0c?"), NULL },
	{ "arm_n2", ARM("41?fd49?"), NULL },
	{ "arm_v1", ARM("41?fd40?"), NULL },
	{ "arm_v2", ARM("41?fd4f?"), NULL },
	{ "arm_a64fx", ARM("46?f001?"), NULL },
	{ "arm_kunpeng", ARM("48?fd01?"), NULL },
	{ "arm_thunderx2", ARM("42?f516? 43?f0af?"), NULL },
	{ "power8", POWER("4[bcd]????"), NULL },
	{ "power9", POWER("4e????"), NULL },
	{ "power10", POWER("80????"), NULL },
};

static const struct libpfm_pmu *pmu_named(const char *name)
{
	for (size_t i = 0; i < PPE_COUNT(pmus); i++)
		if (ppe_equal(pmus[i].name, name))
			return &pmus[i];
	return NULL;
}

static bool is_for(struct ppe_arena *arena, const struct libpfm_pmu *pmu, const char *cpuid)
{
	char *rest = ppe_strdup(arena, pmu->patterns), *model = ppe_strdup(arena, cpuid);
	char *stepping = model ? strrchr(model, '-') : NULL;

	if (stepping && stepping - model >= (ptrdiff_t)strlen(pmu->prefix))
		*stepping = '\0';
	while (model && rest)
		if (ppe_glob_match(ppe_sprintf(arena, "%s%s", pmu->prefix, strsep(&rest, " ")),
				   model))
			return true;
	return false;
}

bool ppe_is_libpfm_cpu(const struct ppe_call *call, const char *names)
{
	for (char *rest = ppe_strdup(call->arena, names); rest;)
		if (is_for(call->arena, pmu_named(strsep(&rest, " ")), ppe_identity(call)->cpuid))
			return true;
	return false;
}

/* "imc3" is uncore_imc_3. */
static struct ppe_pmu *uncore_box(const struct ppe_call *call, const char *box)
{
	size_t length = strlen(box);
	struct ppe_pmu *pmu;
	const char *kind;

	while (length && ppe_is_digit(box[length - 1]))
		length--;
	kind = ppe_strndup(call->arena, box, length);
	kind = ppe_equal(kind, "cbo") ? "cbox" : ppe_equal(kind, "ubo") ? "ubox" : kind;
	pmu = ppe_pmu_named(call->machine, ppe_sprintf(call->arena, "uncore_%s_%s", kind,
						       box[length] ? box + length : "0"));
	return pmu || box[length] ?
		       pmu :
		       ppe_pmu_named(call->machine, ppe_sprintf(call->arena, "uncore_%s", kind));
}

static bool find_core(const struct ppe_call *call, const struct libpfm_pmu *known,
		      struct ppe_pmu **pmu)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);
	size_t found = 0;

	if (cores->count < 2)
		return is_for(call->arena, known, ppe_identity(call)->cpuid);
	for (size_t i = 0; i < cores->count; i++)
		if (is_for(call->arena, known, ppe_pmu_cpuid(call, cores->items[i])) &&
		    (!known->core_type || ppe_equal(known->core_type, cores->items[i]->name)))
			*pmu = found++ ? NULL : cores->items[i];
	return found;
}

const char *ppe_find_libpfm_pmu(const struct ppe_call *call, const char *name, struct ppe_pmu **pmu)
{
	const char *box = strstr(name, "_unc_"), *cpuid = ppe_identity(call)->cpuid;
	const struct libpfm_pmu *known =
		pmu_named(box ? ppe_strndup(call->arena, name, box - name) : name);
	const char *shown = ppe_clipped(call->arena, name);

	if (ppe_equal(name, "perf") || ppe_equal(name, "perf_raw") || ppe_equal(name, "rapl") ||
	    ppe_equal(name, "amd64_rapl"))
		return NULL;
	if (!known)
		return ppe_sprintf(call->arena, "'%s' is not known as a PMU of libpfm4", shown);
	if (!find_core(call, known, pmu))
		return ppe_sprintf(call->arena, "'%s::' is for another CPU than this, which is %s",
				   shown, cpuid ? ppe_clipped(call->arena, cpuid) : "unknown");
	if (box && !(*pmu = uncore_box(call, box + strlen("_unc_"))))
		return ppe_sprintf(call->arena, "this machine has no PMU for '%s::'", shown);
	return NULL;
}
