/* What a driver's rules give: refusals, and the assumptions that they rest on. */
#include "base/text.h"
#include "driver/driver.h"

#include <errno.h>

bool ppe_assume(const struct ppe_opening *opening, enum ppe_assumption assumption)
{
	opening->assumptions->consulted |= assumption;
	return opening->assumptions->assumed & assumption;
}

bool ppe_follows(const struct ppe_opening *opening, enum ppe_linux series)
{
	static const struct {
		enum ppe_linux series, earlier;
		enum ppe_assumption assumption;
	} steps[] = {
		{ PPE_LINUX_6_1, PPE_LINUX_5_10, PPE_ASSUMPTION_LINUX_6_1 },
		{ PPE_LINUX_6_12, PPE_LINUX_6_1, PPE_ASSUMPTION_LINUX_6_12 },
		{ PPE_LINUX_7_3, PPE_LINUX_6_12, PPE_ASSUMPTION_LINUX_7_3 },
	};
	const struct ppe_kernel *kernel = ppe_kernel(opening->call);
	size_t i = 0;

	if (kernel->version >= (int)series || series == PPE_LINUX_5_10)
		return true;
	while (steps[i].series < series)
		i++;
	if (kernel->version == PPE_UNKNOWN_SETTING)
		return (series <= PPE_LINUX_6_12) != ppe_assume(opening, steps[i].assumption);
	return (kernel->version > (int)steps[i].earlier || kernel->has_backports) &&
	       ppe_assume(opening, steps[i].assumption);
}

bool ppe_has_linux(const struct ppe_opening *opening, int major, int minor)
{
	const struct ppe_kernel *kernel = ppe_kernel(opening->call);
	const int version = PPE_KERNEL_VERSION(major, minor);

	if (kernel->version == PPE_UNKNOWN_SETTING)
		return version <= PPE_LINUX_5_10 || !ppe_assume(opening, PPE_ASSUMPTION_BACKPORT);
	return kernel->version >= version ||
	       (kernel->has_backports && ppe_assume(opening, PPE_ASSUMPTION_BACKPORT));
}

const char *ppe_word_assumptions(struct ppe_arena *arena, unsigned int assumptions)
{
	static const struct {
		unsigned int assumptions;
		const char *question;
	} questions[] = {
		{ PPE_ASSUMPTION_LINUX_6_1,
		  "whether this kernel's driver is like that of Linux 5.10 or that of 6.1" },
		{ PPE_ASSUMPTION_LINUX_6_12,
		  "whether this kernel's driver is like that of Linux 6.1 or that of 6.12" },
		{ PPE_ASSUMPTION_LINUX_7_3,
		  "whether this kernel's driver is like that of Linux 6.12 or that of 7.3" },
		{ PPE_ASSUMPTION_BACKPORT,
		  "whether this kernel has the feature, or a backport of it" },
		{ PPE_ASSUMPTION_SMT_OFF_IN_FIRMWARE,
		  "whether SMT is off in the firmware, which doubles the counters" },
		{ PPE_ASSUMPTION_CPU_FEATURE,
		  "whether the CPU has a feature that sysfs does not show" },
		{ PPE_ASSUMPTION_KERNEL_AT_EL2, "whether the kernel runs at EL2" },
		{ PPE_ASSUMPTION_SAMPLES_DATA_SOURCES,
		  "whether data sources are sampled, as by perf mem or perf record -d" },
		{ PPE_ASSUMPTIONS_OF_COUNTERS,
		  "whether the PMU has the counters that are assumed" },
		{ PPE_ASSUMPTION_HIDDEN_FROM_GUEST, "whether the hypervisor hides it" },
	};
	struct ppe_buffer text = { .arena = arena };

	for (size_t i = 0; i < PPE_COUNT(questions); i++)
		if (assumptions & questions[i].assumptions)
			ppe_append_item(&text, ", and ", questions[i].question);
	return ppe_buffer_text(&text);
}

struct ppe_refusal *ppe_refuse_for(const struct ppe_opening *opening, enum ppe_code code, int error,
				   enum ppe_cause cause)
{
	struct ppe_refusal *refusal = PPE_NEW(opening->call->arena, struct ppe_refusal);

	refusal->error = error;
	refusal->code = code;
	refusal->cause = cause;
	refusal->pmu = opening->pmu;
	return refusal;
}

struct ppe_refusal *ppe_refuse(const struct ppe_opening *opening, enum ppe_code code, int error,
			       const char *format, ...)
{
	struct ppe_refusal *refusal = ppe_refuse_for(opening, code, error, PPE_CAUSE_STATED);
	va_list arguments;

	va_start(arguments, format);
	refusal->reason = ppe_vsprintf(opening->call->arena, format, arguments);
	va_end(arguments);
	return refusal;
}

struct ppe_refusal *ppe_with_remedy(struct ppe_refusal *refusal, enum ppe_remedy_kind kind,
				    unsigned int value)
{
	refusal->remedy = (struct ppe_remedy){ .kind = kind, .value = value };
	return refusal;
}

struct ppe_refusal *ppe_with_field(struct ppe_refusal *refusal, enum ppe_attr_field_id field,
				   uint64_t value)
{
	refusal->remedy =
		(struct ppe_remedy){ .kind = PPE_SET_FIELD, .field = field, .value = value };
	return refusal;
}

struct ppe_refusal *ppe_refuse_excludes(const struct ppe_opening *opening, unsigned int excludes,
					int error)
{
	unsigned int set = ppe_attr_excludes(opening->attr) & excludes;
	struct ppe_refusal *refusal;

	if (!set)
		return NULL;
	refusal = ppe_refuse_for(opening, PPE_CODE_EXCLUDE_REFUSED, error, PPE_CAUSE_EXCLUDES);
	refusal->excludes = set;
	return ppe_with_remedy(refusal, PPE_CLEAR_EXCLUDES, excludes);
}

struct ppe_refusal *ppe_refuse_branch_stack(const struct ppe_opening *opening, int error)
{
	return ppe_refuse(opening, PPE_CODE_BRANCH_STACK_REFUSED, error,
			  "%s records no branches, which branch_type and call-graph=lbr need",
			  opening->pmu->name);
}

struct ppe_refusal *ppe_check_no_branch_stack(const struct ppe_opening *opening)
{
	return ppe_has_branch_stack(opening->attr) ? ppe_refuse_branch_stack(opening, EOPNOTSUPP) :
						     NULL;
}

struct ppe_refusal *ppe_counts_nothing(const struct ppe_opening *opening, const char *why)
{
	return ppe_refuse(opening, PPE_CODE_COUNTS_NOTHING, 0, "this opens and counts nothing: %s",
			  why);
}

struct ppe_refusal *ppe_needs_kernel_mode(const struct ppe_opening *opening, const char *why)
{
	struct ppe_refusal *refusal;

	if (!opening->attr->exclude_kernel)
		return NULL;
	refusal = ppe_counts_nothing(opening, why);
	refusal->help =
		"counting in the kernel needs root, CAP_PERFMON or a perf_event_paranoid below 2";
	return ppe_with_remedy(refusal, PPE_CLEAR_EXCLUDES, PPE_EXCLUDE_LEVELS);
}

struct ppe_refusal *ppe_ignores_excludes(const struct ppe_opening *opening, unsigned int excludes,
					 const char *what)
{
	unsigned int set = ppe_attr_excludes(opening->attr) & excludes;
	const char *left_out = set & PPE_EXCLUDE_USER	? "user mode" :
			       set & PPE_EXCLUDE_KERNEL ? "the kernel" :
			       set & PPE_EXCLUDE_HOST	? "the host" :
							  "idle time";

	if (!set)
		return NULL;
	return ppe_with_remedy(ppe_refuse(opening, PPE_CODE_MODE_IGNORED, 0,
					  "%s, so the count includes %s", what, left_out),
			       PPE_CLEAR_EXCLUDES,
			       set & PPE_EXCLUDE_LEVELS ? set | PPE_EXCLUDE_LEVELS : set);
}

struct ppe_refusal *ppe_check_some_level(const struct ppe_opening *opening)
{
	if (!opening->attr->exclude_user || !opening->attr->exclude_kernel)
		return NULL;
	return ppe_with_remedy(
		ppe_counts_nothing(
			opening,
			ppe_sprintf(
				opening->call->arena,
				"%s counts only in user mode and in the kernel, and both are left out",
				opening->pmu->name)),
		PPE_CLEAR_EXCLUDES, PPE_EXCLUDE_LEVELS);
}
