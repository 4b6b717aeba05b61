/* What the debug registers of x86 and arm64 can watch. */
#include "pmu/cpuid.h"
#include "verdict/verdict.h"

#include <errno.h>

enum { X86_SLOTS = 4, MOST_ARM_SLOTS = 32 };

struct breakpoint {
	uint64_t address, length;
	unsigned int access;
	const struct ppe_identity *identity;
};

static bool is_power_of_two(uint64_t value)
{
	return value && !(value & (value - 1));
}

static const char *x86_objection(struct ppe_arena *arena, struct breakpoint point, int *error)
{
	const char *flags;

	if (point.access == PPE_BP_READ)
		return "x86 cannot watch reads alone; rw watches reads and writes";
	if (point.access == PPE_BP_EXECUTE)
		return point.length == point.identity->word_size ?
			       NULL :
			       "on x86 an execution breakpoint's length is the kernel's word size";
	if (!is_power_of_two(point.length))
		return "on x86 a breakpoint's length is 1, 2, 4 or 8";
	if (point.address & (point.length - 1))
		return "on x86 a breakpoint's address must be a multiple of its length";
	if (point.length <= 8)
		return NULL;
	flags = ppe_info_value(arena, point.identity->cpuinfo, "flags");
	if (flags ? strstr(flags, "bpext") != NULL :
		    !point.identity->cpuid || !ppe_after(point.identity->cpuid, "GenuineIntel"))
		return NULL;
	*error = EOPNOTSUPP;
	return "this CPU cannot watch more than 8 bytes";
}

static const char *arm_objection(struct breakpoint point)
{
	if (point.length > 8)
		return "on arm64 a breakpoint's length is 1 to 8";
	if (point.access != PPE_BP_EXECUTE && (point.address & 7) + point.length > 8)
		return "on arm64 the watched bytes must not cross an 8-byte boundary";
	return NULL;
}

static void offer_read_write(struct ppe_case *subject, struct ppe_finding *finding)
{
	const struct ppe_pair *access = subject->event->written->node->tail->parts;

	if (access && *access->name.text == 'r')
		ppe_report_fix(subject->job->report, finding,
			       ppe_span_at(access->name.span.start + 1), "w", NULL);
}

bool ppe_rule_breakpoint(struct ppe_case *subject)
{
	const struct ppe_event *event = subject->event;
	struct breakpoint point = { event->config[1], event->config[2], event->written->bp_type,
				    NULL };
	struct ppe_finding *finding;
	const char *why;
	int error = EINVAL;
	bool x86;

	if (event->definition->source != PPE_SOURCE_BREAKPOINT)
		return false;
	point.identity = ppe_identity(&subject->job->call);
	x86 = point.identity->arch == PPE_ARCH_X86;
	if (!x86 && point.identity->arch != PPE_ARCH_ARM64)
		return false;
	if (point.access & PPE_BP_EXECUTE && point.access != PPE_BP_EXECUTE)
		why = "a breakpoint watches execution or data, not both";
	else
		why = x86 ? x86_objection(subject->job->call.arena, point, &error) :
			    arm_objection(point);
	if (!why && point.address >> 63 && subject->excluded & PPE_MOD_KERNEL)
		why = "this is a kernel address, but the kernel is left out";
	/* Copies that follow groups onto different core types do not share registers. */
	if (!why && !(event->flags & PPE_EVENT_OWN_CPUS) &&
	    ++subject->breakpoints > (x86 ? X86_SLOTS : MOST_ARM_SLOTS)) {
		why = x86 ? "x86 has four breakpoints, and they do not multiplex" :
			    "the CPU has too few breakpoints, and they do not multiplex";
		error = ENOSPC;
	}
	if (!why)
		return false;
	finding = PPE_VERDICT(subject, PPE_CODE_BREAKPOINT_REFUSED, error, "%s", why);
	if (x86 && point.access == PPE_BP_READ)
		offer_read_write(subject, finding);
	return true;
}
