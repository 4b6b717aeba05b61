#include "resolve/numbers.h"

#include "driver/registry.h"
#include "pmu/cores.h"
#include "pmu/load.h"
#include "resolve/explain/raw.h"
#include "resolve/fan-out.h"
#include "resolve/tail.h"
#include "resolve/value.h"

static const struct ppe_definition *numbered(struct ppe_job *job, enum ppe_source source,
					     uint64_t config)
{
	struct ppe_definition *definition = PPE_NEW(job->call.arena, struct ppe_definition);

	definition->source = source;
	definition->config = config;
	return definition;
}

struct ppe_pmu *ppe_pmu_for_numbers(const struct ppe_call *call, uint32_t type, uint64_t config,
				    uint32_t *flags)
{
	uint32_t named = ppe_is_generic_type(type) ? config >> PPE_EXTENDED_TYPE_SHIFT : type;
	bool for_core = ppe_is_generic_type(type) || type == PPE_TYPE_RAW;
	struct ppe_pmu *pmu = named && type != PPE_TYPE_RAW ? ppe_pmu_of_type(call, named) : NULL;

	if (pmu && (!for_core || pmu->kind == PPE_PMU_CORE))
		return pmu;
	if (!for_core)
		return call->machine->absent_other;
	pmu = ppe_default_core(call);
	/* On s390 the raw type belongs to the sampling PMU. */
	if (type == PPE_TYPE_RAW && pmu->type != PPE_TYPE_RAW && ppe_core_pmus(call)->count == 1 &&
	    ppe_pmu_of_type(call, type))
		return ppe_pmu_of_type(call, type);
	if (ppe_core_pmus(call)->count > 1)
		*flags |= PPE_EVENT_CORE_UNSAID;
	/* If none has the raw type, which would take it for a task is an accident of probing order.
	 */
	if (ppe_core_pmus(call)->count > 1 && pmu->type != PPE_TYPE_RAW)
		*flags |= PPE_EVENT_BIND_TO_CPUS;
	return pmu;
}

static void add_numbers(struct ppe_job *job, const struct ppe_written_event *written,
			enum ppe_source source, uint32_t type, uint64_t config)
{
	struct ppe_match match = { .definition = numbered(job, source, config) };
	struct ppe_event *event;
	uint32_t flags = 0;

	match.pmu = ppe_pmu_for_numbers(&job->call, type, config, &flags);
	event = ppe_resolve_on(job, written, match, flags);
	if (event)
		event->type = type;
	if (event && source == PPE_SOURCE_RAW) {
		ppe_remark_on_raw_word(job, NULL, written->node->head);
		ppe_remark_on_raw_code(job, event);
	}
}

void ppe_resolve_raw(struct ppe_job *job, struct ppe_written_event *written, uint64_t code)
{
	ppe_read_tail(job, written, written->node->tail->parts, NULL, false);
	add_numbers(job, written, PPE_SOURCE_RAW, PPE_TYPE_RAW, code);
}

void ppe_resolve_numeric(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *second = node->tail->parts;
	uint64_t type = 0, config = 0;
	bool ok = ppe_read_number(job, "type", node->head, &type);

	if (ok && type > UINT32_MAX) {
		ppe_report(job->report, PPE_CODE_VALUE_TOO_WIDE, node->head.span,
			   "a PMU's type has 32 bits");
		ok = false;
	}
	if (second->value.text)
		ppe_report(job->report, PPE_CODE_SYNTAX, ppe_pair_span(second),
			   "expected a number after the type, not a term");
	ok &= ppe_read_number(job, "config", second->name, &config);
	ppe_read_tail(job, written, second->next, NULL, false);
	if (ok)
		add_numbers(job, written, PPE_SOURCE_NUMERIC, type, config);
}

/* Reads r, w and x off the first part. Returns the parts that are left for the modifiers. */
static const struct ppe_pair *read_access(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_pair *part = written->node->tail->parts;
	size_t length = part && !part->value.text ? strspn(part->name.text, "rwx") : 0;
	struct ppe_pair *rest;

	for (size_t i = 0; i < length; i++) {
		char letter = part->name.text[i];
		unsigned int bit = letter == 'r' ? PPE_BP_READ :
				   letter == 'w' ? PPE_BP_WRITE :
						   PPE_BP_EXECUTE;

		if (written->bp_type & bit)
			ppe_report(job->report, PPE_CODE_BAD_BREAKPOINT, part->name.span,
				   "the access '%c' is given twice", letter);
		written->bp_type |= bit;
	}
	if (!length)
		written->bp_type = PPE_BP_READ | PPE_BP_WRITE;
	if (!length || !part->name.text[length])
		return length ? part->next : part;
	rest = PPE_NEW(job->call.arena, struct ppe_pair);
	*rest = *part;
	rest->name.text += length;
	rest->name.span.start += length;
	return rest;
}

void ppe_resolve_breakpoint(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	struct ppe_definition *definition = PPE_NEW(job->call.arena, struct ppe_definition);
	struct ppe_pmu *pmu = job->call.machine->breakpoint;
	const struct ppe_driver *driver = ppe_driver_of(&job->call, pmu);
	struct ppe_setting address = { .name = "config1" }, length = { .name = "config2" };

	ppe_read_number(job, "address", node->head, &address.value);
	if (node->tail->length.text)
		ppe_read_number(job, "length", node->tail->length, &length.value);
	ppe_read_tail(job, written, read_access(job, written), NULL, false);
	if (!length.value)
		length.value = driver->default_bp_len(&job->call, written->bp_type);
	definition->source = PPE_SOURCE_BREAKPOINT;
	PPE_PUSH(job->call.arena, &definition->settings, address);
	PPE_PUSH(job->call.arena, &definition->settings, length);
	ppe_resolve_on(job, written, (struct ppe_match){ pmu, definition }, 0);
}
