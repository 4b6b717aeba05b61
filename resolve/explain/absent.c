#include "resolve/explain/absent.h"

#include "base/text.h"
#include "driver/registry.h"

void ppe_explain_no_core(struct ppe_job *job, struct ppe_span span, const char *what)
{
	const struct ppe_driver *driver = ppe_driver_of(&job->call, job->call.machine->absent_core);
	struct ppe_diag *diag = ppe_report(job->report, PPE_CODE_NO_CORE_PMU, span,
					   "'%s' needs a core PMU, and this machine has none",
					   ppe_clipped(job->call.arena, what));

	ppe_report_help(job->report, diag, "%s", driver->why_absent(&job->call));
}

static bool is_loaded(const struct ppe_machine *machine, const struct ppe_driver *driver)
{
	for (size_t i = 0; i < machine->pmus.count; i++)
		if (ppe_driver_for_name(machine->pmus.items[i]->name) == driver)
			return true;
	return false;
}

void ppe_help_with_absent_pmu(struct ppe_job *job, struct ppe_diag *diag, const char *name)
{
	const struct ppe_driver *driver = ppe_driver_for_name(name);

	if (driver && driver->if_absent && !is_loaded(job->call.machine, driver))
		ppe_report_help(job->report, diag, "%s", driver->if_absent);
	else
		ppe_report_help(
			job->report, diag,
			"PMUs are the folders in /sys/bus/event_source/devices; "
			"one is absent if its driver is not loaded or a hypervisor hides it");
}
