/*
 * Arm's CMN mesh: arm_cmn_event_init() and arm_cmn_validate_group() in drivers/perf/arm-cmn.c.
 *
 * An event takes one of the mesh's eight counters, and one of the four at the crosspoint of each
 * node of its type. Sysfs does not show which types share a crosspoint. So four events always fit,
 * five of one type never do, and up to eight of several types may.
 */
#include "driver/driver.h"

#include <errno.h>

enum { LOCAL_COUNTERS = 4, GLOBAL_COUNTERS = 8 };
enum { TYPE_DTC = 0x3, TYPE_HNF = 0x5, TYPE_XP = 0x6, TYPE_WATCHPOINT = 0x7770 };
enum { TYPE_BITS = 0xffff, EVENT_SHIFT = 16, EVENT_BITS = 0x7ff, FILTER_SHIFT = 27, FILTER = 0xf };
enum { HNF_OCCUPANCY = 0xf };

#define BY_NODE (1ULL << 31)

static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	static const char *const fixed_names[PPE_MAX_FIXED] = { "the cycle counter" };

	(void)opening;
	return (struct ppe_hw_counters){
		.general = ppe_general_counters(LOCAL_COUNTERS),
		.fixed = PPE_FIXED(0),
		.order = PPE_IN_OPENING_ORDER,
		.fewest = ppe_general_counters(LOCAL_COUNTERS) | PPE_FIXED(0),
		.most = ppe_general_counters(GLOBAL_COUNTERS) | PPE_FIXED(0),
		.fixed_names = fixed_names,
	};
}

/* The scheduler tells kinds of register apart by their address. NULL for a rare type. */
static const char *selector_of(unsigned int type)
{
	static const struct {
		unsigned int type;
		const char *kind;
	} kinds[] = {
		{ 0x1, "DN's event" },	   { 0x4, "HN-I's event" },   { TYPE_HNF, "HN-F's event" },
		{ TYPE_XP, "XP's event" }, { 0x7, "SBSX's event" },   { 0xa, "RN-I's event" },
		{ 0xd, "RN-D's event" },   { 0x10, "MTSX's event" },  { 0x11, "HN-P's event" },
		{ 0x100, "CXRA's event" }, { 0x101, "CXHA's event" }, { 0x103, "CCRA's event" },
		{ 0x104, "CCHA's event" }, { 0x105, "CCLA's event" }, { 0x200, "HN-S's event" },
	};

	for (size_t i = 0; i < PPE_COUNT(kinds); i++)
		if (kinds[i].type == type)
			return kinds[i].kind;
	return NULL;
}

static void constrain(const struct ppe_opening *opening, struct ppe_event_constraint *constraint)
{
	static const char filter[] = "HN-F's occupancy filter";
	const uint64_t config = opening->attr->config;
	const unsigned int type = config & TYPE_BITS;

	if (type == TYPE_DTC) {
		constraint->counters = PPE_FIXED(0);
		return;
	}
	if (config & BY_NODE)
		return;
	/* Equal events do not share a counter, so the member's number makes their values differ. */
	constraint->registers[0] =
		(struct ppe_register_need){ selector_of(type),
					    config ^ (uint64_t)opening->index << 56,
					    .count = LOCAL_COUNTERS, .tries = LOCAL_COUNTERS };
	if (type == TYPE_HNF && (config >> EVENT_SHIFT & EVENT_BITS) == HNF_OCCUPANCY)
		constraint->registers[1] =
			(struct ppe_register_need){ filter, config >> FILTER_SHIFT & FILTER,
						    .count = 1, .tries = 1 };
}

static struct ppe_refusal *check_watchpoint(const struct ppe_opening *opening)
{
	enum { UP = 0, DOWN = 2 };
	const uint64_t config = opening->attr->config;
	const unsigned int event = config >> EVENT_SHIFT & EVENT_BITS;

	if ((config & TYPE_BITS) != TYPE_WATCHPOINT || event == UP || event == DOWN)
		return NULL;
	return ppe_refuse(opening, PPE_CODE_CONFIG_REFUSED, EINVAL,
			  "a watchpoint's eventid is %d for uploads or %d for downloads", UP, DOWN);
}

const struct ppe_driver ppe_arm_cmn_driver = {
	.names = PPE_NAMES("arm_cmn*"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.sampling_error = EINVAL,
	.checks = PPE_CHECKS(check_watchpoint),
	.counters = counters_of,
	.constrain = constrain,
	.if_absent = "it needs a CMN mesh that the firmware describes, and CONFIG_ARM_CMN",
};
