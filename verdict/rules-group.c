/* What the kernel refuses of a group's members. */
#include "verdict/verdict.h"

#include <errno.h>

bool ppe_rule_leader_only(struct ppe_case *subject)
{
	unsigned int letters = subject->event->modifiers.letters & PPE_MOD_LEADER_ONLY;
	struct ppe_finding *finding;

	if (!letters)
		return false;
	finding = PPE_VERDICT(subject, PPE_CODE_MEMBER_PINNED, EINVAL,
			      "only a group's leader can be %s",
			      letters & PPE_MOD_PINNED ? "pinned" : "exclusive");
	ppe_offer_modifiers(subject, finding, "De", "");
	ppe_report_help(subject->job->report, finding,
			"to ask it of the whole group, write {...}:%s",
			letters & PPE_MOD_PINNED ? "D" : "e");
	return true;
}

bool ppe_rule_one_pmu(struct ppe_case *subject)
{
	const struct ppe_pmu *pmu = subject->event->pmu;
	const struct ppe_event *earlier =
		pmu->kind == PPE_PMU_AUX ? subject->tracer : subject->hardware;

	if (!earlier)
		return false;
	if (earlier->pmu != pmu && !ppe_is_software_context(pmu))
		ppe_offer_modifiers(
			subject,
			PPE_VERDICT(subject, PPE_CODE_GROUP_REFUSED, EINVAL,
				    "a group holds one hardware PMU, and 'X' keeps %s beside %s",
				    pmu->name, earlier->pmu->name),
			"X", "");
	else if (earlier->pmu == pmu && subject->rules->one_per_group)
		PPE_VERDICT(subject, PPE_CODE_GROUP_REFUSED,
			    pmu->kind == PPE_PMU_AUX ? EBUSY : EINVAL,
			    "%s runs one event at a time", pmu->name);
	else
		return false;
	return true;
}

bool ppe_rule_aux(struct ppe_case *subject)
{
	const struct ppe_pmu *leader = subject->group.events[0]->pmu;
	struct ppe_attr attr;

	if (!subject->event->written->terms->built_in.count)
		return false;
	ppe_build_attr(subject->event, &attr);
	if (attr.aux_output &&
	    (!subject->position || !ppe_equal(leader->name, "intel_pt") ||
	     !(attr.precise_ip || subject->event->modifiers.letters & PPE_MOD_PRECISE_MAX)))
		PPE_VERDICT(subject, PPE_CODE_GROUP_REFUSED, EINVAL,
			    "aux-output needs a precise event in a group that intel_pt leads");
	else if ((attr.aux_sample_size || attr.aux_action > 1) && leader->kind != PPE_PMU_AUX)
		PPE_VERDICT(
			subject, PPE_CODE_GROUP_REFUSED, EINVAL,
			"sampling, pausing or resuming a trace needs a tracer as the group's leader");
	else
		return false;
	return true;
}
