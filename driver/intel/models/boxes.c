/* The counters, constraints and filters of Intel's uncore boxes. */
#include "base/text.h"
#include "driver/intel/intel.h"

/* Each table is what the hw_config() of that name in uncore_snbep.c does. Rows add up. */

/* clang-format off */
#define UMASKED(code, bits) { 0xffff, code, bits }
#define BY_EVENT(event, bits) { 0xff, event, bits }
#define BY_THREAD(bits) { 1 << 19, 1 << 19, bits }
#define BY_NODE(event, bits) { 0x40ff, 0x4000 | (event), bits }
#define LOOKUP(umask, bits) UMASKED((umask) << 8 | 0x34, bits)
/* The inserts and the occupancy of the table of requests. */
#define REQUESTS(umask, bits) UMASKED((umask) << 8 | 0x35, bits), UMASKED((umask) << 8 | 0x36, bits)
#define END { 0 }

#define RING_REQUESTS(node, opcode) \
	REQUESTS(0x01, opcode), REQUESTS(0x03, opcode), REQUESTS(0x41, (node) | (opcode)), \
	REQUESTS(0x43, (node) | (opcode)), REQUESTS(0x44, node), REQUESTS(0x48, node), REQUESTS(0x4a, node), \
	UMASKED(0x5035, node), BY_NODE(0x37, node)
#define RING_LOOKUPS(state) LOOKUP(0x03, state), LOOKUP(0x05, state), LOOKUP(0x09, state), LOOKUP(0x41, state)
#define NODE_LOOKUPS(bits) LOOKUP(0x41, bits), LOOKUP(0x43, bits), LOOKUP(0x45, bits), LOOKUP(0x49, bits)

const struct ppe_intel_box_filter ppe_snbep_cbox_filter[] = {
	BY_THREAD(0x1f), RING_LOOKUPS(0x7c0000), NODE_LOOKUPS(0x7c0000 | 0x3fc00), RING_REQUESTS(0x3fc00, 0xff800000), END
};

#define NODE 0xffff00000000
#define OPCODE 0xfff0000000000000
#define LATER_REQUESTS \
	RING_REQUESTS(NODE, OPCODE), REQUESTS(0x21, OPCODE), REQUESTS(0x23, OPCODE), REQUESTS(0x81, OPCODE), \
	REQUESTS(0x83, OPCODE), UMASKED(0x5036, NODE)

const struct ppe_intel_box_filter ppe_ivbep_cbox_filter[] = {
	BY_THREAD(0x1f), { 0x10ff, 0x1031, 0x1e0 }, RING_LOOKUPS(0x7e0000), LOOKUP(0x11, 0x7e0000),
	NODE_LOOKUPS(0x7e0000 | NODE), LOOKUP(0x51, 0x7e0000 | NODE), LATER_REQUESTS, END
};

const struct ppe_intel_box_filter ppe_hswep_cbox_filter[] = {
	BY_THREAD(0x3f), UMASKED(0x0135, 0x3c0), RING_LOOKUPS(0xfe0000), LOOKUP(0x11, 0xfe0000), LOOKUP(0x21, 0xfe0000),
	BY_NODE(0x28, NODE), BY_NODE(0x29, NODE), BY_NODE(0x2a, NODE), BY_NODE(0x32, NODE), BY_NODE(0x33, NODE),
	LATER_REQUESTS, END
};

const struct ppe_intel_box_filter ppe_hswep_ubox_filter[] = { { 0, 0, 0x3f }, END };

/* The driver sets the bits for the local and remote node and for coherence itself. */
const struct ppe_intel_box_filter ppe_knl_cha_filter[] = {
	BY_THREAD(0x1ff), BY_EVENT(0x3d, 0x1c0000), BY_EVENT(0x35, 0xfffffe0800000000), BY_EVENT(0x36, 0xfffffe0800000000), END
};

#define SKX_STATE 0x7fe0000
#define SKX_OPCODES 0xdffffe3b00000000

const struct ppe_intel_box_filter ppe_skx_cha_filter[] = {
	BY_THREAD(0x1fff | SKX_STATE | SKX_OPCODES), LOOKUP(0x03, SKX_STATE), LOOKUP(0x05, SKX_STATE),
	LOOKUP(0x09, SKX_STATE), LOOKUP(0x11, SKX_STATE), LOOKUP(0x31, SKX_STATE), LOOKUP(0x91, SKX_STATE),
	BY_EVENT(0x35, SKX_OPCODES), BY_EVENT(0x36, SKX_OPCODES), BY_EVENT(0x38, 0x1fff), END
};

const struct ppe_intel_box_filter ppe_spr_cha_filter[] = { { 1 << 16, 1 << 16, 0x3ff }, END };

/*
 * Each row of `platforms` is the NAME_uncore_init that it names, in intel_uncore_match. The boxes
 * are those of uncore_snb.c, uncore_nhmex.c and uncore_snbep.c. From Sapphire Rapids on, the driver
 * reads the numbers of counters from the hardware: those here are Intel's published ones.
 */

#define BOX(box, ...) { .name = (box), .counters = __VA_ARGS__ }
#define BOXES(...) (const struct ppe_intel_box[]){ __VA_ARGS__, { 0 } }
#define ONLY(...) .constraints = (const struct ppe_intel_box_constraint[]){ __VA_ARGS__, { 0 } }
#define EVENT(event, counters) { event, event, counters }
#define FIXED .fixed = PPE_FIXED_IN_EACH
#define ONE_FIXED .fixed = PPE_FIXED_IN_FIRST
#define FILTER(name) .filter = ppe_##name##_filter

#define SNB_ARB BOX("arb", 2, ONLY(EVENT(0x80, 0x1), EVENT(0x83, 0x1)))
#define CLOCK BOX("clock", 1, ONE_FIXED)

#define SERVER BOX("ubox", 2, FIXED), BOX("imc", 4, FIXED), BOX("pcu", 4)
#define RING SERVER, BOX("ha", 4), BOX("irp", 4), BOX("qpi", 4), BOX("sbox", 4)
#define BRIDGE(cbox_filter) \
	RING, \
	BOX("cbox", 4, FILTER(cbox_filter), \
	    ONLY(EVENT(0x01, 0x1), EVENT(0x02, 0x3), { 0x04, 0x05, 0x3 }, EVENT(0x07, 0x3), EVENT(0x09, 0x3), \
		 EVENT(0x11, 0x1), { 0x12, 0x13, 0x3 }, { 0x1b, 0x1e, 0xc }, EVENT(0x1f, 0xe), EVENT(0x21, 0x3), \
		 EVENT(0x23, 0x3), EVENT(0x36, 0x1), { 0x31, 0x39, 0x3 }, EVENT(0x3b, 0x1))), \
	BOX("r2pcie", 4, ONLY({ 0x10, 0x11, 0x3 }, EVENT(0x12, 0x1), { 0x23, 0x26, 0x3 }, { 0x32, 0x34, 0x3 })), \
	BOX("r3qpi", 3, ONLY({ 0x10, 0x12, 0x3 }, EVENT(0x13, 0x1), { 0x20, 0x26, 0x3 }, { 0x28, 0x34, 0x3 }, \
			     { 0x36, 0x39, 0x3 }))
#define MESH SERVER, BOX("irp", 2), BOX("m2m", 4), BOX("upi", 4)
#define CHA_COUNTERS 4, ONLY(EVENT(0x11, 0x1), EVENT(0x36, 0x1))
#define HSWEP_UBOX BOX("ubox", 2, FIXED, FILTER(hswep_ubox))
#define ICX_IIO \
	BOX("iio", 4, ONLY({ 0x02, 0x03, 0x3 }, EVENT(0x83, 0x3), EVENT(0x88, 0xc), EVENT(0xc0, 0xc), \
			   EVENT(0xc5, 0xc), EVENT(0xd5, 0xc)))
#define ICX_M3UPI BOX("m3upi", 4, ONLY({ 0x1c, 0x1f, 0x1 }, EVENT(0x40, 0x7), { 0x4e, 0x50, 0x7 }))
#define DISCOVERED \
	BOX("cha", CHA_COUNTERS, FILTER(spr_cha)), ICX_IIO, \
	BOX("imc", 4, FIXED), BOX("pcu", 4), BOX("upi", 4), BOX("cxldp", 4), \
	BOX("cxlcm", 8, ONLY(EVENT(0x02, 0x0f), EVENT(0x05, 0x0f), { 0x40, 0x43, 0xf0 }, EVENT(0x4b, 0xf0), \
			     EVENT(0x52, 0xf0)))

static const struct {
	uint16_t models[8];
	const struct ppe_intel_box *boxes;
} platforms[] = {
	/* nhm, nhmex */
	{ { 0x1a, 0x1e, 0x25, 0x2c }, BOXES(BOX("", 8, FIXED)) },
	{ { 0x2e, 0x2f }, BOXES(BOX("ubox", 1), BOX("cbox", 6), BOX("bbox", 4), BOX("sbox", 4), BOX("mbox", 6),
				BOX("rbox", 8), BOX("wbox", 4, FIXED)) },
	/* snb to bdw, skl, icl, tgl and rkl, adl */
	{ { 0x2a, 0x3a, 0x3c, 0x45, 0x46, 0x3d, 0x47 }, BOXES(BOX("cbox", 2, ONE_FIXED), SNB_ARB) },
	{ { 0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6 }, BOXES(BOX("cbox", 4, ONE_FIXED), SNB_ARB) },
	{ { 0x7d, 0x7e, 0x9d }, BOXES(BOX("cbox", 2), BOX("arb", 1), CLOCK) },
	{ { 0x8c, 0x8d, 0xa7 }, BOXES(BOX("cbox", 2), SNB_ARB, CLOCK) },
	{ { 0x97, 0x9a, 0xb7, 0xba, 0xbf, 0xbe }, BOXES(BOX("cbox", 2), SNB_ARB, CLOCK, BOX("imc", 5)) },
	/* mtl, lnl, ptl, nvl */
	{ { 0xaa, 0xac, 0xb5, 0xc5, 0xc6 },
	  BOXES(BOX("cbox", 2), BOX("arb", 2), BOX("hac_cbox", 2), BOX("hac_arb", 2), BOX("cncu", 1, ONE_FIXED),
		BOX("sncu", 1, ONE_FIXED), BOX("imc", 5)) },
	{ { 0xbd }, BOXES(BOX("cbox", 2), BOX("arb", 2), BOX("imc", 5), BOX("hbo", 4), BOX("sncu", 2)) },
	{ { 0xcc, 0xd5 },
	  BOXES(BOX("cbox", 2), BOX("ia_core_bridge", 2), BOX("santa", 2), BOX("cncu", 2, FIXED), BOX("imc", 5)) },
	{ { PPE_X86_CPU(18, 0x01), PPE_X86_CPU(18, 0x03) },
	  BOXES(BOX("cbox", 2), BOX("santa", 2), BOX("cncu", 1, ONE_FIXED)) },

	/* snbep, ivbep, hswep, bdx. Of two boxes with one name, the first holds. */
	{ { 0x2d }, BOXES(BRIDGE(snbep_cbox)) },
	{ { 0x3e }, BOXES(BRIDGE(ivbep_cbox)) },
	{ { 0x3f },
	  BOXES(HSWEP_UBOX, RING,
		BOX("cbox", 4, FILTER(hswep_cbox), ONLY(EVENT(0x01, 0x1), EVENT(0x09, 0x1), EVENT(0x11, 0x1), EVENT(0x36, 0x1),
					    EVENT(0x38, 0x3), EVENT(0x3b, 0x1), EVENT(0x3e, 0x1))),
		BOX("r2pcie", 4, ONLY({ 0x10, 0x11, 0x3 }, EVENT(0x13, 0x1), { 0x23, 0x25, 0x1 }, EVENT(0x27, 0x1),
				      EVENT(0x2a, 0x1), { 0x26, 0x2d, 0x3 }, { 0x32, 0x35, 0x3 })),
		BOX("r3qpi", 3, ONLY(EVENT(0x01, 0x3), EVENT(0x13, 0x1), { 0x10, 0x15, 0x3 }, { 0x1f, 0x23, 0x3 },
				     { 0x25, 0x26, 0x3 }, { 0x28, 0x29, 0x3 }, { 0x2c, 0x2f, 0x3 }, { 0x31, 0x34, 0x3 },
				     { 0x36, 0x39, 0x3 }))) },
	{ { 0x4f, 0x56 },
	  BOXES(BOX("pcu", 4, ONLY({ 0x80, 0xff, 0xe })), HSWEP_UBOX, RING,
		BOX("cbox", 4, FILTER(hswep_cbox), ONLY(EVENT(0x09, 0x3), EVENT(0x11, 0x1), EVENT(0x36, 0x1), EVENT(0x3e, 0x1))),
		BOX("r2pcie", 4, ONLY({ 0x10, 0x11, 0x3 }, EVENT(0x13, 0x1), EVENT(0x23, 0x1), EVENT(0x25, 0x1),
				      EVENT(0x26, 0x3), EVENT(0x28, 0x3), { 0x2c, 0x2d, 0x3 })),
		BOX("r3qpi", 3, ONLY({ 0x10, 0x11, 0x3 }, EVENT(0x13, 0x1), { 0x14, 0x15, 0x3 }, { 0x1f, 0x23, 0x3 },
				     { 0x25, 0x26, 0x3 }, { 0x28, 0x29, 0x3 }, { 0x2c, 0x2f, 0x3 }, { 0x33, 0x34, 0x3 },
				     { 0x36, 0x39, 0x3 }))) },

	/* knl, skx, snr, icx */
	{ { 0x57, 0x85 },
	  BOXES(SERVER, BOX("cha", 4, FILTER(knl_cha), ONLY(EVENT(0x11, 0x1), EVENT(0x1f, 0x1), EVENT(0x36, 0x1))),
		BOX("imc_uclk", 4, FIXED), BOX("edc_uclk", 4, FIXED), BOX("edc_eclk", 4, FIXED),
		BOX("m2pcie", 4, ONLY(EVENT(0x23, 0x3))), BOX("irp", 2)) },
	{ { 0x55 },
	  BOXES(MESH, BOX("cha", CHA_COUNTERS, FILTER(skx_cha)), BOX("m2pcie", 4, ONLY(EVENT(0x23, 0x3))),
		BOX("iio", 4, ONLY(EVENT(0x83, 0x3), EVENT(0x88, 0xc), EVENT(0x95, 0xc), EVENT(0xc0, 0xc),
				   EVENT(0xc5, 0xc), { 0xd4, 0xd5, 0xc })),
		BOX("m3upi", 3, ONLY({ 0x1d, 0x1e, 0x1 }))) },
	{ { 0x86 },
	  BOXES(MESH, BOX("cha", 4), BOX("m2pcie", 4), BOX("pcie3", 4),
		BOX("iio", 4, ONLY(EVENT(0x83, 0x3), EVENT(0xc0, 0xc), EVENT(0xd5, 0xc)))) },
	{ { 0x6a, 0x6c },
	  BOXES(MESH, BOX("cha", CHA_COUNTERS), ICX_IIO, ICX_M3UPI,
		BOX("m2pcie", 4, ONLY(EVENT(0x14, 0x3), EVENT(0x23, 0x3), EVENT(0x2d, 0x3)))) },

	/* spr, gnr, dmr */
	{ { 0x8f, 0xcf },
	  BOXES(DISCOVERED, ICX_M3UPI, BOX("irp", 2), BOX("m2m", 4), BOX("mdf", 4),
		BOX("m2pcie", 4, ONLY(EVENT(0x14, 0x3), EVENT(0x2d, 0x3)))) },
	{ { 0xad, 0xae, 0xaf, 0xb6, 0xdd },
	  BOXES(DISCOVERED, BOX("irp", 4), BOX("ubox", 2), BOX("b2hot", 4), BOX("b2cmi", 4), BOX("b2cxl", 4),
		BOX("b2upi", 4), BOX("mdf_sbo", 4)) },
	/* No numbers are published, so these are left to the vendor table. */
	{ { PPE_X86_CPU(19, 0x01) },
	  BOXES(BOX("imc", 0, FIXED), BOX("sbo", 0, ONLY(EVENT(0x1f, 0x1), EVENT(0x25, 0x1))),
		BOX("cbo", 0, ONLY(EVENT(0x11, 0x1), { 0x19, 0x1a, 0x1 }, EVENT(0x1f, 0x1), EVENT(0x21, 0x1),
				   EVENT(0x25, 0x1), EVENT(0x36, 0x1))),
		BOX("cxlcm", 0, ONLY({ 0x01, 0x24, 0x0f }, EVENT(0x41, 0xf0), { 0x50, 0x5e, 0xf0 }, { 0x60, 0x61, 0xf0 }))) },
};
/* clang-format on */

static const void *find_box(const struct ppe_call *call, void *pmu)
{
	static const struct ppe_intel_box none = { 0 };
	const char *name = ppe_after(ppe_family_name(call, pmu), "uncore_");

	for (size_t i = 0; i < PPE_COUNT(platforms); i++)
		for (const struct ppe_intel_box *box = platforms[i].boxes;
		     box->name && ppe_x86_is_among(call, platforms[i].models); box++)
			if (ppe_equal(box->name, name ? name : ""))
				return box;
	return &none;
}

const struct ppe_intel_box *ppe_intel_box_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct ppe_intel_box *box = ppe_cached(call, &pmu->cache, find_box, pmu);

	return box->name ? box : NULL;
}
