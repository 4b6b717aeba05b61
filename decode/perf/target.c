/* What a command's options say about the tasks or CPUs to count, and about how to sample. */
#include "decode/perf/perf.h"
#include "resolve/job.h"
#include "verdict/verdict.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char *value_of(const struct ppe_perf_check *check, const char *name)
{
	const struct ppe_perf_option *option = ppe_perf_option(check, name);

	return option ? option->value : NULL;
}

static void refuse_value(struct ppe_perf_check *check, const char *option, const char *value)
{
	if (!strpbrk(value, "$`"))
		ppe_perf_refuse(check, ppe_span_at(0), "does not take '%s' as the value of %s",
				ppe_clipped(check->arena, value), option);
}

/* These options take the values of a term. */
static void sample_as_term(struct ppe_perf_check *check, struct ppe_attr *sampling,
			   const char *option, const char *term, const char *value)
{
	struct ppe_report report = { .arena = check->arena, .quiet = true };
	struct ppe_evlist trial = { .call = check->evlist->call, .report = &report };
	struct ppe_attr attr;

	if (!strchr(value, '\''))
		ppe_resolve_text(&trial, ppe_sprintf(check->arena, "cs/%s='%s'/", term, value));
	if (report.errors || !trial.events.count) {
		refuse_value(check, option, value);
		return;
	}
	trial.events.items[0]->flags |= PPE_EVENT_SAMPLES;
	ppe_build_attr(trial.events.items[0], &attr);
	sampling->sample_type |= attr.sample_type & ~(uint64_t)PPE_SAMPLE_PERIOD;
	sampling->sample_stack_user |= attr.sample_stack_user;
	sampling->sample_max_stack |= attr.sample_max_stack;
	sampling->exclude_callchain_user |= attr.exclude_callchain_user;
	if (attr.branch_sample_type)
		sampling->branch_sample_type = attr.branch_sample_type;
	if (attr.defer_callchain)
		ppe_perf_not_judged(check, ppe_span_at(0),
				    "in %s %s, what follows the comma is not checked", option,
				    value);
}

/* perf top's --call-graph goes on with how to print the chains. */
static const char *call_graph_of(const struct ppe_perf_check *check)
{
	const char *graph = value_of(check, "call-graph");

	if (!graph)
		return ppe_perf_option(check, "g") ? "fp" : NULL;
	if (check->kind != PPE_PERF_TOP)
		return graph;
	return strstr(graph, "dwarf") ? "dwarf" : strstr(graph, "lbr") ? "lbr" : "fp";
}

static void set_rate(struct ppe_perf_check *check, struct ppe_attr *sampling)
{
	const char *frequency = value_of(check, "freq");
	const int highest = ppe_kernel(&check->evlist->call)->max_sample_rate;
	const bool is_highest = frequency && ppe_equal(frequency, "max");

	sampling->sample_period = ppe_perf_number(check, "count", 0);
	if (sampling->sample_period || !frequency)
		return;
	sampling->freq = 1;
	sampling->sample_period = is_highest ? UINT64_MAX : strtoull(frequency, NULL, 10);
	if (!sampling->sample_period)
		refuse_value(check, "-F", frequency);
	else if (is_highest || !ppe_perf_option(check, "strict-freq"))
		check->evlist->options.flags |= PPE_THROTTLE;
	else if (!check->perf->is_linked && highest > 0 &&
		 sampling->sample_period > (uint64_t)highest)
		ppe_perf_offer_removal(
			check,
			ppe_perf_refuse(
				check, ppe_span_at(0),
				"takes no frequency above kernel.perf_event_max_sample_rate, %d, with --strict-freq",
				highest),
			ppe_perf_option(check, "strict-freq"));
}

static void set_sampling(struct ppe_perf_check *check)
{
	static const struct {
		const char *option;
		uint64_t sample_type;
	} contents[] = {
		{ "data", PPE_SAMPLE_ADDR | PPE_SAMPLE_DATA_SRC },
		{ "phys-data", PPE_SAMPLE_PHYS_ADDR },
		{ "raw-samples", PPE_SAMPLE_RAW | PPE_SAMPLE_CPU },
		{ "sample-cpu", PPE_SAMPLE_CPU },
		{ "sample-mem-info", PPE_SAMPLE_DATA_SRC },
		{ "weight", PPE_SAMPLE_WEIGHT },
	};
	struct ppe_evlist *evlist = check->evlist;
	struct ppe_attr *sampling;

	evlist->options.flags |= PPE_RECORD;
	evlist->attr_template = PPE_NEW(check->arena, struct ppe_attr_template);
	sampling = &evlist->attr_template->attr;
	sampling->sample_type = PPE_SAMPLE_IP | PPE_SAMPLE_TID | PPE_SAMPLE_TIME |
				(check->target.system_wide ? PPE_SAMPLE_CPU : 0);
	for (size_t i = 0; i < PPE_COUNT(contents); i++)
		if (ppe_perf_option(check, contents[i].option))
			sampling->sample_type |= contents[i].sample_type;
	if (check->mem_command)
		sampling->sample_type |= PPE_SAMPLE_ADDR | PPE_SAMPLE_DATA_SRC | PPE_SAMPLE_WEIGHT;
	if (check->mem_command && ppe_equal(check->mem_command, "c2c"))
		sampling->sample_type |= PPE_SAMPLE_PHYS_ADDR | PPE_SAMPLE_CPU;
	set_rate(check, sampling);
	if (call_graph_of(check)) {
		sample_as_term(check, sampling, "--call-graph", "call-graph", call_graph_of(check));
		sampling->exclude_callchain_kernel = !!ppe_perf_option(check, "user-callchains");
		sampling->exclude_callchain_user |= !!ppe_perf_option(check, "kernel-callchains");
	}
	/* As in perf, this wins over the branches of --call-graph lbr. */
	if (ppe_perf_option(check, "branch-filter") || ppe_perf_option(check, "branch-any"))
		sample_as_term(check, sampling, "-j", "branch_type",
			       value_of(check, "branch-filter") ? value_of(check, "branch-filter") :
								  "any");
}

static void check_tasks(struct ppe_perf_check *check, const char *option, const char *list)
{
	const bool is_here = ppe_reader_is_live(&check->evlist->call.machine->reader) &&
			     !check->request->is_pasted;
	char *rest = ppe_strdup(check->arena, list);
	uint64_t id;

	for (const char *item; !check->perf->is_linked && (item = strsep(&rest, ","));) {
		if (ppe_parse_number(item, &id) || id > INT_MAX) {
			refuse_value(check, option, list);
			return;
		}
		if (is_here && access(ppe_sprintf(check->arena, "/proc/%s", item), F_OK))
			ppe_perf_refuse(check, ppe_span_at(0), "finds no task %s on this machine",
					item);
		else if (is_here &&
			 (!check->target.process || !ppe_may_inspect(check->arena, (int)id)))
			check->target.process = (int)id;
	}
}

static void set_cpus(struct ppe_perf_check *check)
{
	struct ppe_evlist *evlist = check->evlist;
	const char *list = check->target.system_wide ? value_of(check, "cpu") : NULL, *problem;
	const struct ppe_cpuset *cpus =
		list ? ppe_cpuset_parse(check->arena, list, &problem) : NULL;

	evlist->options.flags &= ~(uint64_t)(PPE_SYSTEM_WIDE | PPE_TASK_ONLY);
	evlist->options.flags |= check->target.system_wide ? PPE_SYSTEM_WIDE : PPE_TASK_ONLY;
	check->target.task_only = !check->target.system_wide;
	if (cpus && cpus->count) {
		evlist->options.cpus = list;
		check->cpus = cpus;
	} else if (list) {
		refuse_value(check, "-C", list);
	}
	if (!check->cpus && (check->target.system_wide || (check->kind != PPE_PERF_STAT &&
							   !ppe_perf_option(check, "per-thread"))))
		check->cpus = ppe_online_cpus(&evlist->call);
}

static void set_pmu_filter(struct ppe_perf_check *check)
{
	struct ppe_evlist *evlist = check->evlist;
	const struct ppe_perf_option *type = ppe_perf_option(check, "cputype");
	const struct ppe_pmus *cores = ppe_core_pmus(&evlist->call);
	bool is_known = check->perf->is_linked;

	if (!type && !value_of(check, "pmu-filter"))
		return;
	evlist->options.pmu_filter = type ? type->value : value_of(check, "pmu-filter");
	evlist->options.flags |= type ? PPE_FILTER_CORE_ONLY : 0;
	for (size_t i = 0; i < cores->count; i++)
		is_known |= ppe_passes_filter(evlist, cores->items[i]) &&
			    (ppe_after(cores->items[i]->name, "cpu_") ||
			     !ppe_perf_has(check->perf, PPE_PERF_KNOWS_ONLY_INTEL_HYBRIDS));
	if (!type || is_known)
		return;
	/* Otherwise each event would say again that it is left out. */
	evlist->options.pmu_filter = NULL;
	ppe_perf_offer_removal(check,
			       ppe_perf_refuse(check, ppe_span_at(0),
					       "finds no type of core '%s' on this machine",
					       ppe_clipped(check->arena, type->value)),
			       type);
}

void ppe_choose_perf_target(struct ppe_perf_check *check)
{
	const char *processes = value_of(check, "pid"),
		   *tasks = processes ? processes : value_of(check, "tid");

	/* A task wins over -a and -C, and with no workload perf counts everything. */
	check->target = (struct ppe_target){
		.system_wide = !tasks && (ppe_perf_option(check, "all-cpus") ||
					  ppe_perf_option(check, "cpu") || !check->workload),
		.opener = check->request->opener,
	};
	check->target.disables_leaders =
		!check->perf->is_linked && (tasks || check->target.system_wide);
	if (tasks)
		check_tasks(check, processes ? "-p" : "-t", tasks);
	set_cpus(check);
	set_pmu_filter(check);
	if (ppe_perf_option(check, "all-user") || ppe_perf_option(check, "all-kernel"))
		check->evlist->options.flags |=
			ppe_perf_option(check, "all-user") ? PPE_ALL_USER : PPE_ALL_KERNEL;
	if (check->kind != PPE_PERF_STAT)
		set_sampling(check);
}

static bool has_only_uncore_events(const struct ppe_perf_check *check)
{
	const struct ppe_events *events = &check->evlist->events;
	bool has_uncore = false;

	for (size_t i = 0; i < events->count; i++) {
		if (events->items[i]->pmu->kind == PPE_PMU_UNCORE)
			has_uncore = true;
		else if (!ppe_equal(ppe_name_of(events->items[i]), "duration_time"))
			return false;
	}
	return has_uncore || (events->count && !check->perf->is_linked);
}

static void require_cpus(struct ppe_perf_check *check, const char *name, bool has_them)
{
	if (ppe_perf_option(check, name) && !has_them)
		ppe_perf_offer_words(
			check,
			ppe_perf_refuse(check, ppe_span_at(0),
					"takes --%s only when it counts whole CPUs, as with -a",
					name),
			check->options_start, 0, "-a");
}

void ppe_settle_perf_target(struct ppe_perf_check *check)
{
	static const char *const by_cpu[] = { "no-aggr",     "per-socket", "per-die",
					      "per-cluster", "per-cache",  "per-core",
					      "per-node",    "cgroup",	   "for-each-cgroup" };
	const bool has_task = ppe_perf_option(check, "pid") || ppe_perf_option(check, "tid");
	const struct ppe_perf_option *per_thread = ppe_perf_option(check, "per-thread");

	if (check->kind == PPE_PERF_RECORD)
		require_cpus(check, "cgroup",
			     ppe_perf_option(check, "all-cpus") || (!check->workload && !has_task));
	if (check->kind != PPE_PERF_STAT)
		return;
	if (!check->target.system_wide && !has_task && has_only_uncore_events(check)) {
		check->target.system_wide = true;
		set_cpus(check);
	}
	for (size_t i = 0; i < PPE_COUNT(by_cpu); i++)
		require_cpus(check, by_cpu[i], check->target.system_wide);
	if (ppe_perf_has(check->perf, PPE_PERF_NO_MERGE_IS_NO_AGGR))
		require_cpus(check, "no-merge", check->target.system_wide);
	if (per_thread && !has_task && (!check->target.system_wide || check->evlist->options.cpus))
		ppe_perf_offer_removal(check,
				       ppe_perf_refuse(check, ppe_span_at(0),
						       "takes --per-thread only with -p, -t or -a"),
				       per_thread);
	else if (per_thread && !has_task)
		ppe_perf_not_judged(
			check, ppe_span_at(0),
			"--per-thread with -a is not checked: perf opens each event for every thread");
}
