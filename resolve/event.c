/* A resolved event: its terms, the caller's template, and the attr that they make. */
#include "resolve/event.h"

#include <errno.h>

/* What decides which of the template's fields an event takes. */
struct ppe_template_use {
	bool leads, samples, writes_samples, follows_tasks;
};

const struct ppe_terms ppe_no_terms;

static const struct ppe_built_in *later_of(const struct ppe_terms *terms, enum ppe_term_id a,
					   enum ppe_term_id b)
{
	for (size_t i = terms->built_in.count; i--;)
		if (terms->built_in.items[i].id == a || terms->built_in.items[i].id == b)
			return &terms->built_in.items[i];
	return NULL;
}

const struct ppe_built_in *ppe_find_term(const struct ppe_terms *terms, enum ppe_term_id id)
{
	return later_of(terms, id, id);
}

struct ppe_written_event *ppe_unshare_written(struct ppe_arena *arena, struct ppe_event *event)
{
	struct ppe_written_event *written = PPE_NEW(arena, struct ppe_written_event);

	*written = *event->written;
	event->written = written;
	return written;
}

void ppe_add_term(struct ppe_arena *arena, struct ppe_event *event, struct ppe_built_in term)
{
	const struct ppe_terms *old = event->written->terms;
	struct ppe_terms *terms = PPE_NEW(arena, struct ppe_terms);

	*terms = (struct ppe_terms){ .config = old->config,
				     .cpus = old->cpus,
				     .cpus_span = old->cpus_span };
	for (size_t i = 0; i < old->built_in.count; i++)
		PPE_PUSH(arena, &terms->built_in, old->built_in.items[i]);
	PPE_PUSH(arena, &terms->built_in, term);
	ppe_unshare_written(arena, event)->terms = terms;
}

const struct ppe_built_in *ppe_rate_term(const struct ppe_terms *terms)
{
	return later_of(terms, PPE_TERM_PERIOD, PPE_TERM_FREQ);
}

const struct ppe_built_in *ppe_inherit_term(const struct ppe_terms *terms)
{
	return later_of(terms, PPE_TERM_INHERIT, PPE_TERM_NO_INHERIT);
}

bool ppe_has_config_term(const struct ppe_terms *terms, const char *name)
{
	for (size_t i = 0; i < terms->config.count; i++)
		if (ppe_equal(terms->config.items[i].name.text, name))
			return true;
	return false;
}

#define FIELD(name) PPE_FIELD_BIT(PPE_ATTR_##name)

/* Only the event string may set these fields, since resolving and rewriting depend on them. */
static const uint64_t in_the_string = FIELD(TYPE) | FIELD(CONFIG) | FIELD(CONFIG1) |
				      FIELD(CONFIG2) | FIELD(CONFIG3) | FIELD(CONFIG4) |
				      FIELD(BP_TYPE) | FIELD(EXCLUSIVE);
/* These fields say what is counted, or the kernel wants them alike in a group. */
static const uint64_t for_every_event =
	FIELD(EXCLUDE_USER) | FIELD(EXCLUDE_KERNEL) | FIELD(EXCLUDE_HV) | FIELD(EXCLUDE_IDLE) |
	FIELD(EXCLUDE_HOST) | FIELD(EXCLUDE_GUEST) | FIELD(INHERIT) | FIELD(INHERIT_STAT) |
	FIELD(INHERIT_THREAD) | FIELD(REMOVE_ON_EXEC) | FIELD(USE_CLOCKID) | FIELD(CLOCKID) |
	FIELD(READ_FORMAT) | FIELD(DISABLED) | FIELD(ENABLE_ON_EXEC) | FIELD(RESERVED_1) |
	FIELD(RESERVED_2);

static void copy_attr(struct ppe_arena *arena, struct ppe_attr *ours, const unsigned char *theirs)
{
	uint32_t size;

	memcpy(&size, theirs + offsetof(struct ppe_attr, size), sizeof(size));
	if (size < PPE_FIRST_ATTR_SIZE || size > PPE_LARGEST_ATTR_SIZE)
		ppe_throw(arena, EINVAL, "attr_template's size is not that of a perf_event_attr");
	for (size_t i = sizeof(*ours); i < size; i++)
		if (theirs[i])
			ppe_throw(arena, E2BIG,
				  "attr_template has a field newer than this library");
	memcpy(ours, theirs, size < sizeof(*ours) ? size : sizeof(*ours));
}

struct ppe_attr_template *ppe_make_template(struct ppe_arena *arena,
					    const struct ppe_options *options)
{
	const bool has_shorthand = options->sample_type || options->branch_sample_type ||
				   options->sample_period || options->sample_freq ||
				   options->sample_stack_user;
	struct ppe_attr_template *made;

	if (!options->attr_template && !has_shorthand)
		return NULL;
	made = PPE_NEW(arena, struct ppe_attr_template);
	if (!options->attr_template) {
		made->attr.sample_type = options->sample_type;
		made->attr.branch_sample_type = options->branch_sample_type;
		made->attr.sample_period = options->sample_period | options->sample_freq;
		made->attr.freq = !!options->sample_freq;
		made->attr.sample_stack_user = options->sample_stack_user;
		return made;
	}
	made->is_whole = true;
	copy_attr(arena, &made->attr, (const unsigned char *)options->attr_template);
	for (unsigned int field = 0; field < PPE_ATTR_FIELD_COUNT; field++)
		if (in_the_string & PPE_FIELD_BIT(field) && ppe_attr_get(&made->attr, field))
			ppe_throw(arena, EINVAL,
				  "attr_template sets %s, which only the event string may",
				  ppe_attr_field_name(field));
	if (has_shorthand)
		ppe_throw(
			arena, EINVAL,
			"with an attr_template, set the sampling fields there and not in the options");
	return made;
}

/* Leaves the period to set_rate(), and `pinned` to ppe_pin_leaders(). */
static void start_from_template(const struct ppe_attr *from, struct ppe_template_use use,
				struct ppe_attr *attr)
{
	uint64_t taken = use.samples ? UINT64_MAX : for_every_event;

	taken &= ~(FIELD(SAMPLE_PERIOD) | FIELD(FREQ) | FIELD(OWN_SIZE) | FIELD(PINNED) |
		   in_the_string);
	/* A member counts whenever its leader does. */
	if (!use.leads)
		taken &= ~(FIELD(DISABLED) | FIELD(ENABLE_ON_EXEC));
	if (!use.follows_tasks)
		taken &= ~(FIELD(INHERIT) | FIELD(INHERIT_THREAD) | FIELD(ENABLE_ON_EXEC));
	if (!use.writes_samples)
		taken &= ~(FIELD(PRECISE_IP) | FIELD(AUX_OUTPUT) | FIELD(AUX_SAMPLE_SIZE) |
			   FIELD(BRANCH_SAMPLE_TYPE) | FIELD(SAMPLE_STACK_USER));
	for (unsigned int field = 0; field < PPE_ATTR_FIELD_COUNT; field++)
		if (taken & PPE_FIELD_BIT(field))
			ppe_attr_set(attr, field, ppe_attr_get(from, field));
	/* Events that share a ring buffer must agree on sample_id_all. */
	if (!use.writes_samples)
		attr->sample_type &= PPE_SAMPLE_ID_FIELDS;
}

enum { DEFAULT_FREQUENCY = 4000, DEFAULT_STACK_SIZE = 8192 };

/* Neither an AUX PMU nor the dummy event has samples of its own. */
static bool writes_samples(const struct ppe_event *event)
{
	return event->pmu->kind != PPE_PMU_AUX &&
	       !(event->type == PPE_TYPE_SOFTWARE && event->config[0] == PPE_SW_DUMMY);
}

static void set_rate(const struct ppe_event *event, struct ppe_attr *attr)
{
	const struct ppe_built_in *term = ppe_rate_term(event->written->terms);
	const struct ppe_attr_template *caller =
		writes_samples(event) ? event->attr_template : NULL;

	if (term) {
		attr->sample_period = term->term.number;
		attr->freq = term->id == PPE_TERM_FREQ;
	} else if (caller && caller->attr.sample_period) {
		attr->sample_period = caller->attr.sample_period;
		attr->freq = caller->attr.freq;
	} else if (event->definition->period) {
		attr->sample_period = event->definition->period;
	} else if (event->driver->default_period) {
		attr->sample_period = event->driver->default_period;
	} else {
		attr->sample_period = DEFAULT_FREQUENCY;
		attr->freq = 1;
	}
	if (attr->freq)
		attr->sample_type |= PPE_SAMPLE_PERIOD;
}

static void set_call_graph(const struct ppe_event *event, struct ppe_attr *attr)
{
	const struct ppe_built_in *graph =
		ppe_find_term(event->written->terms, PPE_TERM_CALL_GRAPH);
	const struct ppe_built_in *depth = ppe_find_term(event->written->terms, PPE_TERM_MAX_STACK);
	const struct ppe_built_in *size = ppe_find_term(event->written->terms, PPE_TERM_STACK_SIZE);

	if (graph)
		attr->sample_type &= ~(uint64_t)(PPE_SAMPLE_CALLCHAIN | PPE_SAMPLE_STACK_USER);
	if (graph ? graph->meaning == PPE_GRAPH_NONE : !depth || !depth->term.number)
		return;
	attr->sample_type |= PPE_SAMPLE_CALLCHAIN;
	if (depth)
		attr->sample_max_stack = depth->term.number;
	attr->defer_callchain |= graph && graph->meaning == PPE_GRAPH_FP_DEFERRED;
	if (graph && graph->meaning == PPE_GRAPH_DWARF) {
		attr->sample_type |= PPE_SAMPLE_STACK_USER;
		attr->sample_stack_user = size && size->term.number ?
						  (size->term.number + 7) & ~7U :
						  DEFAULT_STACK_SIZE;
		attr->exclude_callchain_user = 1;
	} else if (graph && graph->meaning == PPE_GRAPH_LBR && !attr->branch_sample_type) {
		attr->sample_type |= PPE_SAMPLE_BRANCH_STACK;
		attr->branch_sample_type = PPE_BRANCH_USER | PPE_BRANCH_CALL_STACK |
					   PPE_BRANCH_NO_CYCLES | PPE_BRANCH_NO_FLAGS;
	}
}

static void set_sample_bit(struct ppe_attr *attr, uint64_t bit, bool on)
{
	attr->sample_type = on ? attr->sample_type | bit : attr->sample_type & ~bit;
}

static void apply_sampling_term(const struct ppe_built_in *term, struct ppe_attr *attr)
{
	bool on = term->term.number;

	switch (term->id) {
	case PPE_TERM_TIME:
		set_sample_bit(attr, PPE_SAMPLE_TIME, on);
		break;
	case PPE_TERM_BRANCH_TYPE:
		attr->branch_sample_type = term->meaning;
		set_sample_bit(attr, PPE_SAMPLE_BRANCH_STACK, term->meaning);
		break;
	case PPE_TERM_OVERWRITE:
	case PPE_TERM_NO_OVERWRITE:
		attr->write_backward = on == (term->id == PPE_TERM_OVERWRITE);
		break;
	case PPE_TERM_AUX_OUTPUT:
		attr->aux_output = on;
		break;
	case PPE_TERM_AUX_ACTION:
		attr->aux_action = term->meaning;
		break;
	case PPE_TERM_AUX_SAMPLE_SIZE:
		attr->aux_sample_size = term->term.number;
		set_sample_bit(attr, PPE_SAMPLE_AUX, on);
		break;
	default:
		break;
	}
}

/* The defaults hold for a family of exclude bits until one of its letters is written. */
static unsigned int excluded_of(struct ppe_modifiers modifiers, unsigned int family,
				unsigned int defaults)
{
	return modifiers.letters & family ? ppe_excluded(modifiers, family) : defaults & family;
}

static void apply_modifiers(const struct ppe_event *event, struct ppe_attr *attr)
{
	struct ppe_modifiers modifiers = event->modifiers;
	const bool is_bare = event->attr_template && event->attr_template->has_no_driver_defaults;
	unsigned int defaults =
		(is_bare ? 0 : event->driver->default_excludes) | ppe_attr_excludes(attr);
	unsigned int excluded = excluded_of(modifiers, PPE_EXCLUDE_LEVELS, defaults) |
				excluded_of(modifiers, PPE_EXCLUDE_SIDES, defaults) |
				((modifiers.letters | defaults) & PPE_EXCLUDE_IDLE);

	attr->pinned = !!(modifiers.letters & PPE_MOD_PINNED);
	attr->exclusive = !!(modifiers.letters & PPE_MOD_EXCLUSIVE);
	attr->exclude_user = !!(excluded & PPE_EXCLUDE_USER);
	attr->exclude_kernel = !!(excluded & PPE_EXCLUDE_KERNEL);
	attr->exclude_hv = !!(excluded & PPE_EXCLUDE_HV);
	attr->exclude_idle = !!(excluded & PPE_EXCLUDE_IDLE);
	attr->exclude_host = !!(excluded & PPE_EXCLUDE_HOST);
	attr->exclude_guest = !!(excluded & PPE_EXCLUDE_GUEST);
	if (modifiers.precise)
		attr->precise_ip = modifiers.precise;
}

void ppe_build_attr(const struct ppe_event *event, struct ppe_attr *attr)
{
	const struct ppe_terms *terms = event->written->terms;
	bool samples = event->flags & PPE_EVENT_SAMPLES;

	if (event->written->given) {
		*attr = event->written->given->attr;
		return;
	}
	*attr = (struct ppe_attr){
		.type = event->type,
		.size = sizeof(*attr),
		.config = event->config[0],
		.config1 = event->config[1],
		.config2 = event->config[2],
		.config3 = event->config[3],
		.config4 = event->config[4],
		.bp_type = event->written->bp_type,
	};
	if (event->attr_template)
		start_from_template(&event->attr_template->attr,
				    (struct ppe_template_use){
					    .leads = event->flags & PPE_EVENT_LEADS,
					    .samples = samples,
					    .writes_samples = writes_samples(event),
					    .follows_tasks = event->pmu->kind != PPE_PMU_UNCORE },
				    attr);

	/* Most events have no modifier, and skipping apply_modifiers() gains 5% in `make bench`. */
	if (event->modifiers.letters || event->modifiers.precise || event->driver->default_excludes)
		apply_modifiers(event, attr);
	for (size_t i = 0; i < terms->built_in.count; i++) {
		const struct ppe_built_in *term = &terms->built_in.items[i];

		if (term->id == PPE_TERM_INHERIT || term->id == PPE_TERM_NO_INHERIT)
			attr->inherit = !!term->term.number == (term->id == PPE_TERM_INHERIT);
		else if (samples)
			apply_sampling_term(term, attr);
	}
	if (!samples)
		return;
	set_rate(event, attr);
	set_call_graph(event, attr);
	if (event->modifiers.letters & PPE_MOD_SAMPLE_READ)
		attr->sample_type |= PPE_SAMPLE_READ;
}

void ppe_describe_member(const struct ppe_event *event, struct ppe_member *member)
{
	ppe_build_attr(event, &member->attr);
	member->pmu = event->pmu;
	member->cpus = event->cpus;
	member->arguments = NULL;
	member->tracepoint =
		event->definition->source == PPE_SOURCE_TRACEPOINT ? event->definition->name : NULL;
	member->seeks_precision = event->modifiers.letters & PPE_MOD_PRECISE_MAX;
	member->attr_is_whole = event->attr_template && event->attr_template->is_whole;
	member->sample_type_is_final =
		member->attr_is_whole ||
		(event->attr_template && event->attr_template->attr.sample_type &&
		 event->flags & PPE_EVENT_SAMPLES && writes_samples(event));
}
