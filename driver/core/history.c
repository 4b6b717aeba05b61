/*
 * The version of Linux that brought each part of the attr, from the history of
 * include/uapi/linux/perf_event.h. What came before 3.0 is taken to be in every kernel.
 */
#include "base/text.h"
#include "driver/core/simulate.h"

#include <errno.h>

struct addition {
	uint8_t major, minor;
	enum ppe_attr_field_id field;
	uint64_t bits;	  /* of the field */
	const char *name; /* NULL for the field's own */
	/* An earlier series whose stable releases got it, and a release that has it. */
	enum ppe_linux stable;
	int stable_patch_level;
};

#define FIELD(first, second, id)                                                                \
	{                                                                                       \
		.major = (first), .minor = (second), .field = PPE_ATTR_##id, .bits = UINT64_MAX \
	}
#define BITS(first, second, id, mask, text)                                                  \
	{                                                                                    \
		.major = (first), .minor = (second), .field = PPE_ATTR_##id, .bits = (mask), \
		.name = (text)                                                               \
	}
#define SAMPLE(first, second, bit, text) \
	BITS(first, second, SAMPLE_TYPE, 1 << (bit), "PERF_SAMPLE_" text)
#define BRANCH(first, second, bit, text) \
	BITS(first, second, BRANCH_SAMPLE_TYPE, 1 << (bit), "PERF_SAMPLE_BRANCH_" text)

/* clang-format off */
/* Each made the attr longer. sample_max_stack took the place of a field that was never checked. */
static const struct addition longer_attrs[] = {
	FIELD(6, 19, CONFIG4), FIELD(6, 3, CONFIG3), FIELD(5, 13, SIG_DATA),
	FIELD(5, 5, AUX_SAMPLE_SIZE), FIELD(5, 5, AUX_ACTION),
	FIELD(4, 1, AUX_WATERMARK), FIELD(4, 1, SAMPLE_MAX_STACK), FIELD(3, 19, SAMPLE_REGS_INTR),
	FIELD(3, 7, SAMPLE_REGS_USER), FIELD(3, 7, SAMPLE_STACK_USER), FIELD(3, 7, CLOCKID),
	FIELD(3, 4, BRANCH_SAMPLE_TYPE),
};

/* Each was reserved until then. */
static const struct addition new_bits[] = {
	FIELD(6, 19, DEFER_CALLCHAIN), FIELD(6, 19, DEFER_OUTPUT),
	{ 6, 13, PPE_ATTR_AUX_ACTION, UINT64_MAX, "aux-action", PPE_LINUX_6_12, 122 },
	BRANCH(6, 8, 19, "COUNTERS"),
	BRANCH(6, 1, 18, "PRIV_SAVE"),
	{ 6, 0, PPE_ATTR_READ_FORMAT, PPE_FORMAT_LOST, "PERF_FORMAT_LOST", PPE_LINUX_5_10, 223 },
	FIELD(5, 13, INHERIT_THREAD), FIELD(5, 13, REMOVE_ON_EXEC), FIELD(5, 13, SIGTRAP),
	FIELD(5, 12, BUILD_ID), SAMPLE(5, 12, 24, "WEIGHT_STRUCT"),
	SAMPLE(5, 11, 22, "DATA_PAGE_SIZE"), SAMPLE(5, 11, 23, "CODE_PAGE_SIZE"),
	FIELD(5, 9, TEXT_POKE),
	FIELD(5, 7, CGROUP), SAMPLE(5, 7, 21, "CGROUP"), BRANCH(5, 7, 17, "HW_INDEX"),
	SAMPLE(5, 5, 20, "AUX"),
	FIELD(5, 4, AUX_OUTPUT),
	FIELD(5, 1, KSYMBOL), FIELD(5, 1, BPF_EVENT),
	SAMPLE(4, 14, 19, "PHYS_ADDR"), BRANCH(4, 14, 16, "TYPE_SAVE"),
	FIELD(4, 12, NAMESPACES),
	FIELD(4, 7, WRITE_BACKWARD),
	BRANCH(4, 5, 14, "NO_FLAGS"), BRANCH(4, 5, 15, "NO_CYCLES"),
	BRANCH(4, 4, 13, "CALL"),
	FIELD(4, 3, CONTEXT_SWITCH),
	BRANCH(4, 2, 12, "IND_JUMP"),
	FIELD(4, 1, USE_CLOCKID), BRANCH(4, 1, 11, "CALL_STACK"),
	SAMPLE(3, 19, 18, "REGS_INTR"),
	FIELD(3, 16, MMAP2), FIELD(3, 16, COMM_EXEC), BRANCH(3, 16, 10, "COND"),
	SAMPLE(3, 13, 17, "TRANSACTION"),
	SAMPLE(3, 12, 16, "IDENTIFIER"),
	BRANCH(3, 11, 7, "ABORT_TX"), BRANCH(3, 11, 8, "IN_TX"), BRANCH(3, 11, 9, "NO_TX"),
	SAMPLE(3, 10, 14, "WEIGHT"), SAMPLE(3, 10, 15, "DATA_SRC"),
	FIELD(3, 7, EXCLUDE_CALLCHAIN_KERNEL), FIELD(3, 7, EXCLUDE_CALLCHAIN_USER),
	SAMPLE(3, 7, 12, "REGS_USER"), SAMPLE(3, 7, 13, "STACK_USER"),
	SAMPLE(3, 4, 11, "BRANCH_STACK"),
	FIELD(3, 2, EXCLUDE_HOST), FIELD(3, 2, EXCLUDE_GUEST),
};
/* clang-format on */

static bool has_addition(const struct ppe_opening *opening, const struct addition *addition)
{
	const struct ppe_kernel *kernel = ppe_kernel(opening->call);

	if (!addition->stable || kernel->version < (int)addition->stable ||
	    kernel->version >= PPE_KERNEL_VERSION(addition->major, addition->minor))
		return ppe_has_linux(opening, addition->major, addition->minor);
	return (kernel->version == (int)addition->stable &&
		kernel->patch_level >= addition->stable_patch_level) ||
	       !ppe_assume(opening, PPE_ASSUMPTION_BACKPORT);
}

/* The tables have the newest first, so the search ends at what the kernel is certain to have. */
static struct ppe_refusal *check_additions(const struct ppe_opening *opening,
					   const struct addition *row, size_t count, int error)
{
	const int known = ppe_kernel(opening->call)->version;
	const int version = known == PPE_UNKNOWN_SETTING ? PPE_LINUX_5_10 : known;

	for (; count && PPE_KERNEL_VERSION(row->major, row->minor) > version; count--, row++) {
		const uint64_t value = ppe_attr_get(opening->attr, row->field);
		const bool is_unread = row->field == PPE_ATTR_BRANCH_SAMPLE_TYPE &&
				       error == EINVAL && !ppe_has_branch_stack(opening->attr);

		if (!(value & row->bits) || is_unread || has_addition(opening, row))
			continue;
		return ppe_with_field(
			ppe_refuse(opening,
				   error == E2BIG		     ? PPE_CODE_TOO_BIG :
				   row->field == PPE_ATTR_AUX_ACTION ? PPE_CODE_AUX_REFUSED :
								       PPE_CODE_SAMPLING_REFUSED,
				   error, "%s came with Linux %d.%d, and this kernel %s older",
				   row->name ? row->name : ppe_attr_field_name(row->field),
				   row->major, row->minor,
				   known == PPE_UNKNOWN_SETTING ? "may be" : "is"),
			row->field, value & ~row->bits);
	}
	return NULL;
}

/* perf_copy_attr() */
struct ppe_refusal *ppe_check_kernel_is_new_enough(const struct ppe_opening *opening)
{
	struct ppe_refusal *refusal =
		check_additions(opening, longer_attrs, PPE_COUNT(longer_attrs), E2BIG);

	return refusal ? refusal : check_additions(opening, new_bits, PPE_COUNT(new_bits), EINVAL);
}
