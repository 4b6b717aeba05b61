/* The entry points for counting. */
#include "count/counters.h"
#include "lib/lib.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

static int refuse_to_open(void *context, const struct perf_event_attr *attr, int pid, int cpu,
			  int group_fd, unsigned long flags)
{
	(void)context, (void)attr, (void)pid, (void)cpu, (void)group_fd, (void)flags;
	return -EPERM;
}

static void open_all(void *argument)
{
	struct ppe_counters *counters = argument;

	if (!counters->options.syscalls &&
	    ppe_filter_kills(
		    &(struct ppe_call){ counters->evlist->call.machine, &counters->arena }))
		counters->syscalls.open = refuse_to_open;
	ppe_open_all(counters);
	ppe_find_totals(counters);
}

static int check(const struct ppe_counters *counters, struct ppe_error *error)
{
	const struct ppe_syscalls *calls = &counters->syscalls;
	const struct ppe_open_options *options = &counters->options;
	bool system_wide = options->flags & PPE_OPEN_SYSTEM_WIDE;

	if (ppe_check_flags(options->flags, PPE_FLAGS_OF_OPEN, error))
		return -EINVAL;
	if (options->pid < 0 || options->pid > INT_MAX)
		return ppe_fail(
			error, EINVAL,
			"the pid is not that of a task; to count every task, open system-wide");
	if ((options->pid && !system_wide) + system_wide + !!options->process_count +
		    !!options->cgroup >
	    1)
		return ppe_fail(
			error, EINVAL,
			"choose one target: a pid, processes, a cgroup or the whole system");
	for (size_t i = 0; i < options->process_count; i++)
		if (!options->processes || options->processes[i] <= 0)
			return ppe_fail(error, EINVAL, "a process's id must be above 0");
	if (!calls->open || !calls->read || !calls->ioctl || !calls->close)
		return ppe_fail(error, EINVAL, "one of the system calls is NULL");
	if (!options->syscalls && !ppe_reader_is_live(&counters->evlist->call.machine->reader))
		return ppe_fail(error, EINVAL,
				"these events are for another machine, not the live one");
	return counters->evlist->events.count || counters->evlist->is_for_region ?
		       0 :
		       ppe_fail(error, EINVAL, "there is no event to open");
}

static int make_counters(const struct ppe_result *result, const struct ppe_open_options *options,
			 struct ppe_counters **opened, struct ppe_error *error)
{
	struct ppe_counters *counters = calloc(1, sizeof(*counters));
	struct ppe_error_context error_context;
	int status;

	if (!counters)
		return ppe_fail(error, ENOMEM, "out of memory");
	error_context.error = error;
	counters->arena.error_context = &error_context;
	counters->cgroup_fd = -1;
	counters->result = ppe_result_keep(result);
	counters->evlist = &result->evlist;
	status = ppe_copy_sized(&counters->options, sizeof(counters->options), options, error);
	if (!status)
		status = ppe_copy_sized(&counters->syscalls, sizeof(counters->syscalls),
					counters->options.syscalls ? counters->options.syscalls :
								     &ppe_kernel_syscalls,
					error);
	if (!status)
		status = check(counters, error);
	if (!status)
		status = ppe_try(&error_context, open_all, counters);
	counters->arena.error_context = NULL;
	if (status)
		ppe_counters_close(counters);
	else
		*opened = counters;
	return status;
}

int ppe_counters_open(const struct ppe_result *result, const struct ppe_open_options *options,
		      struct ppe_counters **counters, struct ppe_error *error)
{
	if (counters)
		*counters = NULL;
	if (!result || !counters)
		return ppe_with_errno(ppe_fail(error, EINVAL,
					       "the result or the place for the counters is NULL"));
	return ppe_with_errno(make_counters(result, options, counters, error));
}

void ppe_counters_close(struct ppe_counters *counters)
{
	if (!counters)
		return;
	ppe_close_all(counters);
	ppe_result_free(counters->result);
	ppe_arena_release(&counters->arena);
	free(counters);
}

const struct ppe_count *ppe_counters_count(const struct ppe_counters *counters, size_t index)
{
	return ppe_given(counters) && index < counters->evlist->events.count ?
		       &counters->counts[index] :
		       NULL;
}

int ppe_counters_estimates(const struct ppe_counters *counters, double *counts)
{
	if (!counters || !counts)
		return ppe_with_errno(-EINVAL);
	for (size_t i = 0; i < counters->evlist->events.count; i++) {
		const struct ppe_count *count = &counters->counts[i];
		/*
		 * A retirement latency comes from samples, and what is counted here is something
		 * else.
		 */
		bool is_latency = counters->evlist->events.items[i]->modifiers.letters &
				  PPE_MOD_RETIRE_LATENCY;

		counts[i] = count->counted && !is_latency ? count->estimate : NAN;
	}
	return 0;
}

int ppe_counters_enable(struct ppe_counters *counters)
{
	return ppe_with_errno(counters ? ppe_enable_all(counters) : -EINVAL);
}

int ppe_counters_disable(struct ppe_counters *counters)
{
	return ppe_with_errno(counters ? ppe_disable_all(counters) : -EINVAL);
}

int ppe_counters_read(struct ppe_counters *counters)
{
	return ppe_with_errno(counters ? ppe_read_all(counters) : -EINVAL);
}

int ppe_counters_next_interval(struct ppe_counters *counters)
{
	if (!counters)
		return ppe_with_errno(-EINVAL);
	ppe_start_interval(counters);
	return 0;
}

const struct ppe_descriptor *ppe_counters_descriptor(const struct ppe_counters *counters,
						     size_t index)
{
	return ppe_given(counters) && index < counters->descriptors.count ?
		       &counters->descriptors.items[index] :
		       NULL;
}

const struct ppe_total *ppe_counters_total(struct ppe_counters *counters, size_t index)
{
	if (!ppe_given(counters) || index >= counters->totals.count)
		return NULL;
	ppe_update_total(counters, &counters->totals.items[index]);
	return &counters->totals.items[index];
}

int ppe_counters_set_task_times(struct ppe_counters *counters, uint64_t user_time,
				uint64_t system_time)
{
	if (!counters)
		return ppe_with_errno(-EINVAL);
	/* Whole CPUs have times of their own. */
	counters->has_task_times = !(counters->options.flags & PPE_OPEN_SYSTEM_WIDE);
	counters->task_times[PPE_USER_TIME] = user_time;
	counters->task_times[PPE_SYSTEM_TIME] = system_time;
	return 0;
}
