#include "cli/log-machine.h"

#include "cli/catalogue.h"
#include "cli/input.h"
#include "cli/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct match {
	size_t pmus, core_pmus;
};

/* How many of the log's PMUs the machine has. `cpu` says nothing about which CPU it is. */
static struct match match_pmus(struct ppe_machine *machine, const struct ppe_log *log)
{
	struct ppe_list_options options = { .size = sizeof(options), .flags = PPE_LIST_NO_EVENTS };
	struct match match = { 0 };
	struct ppe_error error;

	for (size_t i = 0; (options.pmu = ppe_log_pmu(log, i)); i++) {
		struct ppe_result *result;

		if (!or_die(ppe_list(machine, &options, &result, &error), &error)) {
			match.pmus++;
			match.core_pmus +=
				ppe_pmu_kind(ppe_result_pmu(result, 0)->first) == PPE_PMU_CORE &&
				strcmp(options.pmu, "cpu") != 0;
		}
		ppe_result_free(result);
	}
	return match;
}

static bool may_be_from(struct ppe_machine *host, const struct ppe_log *log)
{
	const char *cpuid = ppe_log_cpuid(log);

	return (!cpuid || is_same_cpu(ppe_machine_cpuid(host), cpuid)) &&
	       !ppe_log_pmu(log, match_pmus(host, log).pmus);
}

static struct ppe_machine *open_entry(const struct settings *settings, const char *name)
{
	char *machine = format_text("@%s", name), *path = catalogue_path(machine);
	struct ppe_machine *opened = open_machine_at(settings, path);

	free(path);
	free(machine);
	return opened;
}

/* The first entry that has the most of the log's core PMUs, or NULL if none has one. */
static char *entry_for_pmus(const struct settings *without_table, const struct ppe_log *log)
{
	struct catalogue catalogue = read_catalogue_if_any();
	size_t most = 0;
	char *name = NULL;

	for (size_t i = 0; i < catalogue.count; i++) {
		struct ppe_machine *machine = open_entry(without_table, catalogue.entries[i].name);
		size_t count = match_pmus(machine, log).core_pmus;

		if (count > most) {
			most = count;
			free(name);
			name = must(strdup(catalogue.entries[i].name));
		}
		ppe_machine_close(machine);
	}
	free_catalogue(catalogue);
	return name;
}

/* It has only the PMUs that every kernel has, and one for the generic events. */
static struct ppe_machine *open_bare_machine(void)
{
	static const char files[] = "/sys/devices/software/type:1\n/sys/devices/cpu/type:4\n";
	struct ppe_machine_options options = { .size = sizeof(options),
					       .flags =
						       PPE_MACHINE_FROM_FD | PPE_MACHINE_NO_TABLE };
	struct ppe_machine *machine;
	struct ppe_error error;
	int ends[2];

	if (pipe(ends) || write(ends[1], files, strlen(files)) < 0)
		die("cannot make a pipe: %s", strerror(errno));
	close(ends[1]);
	options.snapshot_fd = ends[0];
	or_die(ppe_machine_open(&options, &machine, &error), &error);
	close(ends[0]);
	return machine;
}

static struct ppe_machine *open_stand_in(const struct settings *settings, const struct ppe_log *log)
{
	const struct settings without_table = { .no_events = true };
	const char *cpuid = settings->cpuid ? settings->cpuid : ppe_log_cpuid(log);
	char *by_cpu = cpuid ? entry_for_cpu(cpuid) : NULL;
	char *name = by_cpu ? by_cpu : entry_for_pmus(&without_table, log);
	struct ppe_machine *machine;

	if (!name) {
		complain(
			"the log is from a machine that is not this one or in the catalogue, so only generic events get names; --machine takes a capture of it");
		return open_bare_machine();
	}
	if (by_cpu)
		complain("the log's CPU is a %s, so @%s stands in for its machine", cpuid, name);
	else
		complain("the log has the core PMUs of @%s, which stands in for its machine%s",
			 name, cpuid ? "" : "; vendor events need --cpuid");
	/* Another CPU with these PMUs would have other vendor events. */
	machine = open_entry(cpuid ? settings : &without_table, name);
	free(name);
	return machine;
}

struct ppe_machine *open_machine_for_log(const struct settings *settings, const struct ppe_log *log,
					 uint64_t *flags)
{
	struct ppe_machine *host;
	bool is_host = true;

	if (!settings->machines.count && !getenv("SYSFS_PATH") &&
	    (ppe_log_cpuid(log) || ppe_log_pmu(log, 0))) {
		host = open_machine_at(&(struct settings){ .no_events = true }, NULL);
		is_host = may_be_from(host, log);
		ppe_machine_close(host);
	}
	*flags = is_host ? 0 : PPE_DECODE_STAND_IN;
	return is_host ? open_machine(settings, 0) : open_stand_in(settings, log);
}
