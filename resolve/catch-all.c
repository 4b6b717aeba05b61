#include "resolve/catch-all.h"

#include "base/text.h"
#include "resolve/built-in-terms.h"
#include "resolve/fan-out.h"
#include "resolve/node.h"
#include "resolve/tail.h"

static bool resolves(const struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_report report = { .arena = job->call.arena, .quiet = true };
	struct ppe_evlist evlist = { .call = job->call,
				     .report = &report,
				     .options = job->evlist->options };
	struct ppe_job trial = ppe_start_job(&evlist, job->text);

	ppe_resolve_node(&trial, node);
	return !report.errors;
}

/* `cpu=` may name a PMU, which the machine may lack as well. */
static const struct ppe_event_node *without_unknown_cpus(const struct ppe_call *call,
							 const struct ppe_event_node *node)
{
	struct ppe_event_node *copy = PPE_NEW(call->arena, struct ppe_event_node);
	struct ppe_event_tail *tail = PPE_NEW(call->arena, struct ppe_event_tail);
	struct ppe_pair **link = &tail->terms;
	const char *problem;

	*copy = *node;
	*tail = *node->tail;
	copy->tail = tail;
	for (const struct ppe_pair *pair = node->tail->terms; pair; pair = pair->next) {
		if (pair->value.text && ppe_equal(pair->name.text, "cpu") &&
		    !ppe_cpus_named(call, pair->value.text, &problem))
			continue;
		*link = memcpy(PPE_NEW(call->arena, struct ppe_pair), pair, sizeof(*pair));
		link = &(*link)->next;
	}
	*link = NULL;
	return copy;
}

/* Leaves out the terms that only a real PMU could give a meaning. Returns the generic event, if
 * any. */
static const struct ppe_definition *keep_whole_words(struct ppe_arena *arena,
						     struct ppe_written_event *written)
{
	const struct ppe_terms *all = written->terms;
	struct ppe_terms *kept = PPE_NEW(arena, struct ppe_terms);
	const struct ppe_definition *generic = NULL;

	*kept = (struct ppe_terms){ .built_in = all->built_in,
				    .cpus = all->cpus,
				    .cpus_span = all->cpus_span };
	for (size_t i = 0; i < all->config.count; i++) {
		if (all->config.items[i].kind == PPE_CONFIG_WHOLE)
			PPE_PUSH(arena, &kept->config, all->config.items[i]);
		else if (all->config.items[i].kind == PPE_CONFIG_GENERIC)
			generic = all->config.items[i].generic;
	}
	written->terms = kept;
	return generic;
}

bool ppe_resolve_on_catch_all(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_match match = { job->call.machine->catch_all, &ppe_by_terms };
	const struct ppe_definition *generic;
	struct ppe_written_event *written;
	struct ppe_event *event;

	if (!match.pmu || node->is_breakpoint ||
	    (node->tail->parts && !ppe_parts_may_be_modifiers(node)) || resolves(job, node))
		return false;
	written = ppe_job_new_written(job, without_unknown_cpus(&job->call, node));
	if (!ppe_read_tail(job, written, node->tail->parts, match.pmu, false))
		return true;
	generic = keep_whole_words(job->call.arena, written);
	event = ppe_resolve_on(job, written, match, 0);
	if (event && generic) {
		event->definition = generic;
		event->type = generic->type;
		event->config[0] = generic->config;
	}
	return true;
}
