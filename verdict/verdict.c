/* Applies the rules in the order of the kernel's own checks. */
#include "verdict/verdict.h"

#define KIND(kind) (1U << (kind))

enum {
	CORE = KIND(PPE_PMU_CORE),
	NOT_CORE = KIND(PPE_PMU_SOFTWARE) | KIND(PPE_PMU_AUX) | KIND(PPE_PMU_UNCORE) |
		   KIND(PPE_PMU_OTHER),
	ANY = CORE | NOT_CORE,
};

/* What an event must have for a rule to be worth asking. Most events have none of it. */
enum trait {
	LIVE = 1 << 0,
	MEMBER = 1 << 1,
	SAMPLES = 1 << 2,
	EXCLUDES = 1 << 3,
	PRECISE = 1 << 4,
	GENERIC = 1 << 5,
	INTEL = 1 << 6,
	ARM = 1 << 7,
	UNPLACED = 1 << 8,
	ALWAYS = 1 << 9,
};

static const struct {
	ppe_rule *check;
	unsigned int kinds, traits;
} rules[] = {
	{ ppe_rule_paranoid, ANY, LIVE },
	{ ppe_rule_pmu_exists, ANY, UNPLACED | GENERIC },
	{ ppe_rule_precision, CORE, PRECISE },
	{ ppe_rule_generic, CORE, GENERIC },
	{ ppe_rule_arm_chain, CORE, ARM },
	{ ppe_rule_apple_guest, CORE, ARM },
	{ ppe_rule_topdown, CORE, INTEL },
	{ ppe_rule_mem_loads, CORE, SAMPLES },
	{ ppe_rule_transactions, CORE, INTEL },
	{ ppe_rule_breakpoint, KIND(PPE_PMU_SOFTWARE), ALWAYS },
	{ ppe_rule_counter_exists, NOT_CORE, ALWAYS },
	{ ppe_rule_excludes, ANY, EXCLUDES },
	{ ppe_rule_sampling, NOT_CORE, SAMPLES },
	{ ppe_rule_privileged_target, ANY, LIVE },
	{ ppe_rule_leader_only, ANY, MEMBER },
	{ ppe_rule_one_pmu, ANY, MEMBER },
	{ ppe_rule_aux, ANY, SAMPLES },
	{ ppe_rule_core_type, CORE, UNPLACED },
	{ ppe_rule_tracepoint, KIND(PPE_PMU_SOFTWARE), EXCLUDES },
};

struct ppe_finding *ppe_verdict(struct ppe_case *subject, enum ppe_code code, struct ppe_span span,
				int error, const char *message)
{
	struct ppe_job *job = subject->job;
	struct ppe_finding *finding = ppe_report(job->report, code, span, "%s", message);
	/* Another PMU's copy of the event may have had the same said of it. */
	struct ppe_finding *said = finding ? finding : ppe_report_find(job->report, code, span);

	if (finding)
		finding->public.error_number = error;
	if (error && said) {
		if (!job->verdicts)
			job->verdicts = PPE_NEW_ARRAY(
				job->call.arena, const struct ppe_diagnostic *, job->events.count);
		job->verdicts[subject->event->leader + subject->position] = &said->public;
	}
	return finding;
}

void ppe_offer_modifiers(struct ppe_case *subject, struct ppe_finding *finding, const char *remove,
			 const char *add)
{
	const struct ppe_event_node *node = subject->event->written->node;
	struct ppe_buffer letters = { .arena = subject->job->call.arena };
	struct ppe_word word = node->tail->modifiers;
	bool slashes = ppe_node_has_slashes(node), changed = *add;
	const struct ppe_pair *last = slashes ? NULL : node->tail->parts;

	while (last && last->next)
		last = last->next;
	if (last && ppe_spelt_like_modifiers(last->name.text))
		word = last->name;
	for (const char *c = word.text; c && *c; c++) {
		if (strchr(remove, *c))
			changed = true;
		else
			ppe_append_bytes(&letters, c, 1);
	}
	ppe_append(&letters, add);
	if (!changed)
		return;
	word.span.start = slashes   ? node->tail->slashes.end :
			  word.text ? word.span.start - 1 :
				      node->span.end;
	ppe_report_fix(subject->job->report, finding,
		       (struct ppe_span){ word.span.start, node->span.end },
		       ppe_sprintf(letters.arena, "%s%s", slashes || !letters.length ? "" : ":",
				   letters.data),
		       NULL);
}

static unsigned int traits_of(const struct ppe_case *subject, bool live)
{
	const struct ppe_event *event = subject->event;
	enum ppe_core_driver driver = event->pmu->driver;

	return ALWAYS | (live ? LIVE : 0) | (subject->position ? MEMBER : 0) |
	       (subject->samples ? SAMPLES : 0) | (subject->excluded ? EXCLUDES : 0) |
	       (event->modifiers.precise ? PRECISE : 0) |
	       (ppe_is_generic_type(event->type) ? GENERIC : 0) |
	       (driver == PPE_DRIVER_INTEL ? INTEL : 0) |
	       (driver == PPE_DRIVER_PMUV3 || driver == PPE_DRIVER_APPLE ? ARM : 0) |
	       (!ppe_pmu_exists(event->pmu) || event->flags & PPE_EVENT_CORE_UNSAID ? UNPLACED : 0);
}

static void remember(struct ppe_case *subject)
{
	const struct ppe_event *event = subject->event;

	if (!subject->hardware && !ppe_is_software_context(event->pmu))
		subject->hardware = event;
	if (event->pmu->kind == PPE_PMU_AUX)
		subject->tracer = event;
	if (event->flags & PPE_EVENT_TOPDOWN_SLOTS)
		subject->slots = event;
	if (ppe_intel_code(event) == PPE_INTEL_MEM_LOADS_AUX)
		subject->mem_loads_aux = event;
}

/* Returns whether the kernel will refuse the event. */
static bool judge_event(struct ppe_case *subject, bool live)
{
	const struct ppe_event *event = subject->event;
	unsigned int kind = KIND(event->pmu->kind), traits;

	if (event->pmu == event->pmu->machine->catch_all)
		return false;
	subject->rules = ppe_rules_of(&subject->job->call, event->pmu);
	subject->samples = event->flags & PPE_EVENT_SAMPLES;
	subject->excluded = ppe_excluded(event->modifiers, PPE_MOD_LEVELS) |
			    ppe_excluded(event->modifiers, PPE_MOD_SIDES) |
			    (event->modifiers.letters & PPE_MOD_NOT_IDLE);
	traits = traits_of(subject, live);
#pragma GCC unroll 32
	for (size_t i = 0; i < PPE_COUNT(rules); i++)
		if (rules[i].traits & traits && rules[i].kinds & kind && rules[i].check(subject))
			return true;
	return false;
}

void ppe_judge(struct ppe_job *job)
{
	bool live = ppe_reader_is_live(&job->call.machine->reader) &&
		    !(job->options.flags & PPE_NO_PERMISSION_VERDICTS);
	struct ppe_case subject = { .job = job, .capabilities = -1 };

	struct ppe_group group = { 0 };

	while (ppe_next_group(&job->events, &group)) {
		size_t accepted = group.count;

		subject.group = group;

		subject.hardware = subject.slots = subject.tracer = NULL;
		subject.mem_loads_aux = subject.checkpointed = NULL;
		for (subject.position = 0; subject.position < subject.group.count;
		     subject.position++) {
			subject.event = subject.group.events[subject.position];
			if (judge_event(&subject, live) && subject.position < accepted)
				accepted = subject.position;
			remember(&subject);
		}
		/* Members open in turn, so those before a refused one may still be too many. */
		subject.group.count = accepted;
		if (subject.hardware && accepted > 1)
			ppe_judge_fit(&subject);
	}
}
