/*
 * Builds perf's evsels from the library's events. Like adapter.h it is compiled as part of perf's
 * parse-events.c, whose private constructor it needs.
 */
#include "provider.h"

struct ppe_build {
	struct ppe_machine *machine;
	struct parse_events_error *error;
	struct list_head evsels;
	int index;
	bool fake_tracepoints;
	struct evsel **first_match; /* by the offset of the written event */
};

#define TERM(name, type)                             \
	{                                            \
		name, PARSE_EVENTS__TERM_TYPE_##type \
	}
static const struct {
	const char *name;
	enum parse_events__term_type type;
} ppe_term_types[] = {
	TERM("name", NAME),
	TERM("metric-id", METRIC_ID),
	TERM("period", SAMPLE_PERIOD),
	TERM("freq", SAMPLE_FREQ),
	TERM("time", TIME),
	TERM("branch_type", BRANCH_SAMPLE_TYPE),
	TERM("call-graph", CALLGRAPH),
	TERM("stack-size", STACKSIZE),
	TERM("max-stack", MAX_STACK),
	TERM("nr", MAX_EVENTS),
	TERM("inherit", INHERIT),
	TERM("no-inherit", NOINHERIT),
	TERM("overwrite", OVERWRITE),
	TERM("no-overwrite", NOOVERWRITE),
	TERM("percore", PERCORE),
	TERM("aux-output", AUX_OUTPUT),
	TERM("aux-sample-size", AUX_SAMPLE_SIZE),
	TERM("driver-config", DRV_CFG),
#if PPE_PERF_VERSION >= 703
	TERM("aux-action", AUX_ACTION),
	TERM("ratio-to-prev", RATIO_TO_PREV),
#endif
};
#undef TERM

static int ppe_refuse(struct ppe_build *build, const struct ppe_event *event, const char *what,
		      const char *why)
{
	char *message;

	if (build->error && asprintf(&message, "'%s' %s", what, why) >= 0)
		parse_events_error__handle(build->error, ppe_event_start(event), message, NULL);
	return -EINVAL;
}

static int ppe_add_term(struct parse_events_terms *terms, enum parse_events__term_type type,
			const struct ppe_term *value, bool weak)
{
	struct parse_events_term *term = zalloc(sizeof(*term));

	if (!term)
		return -ENOMEM;
	term->type_term = type;
	term->weak = weak;
	term->type_val = value->text ? PARSE_EVENTS__TERM_TYPE_STR : PARSE_EVENTS__TERM_TYPE_NUM;
	if (value->text)
		term->val.str = strdup(value->text);
	else
		term->val.num = value->number;
	list_add_tail(&term->list, &terms->terms);
	return value->text && !term->val.str ? -ENOMEM : 0;
}

/* perf's commands read the built-in terms later, when they know how they will sample. */
static int ppe_collect_terms(struct ppe_build *build, const struct ppe_event *event,
			     struct parse_events_terms *terms)
{
	const struct ppe_term vendor_period = { .number = ppe_event_default_period(event) }, *term;
	int status = vendor_period.number ?
			     ppe_add_term(terms, PARSE_EVENTS__TERM_TYPE_SAMPLE_PERIOD,
					  &vendor_period, true) :
			     0;

	for (size_t i = 0; !status && (term = ppe_event_term(event, i)); i++) {
		size_t row = 0;

		if (!strcmp(term->name, "cpu"))
			continue;
		while (row < ARRAY_SIZE(ppe_term_types) &&
		       strcmp(ppe_term_types[row].name, term->name))
			row++;
		if (row == ARRAY_SIZE(ppe_term_types))
			return ppe_refuse(build, event, term->name, "needs a newer perf");
		if (ppe_term_types[row].type != PARSE_EVENTS__TERM_TYPE_DRV_CFG &&
		    !config_term_avail(ppe_term_types[row].type, build->error))
			return -EINVAL;
		status = ppe_add_term(terms, ppe_term_types[row].type, term, false);
	}
	return status;
}

/* Tracers fill in defaults later, but only for bits that nobody chose. */
static int ppe_note_written_bits(const struct ppe_event *event, struct evsel *evsel)
{
#if PPE_PERF_VERSION >= 703
	const unsigned int words = 5, first_type = EVSEL__CONFIG_TERM_USR_CHG_CONFIG;
#else
	const unsigned int words = evsel->pmu && evsel->pmu->perf_event_attr_init_default,
			   first_type = EVSEL__CONFIG_TERM_CFG_CHG;
#endif

	for (unsigned int word = 0; word < words; word++) {
		uint64_t bits = ppe_event_written_bits(event, word);
		struct evsel_config_term *term = bits ? zalloc(sizeof(*term)) : NULL;

		if (bits && !term)
			return -ENOMEM;
		if (term) {
			term->type = first_type + word;
			term->val.cfg_chg = bits;
			list_add_tail(&term->list, &evsel->config_terms);
		}
	}
	return 0;
}

/* Without G or H, guests are left out or not as this perf's own policy has it. */
static void ppe_apply_guest_policy(const struct perf_event_attr *wanted, uint64_t flags,
				   struct perf_event_attr *attr)
{
	if (flags & PPE_EVENT_GUEST_OR_HOST) {
		attr->exclude_host = wanted->exclude_host;
		attr->exclude_guest = wanted->exclude_guest;
		return;
	}
#if PPE_PERF_VERSION < 703
	if (flags & PPE_EVENT_OWN_MODIFIERS)
		attr->exclude_host = attr->exclude_guest = 0;
	if (wanted->precise_ip || (!perf_guest && !wanted->exclude_user &&
				   (wanted->exclude_kernel || wanted->exclude_hv)))
		attr->exclude_guest = 1;
#endif
	attr->exclude_guest |= wanted->exclude_guest;
}

static void ppe_apply_modifiers(const struct perf_event_attr *wanted, uint64_t flags,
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
	ppe_apply_guest_policy(wanted, flags, attr);
	evsel->exclude_GH = !!(flags & PPE_EVENT_GUEST_OR_HOST);
	evsel->precise_max = flags & PPE_EVENT_PRECISE_MAX;
	evsel->sample_read = !!(flags & PPE_EVENT_SAMPLE_READ);
	evsel->weak_group = flags & PPE_EVENT_WEAK;
	evsel->bpf_counter = flags & PPE_EVENT_BPF;
	evsel->retire_lat = flags & PPE_EVENT_RETIRE_LATENCY;
#if PPE_PERF_VERSION >= 703
	evsel->dont_regroup = flags & PPE_EVENT_NO_REGROUP;
#endif
}

/*
 * perf opens a task's event once, for any CPU, so it cannot bind a plain generic event to a
 * PMU's CPUs. The PMU's own equivalent, which the library offers as a fix, counts the same.
 */
static bool ppe_use_own_equivalent(struct ppe_build *build, const struct ppe_event *event,
				   struct perf_event_attr *attr)
{
	const char *pmu = ppe_pmu_name(ppe_event_pmu(event)), *name = ppe_event_known_as(event);
	struct ppe_result *result = NULL;
	bool found = false;
	char text[256];

	for (int attempt = 0; attempt < 2 && name && !found; attempt++) {
		const struct ppe_fix *fix;

		scnprintf(text, sizeof(text), "%s/%s/", pmu, name);
		ppe_result_free(result);
		if (ppe_resolve(build->machine, text, NULL, &result, NULL) < 0)
			break;
		found = ppe_result_ok(result);
		fix = found ? NULL : ppe_diagnostic_fix(ppe_result_diagnostic(result, 0), 0);
		name = fix && !fix->certain ? fix->text : NULL;
	}
	if (found) {
		attr->type = ppe_event_type(ppe_result_event(result, 0));
		attr->config = ppe_event_config(ppe_result_event(result, 0), 0);
	}
	ppe_result_free(result);
	return found;
}

static struct perf_pmu *ppe_perf_pmu(const struct ppe_event *event)
{
	const struct ppe_pmu *pmu = ppe_event_pmu(event);

	return ppe_pmu_type(pmu) == perf_pmus__fake_pmu()->type ?
		       perf_pmus__fake_pmu() :
		       perf_pmus__find(ppe_pmu_name(pmu));
}

static int ppe_new_tracepoint(struct ppe_build *build, const struct ppe_event *event)
{
	char *system = strdup(ppe_event_known_as(event)), *name = system;
	struct evsel *evsel;

	if (!system)
		return -ENOMEM;
	strsep(&name, ":");
	evsel = evsel__newtp_idx(system, name, build->index++, !build->fake_tracepoints);
	free(system);
	if (IS_ERR(evsel))
		return ppe_refuse(build, event, ppe_event_known_as(event),
				  "has no format that perf can read");
	list_add_tail(&evsel->core.node, &build->evsels);
	return 0;
}

static struct evsel *ppe_construct(struct ppe_build *build, const struct ppe_event *event,
				   struct perf_event_attr *attr, struct perf_pmu *pmu,
				   u64 alternate_hw_config)
{
	uint64_t flags = ppe_event_flags(event);
	struct perf_cpu_map *cpus =
		flags & PPE_EVENT_OWN_CPUS ? perf_cpu_map__new(ppe_event_cpus(event)) : NULL;
	struct evsel **first =
		flags & PPE_EVENT_WILDCARD ? &build->first_match[ppe_event_start(event)] : NULL;
	struct evsel *evsel;

	evsel = __add_event(&build->evsels, &build->index, attr, true, ppe_event_name(event), NULL,
			    pmu, NULL,
#if PPE_PERF_VERSION >= 703
			    first && pmu ? *first : NULL,
#else
			    first && pmu && ppe_event_source(event) != PPE_SOURCE_GENERIC &&
				    perf_pmu__auto_merge_stats(pmu),
#endif
			    cpus, alternate_hw_config);
	if (first && !*first)
		*first = evsel;
	perf_cpu_map__put(cpus);
	return evsel;
}

static int ppe_new_counter(struct ppe_build *build, const struct ppe_event *event,
			   const struct perf_event_attr *wanted)
{
	struct perf_pmu *pmu = ppe_perf_pmu(event);
	enum ppe_source source = ppe_event_source(event);
	struct ppe_perf_event known = { .alternate_hw_config = PERF_COUNT_HW_MAX };
	struct perf_event_attr attr = { .sample_period = source == PPE_SOURCE_BREAKPOINT };
	uint64_t flags = ppe_event_flags(event);
	struct evsel *evsel;

	if (pmu && pmu->perf_event_attr_init_default)
		pmu->perf_event_attr_init_default(pmu, &attr);
	attr.type = wanted->type;
	attr.bp_type = wanted->bp_type;
	attr.config = wanted->config;
	attr.config1 = wanted->config1;
	attr.config2 = wanted->config2;
	attr.config3 = wanted->config3;
#if PPE_PERF_VERSION >= 703
	attr.config4 = wanted->config4;
#endif
	if (source == PPE_SOURCE_GENERIC && attr.type == PERF_TYPE_HARDWARE)
		known.alternate_hw_config = attr.config & PERF_HW_EVENT_MASK;
	else if (source == PPE_SOURCE_SYSFS || source == PPE_SOURCE_PROVIDER)
		ppe_perf_look_up(pmu, ppe_event_known_as(event), &known);
	if (source == PPE_SOURCE_GENERIC && flags & PPE_EVENT_BIND_TO_CPUS &&
	    !ppe_use_own_equivalent(build, event, &attr))
		return ppe_refuse(build, event, ppe_event_name(event),
				  "cannot be kept to one core PMU on this kernel");
	evsel = ppe_construct(build, event, &attr, pmu, known.alternate_hw_config);
	if (!evsel || !evsel->name)
		return -ENOMEM;
	evsel->per_pkg = flags & PPE_EVENT_PER_PACKAGE;
	evsel->snapshot = flags & PPE_EVENT_SNAPSHOT;
	/* perf has given its clocks their unit already. */
	if (ppe_event_scale(event) != 1 || *ppe_event_unit(event)) {
		free((char *)evsel->unit);
		evsel->unit = strdup(ppe_event_unit(event));
		evsel->scale = ppe_event_scale(event);
	}
#if PPE_PERF_VERSION >= 703
	evsel->retirement_latency.mean = known.info.retirement_latency_mean;
	evsel->retirement_latency.min = known.info.retirement_latency_min;
	evsel->retirement_latency.max = known.info.retirement_latency_max;
#endif
	return evsel->unit ? ppe_note_written_bits(event, evsel) : -ENOMEM;
}

static int ppe_new_evsel(struct ppe_build *build, const struct ppe_event *event,
			 const struct perf_event_attr *wanted)
{
	if (ppe_event_source(event) == PPE_SOURCE_TRACEPOINT)
		return ppe_new_tracepoint(build, event);
#if PPE_PERF_VERSION < 703
	if (ppe_event_source(event) == PPE_SOURCE_TOOL) {
		struct evsel *evsel;

		if (wanted->config >= PERF_TOOL_MAX)
			return ppe_refuse(build, event, ppe_event_name(event),
					  "needs a newer perf");
		if (add_event_tool(&build->evsels, &build->index, wanted->config))
			return -ENOMEM;
		evsel = list_last_entry(&build->evsels, struct evsel, core.node);
		evsel->name = strdup(ppe_event_name(event));
		return evsel->name ? 0 : -ENOMEM;
	}
#endif
	return ppe_new_counter(build, event, wanted);
}

static int ppe_attach_terms(struct parse_events_terms *terms, struct evsel *evsel)
{
	const char *metric_id = get_config_metric_id(terms);
	LIST_HEAD(config_terms);
	int status = get_config_terms(terms, &config_terms);

	list_splice(&config_terms, &evsel->config_terms);
	evsel->percore = config_term_percore(&evsel->config_terms);
	evsel->use_config_name = get_config_name(terms);
	evsel->metric_id = metric_id ? strdup(metric_id) : NULL;
	return status || (metric_id && !evsel->metric_id) ? -ENOMEM : 0;
}

/* Adds the event to build->evsels. `leader` is the evsel that its group has so far, if any. */
static int ppe_add_evsel(struct ppe_build *build, const struct ppe_event *event,
			 struct evsel **leader)
{
	struct parse_events_terms terms;
	struct perf_event_attr wanted;
	struct evsel *evsel;
	int status;

	if (ppe_event_attr(event, &wanted, sizeof(wanted)))
		return ppe_refuse(build, event, ppe_event_name(event),
				  "sets a config word that needs a newer perf");
	parse_events_terms__init(&terms);
	status = ppe_collect_terms(build, event, &terms);
	if (!status)
		status = ppe_new_evsel(build, event, &wanted);
	evsel = list_last_entry(&build->evsels, struct evsel, core.node);
	if (!status)
		status = ppe_attach_terms(&terms, evsel);
	parse_events_terms__exit(&terms);
	if (status)
		return status;
	ppe_apply_modifiers(&wanted, ppe_event_flags(event), evsel);
	if (!*leader) {
		*leader = evsel;
		evsel->group_name =
			ppe_event_group_name(event) ? strdup(ppe_event_group_name(event)) : NULL;
	}
	evsel__set_leader(evsel, *leader);
	(*leader)->core.nr_members++;
	evsel->group_pmu_name = strdup(ppe_pmu_name(ppe_event_pmu(event)));
	return evsel->group_pmu_name ? 0 : -ENOMEM;
}
