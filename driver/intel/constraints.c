#include "driver/intel/constraints.h"

#include "driver/intel/config.h"
#include "driver/x86/common.h"
#include "pmu/catalog.h"
#include "pmu/encode.h"
#include "pmu/kernel.h"
#include "pmu/sysfs-events.h"
#include "pmu/table/model.h"

enum { LOW_FOUR = 0xf, FIXED_CYCLES = 1, FIXED_SLOTS = 3 };

static const char offcore_register[] = "offcore response", latency_register[] = "load latency",
		  frontend_register[] = "frontend";

/* What the vendor table says of one event and umask, whatever names share them. */
struct constraint {
	uint32_t code, counters, registers;
};

struct model {
	unsigned int listed_counters; /* general ones, by the table; all 32 if it does not say */
	bool doubled; /* SMT may be off, which gives a thread its sibling's four too */
	PPE_VECTOR(struct constraint) constraints;
};

static int compare_constraints(const void *a, const void *b)
{
	return (int)((const struct constraint *)a)->code -
	       (int)((const struct constraint *)b)->code;
}

static void read_constraints(const struct ppe_call *call, struct ppe_pmu *pmu, struct model *model)
{
	ppe_definitions events = { 0 };
	struct constraint *all;
	size_t kept = 0;

	ppe_pmu_unprovided_events(call, pmu, &events);
	for (size_t i = 0; i < events.count; i++) {
		const struct ppe_definition *event = events.items[i];
		uint64_t config;

		if (event->general_counters && ppe_config_of(call, pmu, event, &config))
			PPE_PUSH(call->arena, &model->constraints,
				 ((struct constraint){ config & PPE_INTEL_EVENT_AND_UMASK,
						       event->general_counters,
						       event->extra_registers }));
	}
	PPE_SORT(&model->constraints, compare_constraints);
	all = model->constraints.items;
	for (size_t i = 0; i < model->constraints.count; i++) {
		if (!kept || all[kept - 1].code != all[i].code)
			all[kept++] = all[i];
		all[kept - 1].counters |= all[i].counters;
		if (all[i].registers > all[kept - 1].registers)
			all[kept - 1].registers = all[i].registers;
	}
	model->constraints.count = kept;
}

static const void *read_model(const struct ppe_call *call, void *pmu)
{
	struct model *model = PPE_NEW(call->arena, struct model);
	unsigned int count = ppe_pmu_counter_count(call, pmu);

	model->listed_counters = count ? count : PPE_FIRST_FIXED;
	model->doubled = count == 4 && ppe_kernel(call)->smt_active != 1;
	read_constraints(call, pmu, model);
	return model;
}

static const struct model *model_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_cached(call, &pmu->cache, read_model, pmu);
}

struct ppe_hw_counters ppe_intel_counters(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const struct model *model = model_of(call, pmu);
	uint64_t general = ppe_general_counters(model->listed_counters << model->doubled);

	return (struct ppe_hw_counters){
		.general = general,
		.scheduler = PPE_MOVES_EVENTS,
		.watchdog = ppe_x86_has_watchdog(call) ? general | PPE_FIXED(FIXED_CYCLES) : 0,
	};
}

/* The FIXED_EVENT_CONSTRAINT rows that x86_get_event_constraints() looks through. */
static void allow_fixed(const struct ppe_call *call, struct ppe_pmu *pmu, uint64_t config,
			struct ppe_demand *demand)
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

	if (config & PPE_INTEL_FILTER_BITS & ~PPE_INTEL_ANY_THREAD)
		return;
	for (size_t i = 0; i < PPE_COUNT(fixed); i++) {
		if (fixed[i].code != (config & PPE_INTEL_EVENT_AND_UMASK) ||
		    model_of(call, pmu)->listed_counters < fixed[i].with_counters)
			continue;
		/* The fixed counters after the one for slots are on the cores that have no slots.
		 */
		if (fixed[i].number >= FIXED_SLOTS &&
		    !ppe_sysfs_event(call, pmu, "slots") == (fixed[i].number == FIXED_SLOTS))
			continue;
		/* Event 0 is no event: only its fixed counter knows what is meant. */
		demand->counters = (config & PPE_INTEL_EVENT ? demand->counters : 0) |
				   PPE_FIXED(fixed[i].number);
	}
}

/* x86_pmu_extra_regs(), __intel_shared_reg_get_constraints() */
static void need_register(uint64_t config, unsigned int listed, struct ppe_demand *demand)
{
	unsigned int event = config & PPE_INTEL_EVENT;

	demand->extra_register_count = 1;
	if ((config & PPE_INTEL_EVENT_AND_UMASK) == PPE_INTEL_LOAD_LATENCY) {
		demand->extra_register = latency_register;
	} else if (event == 0xc6) {
		demand->extra_register = frontend_register;
	} else if (event == 0xb7 || event == 0xbb || listed > 1) {
		demand->extra_register = offcore_register;
		demand->extra_register_count = listed > 2 ? listed : 2;
	}
}

/* Without SMT the table's "0-3" means any counter, but for the memory and frontend events. */
static bool stays_low(uint64_t config)
{
	unsigned int event = config & PPE_INTEL_EVENT;

	return (event >= 0xd0 && event <= 0xd2) || event == 0xcd || event == 0xc6;
}

void ppe_intel_constrain(const struct ppe_call *call, const struct ppe_member *member, uint64_t raw,
			 struct ppe_demand *demand)
{
	const struct model *model = model_of(call, member->pmu);
	const struct constraint *found;

	found = PPE_SEARCH(&(struct constraint){ .code = raw & PPE_INTEL_EVENT_AND_UMASK },
			   &model->constraints, compare_constraints);
	if (found && found->counters & demand->counters &&
	    (!model->doubled || found->counters != LOW_FOUR || stays_low(raw)))
		demand->counters &= found->counters;
	allow_fixed(call, member->pmu, raw, demand);
	demand->extra_value = member->attr.config1;
	if (demand->extra_value)
		need_register(raw, found ? found->registers : 0, demand);
}
