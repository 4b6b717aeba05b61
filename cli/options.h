/* The options of every command. Each command lists the letters of those that it takes. */
#ifndef PPE_CLI_OPTIONS_H
#define PPE_CLI_OPTIONS_H

#include "cli/probe.h"

struct strings {
	const char **items;
	size_t count;
};

struct settings {
	const struct command *command;
	struct strings machines, texts, operands, every_group, metrics, metric_files, literals,
		pids;
	struct strings cpuids; /* by machine, and NULL where none is given */
	/* `cpuid` is for the only machine, which may be the host. */
	const char *events_table, *cpuid, *from, *output, *cpus, *pmu, *search, *cputype, *counts;
	const char *cgroup, *interval, *separator;
	bool json, batch, verbose, record, strict, keep_going, no_events, probe, emit, all_cpus;
	bool names_only, pmus_only, all, lists_metrics, thresholds, version, foreign;
	size_t from_length; /* if not 0, the rest of the text is what a plan has added */
	char *hint;	    /* if the first word looks like a command and is none; else NULL */
};

struct command {
	const char *name;    /* NULL for resolving, which needs no word */
	const char *options; /* the letters of those that it takes; see options.c */
	const char *help;
	int (*run)(const struct settings *settings);
	bool runs_program; /* options end at the first operand */
	bool plans;
	bool describes_events; /* its JSON has each one's description */
	bool lists_fields;     /* and the values of its PMU's format fields */
	bool folds_instances;  /* and how many PMUs it stands for */
	bool shows_every_pmu;  /* so it says if the machine has only some */
};

void append_string(struct strings *list, const char *item);
/* The index of the first word that is no option and no option's value. 0 if there is none. */
int find_first_word(int argc, char **argv);
/* Whether the command takes this long option. */
bool is_own_option(const struct settings *settings, const char *word);
void parse_options(int argc, char **argv, struct settings *settings);
void free_settings(struct settings *settings);
_Noreturn void usage_error(const struct settings *settings, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif
