#include "lib/scratch.h"

#include "lib/errors.h"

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
		ppe_throw(call->arena->error_context, ENOMEM, "out of memory");
	return memcpy(copy, text, size);
}
