/* One written event on several PMUs: skips those that cannot take it, and says so once. */
#include "resolve/explain/explain.h"

static void remark_on_cpus(struct ppe_job *job, const struct ppe_event *event)
{
	const struct ppe_pmu *pmu = event->pmu;

	if (pmu->cpus_problem)
		ppe_report(job->report, PPE_CODE_BAD_CPU_MASK, ppe_event_span(event), "%s, so %s",
			   pmu->cpus_problem,
			   pmu->cpus->count ?
				   "the online CPUs stand in and may count it several times" :
				   "there is no CPU to count on");
	else if (event->cpus->unknown && pmu->missing_cpus_file)
		ppe_report(job->report, PPE_CODE_CPUS_UNKNOWN, ppe_span_at(0),
			   "the CPUs to count on are not known: %s", pmu->missing_cpus_file);
}

static void use_own_equivalent(struct ppe_job *job, struct ppe_event *event, const char *kernels)
{
	const char *name = ppe_own_equivalent(&job->call, event->pmu, event->definition);
	const struct ppe_match own = { event->pmu,
				       name ? ppe_find_on_pmu(&job->call, event->pmu, name) :
					      NULL };
	struct ppe_encoding encoding;

	if (!own.definition || !ppe_encode(&job->call, own, &ppe_no_terms, &encoding, NULL)) {
		ppe_report(
			job->report, PPE_CODE_NO_OWN_EQUIVALENT, ppe_event_span(event),
			"this kernel cannot tie a generic event to a PMU (%s), and %s lists no event like '%s'",
			kernels, event->pmu->name, event->definition->name);
		return;
	}
	event->definition = own.definition;
	event->type = encoding.type;
	event->config[0] = encoding.config.words[0];
	event->flags &= ~PPE_EVENT_BIND_TO_CPUS;
	ppe_report(
		job->report, PPE_CODE_NO_EXTENDED_TYPE, ppe_event_span(event),
		"this kernel cannot tie a generic event to a PMU (%s), so its own '%s' stands in",
		kernels, name);
}

static void tie_to_pmu(struct ppe_job *job, struct ppe_event *event)
{
	const char *kernels = ppe_lacks_extended_type(&job->call, event->pmu);

	if (job->evlist->options.flags & PPE_NO_CPU_BINDING)
		use_own_equivalent(job, event, kernels);
	else
		ppe_report(
			job->report, PPE_CODE_NO_EXTENDED_TYPE, ppe_event_span(event),
			"this kernel cannot tie a generic event to a PMU (%s), so the plain event "
			"must be opened once for each of the PMU's CPUs",
			kernels);
}

static struct ppe_event *accept(struct ppe_job *job, const struct ppe_written_event *written,
				const struct ppe_encoding *encoding, uint32_t flags)
{
	struct ppe_event *event = ppe_job_add_event(job, written, encoding);

	if (!event)
		return NULL;
	event->flags |= flags | (job->evlist->options.flags & PPE_RECORD ? PPE_EVENT_RECORDED : 0);
	remark_on_cpus(job, event);
	ppe_remark_on_meaning(job, event);
	if (encoding->raw_term)
		ppe_remark_on_raw_word(job, event->pmu, encoding->raw_term->name);
	if (event->flags & PPE_EVENT_BIND_TO_CPUS &&
	    event->definition->source == PPE_SOURCE_GENERIC)
		tie_to_pmu(job, event);
	return event;
}

struct ppe_event *ppe_resolve_on(struct ppe_job *job, const struct ppe_written_event *written,
				 struct ppe_match match, uint32_t flags)
{
	struct ppe_encoding encoding;

	if (ppe_encode(&job->call, match, written->terms, &encoding, &job->lookup_errors))
		return accept(job, written, &encoding, flags);
	for (size_t i = 0; i < job->lookup_errors.count; i++)
		ppe_explain_lookup_error(job, written, &encoding, &job->lookup_errors.items[i]);
	return NULL;
}

/*
 * What a PMU that cannot take the event lacks. A later value means that it came nearer to taking
 * it.
 */
enum lack { LACKS_NOTHING, LACKS_EVENT, LACKS_TERM, LACKS_CPUS, LACKS_VALUE };

struct skip {
	const struct ppe_match *match;
	enum lack lack; /* the farthest */
	size_t lookup_error_count;
	const char *lacked_term;
};

static enum lack lack_of(enum ppe_lookup_error_kind kind)
{
	switch (kind) {
	case PPE_LOOKUP_UNKNOWN_EVENT:
	case PPE_LOOKUP_NOT_A_CORE_PMU:
		return LACKS_EVENT;
	case PPE_LOOKUP_UNKNOWN_TERM:
	case PPE_LOOKUP_EVENT_NEEDS_FIELD:
		return LACKS_TERM;
	case PPE_LOOKUP_NO_CPUS:
		return LACKS_CPUS;
	default:
		return LACKS_VALUE;
	}
}

/* With no lookup error, the cause is that all the PMU's CPUs are offline. */
static struct skip skip_for(const struct ppe_match *match,
			    const struct ppe_lookup_errors *lookup_errors)
{
	struct skip skip = { match, lookup_errors->count ? LACKS_VALUE : LACKS_CPUS,
			     lookup_errors->count, NULL };

	for (size_t i = 0; i < lookup_errors->count; i++) {
		const struct ppe_lookup_error *lookup_error = &lookup_errors->items[i];
		enum lack lack = lack_of(lookup_error->kind);

		if (lack < skip.lack)
			skip.lack = lack;
		if (lack == LACKS_TERM)
			skip.lacked_term = lookup_error->term ? lookup_error->term->name.text :
								lookup_error->setting->name;
	}
	return skip;
}

static void note_skip(struct ppe_job *job, const struct ppe_written_event *written,
		      const struct skip *first, size_t count)
{
	struct ppe_arena *arena = job->call.arena;
	const char *why = "cannot encode this event; name it alone to see why";

	if (first->lack == LACKS_TERM)
		why = ppe_sprintf(arena, "has no term '%s'",
				  ppe_clipped(arena, first->lacked_term));
	else if (first->lack == LACKS_CPUS)
		why = "has no online CPU";
	ppe_report(job->report, PPE_CODE_PMU_SKIPPED, written->node->span, "skipped %s, which %s%s",
		   first->match->pmu->name, why,
		   count > 1 ? ppe_sprintf(arena, ", and %zu more", count - 1) : "");
}

static bool is_nearer(const struct skip *a, const struct skip *b)
{
	return a->lack != b->lack ? a->lack > b->lack :
				    a->lookup_error_count < b->lookup_error_count;
}

void ppe_fan_out(struct ppe_job *job, const struct ppe_written_event *written,
		 const struct ppe_matches *matches, uint32_t flags)
{
	struct skip nearest = { 0 }, first_noted = { 0 }, skip;
	size_t accepted = 0, noted = 0;
	struct ppe_pmus skipped = { 0 };
	struct ppe_encoding encoding;

	for (size_t i = 0; i < matches->count && !job->report->stopped; i++) {
		bool ok = ppe_encode(&job->call, matches->items[i], written->terms, &encoding,
				     &job->lookup_errors);

		if (ok && (matches->count == 1 || !ppe_cpuset_is_empty(encoding.cpus))) {
			accept(job, written, &encoding, flags);
			accepted++;
			continue;
		}
		skip = skip_for(&matches->items[i], &job->lookup_errors);
		PPE_PUSH(job->call.arena, &skipped, matches->items[i].pmu);
		/*
		 * A pattern is expected to match PMUs that lack the event or the CPUs, so those get
		 * no note.
		 */
		if ((ok || skip.lack == LACKS_TERM || skip.lack == LACKS_VALUE) && !noted++)
			first_noted = skip;
		if (is_nearer(&skip, &nearest))
			nearest = skip;
	}
	for (size_t i = 0; accepted && i < skipped.count; i++)
		ppe_warn_of_unreadable_pmu(job, written->node->span, skipped.items[i]);
	if (accepted && noted)
		note_skip(job, written, &first_noted, noted);
	if (!accepted && nearest.match)
		ppe_resolve_on(job, written, *nearest.match, flags);
}
