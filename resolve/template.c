#include "resolve/template.h"

#include <errno.h>

#define FIELD(name) PPE_FIELD_BIT(PPE_ATTR_##name)

/* Resolving and rewriting depend on these. */
static const uint64_t in_the_string = FIELD(TYPE) | FIELD(CONFIG) | FIELD(CONFIG1) |
				      FIELD(CONFIG2) | FIELD(CONFIG3) | FIELD(CONFIG4) |
				      FIELD(BP_TYPE) | FIELD(PINNED) | FIELD(EXCLUSIVE);
/* They say what is counted, or the kernel wants them alike in a group. */
static const uint64_t for_every_event =
	FIELD(EXCLUDE_USER) | FIELD(EXCLUDE_KERNEL) | FIELD(EXCLUDE_HV) | FIELD(EXCLUDE_IDLE) |
	FIELD(EXCLUDE_HOST) | FIELD(EXCLUDE_GUEST) | FIELD(INHERIT) | FIELD(INHERIT_STAT) |
	FIELD(INHERIT_THREAD) | FIELD(REMOVE_ON_EXEC) | FIELD(USE_CLOCKID) | FIELD(CLOCKID) |
	FIELD(READ_FORMAT) | FIELD(DISABLED) | FIELD(ENABLE_ON_EXEC) | FIELD(RESERVED_1) |
	FIELD(RESERVED_2);

static void copy_attr(struct ppe_error_context *error_context, struct ppe_attr *ours,
		      const unsigned char *theirs)
{
	uint32_t size;

	memcpy(&size, theirs + offsetof(struct ppe_attr, size), sizeof(size));
	if (size < PPE_FIRST_ATTR_SIZE || size > PPE_LARGEST_ATTR_SIZE)
		ppe_throw(error_context, EINVAL,
			  "attr_template's size is not that of a perf_event_attr");
	for (size_t i = sizeof(*ours); i < size; i++)
		if (theirs[i])
			ppe_throw(error_context, E2BIG,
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
	copy_attr(arena->error_context, &made->attr, (const unsigned char *)options->attr_template);
	for (unsigned int field = 0; field < PPE_ATTR_FIELD_COUNT; field++)
		if (in_the_string & PPE_FIELD_BIT(field) && ppe_attr_get(&made->attr, field))
			ppe_throw(arena->error_context, EINVAL,
				  "attr_template sets %s, which only the event string may",
				  ppe_attr_field_name(field));
	if (has_shorthand)
		ppe_throw(
			arena->error_context, EINVAL,
			"with an attr_template, set the sampling fields there and not in the options");
	return made;
}

void ppe_start_from_template(const struct ppe_attr *from, struct ppe_template_use use,
			     struct ppe_attr *attr)
{
	uint64_t taken = use.samples ? UINT64_MAX : for_every_event;

	taken &= ~(FIELD(SAMPLE_PERIOD) | FIELD(FREQ) | FIELD(OWN_SIZE) | in_the_string);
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
