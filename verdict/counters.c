#include "verdict/counters.h"

#include "pmu/catalog.h"
#include "pmu/cpuid.h"
#include "pmu/format.h"
#include "pmu/kernel.h"
#include "pmu/sysfs-events.h"
#include "pmu/table/model.h"
#include "resolve/encode.h"

#include <stdlib.h>

#define ALL_GENERAL 0xffffffffULL

enum { PMUV3_COUNTERS = 0x3f, AMD_COUNTERS = 0x3f, OLD_AMD_COUNTERS = 0xf, APPLE_COUNTERS = 0x3fc };

/* What the vendor table says of one event and umask, whatever names share them. */
struct ppe_constraint {
	uint32_t code, counters, registers;
};

static int compare_constraints(const void *a, const void *b)
{
	return (int)((const struct ppe_constraint *)a)->code -
	       (int)((const struct ppe_constraint *)b)->code;
}

static void load_constraints(const struct ppe_call *call, struct ppe_pmu *pmu,
			     struct ppe_counter_info *info)
{
	ppe_definitions events = { 0 };
	struct ppe_constraint *all;
	size_t kept = 0;

	ppe_pmu_unprovided_events(call, pmu, &events);
	for (size_t i = 0; i < events.count; i++) {
		const struct ppe_definition *event = events.items[i];
		uint64_t config[PPE_CONFIG_WORDS];

		if (event->general_counters && ppe_encode_definition(call, pmu, event, config))
			PPE_PUSH(call->arena, &info->constraints,
				 ((struct ppe_constraint){ config[0] & PPE_INTEL_EVENT_AND_UMASK,
							   event->general_counters,
							   event->extra_registers }));
	}
	PPE_SORT(&info->constraints, compare_constraints);
	all = info->constraints.items;
	for (size_t i = 0; i < info->constraints.count; i++) {
		if (!kept || all[kept - 1].code != all[i].code)
			all[kept++] = all[i];
		all[kept - 1].counters |= all[i].counters;
		if (all[i].registers > all[kept - 1].registers)
			all[kept - 1].registers = all[i].registers;
	}
	info->constraints.count = kept;
}

static uint64_t counters_in_table(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	int model = ppe_pmu_model(call, pmu);
	uint32_t most = 0;

	for (uint32_t unit = 0; model >= 0 && unit < call->machine->table->units.count; unit++) {
		uint32_t count = ppe_table_counters(call, model, unit);

		if (count > most && ppe_unit_covers(call, unit, pmu))
			most = count;
	}
	return most < PPE_FIRST_FIXED ? (1ULL << most) - 1 : ALL_GENERAL;
}

static uint64_t amd_family(const struct ppe_call *call)
{
	char *rest = ppe_strdup(call->arena, ppe_identity(call)->cpuid);
	uint64_t family;

	strsep(&rest, "-");
	return rest && !ppe_parse_number(strsep(&rest, "-"), &family) ? family : 0;
}

static const void *load_counters(const struct ppe_call *call, void *object)
{
	struct ppe_counter_info *info = PPE_NEW(call->arena, struct ppe_counter_info);
	struct ppe_pmu *pmu = object;

	if (pmu->driver == PPE_DRIVER_INTEL) {
		info->general = counters_in_table(call, pmu);
		info->widened = info->general == 0xf && ppe_kernel(call)->smt_active != 1;
		info->general = info->widened ? 0xff : info->general ? info->general : ALL_GENERAL;
		load_constraints(call, pmu, info);
	} else if (pmu->driver == PPE_DRIVER_AMD) {
		uint64_t family = amd_family(call);

		info->general = family && family < 0x15 ? OLD_AMD_COUNTERS : AMD_COUNTERS;
	} else if (pmu->driver == PPE_DRIVER_PMUV3 || pmu->driver == PPE_DRIVER_APPLE) {
		info->assumed = pmu->driver == PPE_DRIVER_PMUV3;
		info->general = info->assumed ? PMUV3_COUNTERS : APPLE_COUNTERS;
		info->first_fit = true;
	} else if (ppe_after(pmu->name, "uncore_") && !strstr(pmu->name, "free_running") &&
		   ppe_pmu_format(call, pmu, "umask")) {
		info->general = counters_in_table(call, pmu);
	}
	return info;
}

const struct ppe_counter_info *ppe_counters_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_cached(call, &pmu->cache, load_counters, pmu);
}

static uint64_t apple_counters(uint64_t code)
{
	static const struct {
		uint8_t first, last;
		uint16_t counters;
	} ranges[] = {
		{ 0x01, 0x01, 0x80 }, { 0x02, 0x02, 0x3fd }, { 0x8c, 0x8c, 0x82 },
		{ 0x8d, 0x90, 0xe0 }, { 0x93, 0x95, 0xe0 },  { 0x96, 0x97, 0x80 },
		{ 0x98, 0x99, 0xe0 }, { 0x9a, 0x9b, 0x80 },  { 0x9c, 0x9c, 0xe0 },
		{ 0x9f, 0x9f, 0x80 }, { 0xbf, 0xc1, 0xe0 },  { 0xc4, 0xc6, 0xe0 },
		{ 0xc8, 0xc8, 0xe0 }, { 0xca, 0xcb, 0xe0 },  { 0xf5, 0xf7, 0x54 },
		{ 0xf8, 0xf8, 0xfc }, { 0xfd, 0xfd, 0x54 },
	};

	for (size_t i = 0; i < PPE_COUNT(ranges); i++)
		if ((code & 0xff) >= ranges[i].first && (code & 0xff) <= ranges[i].last)
			return ranges[i].counters;
	return APPLE_COUNTERS;
}

static void add_intel_fixed(const struct ppe_call *call, uint64_t config, struct ppe_demand *demand)
{
	/* `with_counters`: the fewest general counters of a core that can fix this event. */
	static const struct {
		uint16_t code;
		uint8_t number, with_counters;
	} fixed[] = {
		{ 0x00c0, 0, 0 }, { 0x0100, 0, 0 }, { 0x01c0, 0, 8 }, { 0x003c, 1, 0 },
		{ 0x0200, 1, 0 }, { 0x0300, 2, 0 }, { 0x013c, 2, 6 }, { 0x0400, 3, 0 },
		{ 0x0500, 4, 8 }, { 0x0073, 4, 8 }, { 0x0600, 5, 8 }, { 0x019c, 5, 8 },
		{ 0x0700, 6, 8 }, { 0x02c2, 6, 8 },
	};
	struct ppe_pmu *pmu = demand->event->pmu;
	int general = ppe_counters_of(call, pmu)->widened ?
			      4 :
			      __builtin_popcountll(ppe_counters_of(call, pmu)->general);

	for (size_t i = 0;
	     i < PPE_COUNT(fixed) && !(config & PPE_INTEL_FILTER_BITS & ~PPE_INTEL_ANY_THREAD);
	     i++) {
		if (fixed[i].code != (config & PPE_INTEL_EVENT_AND_UMASK) ||
		    general < fixed[i].with_counters)
			continue;
		/* Fixed counter 3 is slots; 4 to 6 are on the cores that have no slots. */
		if (fixed[i].number >= 3 &&
		    !ppe_sysfs_event(call, pmu, "slots") == (fixed[i].number == 3))
			continue;
		/* Event 0 is no event: only its fixed counter knows what is meant. */
		demand->counters =
			(config & 0xff ? demand->counters : 0) | PPE_FIXED(fixed[i].number);
	}
}

static void intel_demand(const struct ppe_call *call, uint64_t config, struct ppe_demand *demand)
{
	const struct ppe_counter_info *info = ppe_counters_of(call, demand->event->pmu);
	struct ppe_constraint key = { .code = config & PPE_INTEL_EVENT_AND_UMASK };
	const struct ppe_constraint *found =
		info->constraints.count ?
			bsearch(&key, info->constraints.items, info->constraints.count, sizeof(key),
				compare_constraints) :
			NULL;
	unsigned int event = config & 0xff;
	/* With SMT off the table's "0-3" means any counter, but for the memory and frontend events.
	 */
	bool stays_low = (event >= 0xd0 && event <= 0xd2) || event == 0xcd || event == 0xc6;

	if (found && found->counters & info->general &&
	    (!info->widened || found->counters != 0xf || stays_low))
		demand->counters &= found->counters;
	add_intel_fixed(call, config, demand);
	if (!demand->event->config[1])
		return;
	demand->extra_count = 1;
	if (key.code == 0x01cd) {
		demand->extra = PPE_LATENCY_REGISTER;
	} else if (event == 0xc6) {
		demand->extra = PPE_FRONTEND_REGISTER;
	} else if (event == 0xb7 || event == 0xbb || (found && found->registers > 1)) {
		demand->extra = PPE_OFFCORE_REGISTER;
		demand->extra_count = found && found->registers > 2 ? found->registers : 2;
	}
}

static void pmuv3_demand(uint64_t code, struct ppe_demand *demand)
{
	enum { CYCLES = 0x11, LONG = 1, THRESHOLD = 0xfff << 5 };
	const struct ppe_event *event = demand->event;

	if ((code & 0xffff) == CYCLES && !(event->config[1] & THRESHOLD))
		demand->counters |= PPE_FIXED(0);
	/* Cores since Armv8.5 have 64-bit counters, and only the name tells the older ones. */
	demand->takes_pair =
		event->config[1] & LONG && ppe_glob_match("armv8_cortex_a[357]?", event->pmu->name);
}

bool ppe_demand_of(const struct ppe_call *call, const struct ppe_event *event,
		   struct ppe_demand *demand)
{
	enum { AMD_PAIR_EVENT = 0x003, UNCORE_FIXED_EVENT = 0xff };
	enum ppe_core_driver driver = event->pmu->driver;
	uint64_t code;

	if (ppe_is_software_context(event->pmu) || event->flags & PPE_EVENT_TOPDOWN_METRIC)
		return false;
	*demand = (struct ppe_demand){ .event = event,
				       .counters = ppe_counters_of(call, event->pmu)->general };
	if (!ppe_core_code(call, event, &code))
		return demand->counters;
	if (driver == PPE_DRIVER_INTEL)
		intel_demand(call, code, demand);
	else if (driver == PPE_DRIVER_APPLE)
		demand->counters = apple_counters(code);
	else if (driver == PPE_DRIVER_PMUV3)
		pmuv3_demand(code, demand);
	else if (driver == PPE_DRIVER_AMD)
		demand->takes_pair =
			(code & 0xf000000ff) == AMD_PAIR_EVENT && amd_family(call) >= 0x17;
	else if ((code & 0xff) == UNCORE_FIXED_EVENT)
		return false;
	return demand->counters;
}

bool ppe_watchdog_demand(const struct ppe_call *call, struct ppe_pmu *pmu,
			 struct ppe_demand *demand)
{
	/* On Arm the watchdog is often another kind, which takes no counter. */
	if (!ppe_is_x86_core(pmu) || ppe_kernel(call)->nmi_watchdog != 1)
		return false;
	*demand = (struct ppe_demand){ .counters = ppe_counters_of(call, pmu)->general |
						   (pmu->driver == PPE_DRIVER_INTEL ? PPE_FIXED(1) :
										      0) };
	return true;
}

const char *ppe_counter_names(struct ppe_arena *arena, const struct ppe_pmu *pmu, uint64_t counters)
{
	struct ppe_buffer list = { .arena = arena }, names = { .arena = arena };
	const char *problem;

	for (int i = 0; i < PPE_FIRST_FIXED; i++)
		if (counters >> i & 1)
			ppe_append_item(&list, ",", ppe_sprintf(arena, "%d", i));
	if (list.data)
		ppe_appendf(&names, "counter%s %s", strchr(list.data, ',') ? "s" : "",
			    ppe_cpuset_parse(arena, list.data, &problem)->text);
	for (int i = 0; i < PPE_COUNTER_BITS - PPE_FIRST_FIXED; i++)
		if (counters & PPE_FIXED(i))
			ppe_append_item(&names, " and ",
					pmu->driver == PPE_DRIVER_PMUV3 ?
						"the cycle counter" :
						ppe_sprintf(arena, "fixed counter %d", i));
	return ppe_buffer_text(&names);
}
