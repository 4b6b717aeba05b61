/* The public functions that read logs, and explain their calls and the caller's own. */
#include "decode/decode.h"
#include "base/limits.h"
#include "lib/lib.h"

#include <errno.h>
#include <stdlib.h>

/* One of `text`, `name` and `attrs` is set. */
struct evidence {
	struct ppe_log *log;
	const char *text;
	const char *name;
	int fd;
	const struct perf_event_attr *const *attrs;
	size_t count;
	struct ppe_arguments arguments;
	int error;
};

static void gather(void *argument)
{
	const struct evidence *evidence = argument;

	if (evidence->text)
		ppe_gather_text(evidence->log, evidence->text,
				strnlen(evidence->text, PPE_MAX_LOG_BYTES + 1));
	else if (evidence->name)
		ppe_gather_file(evidence->log, evidence->fd, evidence->name);
	else
		ppe_gather_attrs(evidence->log, evidence->attrs, evidence->count,
				 evidence->arguments, evidence->error);
}

static int make_log(struct evidence evidence, struct ppe_log **made, struct ppe_error *error)
{
	struct ppe_log *log;
	struct ppe_error_context error_context;
	int status;

	if (made)
		*made = NULL;
	if (!made || !(evidence.text || evidence.name || evidence.attrs))
		return ppe_fail(error, EINVAL, "the input, or the place for the log, is NULL");
	evidence.log = log = malloc(sizeof(*log));
	if (!log)
		return ppe_fail(error, ENOMEM, "out of memory");
	*log = (struct ppe_log){ .arena.error_context = &error_context,
				 .references = 1,
				 .report.arena = &log->arena,
				 .text = "" };
	log->budget = (struct ppe_budget){
		PPE_MAX_LOG_MEMORY,
		"the log is past the limit of 208 MiB for its text, its calls and their events together; give a part of it"
	};
	log->arena.budget = &log->budget;
	error_context.error = error;
	status = ppe_try(&error_context, gather, &evidence);
	log->arena.error_context = NULL;
	if (status)
		ppe_log_free(log);
	else
		*made = log;
	return status;
}

int ppe_log_read(int fd, const char *name, struct ppe_log **log, struct ppe_error *error)
{
	return ppe_with_errno(make_log(
		(struct evidence){ .name = name ? name : "the log", .fd = fd }, log, error));
}

int ppe_log_from_text(const char *text, struct ppe_log **log, struct ppe_error *error)
{
	return ppe_with_errno(make_log((struct evidence){ .text = text }, log, error));
}

void ppe_log_free(struct ppe_log *log)
{
	if (!log || atomic_fetch_sub(&log->references, 1) != 1)
		return;
	ppe_arena_release(&log->arena);
	free(log);
}

const char *ppe_log_cpuid(const struct ppe_log *log)
{
	return ppe_given(log) ? log->cpuid : NULL;
}

const char *ppe_log_pmu(const struct ppe_log *log, size_t index)
{
	return ppe_given(log) && index < log->pmus.count ? log->pmus.items[index].name : NULL;
}

struct decoding {
	struct ppe_log *log;
	uint64_t flags;
	bool is_of_caller; /* its calls were made on this machine */
};

/* A machine that the caller has named is given. Any other only might be the log's. */
static void assume_machine(struct ppe_evlist *evlist, bool is_stand_in)
{
	const struct ppe_machine *machine = evlist->call.machine;
	const char *name = machine->catalogue_name ?
				   ppe_sprintf(evlist->call.arena, "@%s", machine->catalogue_name) :
			   is_stand_in ? "a stand-in" :
					 "this host";
	bool depends_on_it = false;

	for (size_t i = 0; i < evlist->events.count; i++)
		depends_on_it |= evlist->events.items[i]->type != PPE_TYPE_SOFTWARE;
	for (size_t i = 0; i < evlist->report->diags.count; i++)
		depends_on_it |= evlist->report->diags.items[i]->code == PPE_CODE_PERF_FALLS_BACK;
	if (depends_on_it && (is_stand_in || ppe_reader_is_live(&machine->reader)))
		ppe_report_fact(
			evlist->report,
			(struct ppe_fact){ "machine", NULL, name,
					   ppe_sprintf(evlist->call.arena,
						       "the log's machine is like %s", name),
					   "a capture of the log's machine settles it",
					   PPE_FACT_ASSUMED });
}

static void decode(struct ppe_result *result, const void *argument)
{
	const struct decoding *decoding = argument;
	const uint64_t flags = decoding->flags |
			       (result->evlist.call.machine->is_stand_in ? PPE_DECODE_STAND_IN : 0);

	result->log = decoding->log;
	atomic_fetch_add_explicit(&result->log->references, 1, memory_order_relaxed);
	result->arena.budget = memcpy(PPE_NEW(&result->arena, struct ppe_budget),
				      &decoding->log->budget, sizeof(struct ppe_budget));
	result->string = ppe_whole_string(result->log->text);
	result->command = ppe_decode_calls(&result->evlist, &result->string, result->log, flags);
	if (decoding->is_of_caller)
		return;
	result->meanings = ppe_find_meanings(&result->evlist);
	assume_machine(&result->evlist, flags & PPE_DECODE_STAND_IN);
}

int ppe_decode_log(struct ppe_machine *machine, const struct ppe_log *log, uint64_t flags,
		   struct ppe_result **result, struct ppe_error *error)
{
	const struct decoding decoding = { (struct ppe_log *)log, flags, false };

	if (result)
		*result = NULL;
	if (!log)
		return ppe_with_errno(ppe_fail(error, EINVAL, "the log is NULL"));
	if (ppe_check_flags(flags, PPE_FLAGS_OF_DECODE, error))
		return ppe_with_errno(-EINVAL);
	return ppe_produce(machine, "", NULL, decode, &decoding, result, error);
}

static int decode_evidence(struct ppe_machine *machine, struct evidence evidence,
			   struct ppe_result **result, struct ppe_error *error)
{
	struct decoding decoding = { .is_of_caller = evidence.attrs };
	int status = make_log(evidence, &decoding.log, error);

	if (result)
		*result = NULL;
	if (!status)
		status = ppe_produce(machine, "", NULL, decode, &decoding, result, error);
	ppe_log_free(decoding.log);
	return ppe_with_errno(status);
}

int ppe_decode(struct ppe_machine *machine, const char *text, struct ppe_result **result,
	       struct ppe_error *error)
{
	return decode_evidence(machine, (struct evidence){ .text = text }, result, error);
}

int ppe_explain_open(struct ppe_machine *machine, const struct perf_event_attr *const *attrs,
		     size_t count, int pid, int cpu, unsigned long flags, int error_number,
		     struct ppe_result **result, struct ppe_error *error)
{
	const struct evidence evidence = { .attrs = attrs,
					   .count = count,
					   .arguments = { .pid = pid, .cpu = cpu, .flags = flags },
					   .error = error_number };
	bool is_whole = attrs && count && count <= PPE_MAX_EVENTS;

	for (size_t i = 0; is_whole && i < count; i++)
		is_whole = attrs[i];
	if (is_whole && error_number >= 0)
		return decode_evidence(machine, evidence, result, error);
	if (result)
		*result = NULL;
	return ppe_with_errno(
		ppe_fail(error, EINVAL,
			 is_whole ? "the errno is negative" :
				    "the group is empty or too large, or has a NULL attr"));
}

struct mapping {
	uint64_t pages;
	size_t buffers;
};

static void check_mapping(const struct ppe_call *call, void *argument)
{
	const struct mapping *mapping = argument;
	struct ppe_target target = { .opener = PPE_CALLER };
	const struct ppe_refusal *refusal =
		ppe_check_ring_buffers(call, &target, mapping->pages, mapping->buffers);

	if (refusal)
		ppe_throw(call->arena, refusal->error, "%s; %s", refusal->reason, refusal->help);
}

int ppe_check_mmap(struct ppe_machine *machine, uint64_t pages, size_t buffers,
		   struct ppe_error *error)
{
	if (!machine || !ppe_reader_is_live(&machine->reader))
		return ppe_with_errno(ppe_fail(error, EINVAL, "the machine is not the live one"));
	return ppe_try_with_scratch(machine, check_mapping, &(struct mapping){ pages, buffers },
				    error);
}
