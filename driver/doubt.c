#include "driver/doubt.h"

#include "base/buffer.h"
#include "pmu/kernel.h"

bool ppe_assume(const struct ppe_opening *opening, enum ppe_assumption assumption)
{
	opening->assumptions->consulted |= assumption;
	return opening->assumptions->assumed & assumption;
}

bool ppe_follows_linux_7_3(const struct ppe_opening *opening)
{
	return !ppe_kernel_is_at_most(opening->call, 6, 12) &&
	       (ppe_kernel_is_at_least(opening->call, 7, 3) ||
		ppe_assume(opening, PPE_ASSUMPTION_NEWER_DRIVER));
}

const char *ppe_word_assumptions(struct ppe_arena *arena, unsigned int assumptions)
{
	static const char *const questions[] = {
		"whether this kernel's driver is like that of Linux 6.12 or that of 7.3",
		"whether SMT is off in the firmware, which doubles the counters",
		"whether the CPU has a feature that sysfs does not show",
		"whether the kernel runs at EL2",
		"whether data sources are sampled, as by perf mem or perf record -d",
	};
	struct ppe_buffer text = { .arena = arena };

	for (size_t i = 0; i < PPE_COUNT(questions); i++)
		if (assumptions >> i & 1)
			ppe_append_item(&text, ", and ", questions[i]);
	return ppe_buffer_text(&text);
}
