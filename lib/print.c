/* The public functions that hand out a new text. */
#include "lib/errors.h"
#include "lib/result.h"
#include "lib/scratch.h"
#include "print/canonical.h"
#include "print/render.h"
#include "verdict/misfit.h"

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
