/* The facts about a machine and a run that a formula names with '#'. */
#include "metric/metric.h"

#include <errno.h>
#include <math.h>

static const char *read_cpu_file(const struct ppe_call *call, const char *path)
{
	return ppe_read(call->arena, &call->machine->reader, PPE_AREA_CPUS, path).text;
}

static const char *read_topology(const struct ppe_call *call, int cpu, const char *file)
{
	return read_cpu_file(call, ppe_sprintf(call->arena, "cpu%d/topology/%s", cpu, file));
}

static const struct ppe_cpuset *cpus_in(const struct ppe_call *call, const char *list)
{
	const char *problem;

	return list ? ppe_cpuset_parse(call->arena, list, &problem) : NULL;
}

/* How many different contents the online CPUs have in these files of theirs. */
static double count_different(const struct ppe_call *call, const char *file, const char *other_file)
{
	const struct ppe_cpuset *online = ppe_online_cpus(call);
	struct ppe_map seen = { 0 };

	for (int cpu = -1; (cpu = ppe_cpuset_next(online, cpu)) >= 0;) {
		const char *text = read_topology(call, cpu, file);
		const char *other = other_file ? read_topology(call, cpu, other_file) : "";

		if (!text || !other)
			return NAN;
		ppe_map_at_text(call->arena, &seen, ppe_sprintf(call->arena, "%s %s", text, other));
	}
	return seen.count ? (double)seen.count : NAN;
}

/* For a literal that derives from another, which the user may have given. */
static double value_of(struct ppe_literals *literals, const char *name)
{
	return ppe_literal(literals, name)->value;
}

static size_t row_named(const char *name);

static double num_cpus_online(struct ppe_literals *literals)
{
	size_t online = ppe_cpuset_size(ppe_online_cpus(&literals->evlist->call));

	return online ? (double)online : NAN;
}

static double num_cpus(struct ppe_literals *literals)
{
	const struct ppe_call *call = &literals->evlist->call;
	const struct ppe_cpuset *present = cpus_in(call, read_cpu_file(call, "present"));

	return present && present->count ? (double)present->ranges[present->count - 1].last + 1 :
					   NAN;
}

static double num_cores(struct ppe_literals *literals)
{
	/* smt_on() may derive from this, so it is not asked. */
	const struct ppe_literal *smt = &literals->items[row_named("smt_on")];

	if (smt->is_read ? smt->value == 0 : ppe_kernel(&literals->evlist->call)->smt_active == 0)
		return value_of(literals, "num_cpus_online");
	return count_different(&literals->evlist->call, "thread_siblings_list", NULL);
}

static double num_dies(struct ppe_literals *literals)
{
	return count_different(&literals->evlist->call, "physical_package_id", "die_id");
}

static double num_packages(struct ppe_literals *literals)
{
	return count_different(&literals->evlist->call, "physical_package_id", NULL);
}

static double smt_on(struct ppe_literals *literals)
{
	int active = ppe_kernel(&literals->evlist->call)->smt_active;
	double cores, cpus;

	if (active != PPE_UNKNOWN_SETTING)
		return active != 0;
	cores = value_of(literals, "num_cores");
	cpus = value_of(literals, "num_cpus_online");
	return isnan(cores) || isnan(cpus) ? NAN : (double)(cores < cpus);
}

static double target_cpu(struct ppe_literals *literals)
{
	return literals->evlist->options.flags & PPE_SYSTEM_WIDE || literals->evlist->options.cpus;
}

/* 1 if the CPUs that are counted include every thread of their cores, and the PMU can say so. */
static double core_wide(struct ppe_literals *literals)
{
	const struct ppe_call *call = &literals->evlist->call;
	const struct ppe_cpuset *chosen = cpus_in(call, literals->evlist->options.cpus);
	const struct ppe_topdown *topdown =
		literals->core ? ppe_driver_of(call, literals->core)->topdown : NULL;

	if (topdown && topdown->lacks_any_thread(call, literals->core))
		return 0;
	if (!chosen || value_of(literals, "smt_on") == 0)
		return value_of(literals, "target_cpu");
	for (int cpu = -1; (cpu = ppe_cpuset_next(chosen, cpu)) >= 0;) {
		const struct ppe_cpuset *threads =
			cpus_in(call, read_topology(call, cpu, "thread_siblings_list"));

		if (!threads)
			return NAN;
		if (!ppe_cpuset_within(threads, chosen))
			return 0;
	}
	return 1;
}

static double has_pmem(struct ppe_literals *literals)
{
	const int has = ppe_has_pmem(&literals->evlist->call);

	return has == PPE_UNKNOWN_SETTING ? NAN : (double)has;
}

static double slots(struct ppe_literals *literals)
{
	uint64_t width = literals->core ? ppe_pmu_capability(&literals->evlist->call,
							     literals->core, "slots", true, 0) :
					  0;

	return width ? (double)width : NAN;
}

/* A frequency in the CPU's model name is the TSC's. Otherwise BogoMIPS gives it, on x86. */
static double system_tsc_freq(struct ppe_literals *literals)
{
	const struct ppe_call *call = &literals->evlist->call;
	const struct ppe_identity *identity = ppe_identity(call);
	const char *name, *bogomips, *end;
	double number;

	if (identity->arch != PPE_ARCH_X86 || !identity->cpuinfo)
		return NAN;
	name = ppe_info_value(call->arena, identity->cpuinfo, "model name");
	name = name ? strrchr(name, '@') : NULL;
	if (name && (end = ppe_scan_real(name + 1, &number)) && ppe_equal(end, "GHz"))
		return number * 1e9;
	bogomips = ppe_info_value(call->arena, identity->cpuinfo, "bogomips");
	return bogomips && ppe_parse_positive_real(bogomips, &number) ? number * 1e6 / 2 : NAN;
}

/* Without the hv_24x7 PMU, perf gives a '?' only the value 0. */
static double from_hypervisor(const struct ppe_call *call, const char *file)
{
	const struct ppe_pmu *pmu = ppe_pmu_named(call->machine, "hv_24x7");
	const char *text = pmu ? ppe_pmu_read(call, pmu, "interface", file).text : "1";
	uint64_t number;

	return text && !ppe_parse_number(text, &number) ? (double)number : NAN;
}

static double sockets(struct ppe_literals *literals)
{
	return from_hypervisor(&literals->evlist->call, "sockets");
}

static double coresperchip(struct ppe_literals *literals)
{
	return from_hypervisor(&literals->evlist->call, "coresperchip");
}

#define TOPOLOGY "the CPUs' topology folders"

static const struct {
	const char *name;
	double (*read)(struct ppe_literals *literals);
	const char *source;
	bool is_of_one_machine; /* so no entry of the catalogue gives it */
} rows[] = {
	{ "core_wide", core_wide, TOPOLOGY, false },
	{ "coresperchip", coresperchip, "hv_24x7/interface/coresperchip", true },
	{ "has_pmem", has_pmem, "ACPI's NFIT table", true },
	{ "num_cores", num_cores, TOPOLOGY, true },
	{ "num_cpus", num_cpus, "cpu/present", true },
	{ "num_cpus_online", num_cpus_online, "cpu/online", true },
	{ "num_dies", num_dies, TOPOLOGY, true },
	{ "num_packages", num_packages, TOPOLOGY, true },
	{ "slots", slots, "the core PMU's caps/slots", false },
	{ "smt_on", smt_on, "cpu/smt/active", false },
	{ "sockets", sockets, "hv_24x7/interface/sockets", true },
	{ "system_tsc_freq", system_tsc_freq, "the frequency in /proc/cpuinfo", true },
	{ "target_cpu", target_cpu, "", false },
};

const char *ppe_literal_name(size_t index)
{
	return index < PPE_COUNT(rows) ? rows[index].name : NULL;
}

static size_t row_named(const char *name)
{
	size_t row = 0;

	while (row < PPE_COUNT(rows) && !ppe_equal_nocase(name, rows[row].name))
		row++;
	return row;
}

static void give(struct ppe_literals *literals, const char *given)
{
	struct ppe_arena *arena = literals->evlist->call.arena;
	char *value = ppe_strdup(arena, given + (*given == '#'));
	const char *name = ppe_trim(strsep(&value, "=")), *end;
	struct ppe_buffer names = { .arena = arena };
	size_t row = row_named(name);
	double number;

	if (row == PPE_COUNT(rows)) {
		for (size_t i = 0; i < PPE_COUNT(rows); i++)
			ppe_append_item(&names, ", ", rows[i].name);
		ppe_throw(arena, EINVAL, "there is no literal '%s'; there are %s",
			  ppe_clipped(arena, name), names.data);
	}
	if (!value || !(end = ppe_scan_real(ppe_trim(value), &number)) || *end || number < 0)
		ppe_throw(arena, EINVAL, "'%s' gives the literal no value; write %s=NUMBER",
			  ppe_clipped(arena, given), rows[row].name);
	literals->items[row] =
		(struct ppe_literal){ .name = rows[row].name, .value = number, .is_read = true };
}

struct ppe_literals ppe_start_literals(struct ppe_evlist *evlist, struct ppe_pmu *core,
				       const char *const *given)
{
	struct ppe_literals literals = {
		evlist, core, PPE_NEW_ARRAY(evlist->call.arena, struct ppe_literal, PPE_COUNT(rows))
	};

	for (; given && *given; given++)
		give(&literals, *given);
	return literals;
}

const struct ppe_literal *ppe_literal(struct ppe_literals *literals, const char *name)
{
	size_t row = row_named(name);
	struct ppe_literal *literal = &literals->items[row];
	const bool is_entry = literals->evlist->call.machine->catalogue_name;

	if (row == PPE_COUNT(rows))
		return NULL;
	if (literal->is_read)
		return literal;
	*literal = (struct ppe_literal){
		.name = rows[row].name,
		.source = is_entry ? "a capture of a real machine" : rows[row].source,
		.value = is_entry && rows[row].is_of_one_machine ? NAN : rows[row].read(literals),
		.is_of_entry = is_entry && rows[row].read == smt_on,
		.is_read = true
	};
	/* Few pastes give #has_pmem, and metrics as common as tma_dram_bound depend on it. */
	if (rows[row].read == has_pmem && isnan(literal->value)) {
		literal->value = 0;
		literal->is_assumed = true;
	}
	return literal;
}
