/* What perf_event_paranoid and the caller's capabilities forbid. For the live machine only. */
#include "pmu/kernel.h"
#include "verdict/verdict.h"

#include <errno.h>
#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PERFMON = 1, ADMIN = 2, CAP_PERFMON_NUMBER = 38 };

static bool is_capable(struct ppe_case *subject, int any_of)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3] = { 0 };

	if (subject->capabilities < 0 && syscall(SYS_capget, &header, data))
		subject->capabilities = PERFMON | ADMIN;
	else if (subject->capabilities < 0)
		subject->capabilities =
			(data[0].effective >> CAP_SYS_ADMIN & 1 ? ADMIN : 0) |
			(data[1].effective >> (CAP_PERFMON_NUMBER - 32) & 1 ? PERFMON : 0);
	return subject->capabilities & any_of;
}

static struct ppe_finding *forbid(struct ppe_case *subject, struct ppe_span span, int lower_to,
				  const char *what)
{
	struct ppe_job *job = subject->job;
	struct ppe_finding *finding =
		ppe_verdict(subject, PPE_CODE_PERMISSION, span, EACCES,
			    ppe_sprintf(job->call.arena, "perf_event_paranoid is %d, %s",
					ppe_kernel(&job->call)->paranoid, what));

	ppe_report_help(job->report, finding,
			"run as root or with CAP_PERFMON, or: sysctl kernel.perf_event_paranoid=%d",
			lower_to);
	return finding;
}

bool ppe_rule_paranoid(struct ppe_case *subject)
{
	const struct ppe_kernel *kernel = ppe_kernel(&subject->job->call);
	const struct ppe_built_in *rate = ppe_rate_term(subject->event);
	struct ppe_finding *finding;

	if (kernel->paranoid > 2 && !is_capable(subject, PERFMON | ADMIN)) {
		forbid(subject, ppe_span_at(0), 2,
		       "at which Debian's and Android's kernels refuse every event");
	} else if (kernel->paranoid > 1 && !(subject->excluded & PPE_MOD_KERNEL) &&
		   !is_capable(subject, PERFMON | ADMIN)) {
		finding = forbid(subject, ppe_event_span(subject->event), 1,
				 "which forbids counting in the kernel");
		if (!(subject->rules->refused_excludes & PPE_MOD_KERNEL))
			ppe_offer_modifiers(subject, finding, "uk", "u");
	} else if (subject->samples && rate && rate->id == PPE_TERM_FREQ &&
		   kernel->max_sample_rate > 0 &&
		   rate->term.number > (uint64_t)kernel->max_sample_rate) {
		PPE_VERDICT(subject, PPE_CODE_SAMPLING_REFUSED, EINVAL,
			    "the frequency is above kernel.perf_event_max_sample_rate, %d",
			    kernel->max_sample_rate);
	} else {
		return false;
	}
	return true;
}

bool ppe_rule_privileged_target(struct ppe_case *subject)
{
	const struct ppe_pmu *pmu = subject->event->pmu;
	bool whole_cpus =
		pmu->kind == PPE_PMU_UNCORE || subject->job->options.flags & PPE_SYSTEM_WIDE;

	if ((ppe_equal(pmu->name, "kprobe") || ppe_equal(pmu->name, "uprobe")) &&
	    !is_capable(subject, PERFMON | ADMIN))
		PPE_VERDICT(subject, PPE_CODE_PERMISSION, EACCES, "the %s PMU needs %s", pmu->name,
			    *pmu->name == 'k' ? "CAP_PERFMON" : "CAP_SYS_ADMIN");
	else if (subject->event->type == PPE_TYPE_BREAKPOINT && subject->event->config[1] >> 63 &&
		 !is_capable(subject, ADMIN))
		PPE_VERDICT(subject, PPE_CODE_PERMISSION, EPERM,
			    "a breakpoint on a kernel address needs CAP_SYS_ADMIN");
	else if (whole_cpus && ppe_kernel(&subject->job->call)->paranoid > 0 &&
		 !is_capable(subject, PERFMON | ADMIN))
		forbid(subject, ppe_event_span(subject->event), 0,
		       "which forbids counting whole CPUs");
	else
		return false;
	return true;
}
