#include "decode/unexplained.h"

#include <errno.h>

static const struct meaning {
	int error;
	bool is_only_cause;
	const char *text;
} meanings[] = {
	{ EBADF, true, "group_fd, or the cgroup's descriptor, is not open or is of another kind" },
	{ EFAULT, true, "the attr, or a string that it points to, is at a bad address" },
	{ EMFILE, true,
	  "the process has no descriptor left; each event takes one for each CPU or thread, so raise ulimit -n" },
	{ ENOMEM, true, "the kernel had no memory for the event" },
	{ ENOSYS, true,
	  "the kernel was built without CONFIG_PERF_EVENTS, or a sandbox or an emulator lacks the call" },
	{ ESRCH, true, "the task does not exist, or has exited" },
	{ E2BIG, false, "usually the attr sets a field that is newer than the kernel" },
	{ EACCES, false,
	  "without CAP_PERFMON, kernel.perf_event_paranoid must be at most 2, at most 1 unless exclude_kernel is set, and at most 0 for pid -1; another user's task and a security module give this too" },
	{ EBUSY, false, "usually another program holds the PMU, or its tracer" },
	{ ENODEV, false, "usually the CPU is offline, or lacks a feature that the attr needs" },
	{ ENOENT, false,
	  "usually no driver takes the event, as in a virtual machine that has no PMU" },
	{ ENOSPC, false, "usually other programs hold the breakpoint registers" },
	{ EPERM, false,
	  "usually a container's seccomp filter forbids the call, or the event needs CAP_SYS_ADMIN" },
};

static const struct meaning *meaning_of(int error)
{
	for (size_t i = 0; i < PPE_COUNT(meanings); i++)
		if (meanings[i].error == error)
			return &meanings[i];
	return NULL;
}

void ppe_report_bare_errno(struct ppe_evlist *evlist, struct ppe_event *event,
			   const struct ppe_logged_call *call, const char *instead)
{
	const struct meaning *meaning = meaning_of(call->error);
	bool is_plain = meaning && meaning->is_only_cause;
	struct ppe_buffer help = { .arena = evlist->call.arena };

	ppe_report_verdict(
		evlist->report, is_plain ? PPE_CODE_CALL_REFUSED : PPE_CODE_UNEXPLAINED,
		call->attr->span, call->error, false, NULL,
		is_plain ? meaning->text :
			   ppe_sprintf(help.arena,
				       "the kernel said %s, and this machine does not explain it",
				       call->error_name),
		&event->verdict);
	if (is_plain)
		return;
	if (instead)
		ppe_append(&help, instead);
	if (meaning)
		ppe_append_item(&help, "; ", meaning->text);
	if (call->attr->unknown & ~PPE_LATE_CONFIG_WORDS)
		ppe_append_item(&help, "; ", "the cause may be in a field that the log leaves out");
	if (call->group_unknown || !call->has_arguments)
		ppe_append_item(&help, "; ", "the log does not show the group that it joined");
	if (!ppe_pmu_exists(event->pmu))
		ppe_append_item(
			&help, "; ",
			"a capture of the machine that made the call would say which PMU has this type");
	else if (!instead && !ppe_reader_is_live(&evlist->call.machine->reader))
		ppe_append_item(&help, "; ",
				"check that the machine is the one that made the call");
	if (help.data)
		ppe_report_help(evlist->report, event->verdict, "%s", help.data);
}
