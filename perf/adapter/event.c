// SPDX-License-Identifier: MIT
#include "event.h"

#include "errors.h"
#include "perf-has.h"
#include "provider.h"
#include "terms.h"
#include "util/event.h"
#include "util/evsel.h"
#include "util/pmus.h"
#include "util/util.h"

#include <errno.h>
#include <linux/err.h>
#include <perf/cpumap.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static struct evsel *latest(struct parse_events_state *state)
{
	return list_last_entry(&state->list, struct evsel, core.node);
}

/* Without G or H, guests are left out or not as this perf's own policy has it. */
static void apply_guest_policy(const struct perf_event_attr *wanted, uint64_t flags,
			       struct perf_event_attr *attr)
{
	if (flags & PPE_EVENT_GUEST_OR_HOST) {
		attr->exclude_host = wanted->exclude_host;
		attr->exclude_guest = wanted->exclude_guest;
		return;
	}
#if !PERF_HAS_EXCLUDE_GH_DEFAULT
	if (flags & PPE_EVENT_OWN_MODIFIERS)
		attr->exclude_host = attr->exclude_guest = 0;
	if (wanted->precise_ip || (!perf_guest && !wanted->exclude_user &&
				   (wanted->exclude_kernel || wanted->exclude_hv)))
		attr->exclude_guest = 1;
#endif
	/* The driver's default must not leave `perf kvm --guest` with nothing to count. */
	if (wanted->exclude_guest && !attr->exclude_host)
		attr->exclude_guest = 1;
}

static void apply_modifiers(const struct perf_event_attr *wanted, uint64_t flags,
			    struct evsel *evsel)
{
	struct perf_event_attr *attr = &evsel->core.attr;

	attr->exclude_user = wanted->exclude_user;
	attr->exclude_kernel = wanted->exclude_kernel;
	attr->exclude_hv = wanted->exclude_hv;
	attr->exclude_idle = wanted->exclude_idle;
	attr->precise_ip = wanted->precise_ip;
	attr->pinned = wanted->pinned;
	attr->exclusive = wanted->exclusive;
	apply_guest_policy(wanted, flags, attr);
	evsel->exclude_GH = !!(flags & PPE_EVENT_GUEST_OR_HOST);
	evsel->precise_max = flags & PPE_EVENT_PRECISE_MAX;
	evsel->sample_read = !!(flags & PPE_EVENT_SAMPLE_READ);
	evsel->weak_group = flags & PPE_EVENT_WEAK;
	evsel->bpf_counter = flags & PPE_EVENT_BPF;
	evsel->retire_lat = flags & PPE_EVENT_RETIRE_LATENCY;
#if PERF_HAS_DONT_REGROUP
	evsel->dont_regroup = flags & PPE_EVENT_NO_REGROUP;
#endif
}

static int add_tracepoint(struct parse_events_state *state, const struct ppe_event *event)
{
#if PERF_HAS_TRACEPOINT_PMU || defined(HAVE_LIBTRACEEVENT)
	char *system = strdup(ppe_event_known_as(event)), *name = system;
	struct evsel *evsel;

	if (!system)
		return -ENOMEM;
	strsep(&name, ":");
	evsel = evsel__newtp_idx(system, name, state->idx++, !state->fake_tp);
	free(system);
	if (IS_ERR(evsel))
		return libppe__refuse(state->error, event, ppe_event_known_as(event),
				      "has no format that perf can read");
	list_add_tail(&evsel->core.node, &state->list);
	return 0;
#else
	return libppe__refuse(state->error, event, ppe_event_known_as(event),
			      "needs a perf that is built with libtraceevent");
#endif
}

#if !PERF_HAS_TOOL_PMU
static int add_tool_event(struct parse_events_state *state, const struct ppe_event *event)
{
	uint64_t config = ppe_event_config(event, 0);

	if (config >= PERF_TOOL_MAX)
		return libppe__refuse(state->error, event, ppe_event_name(event),
				      "needs a newer perf");
	if (parse_events_add_tool(state, &state->list, config))
		return -ENOMEM;
	latest(state)->name = strdup(ppe_event_name(event));
	return latest(state)->name ? 0 : -ENOMEM;
}
#endif

bool libppe__raw_events_follow_cpu(void)
{
	return !perf_pmus__find_by_type(PERF_TYPE_RAW);
}

static bool names_no_pmu(const struct ppe_event *event, const struct perf_event_attr *attr)
{
	enum ppe_source source = ppe_event_source(event);

	if (source != PPE_SOURCE_RAW && source != PPE_SOURCE_NUMERIC)
		return false;
	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE)
		return !(attr->config >> PERF_PMU_TYPE_SHIFT);
	return attr->type == PERF_TYPE_RAW;
}

static struct perf_pmu *perf_pmu_of(const struct ppe_event *event,
				    const struct perf_event_attr *attr)
{
	const struct ppe_pmu *pmu = ppe_event_pmu(event);

	/* The library gives the PMU that a task would get. perf would keep -a to its CPUs too. */
	if (names_no_pmu(event, attr) && libppe__raw_events_follow_cpu())
		return NULL;
	return ppe_pmu_type(pmu) == perf_pmus__fake_pmu()->type ?
		       perf_pmus__fake_pmu() :
		       perf_pmus__find(ppe_pmu_name(pmu));
}

/* perf stat prints ratios, such as instructions per cycle, for a PMU's own `instructions` too. */
static u64 generic_namesake(const struct ppe_event *event)
{
	const char *name = ppe_event_known_as(event);
	u64 config = 0;

	if (!name || ppe_pmu_kind(ppe_event_pmu(event)) != PPE_PMU_CORE ||
	    ppe_event_source(event) == PPE_SOURCE_GENERIC)
		return PERF_COUNT_HW_MAX;
	if (!strcasecmp(name, "cpu-cycles"))
		return PERF_COUNT_HW_CPU_CYCLES;
	if (!strcasecmp(name, "branch-instructions"))
		return PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
	while (config < PERF_COUNT_HW_MAX && strcasecmp(name, evsel__hw_names[config]) != 0)
		config++;
	return config;
}

static int set_cpus(struct evsel *evsel, const char *list)
{
	struct perf_cpu_map *cpus = perf_cpu_map__new(list);

	if (!cpus)
		return -ENOMEM;
	perf_cpu_map__put(evsel->core.cpus);
	evsel->core.cpus = cpus;
#if PERF_HAS_OWN_CPUS
	perf_cpu_map__put(evsel->core.own_cpus);
	evsel->core.own_cpus = perf_cpu_map__get(cpus);
#endif
	return 0;
}

static int describe_counter(struct evsel *evsel, const struct ppe_event *event)
{
	uint64_t flags = ppe_event_flags(event);

#if PERF_HAS_RETIREMENT_LATENCY
	struct libppe_alias alias;

	if (flags & PPE_EVENT_RETIRE_LATENCY &&
	    libppe__find_alias(evsel->pmu, ppe_event_known_as(event), &alias)) {
		evsel->retirement_latency.mean = alias.info.retirement_latency_mean;
		evsel->retirement_latency.min = alias.info.retirement_latency_min;
		evsel->retirement_latency.max = alias.info.retirement_latency_max;
	}
#endif
	evsel->alternate_hw_config = generic_namesake(event);
	evsel->per_pkg = flags & PPE_EVENT_PER_PACKAGE;
	evsel->snapshot = flags & PPE_EVENT_SNAPSHOT;
	/* perf has given its clocks and its own tool events the units that it prints. */
	if (ppe_event_source(event) != PPE_SOURCE_TOOL &&
	    (ppe_event_scale(event) != 1 || *ppe_event_unit(event))) {
		free((char *)evsel->unit);
		evsel->unit = strdup(ppe_event_unit(event));
		evsel->scale = ppe_event_scale(event);
	}
	if (!evsel->name || !evsel->unit)
		return -ENOMEM;
	return flags & PPE_EVENT_OWN_CPUS ? set_cpus(evsel, ppe_event_cpus(event)) : 0;
}

static int add_counter(struct parse_events_state *state, const struct ppe_event *event,
		       const struct perf_event_attr *wanted)
{
	struct perf_event_attr attr = { .sample_period = !!wanted->bp_type };
	struct perf_pmu *pmu = perf_pmu_of(event, wanted);
	struct evsel *evsel;

	if (pmu && pmu->perf_event_attr_init_default)
		pmu->perf_event_attr_init_default(pmu, &attr);
	attr.type = wanted->type;
	attr.bp_type = wanted->bp_type;
	attr.config = wanted->config;
	attr.config1 = wanted->config1;
	attr.config2 = wanted->config2;
	attr.config3 = wanted->config3;
#if PERF_HAS_CONFIG4
	attr.config4 = wanted->config4;
#endif
	event_attr_init(&attr);
	evsel = parse_events__add_event(state->idx++, &attr, ppe_event_name(event), NULL, pmu);
	if (!evsel)
		return -ENOMEM;
	list_add_tail(&evsel->core.node, &state->list);
	return describe_counter(evsel, event);
}

static int add_bare_evsel(struct parse_events_state *state, const struct ppe_event *event,
			  const struct perf_event_attr *wanted)
{
	if (ppe_event_source(event) == PPE_SOURCE_TRACEPOINT)
		return add_tracepoint(state, event);
#if !PERF_HAS_TOOL_PMU
	if (ppe_event_source(event) == PPE_SOURCE_TOOL)
		return add_tool_event(state, event);
#endif
	return add_counter(state, event, wanted);
}

int libppe__add_evsel(struct parse_events_state *state, const struct ppe_event *event)
{
	struct perf_event_attr wanted;
	int status;

	if (ppe_event_attr(event, &wanted, sizeof(wanted)))
		return libppe__refuse(state->error, event, ppe_event_name(event),
				      "sets a config word that needs a newer perf");
	status = add_bare_evsel(state, event, &wanted);
	if (status)
		return status;
	apply_modifiers(&wanted, ppe_event_flags(event), latest(state));
	return libppe__add_terms(latest(state), event, state->error);
}
