/* Each table is what the hw_config() of that name in uncore_snbep.c does. Rows add up. */
#include "driver/intel/models/filters.h"

/* clang-format off */
#define UMASKED(code, bits) { 0xffff, code, bits }
#define EVENT(event, bits) { 0xff, event, bits }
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
	BY_THREAD(0x1ff), EVENT(0x3d, 0x1c0000), EVENT(0x35, 0xfffffe0800000000), EVENT(0x36, 0xfffffe0800000000), END
};

#define SKX_STATE 0x7fe0000
#define SKX_OPCODES 0xdffffe3b00000000

const struct ppe_intel_box_filter ppe_skx_cha_filter[] = {
	BY_THREAD(0x1fff | SKX_STATE | SKX_OPCODES), LOOKUP(0x03, SKX_STATE), LOOKUP(0x05, SKX_STATE),
	LOOKUP(0x09, SKX_STATE), LOOKUP(0x11, SKX_STATE), LOOKUP(0x31, SKX_STATE), LOOKUP(0x91, SKX_STATE),
	EVENT(0x35, SKX_OPCODES), EVENT(0x36, SKX_OPCODES), EVENT(0x38, 0x1fff), END
};

const struct ppe_intel_box_filter ppe_spr_cha_filter[] = { { 1 << 16, 1 << 16, 0x3ff }, END };
/* clang-format on */
