/* The public view of an event and its PMU, and the functions that print them. */
#include "lib/lib.h"
#include "print/print.h"
#include "verdict/verdict.h"

#include <errno.h>

size_t ppe_attr_size(void)
{
	return sizeof(struct ppe_attr);
}

int ppe_event_attr(const struct ppe_event *event, struct perf_event_attr *out, size_t size)
{
	struct ppe_attr attr;
	const unsigned char *bytes = (const unsigned char *)&attr;

	if (!event || !out || size < PPE_FIRST_ATTR_SIZE || size > PPE_LARGEST_ATTR_SIZE)
		return ppe_with_errno(-EINVAL);
	ppe_build_attr(event, &attr);
	for (size_t i = size; i < sizeof(attr); i++)
		if (bytes[i])
			return ppe_with_errno(-E2BIG);
	attr.size = size;
	if (size > sizeof(attr))
		memset(out, 0, size);
	memcpy(out, &attr, size < sizeof(attr) ? size : sizeof(attr));
	return 0;
}

size_t ppe_event_attr_fields(const struct ppe_event *event, struct ppe_attr_field *fields,
			     size_t capacity)
{
	enum ppe_attr_field_id end;
	struct ppe_attr attr;
	size_t count = 0;

	if (!ppe_given(event))
		return 0;
	ppe_build_attr(event, &attr);
	end = event->written->given ? PPE_ATTR_FIELD_COUNT : PPE_ATTR_OWN_SIZE;
	for (enum ppe_attr_field_id id = 0; id < end; id++) {
		uint64_t value = ppe_attr_get(&attr, id);

		if (!value && id > PPE_ATTR_CONFIG)
			continue;
		if (count < capacity)
			fields[count] = (struct ppe_attr_field){ ppe_attr_name_in_use(&attr, id),
								 value, ppe_attr_field_width(id) };
		count++;
	}
	return count;
}

uint32_t ppe_event_type(const struct ppe_event *event)
{
	return ppe_given(event) ? event->type : 0;
}

uint64_t ppe_event_config(const struct ppe_event *event, unsigned int word)
{
	return ppe_given(event) && word < PPE_CONFIG_WORDS ? event->config[word] : 0;
}

uint64_t ppe_event_written_bits(const struct ppe_event *event, unsigned int word)
{
	return ppe_given(event) && word < PPE_CONFIG_WORDS ? event->written_bits[word] : 0;
}

const char *ppe_event_name(const struct ppe_event *event)
{
	return ppe_given(event) ? ppe_name_of(event) : NULL;
}

const struct ppe_pmu *ppe_event_pmu(const struct ppe_event *event)
{
	return ppe_given(event) ? event->pmu : NULL;
}

size_t ppe_event_leader(const struct ppe_event *event)
{
	return ppe_given(event) ? event->leader : 0;
}

const char *ppe_event_group_name(const struct ppe_event *event)
{
	return ppe_given(event) && ppe_written_group(event) ? ppe_written_group(event)->name.text :
							      NULL;
}

const char *ppe_event_cpus(const struct ppe_event *event)
{
	return ppe_given(event) ? event->cpus->text : NULL;
}

int ppe_event_next_cpu(const struct ppe_event *event, int after)
{
	return ppe_given(event) ? ppe_cpuset_next(event->cpus, after) : -1;
}

double ppe_event_scale(const struct ppe_event *event)
{
	if (!ppe_given(event))
		return 0;
	return ppe_scale_of(event->definition);
}

const char *ppe_event_unit(const struct ppe_event *event)
{
	if (!ppe_given(event))
		return NULL;
	return event->definition->unit ? event->definition->unit : "";
}

size_t ppe_event_start(const struct ppe_event *event)
{
	return ppe_given(event) ? ppe_event_span(event).start : 0;
}

size_t ppe_event_end(const struct ppe_event *event)
{
	return ppe_given(event) ? ppe_event_span(event).end : 0;
}

enum ppe_source ppe_event_source(const struct ppe_event *event)
{
	return ppe_given(event) ? event->definition->source : PPE_SOURCE_TERMS;
}

const char *ppe_source_name(enum ppe_source source)
{
	static const char *const names[] = { "terms",	 "generic", "sysfs",	  "vendor",
					     "software", "tool",    "tracepoint", "breakpoint",
					     "raw",	 "numeric", "provider" };

	return (size_t)source < PPE_COUNT(names) ? names[source] : NULL;
}

const char *ppe_event_known_as(const struct ppe_event *event)
{
	return ppe_given(event) ? event->definition->name : NULL;
}

struct prose_query {
	const struct ppe_event *event;
	enum ppe_prose which;
	const char *text;
};

static void find_prose(const struct ppe_call *call, void *argument)
{
	struct prose_query *query = argument;
	const struct ppe_definition *definition =
		ppe_described_as(call, query->event->pmu, query->event->definition);

	if (query->which == PPE_PROSE_SUMMARY)
		query->text = ppe_definition_summary(call, definition);
	else if (definition->prose)
		query->text = ppe_table_prose(call, definition->prose, query->which);
}

static const char *prose_of(const struct ppe_event *event, enum ppe_prose which)
{
	struct prose_query query = { event, which, NULL };

	if (ppe_given(event))
		ppe_with_scratch(event->pmu->machine, find_prose, &query);
	return query.text && *query.text ? query.text : NULL;
}

const char *ppe_event_description(const struct ppe_event *event)
{
	return prose_of(event, PPE_PROSE_SUMMARY);
}

const char *ppe_event_long_description(const struct ppe_event *event)
{
	return prose_of(event, PPE_PROSE_DETAILS);
}

const char *ppe_event_topic(const struct ppe_event *event)
{
	return prose_of(event, PPE_PROSE_TOPIC);
}

uint64_t ppe_event_default_period(const struct ppe_event *event)
{
	return ppe_given(event) ? event->definition->period : 0;
}

uint64_t ppe_event_flags(const struct ppe_event *event)
{
	static const struct {
		unsigned int letters, flag;
	} from_letters[] = {
		{ PPE_MOD_WEAK, PPE_EVENT_WEAK },
		{ PPE_MOD_PRECISE_MAX, PPE_EVENT_PRECISE_MAX },
		{ PPE_MOD_SAMPLE_READ, PPE_EVENT_SAMPLE_READ },
		{ PPE_MOD_BPF, PPE_EVENT_BPF },
		{ PPE_MOD_RETIRE_LATENCY, PPE_EVENT_RETIRE_LATENCY },
		{ PPE_MOD_NO_REGROUP, PPE_EVENT_NO_REGROUP },
		{ PPE_MOD_SIDES, PPE_EVENT_GUEST_OR_HOST },
	};
	uint64_t flags;

	if (!ppe_given(event))
		return 0;
	flags = event->flags & PPE_EVENT_PUBLIC_FLAGS;
	for (size_t i = 0; i < PPE_COUNT(from_letters); i++)
		if (event->modifiers.letters & from_letters[i].letters)
			flags |= from_letters[i].flag;
	if (event->written->has_own_modifiers)
		flags |= PPE_EVENT_OWN_MODIFIERS;
	return flags;
}

const struct ppe_term *ppe_event_term(const struct ppe_event *event, size_t index)
{
	if (!ppe_given(event) || index >= event->written->terms->built_in.count)
		return NULL;
	return &event->written->terms->built_in.items[index].term;
}

uint64_t ppe_event_field_value(const struct ppe_event *event, const struct ppe_field *field)
{
	if (!ppe_given(event) || !ppe_given(field))
		return 0;
	return ppe_extract(event->config[field->word], field->mask);
}

size_t ppe_event_instances(const struct ppe_event *event)
{
	return ppe_given(event) ? 1 + (size_t)event->written->further_instances : 0;
}

const struct ppe_calls *ppe_event_calls(const struct ppe_event *event)
{
	return ppe_given(event) && event->written->given ? &event->written->given->calls : NULL;
}

const char *ppe_pmu_name(const struct ppe_pmu *pmu)
{
	return ppe_given(pmu) ? pmu->name : NULL;
}

uint32_t ppe_pmu_type(const struct ppe_pmu *pmu)
{
	return ppe_given(pmu) ? pmu->type : 0;
}

enum ppe_pmu_kind ppe_pmu_kind(const struct ppe_pmu *pmu)
{
	return ppe_given(pmu) ? pmu->kind : PPE_PMU_CORE;
}

const char *ppe_pmu_cpus(const struct ppe_pmu *pmu)
{
	return ppe_given(pmu) ? pmu->cpus->text : NULL;
}

struct field_query {
	struct ppe_pmu *pmu;
	size_t index;
	const struct ppe_field *field;
};

static void find_field(const struct ppe_call *call, void *argument)
{
	struct field_query *query = argument;

	if (query->index < ppe_pmu_format_count(call, query->pmu))
		query->field = ppe_pmu_format_at(call, query->pmu, query->index);
}

int ppe_pmu_field(const struct ppe_pmu *pmu, size_t index, const struct ppe_field **field)
{
	struct field_query query = { (struct ppe_pmu *)pmu, index, NULL };
	int status = pmu && field ? ppe_with_scratch(pmu->machine, find_field, &query) : -EINVAL;

	if (field)
		*field = query.field;
	return ppe_with_errno(status || query.field ? status : -ENOENT);
}

struct printing {
	const struct ppe_result *result;
	const struct ppe_event *event;
	const struct ppe_diagnostic *diagnostic;
	struct ppe_render_options options;
	char **text;
};

/* Empties *text, and returns whether the call can go on. */
static bool can_print(const void *object, char **text)
{
	if (text)
		*text = NULL;
	return ppe_given(text) && ppe_given(object);
}

static void print_event(const struct ppe_call *call, void *argument)
{
	const struct printing *printing = argument;

	*printing->text = ppe_hand_over(call, ppe_canonical_event(call, printing->event));
}

int ppe_event_canonical(const struct ppe_event *event, char **text)
{
	if (!can_print(event, text))
		return -EINVAL;
	return ppe_with_scratch(event->pmu->machine, print_event,
				&(struct printing){ .event = event, .text = text });
}

static void print_result(const struct ppe_call *call, void *argument)
{
	const struct printing *printing = argument;

	*printing->text =
		ppe_hand_over(call, ppe_canonical_events(call, &printing->result->evlist.events));
}

int ppe_result_canonical(const struct ppe_result *result, char **text)
{
	if (!can_print(result, text))
		return -EINVAL;
	return ppe_with_scratch(result->evlist.call.machine, print_result,
				&(struct printing){ .result = result, .text = text });
}

static void print_counters(const struct ppe_call *call, void *argument)
{
	const struct printing *printing = argument;

	*printing->text = ppe_hand_over(call, ppe_word_allowed_counters(call, printing->event));
}

int ppe_event_counters(const struct ppe_event *event, char **text)
{
	if (!can_print(event, text))
		return -EINVAL;
	return ppe_with_scratch(event->pmu->machine, print_counters,
				&(struct printing){ .event = event, .text = text });
}

static void print_diagnostic(const struct ppe_call *call, void *argument)
{
	const struct printing *printing = argument;

	*printing->text = ppe_hand_over(call, ppe_render(call->arena, printing->result->string.text,
							 ppe_diag_of(printing->diagnostic),
							 printing->options));
}

int ppe_diagnostic_render(const struct ppe_result *result, const struct ppe_diagnostic *diagnostic,
			  const struct ppe_render_options *options, char **text)
{
	struct printing printing = { .result = result, .diagnostic = diagnostic, .text = text };
	int status = ppe_copy_sized(&printing.options, sizeof(printing.options), options, NULL);

	if (!can_print(result, text) || !ppe_given(diagnostic))
		return -EINVAL;
	return status ? ppe_with_errno(status) :
			ppe_with_scratch(NULL, print_diagnostic, &printing);
}
