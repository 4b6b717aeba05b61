/* The frames of public functions, and the public view of a result and its diagnostics. */
#include "base/limits.h"
#include "decode/decode.h"
#include "lib/lib.h"
#include "verdict/verdict.h"

#include <errno.h>
#include <stdlib.h>

struct scratch {
	struct ppe_call call;
	void (*work)(const struct ppe_call *, void *);
	void *argument;
};

static void run_scratch(void *argument)
{
	const struct scratch *scratch = argument;

	scratch->work(&scratch->call, scratch->argument);
}

int ppe_try_with_scratch(struct ppe_machine *machine, void (*work)(const struct ppe_call *, void *),
			 void *argument, struct ppe_error *error)
{
	struct ppe_error_context error_context;
	struct ppe_arena arena = { .error_context = &error_context };
	struct scratch scratch = { { machine, &arena }, work, argument };
	int status;

	error_context.error = error;
	status = ppe_try(&error_context, run_scratch, &scratch);
	ppe_arena_release(&arena);
	return ppe_with_errno(status);
}

char *ppe_hand_over(const struct ppe_call *call, const char *text)
{
	size_t size = strlen(text) + 1;
	char *copy = malloc(size);

	if (!copy)
		ppe_throw(call->arena, ENOMEM, "out of memory");
	return memcpy(copy, text, size);
}

/*
 * A usual string needs two blocks. Keeping both within the 1032 bytes of glibc's per-thread cache
 * gains 7% in `make bench`.
 */
#ifdef PPE_ARENA_SEPARATE_BLOCKS
enum { FIRST_BLOCK = 0 };
#else
enum { FIRST_BLOCK = 1032 - sizeof(struct ppe_result) };
#endif

enum { SECOND_BLOCK = 1032 - sizeof(struct ppe_chunk) };

struct production {
	struct ppe_result *result;
	const char *text;
	ppe_producer *producer;
	const void *argument;
};

static void describe(struct ppe_result *result)
{
	struct ppe_evlist *evlist = &result->evlist;

	result->meanings = ppe_find_meanings(evlist);
	if (evlist->options.flags & PPE_NO_VERDICTS)
		return;
	if (!result->placements)
		result->placements = result->planned ? result->planned->summary.placements :
						       ppe_find_shares(evlist);
	result->outcomes = ppe_find_outcomes(evlist, result->placements);
}

static void produce(void *argument)
{
	const struct production *production = argument;
	struct ppe_result *result = production->result;
	struct ppe_options *options = &result->evlist.options;
	const struct ppe_attr_template *attr_template;

	if (options->text_length > PPE_MAX_TEXT_BYTES) {
		ppe_report_limit(&result->report, ppe_span_at(0), "bytes of event text",
				 PPE_MAX_TEXT_BYTES);
		return;
	}
	result->string.text = ppe_strndup(&result->arena, production->text, options->text_length);
	result->string.span.end = options->text_length;
	options->pmu_filter = ppe_strdup(&result->arena, options->pmu_filter);
	options->cpus = ppe_strdup(&result->arena, options->cpus);
	attr_template = result->evlist.attr_template = ppe_make_template(&result->arena, options);
	if (attr_template && attr_template->is_whole && attr_template->attr.sample_period)
		options->flags |= PPE_RECORD;
	production->producer(result, production->argument);
	if (options->flags & PPE_DESCRIBE)
		describe(result);
	ppe_list_assumed(&result->evlist);
}

static int reject(const struct ppe_report *report, struct ppe_error *error)
{
	for (size_t i = 0; i < report->diags.count; i++) {
		const struct ppe_diagnostic *first = &report->diags.items[i]->public;

		if (first->severity != PPE_ERROR)
			continue;
		ppe_fail(error, first->error_number ? first->error_number : EINVAL, "%s",
			 first->message);
		break;
	}
	return PPE_REJECTED;
}

static int make_result(struct ppe_machine *machine, const char *text,
		       const struct ppe_options *options, ppe_producer *producer,
		       const void *argument, struct ppe_result **out, struct ppe_error *error)
{
	struct production production = { NULL, text, producer, argument };
	struct ppe_options own;
	struct ppe_result *result;
	struct ppe_error_context error_context;
	int status = ppe_copy_sized(&own, sizeof(own), options, error);

	if (status)
		return status;
	if (!text && own.flags & PPE_EXACT_LENGTH && !own.text_length)
		production.text = "";
	if (!machine || !production.text)
		return ppe_fail(error, EINVAL, "the machine or the text is NULL");
	if (ppe_check_flags(own.flags, PPE_FLAGS_OF_OPTIONS, error))
		return -EINVAL;
	if (own.sample_period && own.sample_freq)
		return ppe_fail(error, EINVAL, "both sample_period and sample_freq are set");
	if (own.flags & PPE_ALL_USER && own.flags & PPE_ALL_KERNEL)
		return ppe_fail(error, EINVAL, "both PPE_ALL_USER and PPE_ALL_KERNEL are set");
	if (!own.text_length && !(own.flags & PPE_EXACT_LENGTH))
		own.text_length = strnlen(production.text, PPE_MAX_TEXT_BYTES + 1);
	production.result = result = malloc(sizeof(*result) + FIRST_BLOCK);
	if (!result)
		return ppe_fail(error, ENOMEM, "out of memory");
	*result = (struct ppe_result){
		.arena = { .next = (char *)(result + 1),
			   .available = FIRST_BLOCK,
			   .chunk_size = SECOND_BLOCK,
			   .error_context = &error_context },
		.references = 1,
		.report.arena = &result->arena,
		.evlist = { .call = { machine, &result->arena },
			    .report = &result->report,
			    .options = own },
		.string.text = "",
	};
	atomic_fetch_add_explicit(&machine->references, 1, memory_order_relaxed);
	error_context.error = error;
	status = ppe_try(&error_context, produce, &production);
	result->arena.error_context = NULL;
	if (status) {
		ppe_result_free(result);
		return status;
	}
	*out = result;
	return result->report.errors ? reject(&result->report, error) : 0;
}

int ppe_produce(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
		ppe_producer *producer, const void *argument, struct ppe_result **result,
		struct ppe_error *error)
{
	if (!result)
		return ppe_with_errno(
			ppe_fail(error, EINVAL, "there is nowhere to put the result"));
	*result = NULL;
	return ppe_with_errno(
		make_result(machine, text, options, producer, argument, result, error));
}

struct ppe_result *ppe_result_keep(const struct ppe_result *result)
{
	struct ppe_result *kept = (struct ppe_result *)result;

	atomic_fetch_add_explicit(&kept->references, 1, memory_order_relaxed);
	return kept;
}

void ppe_result_free(struct ppe_result *result)
{
	if (!result || atomic_fetch_sub(&result->references, 1) != 1)
		return;
	ppe_machine_close(result->evlist.call.machine);
	ppe_log_free(result->log);
	ppe_arena_release(&result->arena);
	free(result);
}

bool ppe_result_ok(const struct ppe_result *result)
{
	return ppe_given(result) && !result->report.errors;
}

const char *ppe_result_text(const struct ppe_result *result)
{
	return ppe_given(result) ? result->string.text : NULL;
}

size_t ppe_result_event_count(const struct ppe_result *result)
{
	return ppe_given(result) ? result->evlist.events.count : 0;
}

const struct ppe_event *ppe_result_event(const struct ppe_result *result, size_t index)
{
	return ppe_given(result) && index < result->evlist.events.count ?
		       result->evlist.events.items[index] :
		       NULL;
}

size_t ppe_result_diagnostic_count(const struct ppe_result *result)
{
	return ppe_given(result) ? result->report.diags.count : 0;
}

const struct ppe_diagnostic *ppe_result_diagnostic(const struct ppe_result *result, size_t index)
{
	return ppe_given(result) && index < result->report.diags.count ?
		       &result->report.diags.items[index]->public :
		       NULL;
}

const struct ppe_fact *ppe_result_fact(const struct ppe_result *result, size_t index)
{
	return ppe_given(result) && index < result->report.facts.count ?
		       &result->report.facts.items[index] :
		       NULL;
}

const struct ppe_fact *ppe_result_assumed(const struct ppe_result *result, size_t index)
{
	const struct ppe_fact *fact;

	for (size_t i = 0; (fact = ppe_result_fact(result, i)); i++)
		if (fact->source == PPE_FACT_ASSUMED && !index--)
			break;
	return fact;
}

const char *ppe_result_output(const struct ppe_result *result)
{
	return ppe_given(result) ? result->output : NULL;
}

size_t ppe_result_written(const struct ppe_result *result, struct ppe_range *ranges,
			  size_t capacity)
{
	size_t count = 0;

	if (!ppe_given(result))
		return 0;
	for (size_t i = 0; i <= result->trees.count; i++)
		for (const struct ppe_event_node *node = i ? result->trees.items[i - 1] :
							     result->string.tree;
		     node; node = node->next, count++)
			if (count < capacity)
				ranges[count] =
					(struct ppe_range){ node->span.start, node->span.end };
	return count;
}

const struct ppe_meaning *ppe_result_meaning(const struct ppe_result *result, size_t index)
{
	return ppe_result_event(result, index) && result->meanings ? result->meanings[index] : NULL;
}

enum ppe_outcome ppe_result_outcome(const struct ppe_result *result, size_t index)
{
	return ppe_result_event(result, index) && result->outcomes ? result->outcomes[index] :
								     PPE_OUTCOME_UNKNOWN;
}

const struct ppe_diagnostic *ppe_result_verdict(const struct ppe_result *result, size_t index)
{
	const struct ppe_event *event = ppe_result_event(result, index);

	return event && event->verdict ? &event->verdict->public : NULL;
}

const struct ppe_listed_pmu *ppe_result_pmu(const struct ppe_result *result, size_t index)
{
	return ppe_given(result) && index < result->pmus.count ? &result->pmus.items[index] : NULL;
}

const struct ppe_fix *ppe_diagnostic_fix(const struct ppe_diagnostic *diagnostic, size_t index)
{
	const struct ppe_fix_link *link =
		ppe_given(diagnostic) ? ppe_diag_of(diagnostic)->fixes : NULL;

	for (; link && index; index--)
		link = link->next;
	return link ? &link->fix : NULL;
}

enum ppe_need ppe_diagnostic_need(const struct ppe_diagnostic *diagnostic)
{
	return ppe_given(diagnostic) ? ppe_diag_of(diagnostic)->need : PPE_NEEDS_NOTHING;
}

size_t ppe_diagnostic_line(const struct ppe_diagnostic *diagnostic)
{
	return ppe_given(diagnostic) ? ppe_diag_of(diagnostic)->line : 0;
}
