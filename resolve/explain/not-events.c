#include "resolve/explain/not-events.h"

#include "base/text.h"
#include "pmu/table/table.h"

bool ppe_explain_metric(struct ppe_job *job, struct ppe_word name)
{
	const char *shown = ppe_clipped(job->call.arena, name.text);

	if (!ppe_looks_like_metric(&job->call, name.text))
		return false;
	ppe_report_help(
		job->report,
		ppe_report(
			job->report, PPE_CODE_UNKNOWN_EVENT, name.span,
			"'%s' is the name of a metric or of a group of metrics, and not of an event",
			shown),
		"a metric is computed from events, on the CPUs that have it; here and in perf stat, ask with -M %s",
		ppe_is_plain_word(shown) && !ppe_is_glob(shown) ? shown : "NAME");
	return true;
}

bool ppe_looks_like_metric(const struct ppe_call *call, const char *name)
{
	/* Intel's are known without a table. */
	return ppe_after_nocase(name, "tma_") || ppe_after_nocase(name, "TopdownL") ||
	       ppe_table_has_metric(call, name);
}

/* perf calls a sensor temp1, or after its label, temp_cpu. */
static bool is_sensor(const char *name)
{
	static const char *const kinds[] = { "cpu", "curr",	 "energy", "fan", "humidity",
					     "in",  "intrusion", "power",  "pwm", "temp" };

	for (size_t i = 0; i < PPE_COUNT(kinds); i++) {
		const char *rest = ppe_after_nocase(name, kinds[i]);
		/* Real events start with cpu_, in_ and the like. */
		bool may_have_label = ppe_equal(kinds[i], "temp") || ppe_equal(kinds[i], "fan");

		if (rest && *rest &&
		    (!rest[strspn(rest, "0123456789")] || (may_have_label && *rest == '_')))
			return true;
	}
	return false;
}

bool ppe_explain_perf_only(struct ppe_job *job, struct ppe_word name, enum ppe_code code)
{
	bool is_pmu = code == PPE_CODE_UNKNOWN_PMU;
	bool is_hwmon = is_pmu ? ppe_after(name.text, "hwmon") != NULL : is_sensor(name.text);

	/* A provider may be perf itself, which then has none of that name. */
	if (job->call.machine->provider.list_events ||
	    (!is_hwmon && !ppe_after(name.text, is_pmu ? "drm_" : "drm-")))
		return false;
	ppe_report_help(job->report,
			ppe_report(job->report, code, name.span,
				   "'%s' is the name of %s %s, which exists only inside perf",
				   ppe_clipped(job->call.arena, name.text),
				   is_hwmon ? "a hwmon" : "a drm", is_pmu ? "PMU" : "event"),
			"perf reads it from %s, and never calls perf_event_open for it",
			is_hwmon ? "/sys/class/hwmon" : "the fdinfo files in /proc");
	return true;
}
