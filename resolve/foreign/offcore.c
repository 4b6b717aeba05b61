#include "resolve/foreign/offcore.h"

#include "base/text.h"

/* The parts of MSR_OFFCORE_RSP_0 on Skylake and Cascade Lake servers. */
#define REQUESTS 0xffffULL
#define ANY_REQUEST 0x85b7ULL
#define ANY_RESPONSE 0x10000ULL
#define SUPPLIERS 0x7ffe0000ULL
#define SNOOPS 0x3f80000000ULL

static const struct {
	const char *name;
	uint64_t bits;
} masks[] = {
	{ "dmnd_data_rd", 1 << 0 },
	{ "dmnd_rfo", 1 << 1 },
	{ "dmnd_code_rd", 1 << 2 },
	{ "pf_l2_data_rd", 1 << 4 },
	{ "pf_l2_rfo", 1 << 5 },
	{ "pf_l3_data_rd", 1 << 7 },
	{ "pf_l3_rfo", 1 << 8 },
	{ "pf_l1d_and_sw", 1 << 10 },
	{ "other", 1 << 15 },
	{ "any_request", ANY_REQUEST },
	{ "any_data_rd", 0x491 },
	{ "any_data", 0x5b3 },
	{ "any_data_pf", 0x490 },
	{ "any_rfo", 0x122 },
	{ "any_response", ANY_RESPONSE },
	{ "supplier_none", 1 << 17 },
	{ "no_supp", 1 << 17 },
	{ "l3_hitm", 1 << 18 },
	{ "l3_hite", 1 << 19 },
	{ "l3_hits", 1 << 20 },
	{ "l3_hitf", 1 << 21 },
	{ "l3_hitmesf", 0xf << 18 },
	{ "l3_hit", 0xf << 18 },
	{ "l3_miss_local", 1 << 26 },
	{ "l3_miss", 1 << 26 },
	{ "l3_miss_remote_hop1_dram", 1 << 28 },
	{ "snp_none", 1ULL << 31 },
	{ "snp_not_needed", 1ULL << 32 },
	{ "snp_miss", 1ULL << 33 },
	{ "snp_hit_no_fwd", 1ULL << 34 },
	{ "snp_hit_with_fwd", 1ULL << 35 },
	{ "snp_hitm", 1ULL << 36 },
	{ "snp_non_dram", 1ULL << 37 },
	{ "snp_any", SNOOPS },
};

static uint64_t bits_of(const char *name)
{
	for (size_t i = 0; i < PPE_COUNT(masks); i++)
		if (ppe_equal(masks[i].name, name))
			return masks[i].bits;
	return 0;
}

uint64_t ppe_compose_offcore(const struct ppe_foreign_spelling *spelling)
{
	uint64_t value = 0;

	for (size_t i = 0; i < spelling->masks.count; i++) {
		if (!bits_of(spelling->masks.items[i]))
			return 0;
		value |= bits_of(spelling->masks.items[i]);
	}
	if (value & ANY_RESPONSE && value & (SUPPLIERS | SNOOPS))
		return 0;
	value |= value & REQUESTS ? 0 : ANY_REQUEST;
	if (!(value & SUPPLIERS))
		return value | ANY_RESPONSE;
	return value & SNOOPS ? value : value | SNOOPS;
}
