/* SPDX-License-Identifier: MIT */
/*
 * libperf-parse-event: turns `perf -e` strings into perf_event_attr groups.
 *
 * Errors     A function that returns int gives a negative errno value on failure, and sets errno to
 *            match. One that takes a struct ppe_error also describes the failure there, unless it
 *            is NULL. Given a NULL object, a getter returns NULL, 0 or false and sets errno to
 *            EINVAL, and a function that releases one does nothing.
 * Lifetime   Every const pointer lives as long as the result or counters it came from. Counters
 *            keep their result alive, and a result its machine, so release them in any order.
 * Growth     A struct that the caller fills starts with its size: zero it, then set `size` to its
 *            sizeof. NULL means the defaults. A struct that the library hands out may gain fields
 *            at its end, so never copy or allocate one. Enums may gain values.
 * Flags      Each enum of flags has bits of its own, so keep flags in a uint64_t. A flag of another
 *            enum is refused by name, with -EINVAL.
 * Text       Messages and help are safe to print. Names, units and descriptions come from the
 *            machine or the user: pass them through ppe_escape() on the way to a terminal.
 * Threads    A machine and a result may be used by many threads at once. Counters and regions may
 *            not. Every function runs on a stack of 32 KiB, and calls a provider with no lock held.
 * Cancelling A thread that is cancelled in a call leaves the machine usable, but the memory and
 *            the descriptors of that one call may be lost.
 * Fork       A child may go on using a machine, and its results, only if no other thread was in a
 *            call on them at the fork: that thread's lock would never be released. Otherwise the
 *            child must open a machine of its own.
 * The table  The vendor table stays mapped while its machine is open. Replace it by renaming a new
 *            file over it. As with a shared library, truncating it or writing to it in place can
 *            end the program with SIGBUS.
 */
#ifndef PERF_PARSE_EVENT_H
#define PERF_PARSE_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PPE_VERSION "0.3.0"
/* The same as one number for #if: 10000 * major + 100 * minor + patch. */
#define PPE_VERSION_NUMBER 300
#ifndef PPE_API
#define PPE_API __attribute__((visibility("default")))
#endif

struct perf_event_attr;
struct ppe_event;
struct ppe_log;
struct ppe_machine;
struct ppe_pmu;
struct ppe_provider;
struct ppe_result;

/* ---- Versions and errors ---- */

/* The version of the library that is running. */
PPE_API const char *ppe_version(void);

struct ppe_error {
	int number; /* a positive errno value */
	char message[1020];
};

/* ---- Machines ---- */

__extension__ enum ppe_machine_flag {
	/* Take a NULL `path` from $SYSFS_PATH and a NULL `cpuid` from $PERF_CPUID, as perf does. */
	PPE_MACHINE_USE_ENVIRONMENT = 1ULL << 37,
	/* Use no vendor event table. */
	PPE_MACHINE_NO_TABLE = 1ULL << 38,
	/* Read a snapshot from `snapshot_fd`, which may be a pipe. `path` only names it. */
	PPE_MACHINE_FROM_FD = 1ULL << 39,
	/* Keep no descriptor between calls, as a program that closes them all needs. Slower. */
	PPE_MACHINE_NO_DESCRIPTORS = 1ULL << 40,
	/* For ppe_machine_open_for_log(): the log is not from the machine that this runs on. */
	PPE_MACHINE_NOT_HOST = 1ULL << 59,
};

struct ppe_machine_options {
	size_t size;
	uint64_t flags;
	/* A directory, a one-file snapshot, or @NAME in the catalogue. NULL is the live machine. */
	const char *path;
	int64_t snapshot_fd;
	/*
	 * A vendor table. NULL is the first perf-parse-event/events.ppe under $XDG_DATA_HOME and
	 * /etc, or else the installed one, if there is one. A damaged one is -EBADMSG.
	 */
	const char *events_table;
	/*
	 * Overrides the CPU's identity: "GenuineIntel-6-8F-8", or a MIDR such as "0x410fd0c0". One
	 * of another vendor than the machine's core PMUs is -EINVAL.
	 */
	const char *cpuid;
	/* Further PMUs and events. The struct is copied; its context must outlive the machine. */
	const struct ppe_provider *provider;
	/* A vendor table in memory, in place of `events_table`. It must outlive the machine. */
	const void *table_bytes;
	size_t table_size;
	/* Stands in for the installed table, for a program that brings its own. May be NULL. */
	const char *installed_table;
	/* The same for the catalogue, which is a folder of snapshots. */
	const char *installed_catalogue;
	/* A snapshot in memory, which is copied. `path` then only names it. */
	const void *snapshot_bytes;
	size_t snapshot_size;
	/* Overrides the kernel's release, such as "5.10" or "4.18.0-553.el8". */
	const char *kernel;
	/* The general counters of each core PMU, up to 31. With 0 they are measured or assumed. */
	uint64_t counters;
};

/* Files are read when first needed and then cached: reopen to see a later change. */
PPE_API int ppe_machine_open(const struct ppe_machine_options *options,
			     struct ppe_machine **machine, struct ppe_error *error);
/* Releases the machine, once its last result has been freed. */
PPE_API void ppe_machine_close(struct ppe_machine *machine);
/* Whether it is the machine that the program runs on. */
PPE_API bool ppe_machine_is_live(const struct ppe_machine *machine);
/*
 * The CPU's identity, as the option `cpuid` spells it; that of the first CPU where they differ.
 * NULL if the machine does not tell.
 */
PPE_API const char *ppe_machine_cpuid(struct ppe_machine *machine);
/* The path of its vendor table, "(in memory)", or NULL if it has none. */
PPE_API const char *ppe_machine_table(const struct ppe_machine *machine);
/* What the vendor table was made from, such as "Linux 6.12.9". NULL past the last, if any. */
PPE_API const char *ppe_machine_table_source(struct ppe_machine *machine, size_t index);
/* What was passed over in a snapshot, such as a line of prose. NULL past the last. */
PPE_API const char *ppe_machine_notice(const struct ppe_machine *machine, size_t index);
/* Whether it is a paste or a directory that has only some of a machine's PMUs. */
PPE_API bool ppe_machine_is_partial(struct ppe_machine *machine);
/* One line of bash that prints a machine's files and boot log, for someone without this library. */
PPE_API const char *ppe_paste_command(void);
/* Its name in the catalogue, without the @, or NULL if it is not from there. */
PPE_API const char *ppe_machine_catalogue_name(const struct ppe_machine *machine);
/* Whether it has this CPU. `cpuid` may leave the stepping out. */
PPE_API bool ppe_machine_has_cpu(struct ppe_machine *machine, const char *cpuid);

/* ---- The catalogue ---- */

struct ppe_catalogue;

/* A machine that needs no capture. A text that it lacks is empty. */
struct ppe_catalogue_entry {
	const char *name; /* without the @ */
	const char *description;
	const char *kernel;	   /* whose drivers it was captured from */
	const char *reconstructed; /* the PMUs that were written from the drivers' source instead */
	const char *cpuids;	   /* globs for the CPUs that it stands for, with spaces between */
	const char *evidence;	   /* where its CPU's registers come from */
	bool is_guest;		   /* and not bare metal */
};

/* `folder` is as the machine option `installed_catalogue`. */
PPE_API int ppe_catalogue_open(const char *folder, struct ppe_catalogue **catalogue,
			       struct ppe_error *error);
/* Releases the catalogue and its entries. */
PPE_API void ppe_catalogue_close(struct ppe_catalogue *catalogue);
/* In name order. NULL past the last. */
PPE_API const struct ppe_catalogue_entry *ppe_catalogue_at(const struct ppe_catalogue *catalogue,
							   size_t index);
/* The entry that stands for this CPU, or NULL. */
PPE_API const struct ppe_catalogue_entry *ppe_catalogue_find(const struct ppe_catalogue *catalogue,
							     const char *cpuid);

/* ---- Resolving ---- */

__extension__ enum ppe_flag {
	/* The events will sample, as under `perf record`. */
	PPE_RECORD = 1ULL << 18,
	/* Warnings become errors. */
	PPE_STRICT = 1ULL << 19,
	/* A rejected string still gives the events that did resolve. */
	PPE_KEEP_GOING = 1ULL << 20,
	/* A line break ends an event or group, and blank lines are skipped. */
	PPE_LINES = 1ULL << 21,
	/* '#' starts a comment that runs to the end of the line. */
	PPE_COMMENTS = 1ULL << 22,
	/* Do not predict what the kernel will refuse. */
	PPE_NO_VERDICTS = 1ULL << 23,
	/* Predict, but leave perf_event_paranoid and capabilities out of it. */
	PPE_NO_PERMISSION_VERDICTS = 1ULL << 24,
	/* `pmu_filter` narrows core PMUs only, like perf's --cputype. */
	PPE_FILTER_CORE_ONLY = 1ULL << 25,
	/* The events will count whole CPUs, not a task. Only verdicts use this. */
	PPE_SYSTEM_WIDE = 1ULL << 26,
	/* Accept any tracepoint name without reading tracefs. Its config is all ones. */
	PPE_ASSUME_TRACEPOINTS = 1ULL << 27,
	/* `text_length` holds even if it is 0, and the text may then be NULL. */
	PPE_EXACT_LENGTH = 1ULL << 28,
	/*
	 * For a caller that cannot add up copies of an event, such as perf. A software member that
	 * would be copied or narrowed leaves its group instead, and so does every tool event. An
	 * AUX PMU that leads keeps the members of all core PMUs, and must be opened for each CPU.
	 */
	PPE_NO_SOFTWARE_COPIES = 1ULL << 29,
	/*
	 * For a caller that opens a task's event once, for any CPU. A generic event that would need
	 * PPE_EVENT_BIND_TO_CPUS becomes the PMU's own equivalent, and is an error if there is
	 * none.
	 */
	PPE_NO_CPU_BINDING = 1ULL << 30,
	/* With PPE_LINES, a ';' makes one group of the events since the last, as in PerfSpect. */
	PPE_SEMICOLONS = 1ULL << 31,
	/* Every event is opened for a task, even one that cannot follow a task. For verdicts. */
	PPE_TASK_ONLY = 1ULL << 32,
	/* As perf's --all-user and --all-kernel: count in that mode, and not in the other. */
	PPE_ALL_USER = 1ULL << 33,
	PPE_ALL_KERNEL = 1ULL << 34,
	/* As perf does, lower `sample_freq` to the highest that the kernel takes. */
	PPE_THROTTLE = 1ULL << 35,
	/* Also take the spellings of libpfm4 and of Intel's tools, such as UOPS_ISSUED:ANY:c=1. */
	PPE_FOREIGN = 1ULL << 36,
	/* Also find each event's meaning, outcome and share. The first time takes about 1 ms. */
	PPE_DESCRIBE = 1ULL << 57,
};

struct ppe_options {
	size_t size;
	uint64_t flags;
	/* Bare names and patterns reach only the PMUs that match this name or pattern. */
	const char *pmu_filter;
	/* The length of the text. Without PPE_EXACT_LENGTH, 0 means that it ends with a NUL. */
	size_t text_length;
	/*
	 * These are short for an `attr_template` with just these fields, except that they do not
	 * imply PPE_RECORD, and that verdicts allow for the caller setting further fields later.
	 */
	uint64_t sample_type, branch_sample_type;
	/* One of these, if not 0, replaces the event's default rate. */
	uint64_t sample_period, sample_freq;
	/* How much of the stack to dump, if `sample_type` asks for it. */
	uint64_t sample_stack_user;
	/* The CPUs to count on, such as "0-3", as with perf's -C. NULL for all of each PMU's. */
	const char *cpus;
	/*
	 * The attr that each event starts from, in place of the sampling fields above. It is
	 * copied. Set its `size`, and leave its type, configs, bp_type and exclusive 0. With a
	 * period or a frequency it implies PPE_RECORD. An event's own terms and modifiers win.
	 * Every event takes the exclude bits, the clock, read_format and what concerns children;
	 * leaders take `disabled`, `enable_on_exec` and `pinned`; events that sample take all the
	 * rest.
	 */
	const struct perf_event_attr *attr_template;
};

#define PPE_REJECTED 1

/*
 * Returns 0 if the text resolved and PPE_REJECTED if it did not; either way *result holds the
 * diagnostics and must be freed. With PPE_REJECTED, `error` has the first error among those. On a
 * negative return (no memory, an I/O error, a corrupt table, bad options) *result is NULL.
 */
PPE_API int ppe_resolve(struct ppe_machine *machine, const char *text,
			const struct ppe_options *options, struct ppe_result **result,
			struct ppe_error *error);
/* Releases the result, once its last counters have been closed. */
PPE_API void ppe_result_free(struct ppe_result *result);
/* Whether it has no error. */
PPE_API bool ppe_result_ok(const struct ppe_result *result);
/* The text that the result's byte ranges refer to. */
PPE_API const char *ppe_result_text(const struct ppe_result *result);

/* From the best to the worst. */
enum ppe_fact_source {
	PPE_FACT_GIVEN,	   /* by an option, or by a boot log in a paste */
	PPE_FACT_MEASURED, /* by opening events, now or for a capture */
	PPE_FACT_READ,	   /* in sysfs or procfs, or settled by the CPU's model on bare metal */
	PPE_FACT_ASSUMED,
};

/* Something about a machine, and how it is known. */
struct ppe_fact {
	const char *name; /* stable, such as "counters"; see docs/machines.md */
	const char *pmu;  /* NULL if it is about the whole machine */
	const char *value;
	const char *statement; /* the same in a few words, such as "cpu has 8 general counters" */
	const char *help;      /* how to settle it, if it is assumed; else NULL */
	enum ppe_fact_source source;
};

/* The assumed facts that the result depends on, and no others. NULL past the last. */
PPE_API const struct ppe_fact *ppe_result_assumed(const struct ppe_result *result, size_t index);
/* The same, but a list with PPE_LIST_FACTS has the facts of every source. */
PPE_API const struct ppe_fact *ppe_result_fact(const struct ppe_result *result, size_t index);

/* ---- Events ---- */

/* Events are in opening order: a group's members follow its leader. NULL past the last. */
PPE_API size_t ppe_result_event_count(const struct ppe_result *result);
PPE_API const struct ppe_event *ppe_result_event(const struct ppe_result *result, size_t index);

/* The size of the attr that this release fills: it ends with config4. */
#define PPE_ATTR_SIZE 144
/* The same for the library that is running, which may be newer than this header. */
PPE_API size_t ppe_attr_size(void);

/*
 * Writes `size` bytes of attr and sets attr->size. Fails with -E2BIG if the event sets a field
 * beyond them, such as config3 with old kernel headers; ppe_attr_size() bytes always suffice.
 */
PPE_API int ppe_event_attr(const struct ppe_event *event, struct perf_event_attr *attr,
			   size_t size);

struct ppe_attr_field {
	const char *name; /* the kernel's */
	uint64_t value;
	unsigned int width; /* in bits */
};

/*
 * The attr's `type`, its `config`, and its other fields that are not 0. Returns how many there are,
 * like snprintf. The caller allocates this struct, so it will never grow.
 */
PPE_API size_t ppe_event_attr_fields(const struct ppe_event *event, struct ppe_attr_field *fields,
				     size_t capacity);

/* The attr's `type`. */
PPE_API uint32_t ppe_event_type(const struct ppe_event *event);
/* Word 0 is config, 1 is config1, and so on to 4. */
PPE_API uint64_t ppe_event_config(const struct ppe_event *event, unsigned int word);
/* The bits of a config word that terms set, as opposed to defaults. */
PPE_API uint64_t ppe_event_written_bits(const struct ppe_event *event, unsigned int word);

/* The `name=` term, else the event as it was written. */
PPE_API const char *ppe_event_name(const struct ppe_event *event);
/* The PMU that counts it; for a generic or raw event, a core PMU. */
PPE_API const struct ppe_pmu *ppe_event_pmu(const struct ppe_event *event);
/* The index of the group's leader; a leader gives its own. */
PPE_API size_t ppe_event_leader(const struct ppe_event *event);
/* The name before the braces, or NULL. */
PPE_API const char *ppe_event_group_name(const struct ppe_event *event);
/* A list such as "0-3,8". It is empty if a snapshot does not say. */
PPE_API const char *ppe_event_cpus(const struct ppe_event *event);
/* The lowest of the event's CPUs above `after`, or -1. Start with -1. */
PPE_API int ppe_event_next_cpu(const struct ppe_event *event, int after);
/* A count times the scale is in the unit, such as "Joules". Most have 1 and "". */
PPE_API double ppe_event_scale(const struct ppe_event *event);
PPE_API const char *ppe_event_unit(const struct ppe_event *event);
/* The bytes of the text that the event came from. Fanned-out events share them. */
PPE_API size_t ppe_event_start(const struct ppe_event *event);
PPE_API size_t ppe_event_end(const struct ppe_event *event);

enum ppe_source {
	PPE_SOURCE_TERMS,
	PPE_SOURCE_GENERIC,
	PPE_SOURCE_SYSFS,
	PPE_SOURCE_VENDOR,
	PPE_SOURCE_SOFTWARE,
	PPE_SOURCE_TOOL,
	PPE_SOURCE_TRACEPOINT,
	PPE_SOURCE_BREAKPOINT,
	PPE_SOURCE_RAW,
	PPE_SOURCE_NUMERIC,
	PPE_SOURCE_PROVIDER,
};

/* Where the encoding was found. */
PPE_API enum ppe_source ppe_event_source(const struct ppe_event *event);
/* A word for it, such as "sysfs". */
PPE_API const char *ppe_source_name(enum ppe_source source);
/* The name under which it was found, or NULL for an event written as numbers. */
PPE_API const char *ppe_event_known_as(const struct ppe_event *event);
/* One line about the event, or NULL. A sysfs event takes the vendor table's. */
PPE_API const char *ppe_event_description(const struct ppe_event *event);
/* What the vendor says of it at length, and the subject that it files it under. Or NULL. */
PPE_API const char *ppe_event_long_description(const struct ppe_event *event);
PPE_API const char *ppe_event_topic(const struct ppe_event *event);
/* The vendor's suggested sampling period, or 0. */
PPE_API uint64_t ppe_event_default_period(const struct ppe_event *event);

enum ppe_event_flag {
	PPE_EVENT_WEAK = 1ULL << 0,	      /* :W */
	PPE_EVENT_PRECISE_MAX = 1ULL << 1,    /* :P */
	PPE_EVENT_SAMPLE_READ = 1ULL << 2,    /* :S */
	PPE_EVENT_BPF = 1ULL << 3,	      /* :b */
	PPE_EVENT_RETIRE_LATENCY = 1ULL << 4, /* :R */
	PPE_EVENT_NO_REGROUP = 1ULL << 5,     /* :X */
	PPE_EVENT_GUEST_OR_HOST = 1ULL << 6,  /* :G or :H was written */
	PPE_EVENT_SAMPLES = 1ULL << 7,
	PPE_EVENT_ADDED = 1ULL << 8,	    /* the rewriter added it; its range is the cause's */
	PPE_EVENT_WILDCARD = 1ULL << 9,	    /* its PMU came from a bare name or a pattern */
	PPE_EVENT_PER_PACKAGE = 1ULL << 10, /* one count serves a whole package */
	PPE_EVENT_SNAPSHOT = 1ULL << 11,    /* a level such as a temperature, not a sum */
	PPE_EVENT_DEPRECATED = 1ULL << 12,
	PPE_EVENT_BIND_TO_CPUS = 1ULL << 13, /* open once for each CPU, even for a task */
	PPE_EVENT_TOPDOWN_SLOTS = 1ULL << 14,
	PPE_EVENT_TOPDOWN_METRIC = 1ULL << 15,
	PPE_EVENT_OWN_CPUS = 1ULL << 16,      /* `cpu=` or the rewriter narrowed its CPUs */
	PPE_EVENT_OWN_MODIFIERS = 1ULL << 17, /* it has some, apart from its group's */
};

/* A mask of enum ppe_event_flag. */
PPE_API uint64_t ppe_event_flags(const struct ppe_event *event);

/* One of perf's built-in terms, such as period or call-graph. `@sink` is "driver-config". */
struct ppe_term {
	const char *name;
	const char *text; /* NULL if the value is a number */
	uint64_t number;
};

/* In written order. NULL past the last. */
PPE_API const struct ppe_term *ppe_event_term(const struct ppe_event *event, size_t index);

/* ---- What an event counts, and whether it runs ---- */

/* What the hardware counts for an event. A text that is not known is NULL. */
struct ppe_meaning {
	/* The PMU's own event. For a generic one, that is what the kernel's driver maps it to. */
	const char *name;
	/* What it sets beyond that event, such as "cmask=1". With no `name`, all that it sets. */
	const char *terms;
	const char *description, *long_description;
	const char *quantity;	  /* what it measures, such as "L2 misses" */
	const char *caveat;	  /* how it falls short of that, such as "counts only loads" */
	bool is_unlisted;	  /* the CPU has no event of this code, or the driver maps none */
	bool is_known;		  /* false for a generic event whose map is not known */
	uint64_t config, config1; /* in the PMU's own encoding, if `is_known` */
};

/* By the event's index in a list, a decoded log or a result with PPE_DESCRIBE. Else NULL. */
PPE_API const struct ppe_meaning *ppe_result_meaning(const struct ppe_result *result, size_t index);

enum ppe_outcome {
	PPE_OUTCOME_UNKNOWN, /* the result is without PPE_DESCRIBE, or without verdicts */
	PPE_COUNTS,	     /* for its ppe_result_share() of the time */
	PPE_MAY_COUNT,	     /* an assumption decides whether it does */
	PPE_NEVER_COUNTS,    /* it opens, and stays 0 */
	PPE_GROUP_REFUSED,   /* another event of its group is refused */
	PPE_REFUSED,	     /* ppe_result_verdict() says why */
};

/* What the verdicts come to for the event. */
PPE_API enum ppe_outcome ppe_result_outcome(const struct ppe_result *result, size_t index);

/* ---- PMUs ---- */

enum ppe_pmu_kind {
	PPE_PMU_CORE,
	PPE_PMU_SOFTWARE, /* may share a group with any other PMU */
	PPE_PMU_AUX,	  /* an AUX PMU; groups like software */
	PPE_PMU_UNCORE,	  /* cannot follow a task */
	PPE_PMU_OTHER,	  /* other hardware, such as IBS */
	PPE_PMU_TOOL,	  /* counted by the tool, never opened */
};

/* In C++, the function ppe_pmu_kind() hides the enum's own name. */
typedef enum ppe_pmu_kind ppe_pmu_kind_t;

/* A file in a PMU's format folder. */
struct ppe_field {
	const char *name;
	const char *bits;    /* as sysfs spells them: "config:0-7,32-35" */
	const char *problem; /* why it cannot be used, or NULL */
	uint64_t mask;
	unsigned int word;
};

/* Its name in sysfs, its number for an attr's `type`, its kind, and its CPUs such as "0-3". */
PPE_API const char *ppe_pmu_name(const struct ppe_pmu *pmu);
PPE_API uint32_t ppe_pmu_type(const struct ppe_pmu *pmu);
PPE_API enum ppe_pmu_kind ppe_pmu_kind(const struct ppe_pmu *pmu);
PPE_API const char *ppe_pmu_cpus(const struct ppe_pmu *pmu);
/* Fields are in name order. Returns 0, -ENOENT past the last, or another error from reading. */
PPE_API int ppe_pmu_field(const struct ppe_pmu *pmu, size_t index, const struct ppe_field **field);
/* The bits of the event's config that the field covers, as one number. */
PPE_API uint64_t ppe_event_field_value(const struct ppe_event *event,
				       const struct ppe_field *field);

/* ---- Diagnostics ---- */

enum ppe_severity { PPE_ERROR, PPE_WARNING, PPE_NOTE };

/* Replacing the bytes from `start` to `end` with `text` removes the mistake. */
struct ppe_fix {
	size_t start, end;
	const char *text;
	const char *reason; /* what this choice means, or NULL */
	bool certain;	    /* safe to apply without asking */
};

struct ppe_diagnostic {
	enum ppe_severity severity;
	int error_number; /* the errno that the kernel is expected to give, or 0 */
	const char *code; /* stable; see docs/diagnostics.md */
	const char *message;
	const char *help; /* background, or NULL */
	size_t start, end;
};

/* In the order of their ranges. NULL past the last. */
PPE_API size_t ppe_result_diagnostic_count(const struct ppe_result *result);
PPE_API const struct ppe_diagnostic *ppe_result_diagnostic(const struct ppe_result *result,
							   size_t index);
/* Fixes are alternatives, best first. NULL past the last. */
PPE_API const struct ppe_fix *ppe_diagnostic_fix(const struct ppe_diagnostic *diagnostic,
						 size_t index);

/* What the machine was opened without. Only the program knows how its user can supply that. */
enum ppe_need {
	PPE_NEEDS_NOTHING,
	PPE_NEEDS_TABLE,	 /* `events_table` */
	PPE_NEEDS_CPUID,	 /* `cpuid` */
	PPE_NEEDS_WHOLE_MACHINE, /* the snapshot is a part of one; see ppe_paste_command() */
	PPE_NEEDS_LITERAL,	 /* `literals`, of the plan's options */
	/* The table lacks this CPU, and could get it from one of these. */
	PPE_NEEDS_NEWER_KERNEL_TREE,
	PPE_NEEDS_INTEL_PERFMON,
	PPE_NEEDS_ARM_TELEMETRY,
	PPE_NEEDS_APPLE_KPEP,
	PPE_NEEDS_FOREIGN, /* the flag PPE_FOREIGN */
};

/* What would let the diagnostic's event be found. */
PPE_API enum ppe_need ppe_diagnostic_need(const struct ppe_diagnostic *diagnostic);
/* The line of perf's output that a diagnostic of ppe_counts_read() is about, from 1. Else 0. */
PPE_API size_t ppe_diagnostic_line(const struct ppe_diagnostic *diagnostic);
/* "EINVAL" for EINVAL, or NULL for a number that perf_event_open does not give. */
PPE_API const char *ppe_errno_name(int number);

/*
 * Functions with a `char **text` argument allocate it; release it with free().
 */

struct ppe_render_options {
	size_t size;
	uint64_t width;	  /* columns; 0 means 80 */
	uint64_t colour;  /* non-zero for ANSI colours */
	const char *file; /* if set, messages start with "file:line:column: " */
	uint64_t line,
		column; /* for that; the caller counts them, so that many cost no more each */
};

/* A diagnostic as a compiler would print it: cause, underlined text, fixes. */
PPE_API int ppe_diagnostic_render(const struct ppe_result *result,
				  const struct ppe_diagnostic *diagnostic,
				  const struct ppe_render_options *options, char **text);

__extension__ enum ppe_escape_flag {
	/* Escape invalid UTF-8 only, for a format such as JSON that handles controls itself. */
	PPE_ESCAPE_KEEP_CONTROLS = 1ULL << 54,
};

/* Spells control characters and invalid UTF-8 as \xNN. Returns the full length, like snprintf. */
PPE_API size_t ppe_escape(const char *text, uint64_t flags, char *buffer, size_t size);

/* Escapes `words`, and breaks them into lines of `width` columns. The first starts at `column`. */
PPE_API int ppe_wrap(const char *words, size_t column, size_t indent, size_t width, char **text);
/* Of `names`, which end with NULL, the one that `word` is most likely a slip for. Else NULL. */
PPE_API const char *ppe_closest_name(const char *word, const char *const *names);

/* Takes the next piece of a text. Returns false to stop the reading. */
typedef bool ppe_text_taker(void *context, const char *bytes, size_t size);

/*
 * Reads `fd` as the library reads every file of text: as UTF-8, or as UTF-16 if it starts with a
 * byte-order mark. `take` gets it as UTF-8 with no mark, as it arrives. `name` is for messages.
 */
PPE_API int ppe_read_text(int fd, const char *name, ppe_text_taker *take, void *context,
			  struct ppe_error *error);

/* ---- Printing, listing and capturing ---- */

/*
 * A string that resolves to the event's attr, on the same machine and with the same flags. For an
 * attr from a log or from the caller, it says what is counted, and not how that is sampled or read.
 */
PPE_API int ppe_event_canonical(const struct ppe_event *event, char **text);
/* The same for all of a result's events and groups. */
PPE_API int ppe_result_canonical(const struct ppe_result *result, char **text);
/* Those that it may take, such as "counters 0-3". Empty if it needs none, or none is known. */
PPE_API int ppe_event_counters(const struct ppe_event *event, char **text);

struct ppe_range {
	size_t start, end;
};

/* Where each written event stands, resolved or not. Returns how many there are, like snprintf. */
PPE_API size_t ppe_result_written(const struct ppe_result *result, struct ppe_range *ranges,
				  size_t capacity);
/* The names of perf's built-in terms. NULL past the last. */
PPE_API const char *ppe_term_name(size_t index);

/* The functions below return as ppe_resolve() does. Those that make a text leave it here. */
PPE_API const char *ppe_result_output(const struct ppe_result *result);

/*
 * Resolves with PPE_NO_SOFTWARE_COPIES, and outputs a string that an unmodified perf turns into the
 * same attrs and groups. A diagnostic says where some perf will not.
 */
PPE_API int ppe_emit(struct ppe_machine *machine, const char *text,
		     const struct ppe_options *options, struct ppe_result **result,
		     struct ppe_error *error);
/* Applies the fixes that are certain, notes each, and resolves and outputs the new string. */
PPE_API int ppe_migrate(struct ppe_machine *machine, const char *text,
			const struct ppe_options *options, struct ppe_result **result,
			struct ppe_error *error);

__extension__ enum ppe_list_flag {
	PPE_LIST_DEPRECATED = 1ULL << 48,
	PPE_LIST_NO_EVENTS = 1ULL << 49,
	/* Give ppe_result_fact() the machine's kernel, CPU and counters, and nothing else. */
	PPE_LIST_FACTS = 1ULL << 56,
	/* Of a search, give only the rows that are best. That is much quicker. */
	PPE_LIST_BEST = 1ULL << 58,
};

struct ppe_list_options {
	size_t size;
	uint64_t flags;
	const char *pattern; /* a glob, or else part of an event's name */
	const char *pmu;     /* a name or pattern, as before a slash */
	const char *search;  /* words, in any order and form; what matches best comes first */
};

/* One PMU, or the instances of one that are alike. */
struct ppe_listed_pmu {
	const char *name;
	const struct ppe_pmu *first;
	size_t instances;
};

/* What the machine can count. Each event's name resolves to it; parameters are given as 0. */
PPE_API int ppe_list(struct ppe_machine *machine, const struct ppe_list_options *options,
		     struct ppe_result **result, struct ppe_error *error);
/* The PMUs of such a list. NULL past the last. */
PPE_API const struct ppe_listed_pmu *ppe_result_pmu(const struct ppe_result *result, size_t index);
/* How many PMUs a listed event stands for; 1 for any other event. */
PPE_API size_t ppe_event_instances(const struct ppe_event *event);

/*
 * Outputs the machine as a one-file snapshot or, if `directory` is not NULL, creates that, whole
 * or not at all. What could not be read is a warning. The live machine's counters are measured.
 */
PPE_API int ppe_capture(struct ppe_machine *machine, const char *directory,
			struct ppe_result **result, struct ppe_error *error);

/*
 * Checks the machine's sysfs against the kernel's ABI and against what perf can use. The result's
 * text has a line for each file at fault. An error is something that perf cannot use, and a warning
 * something that breaks the ABI or has no effect. The only flag is PPE_STRICT.
 */
PPE_API int ppe_lint(struct ppe_machine *machine, uint64_t flags, struct ppe_result **result,
		     struct ppe_error *error);

/* ---- Plans ---- */

__extension__ enum ppe_plan_flag {
	/* Output the plan as a string for stock perf, as ppe_emit() does. */
	PPE_PLAN_EMIT = 1ULL << 50,
	/* Also plan the metrics that only the thresholds of the wanted ones refer to. */
	PPE_PLAN_THRESHOLDS = 1ULL << 51,
};

__extension__ enum ppe_metric_definition_flag {
	/* Plan it, whether or not `metrics` names it. */
	PPE_METRIC_WANTED = 1ULL << 52,
};

/* A metric of the caller's own, as perf's JSON has it. Only the name and the formula are needed. */
struct ppe_metric_definition {
	size_t size;
	uint64_t flags;
	const char *name, *formula, *threshold;
	const char *groups;	/* with ';' between them */
	const char *scale_unit; /* such as "100%" */
	const char *constraint; /* such as "NO_GROUP_EVENTS" */
	const char *pmu;	/* NULL for each core PMU */
	const char *description, *long_description;
};

struct ppe_plan_options {
	size_t size;
	uint64_t flags;
	/* An event string. Each of its events goes into every group of its PMU. */
	const char *in_every_group;
	/*
	 * As for perf's -M: the names of metrics and of groups of them, with commas between. One
	 * may also be NAME=FORMULA. With metrics, the text of events may be empty.
	 */
	const char *metrics;
	/* These two end with NULL, and may be NULL. A literal is NAME=VALUE, such as "smt_on=1". */
	const struct ppe_metric_definition *const *definitions;
	const char *const *literals;
};

/*
 * Packs the events of `text` tightly into groups that open and run. Events in one pair of braces
 * stay together. Each event gets a name of its own, which only its uncore instances share. The
 * result's text has further lines for the options. A metric's events have the range of its name.
 * Returns as ppe_resolve() does.
 */
PPE_API int ppe_plan(struct ppe_machine *machine, const char *text,
		     const struct ppe_options *options, const struct ppe_plan_options *plan_options,
		     struct ppe_result **result, struct ppe_error *error);

/* One PMU of a plan, or all the instances of an uncore PMU. */
struct ppe_planned_pmu {
	const char *name;
	const struct ppe_pmu *first;
	size_t instances;
	size_t groups;	    /* on each instance */
	size_t lower_bound; /* no plan has fewer groups */
	/* The groups and their shares rest on so many general counters being there. Else 0. */
	size_t assumed_counters;
};

/* Where a plan has put an event. */
struct ppe_placement {
	const struct ppe_planned_pmu *pmu;
	size_t group; /* among those of `pmu`, from 0 */
	/* Which of the events of this name it is, from 0, and how many there are. */
	size_t instance, instances;
	const char *counter; /* such as "counter 2"; empty if it needs none, or none is known */
	/* Of the time, from 0 to 1, if nothing else uses the PMU. NaN if that is not known. */
	double share;
};

/* Whether the result is of a plan, or of a perf command with metrics. */
PPE_API bool ppe_result_is_plan(const struct ppe_result *result);
/* NULL past the last, and for a result that is not a plan. */
PPE_API const struct ppe_planned_pmu *ppe_result_planned_pmu(const struct ppe_result *result,
							     size_t index);
/* By the event's index in the result. */
PPE_API const struct ppe_placement *ppe_result_placement(const struct ppe_result *result,
							 size_t index);

/* ---- Metrics ---- */

/* A metric on one type of core. A text that it lacks is NULL, but for the unit. */
struct ppe_metric {
	const char *name, *pmu, *unit;
	double scale;
	const char *formula, *threshold, *groups, *description, *long_description;
	const char *unavailable;     /* why this machine cannot have it; it then has no events */
	const char *missing_literal; /* without which it has no value */
	const size_t *events;	     /* their indexes in the result, in order */
	size_t event_count;
	const struct ppe_metric
		*parent; /* the nearest above it in the topdown tree that is wanted */
	size_t depth;	 /* how many are above it */
	bool is_split;	 /* its events on some PMU do not all count at once */
};

/* By core type, and then with each metric before those below it. NULL past the last. */
PPE_API const struct ppe_metric *ppe_result_metric(const struct ppe_result *result, size_t index);

/*
 * In the functions below, `counts` has a number for each of the plan's events. It is scaled up for
 * multiplexing, but not by ppe_event_scale(), and is NaN if the event was not counted.
 */

/* Scaled as perf prints it. False if it is not available. This allocates nothing. */
PPE_API bool ppe_metric_value(const struct ppe_metric *metric, const double *counts, double *value);

enum ppe_threshold {
	PPE_THRESHOLD_UNKNOWN, /* it has none, or something that decides it is not available */
	PPE_THRESHOLD_NOT_PASSED,
	PPE_THRESHOLD_PASSED, /* the vendor thinks that the metric deserves a look */
};

/* Whether the metric is past its threshold. This allocates nothing. */
PPE_API enum ppe_threshold ppe_metric_threshold(const struct ppe_metric *metric,
						const double *counts);
/*
 * Reads the counts of the plan's events from what perf stat printed, in any of its forms, or from
 * the JSON of `perf-parse-event count`. It reads `fd` to its end and keeps only sums. `name` is for
 * messages. *result has no events, and its text is the lines that its diagnostics are about.
 * Returns as ppe_resolve() does.
 */
PPE_API int ppe_counts_read(const struct ppe_result *plan, int fd, const char *name,
			    struct ppe_result **result, struct ppe_error *error);
/*
 * Fills `counts` from such a result. perf counts an event once in each group that has it, so give
 * the metric that is to be computed, to get the counts of its own group. It may be NULL.
 */
PPE_API int ppe_result_counts(const struct ppe_result *result, const struct ppe_metric *metric,
			      double *counts);
/* Both in one step, for output in memory and for no metric. *result has all of it as its text. */
PPE_API int ppe_counts_from_perf(const struct ppe_result *plan, const char *output, size_t length,
				 double *counts, struct ppe_result **result,
				 struct ppe_error *error);

struct ppe_metric_group {
	const char *name;
	const char *description; /* may be NULL */
	size_t metrics;		 /* how many of those listed are in it */
};

/*
 * The machine's metrics, as they are for whole CPUs, with no events. The pattern is for their names
 * and their groups. Of `plan_options`, only `definitions` and `literals` are used.
 */
PPE_API int ppe_list_metrics(struct ppe_machine *machine, const struct ppe_list_options *options,
			     const struct ppe_plan_options *plan_options,
			     struct ppe_result **result, struct ppe_error *error);
/* Of such a list, in name order. NULL past the last. */
PPE_API const struct ppe_metric_group *ppe_result_metric_group(const struct ppe_result *result,
							       size_t index);

/* ---- Searching by words ---- */

/* An event, a metric or a group of metrics that a search has found. */
struct ppe_search_row {
	/* For -e or -M. NULL in a row that says that nothing measures `quantity`. */
	const char *name;
	const struct ppe_event *event; /* NULL unless it is an event */
	const char *description;       /* may be NULL */
	const char *quantity;	       /* as in struct ppe_meaning; NULL if only words match */
	const char *caveat;	       /* NULL if it is exact; with no `name`, the reason */
	bool is_related;	       /* another quantity matches the words better */
	bool is_best;		       /* the first row, and its like on each other type of core */
};

/* ppe_list() and ppe_list_metrics() in one result, for options with a `search`. */
PPE_API int ppe_search(struct ppe_machine *machine, const struct ppe_list_options *options,
		       const struct ppe_plan_options *plan_options, struct ppe_result **result,
		       struct ppe_error *error);
/* Of any of those three, best first. NULL past the last. */
PPE_API const struct ppe_search_row *ppe_result_search_row(const struct ppe_result *result,
							   size_t index);

/* ---- Checking perf's command lines ---- */

struct ppe_perf_options {
	size_t size;
	/* These end with NULL, and may be NULL. */
	const char *const *literals; /* as in the options of a plan */
	/* The caller's long options, such as "--machine". One in `arguments` is -EINVAL. */
	const char *const *own_options;
	/*
	 * The perf to answer for: a release such as "6.1", or "linked" for one built with this
	 * library. If it is NULL, the answer assumes the release in perf's path, else
	 * `installed_version`, else the kernel's. The library never runs perf to ask.
	 */
	const char *version;
	const char *installed_version; /* may be NULL */
};

/*
 * Gives the events that a command of perf would finally open, with their verdicts. The result is
 * rejected if perf would stop. `arguments` end with NULL. They are the command's words, with or
 * without "perf" and the likes of sudo before it, or one string with the whole line. They add to
 * `options`. What changes perf's events and is not modelled gets a "not-judged" note. A subcommand
 * other than stat, record, top, mem record or c2c record is -EINVAL. The result's text has a line
 * for each event string. Returns as ppe_resolve().
 */
PPE_API int ppe_check_perf_command(struct ppe_machine *machine, const char *const *arguments,
				   const struct ppe_options *options,
				   const struct ppe_perf_options *perf_options,
				   struct ppe_result **result, struct ppe_error *error);
/* Whether they are such a command, with the word perf in it. */
PPE_API bool ppe_is_perf_command(const char *const *arguments);
/* The command with fixes that were tried in the same perf, quoted for a shell. NULL if it has none.
 */
PPE_API const char *ppe_result_command(const struct ppe_result *result);
/* As a placement's `share`, for a plan, a command or a result with PPE_DESCRIBE. Else NaN. */
PPE_API double ppe_result_share(const struct ppe_result *result, size_t index);
/* As a placement's `counter`, for the same results. Else empty. */
PPE_API const char *ppe_result_counter(const struct ppe_result *result, size_t index);

/* ---- Explaining calls of perf_event_open ---- */

/*
 * Says what the kernel makes of a group of the caller's own attrs, leader first. `pid`, `cpu` and
 * `flags` are the arguments of perf_event_open, and as there, an attr's `size` says how long it is.
 * If `error_number` is not 0, the last attr failed with that errno after the others had opened, and
 * its ppe_result_verdict() says why, or that the machine does not explain it. Otherwise the
 * diagnostics are predictions. The result has an event for each attr, and its text has a line for
 * each, which the fixes edit; a fix's `reason` says the same in words. Returns as ppe_resolve().
 */
PPE_API int ppe_explain_open(struct ppe_machine *machine,
			     const struct perf_event_attr *const *attrs, size_t count, int pid,
			     int cpu, unsigned long flags, int error_number,
			     struct ppe_result **result, struct ppe_error *error);

/*
 * Says whether this thread may map `buffers` ring buffers of `pages` pages of data each, on the
 * live machine. If not, it fails with -EPERM, and `error` names the limits and the largest size
 * that fits.
 */
PPE_API int ppe_check_mmap(struct ppe_machine *machine, uint64_t pages, size_t buffers,
			   struct ppe_error *error);

/*
 * A log is a perf.data, of which only the header is read, or a text: the output of strace,
 * `perf stat -vv`, `perf evlist -v` or `perf report --header`, an attr's fields, or an event string
 * of numbers. What is wrong inside it is reported when it is decoded. `name` is for messages.
 */
PPE_API int ppe_log_read(int fd, const char *name, struct ppe_log **log, struct ppe_error *error);
PPE_API int ppe_log_from_text(const char *text, struct ppe_log **log, struct ppe_error *error);
/* Releases the log, once the last result that was decoded from it has been freed. */
PPE_API void ppe_log_free(struct ppe_log *log);
/* For choosing a machine: the CPU that the log names or NULL, and its PMUs, NULL past the last. */
PPE_API const char *ppe_log_cpuid(const struct ppe_log *log);
PPE_API const char *ppe_log_pmu(const struct ppe_log *log, size_t index);

/*
 * Opens the machine that `options` name. If they name none, that is the host where the log may be
 * from it, and else a stand-in: the catalogue's machine for the log's CPU or its PMUs, or one with
 * only generic events. A stand-in's last notice says which, and it implies PPE_DECODE_STAND_IN.
 */
PPE_API int ppe_machine_open_for_log(const struct ppe_machine_options *options,
				     const struct ppe_log *log, struct ppe_machine **machine,
				     struct ppe_error *error);
/* Whether it was chosen so, and only resembles the log's machine. */
PPE_API bool ppe_machine_is_stand_in(const struct ppe_machine *machine);
/* What would give a stand-in more names of events: PPE_NEEDS_CPUID or _WHOLE_MACHINE. */
PPE_API enum ppe_need ppe_machine_need(const struct ppe_machine *machine);

__extension__ enum ppe_decode_flag {
	/*
	 * The machine only resembles the log's. Its PMU numbers, CPUs, tracepoints, kernel version
	 * and settings are not used.
	 */
	PPE_DECODE_STAND_IN = 1ULL << 53,
};

/*
 * Gives an event for each attr, as it stands and in the group that it was opened in, with its name
 * and with a verdict if it failed. The same call on several CPUs or tasks is one event. What the
 * log says of its machine wins over `machine`. The result keeps the log alive, and its text is the
 * log's; for a perf.data it has a line for each attr. Returns as ppe_resolve() does.
 */
PPE_API int ppe_decode_log(struct ppe_machine *machine, const struct ppe_log *log, uint64_t flags,
			   struct ppe_result **result, struct ppe_error *error);
/* ppe_log_from_text() and ppe_decode_log() in one step. */
PPE_API int ppe_decode(struct ppe_machine *machine, const char *text, struct ppe_result **result,
		       struct ppe_error *error);

enum ppe_answer { PPE_UNANSWERED, PPE_OPENED, PPE_FAILED };

/* What a log shows of the calls that one event stands for. */
struct ppe_calls {
	size_t count;
	enum ppe_answer answer;
	const char *error_name; /* as the log has it, if they failed */
	const char *name;	/* perf's for the event, or NULL */
	/* Of the attr's fields that the log leaves out, and that read as 0. It ends with NULL. */
	const char *const *unknown_fields;
	bool group_unknown; /* it is given as its own leader, and may have been a member */
	bool has_target;    /* the rest is set only if the log has this */
	int pid;	    /* of the first */
	size_t tasks;	    /* how many pids they have; 0 for whole CPUs or a cgroup */
	const char *cpus;   /* empty for any CPU */
};

/* NULL for an event that came from an event string. */
PPE_API const struct ppe_calls *ppe_event_calls(const struct ppe_event *event);

/* ---- Counting ---- */

struct ppe_counters;

/* A stand-in for the kernel. Each call returns what the system call does, or a negated errno. */
struct ppe_syscalls {
	size_t size;
	void *context;
	int (*open)(void *context, const struct perf_event_attr *attr, int pid, int cpu,
		    int group_fd, unsigned long flags);
	long (*read)(void *context, int fd, void *buffer, size_t size);
	int (*ioctl)(void *context, int fd, unsigned long request, unsigned long argument);
	int (*close)(void *context, int fd);
};

__extension__ enum ppe_open_flag {
	/* Count everything that runs on the CPUs, and not a task. */
	PPE_OPEN_SYSTEM_WIDE = 1ULL << 41,
	/* Count the task's future children too. */
	PPE_OPEN_INHERIT = 1ULL << 42,
	/* A task's events start when it next calls exec; the first enable starts only the rest. */
	PPE_OPEN_ON_EXEC = 1ULL << 43,
	/* Count system-wide the events that cannot follow a task, where they would fail. */
	PPE_OPEN_UNCORE_SYSTEM_WIDE = 1ULL << 44,
	/* A group that fails to open does not fail the others; its counts say why. */
	PPE_OPEN_KEEP_GOING = 1ULL << 45,
	/* Only learn the kernel's answer: each group is closed again. Implies keep-going. */
	PPE_OPEN_PROBE = 1ULL << 46,
	/* Open a task's events once for each CPU. The kernel maps no other inherited event. */
	PPE_OPEN_EACH_CPU = 1ULL << 47,
};

struct ppe_open_options {
	size_t size;
	uint64_t flags;
	int64_t pid;	  /* 0 is the calling thread */
	const char *cpus; /* such as "0-3"; NULL for all of each event's */
	/* NULL for the kernel, which needs the live machine. The struct is copied. */
	const struct ppe_syscalls *syscalls;
	/*
	 * Running processes to count in place of `pid`, with every thread that they have. Their
	 * later threads need PPE_OPEN_INHERIT.
	 */
	const int *processes;
	size_t process_count;
	/* The folder of a cgroup to count in place of a task, such as "/sys/fs/cgroup/web". */
	const char *cgroup;
};

struct ppe_count {
	uint64_t raw;	 /* summed over CPUs */
	double estimate; /* raw, scaled up for the time lost to multiplexing */
	/* Nanoseconds. Time that a task spent on other CPUs is in neither. */
	uint64_t time_enabled, time_running;
	int error_number;	 /* why the event is not open, or 0 */
	const char *failure;	 /* the same in words, or why it has no count; else NULL */
	unsigned int precise_ip; /* what :P settled on */
	bool system_wide;
	bool left_weak_group;
	/*
	 * Whether it ran. If not, the 0 in `raw` and `estimate` means nothing. With no error and no
	 * `time_enabled`, it had no chance to: its task never ran on its CPUs while it was enabled.
	 */
	bool counted;
	bool may_lack_threads; /* the processes kept starting them while it was being opened */
	/* A hardware event in a guest ran and read 0, as it does if the hypervisor filters it. */
	bool may_be_filtered;
};

/* The count of one written event: the sum over the PMUs that it became. */
struct ppe_total {
	const size_t *events; /* their indexes in the result */
	size_t event_count;
	double value; /* the sum of the estimates, each times ppe_event_scale() */
	uint64_t time_enabled, time_running;
	bool is_open; /* on some PMU */
	/*
	 * Whether `value` is whole. It is not if a part failed, or got no counter where the task
	 * ran.
	 */
	bool counted;
};

/* One event for one task or for all, on one CPU or on any. */
struct ppe_descriptor {
	size_t event;			    /* its index in the result */
	const struct perf_event_attr *attr; /* as it was opened, for reading its samples */
	int fd;
	int pid, cpu; /* -1 for all tasks or a cgroup, and for any CPU */
};

/*
 * Opens every event, disabled. On failure nothing stays open, and the error gives the kernel's
 * errno with the verdict that predicts it, if one does.
 * Of the tool events, duration_time is counted, and so are user_time and system_time when opened
 * system-wide. The others have an error in their counts.
 */
PPE_API int ppe_counters_open(const struct ppe_result *result,
			      const struct ppe_open_options *options,
			      struct ppe_counters **counters, struct ppe_error *error);
/* Start and stop the counting. The counts are kept. */
PPE_API int ppe_counters_enable(struct ppe_counters *counters);
PPE_API int ppe_counters_disable(struct ppe_counters *counters);
/*
 * Updates the counts to the totals so far. While a child forks or exits, it may wait a second or
 * two for the kernel. If a group still cannot be read, this fails, and the others have their
 * counts.
 */
PPE_API int ppe_counters_read(struct ppe_counters *counters);
/* Later reads give only what was counted after the latest one. */
PPE_API int ppe_counters_next_interval(struct ppe_counters *counters);
/* By the event's index in the result. NULL past the last. */
PPE_API const struct ppe_count *ppe_counters_count(const struct ppe_counters *counters,
						   size_t index);
/* In written order, from the latest counts. NULL past the last. */
PPE_API const struct ppe_total *ppe_counters_total(struct ppe_counters *counters, size_t index);
/* Gives user_time and system_time of a task, from wait4(), to later reads. Nanoseconds. */
PPE_API int ppe_counters_set_task_times(struct ppe_counters *counters, uint64_t user_time,
					uint64_t system_time);
/* Fills `counts` with the latest estimates, as ppe_metric_value() takes them. */
PPE_API int ppe_counters_estimates(const struct ppe_counters *counters, double *counts);
/* The descriptors of all events, threads and CPUs, to map or to poll. NULL past the last. */
PPE_API const struct ppe_descriptor *ppe_counters_descriptor(const struct ppe_counters *counters,
							     size_t index);
/* Closes every descriptor, and releases the counters. */
PPE_API void ppe_counters_close(struct ppe_counters *counters);
/*
 * The verdict that predicts the errno of opening this event, or NULL. Where several PMUs refuse one
 * written event alike, the result lists one diagnostic, and this gives each its own.
 */
PPE_API const struct ppe_diagnostic *ppe_result_verdict(const struct ppe_result *result,
							size_t index);

/* ---- Counting a region of code ---- */

struct ppe_region;

/* Each may be NULL. */
struct ppe_region_options {
	size_t size;
	struct ppe_machine *machine;		/* NULL opens the live one */
	const struct ppe_options *resolving;	/* for PPE_FOREIGN or an `attr_template`, say */
	const struct ppe_open_options *opening; /* NULL counts the calling thread */
};

/* What there is to know about the total of one name. */
struct ppe_name_status {
	const char *name, *unit;
	const char *failure; /* why it has no total, or NULL */
	const char *warning; /* why its total may not be what it seems, or NULL */
	double share; /* of the time, from 0 to 1. Below 1, the total is scaled up, an estimate. */
};

/*
 * Opens an event for each of `names`, stopped, and grouped as tightly as they fit. A name is one
 * event as perf spells it, such as "cycles:u". A name that does not resolve or open fails neither
 * the call nor the other names: its status says why.
 */
PPE_API int ppe_region_open(const char *const *names, size_t count,
			    const struct ppe_region_options *options, struct ppe_region **region,
			    struct ppe_error *error);
/* The totals grow between a start and a stop, and are kept until a reset. */
PPE_API int ppe_region_start(struct ppe_region *region);
PPE_API int ppe_region_stop(struct ppe_region *region);
/* Sets the totals to 0. A region that is counting goes on. */
PPE_API int ppe_region_reset(struct ppe_region *region);
/*
 * Gives `totals` a number for each name, in its unit and summed over the types of core. A name
 * whose status has a `failure` gets NaN, also if the call fails. The region need not be stopped.
 * This takes one system call for each group, and allocates nothing.
 */
PPE_API int ppe_region_read(struct ppe_region *region, double *totals);
/* By the name's index, as of the opening or the latest read. NULL past the last. */
PPE_API const struct ppe_name_status *ppe_region_status(const struct ppe_region *region,
							size_t index);
/* The planned events and all the diagnostics, with fixes. Its text has a line for each name. */
PPE_API const struct ppe_result *ppe_region_result(const struct ppe_region *region);
/* Closes every descriptor, and releases the region. */
PPE_API void ppe_region_close(struct ppe_region *region);

/* ---- Providers: PMUs and events that sysfs and the table do not hold ---- */

struct ppe_sink;

__extension__ enum ppe_provided_pmu_flag {
	/* Takes every event and PMU name that nothing else does, with any terms. For tests. */
	PPE_PROVIDED_CATCH_ALL = 1ULL << 55,
};

struct ppe_provided_pmu {
	size_t size;
	const char *name; /* a PMU that the machine already has is left as it is */
	uint64_t type;
	uint64_t kind; /* enum ppe_pmu_kind */
	uint64_t flags;
	const char *cpus; /* NULL for the online CPUs */
	/* Pairs of a field's name and its bits ("config:0-7"), ended by NULL. May be NULL. */
	const char *const *fields;
};

struct ppe_provided_event {
	size_t size;
	const char *name;
	const char *terms; /* as in sysfs: "event=0x3c,umask=1" */
	const char *unit;
	const char *description;
	double scale;	/* 0 means 1 */
	uint64_t flags; /* PPE_EVENT_PER_PACKAGE, _SNAPSHOT and _DEPRECATED */
};

/* Callbacks return 0 or a negative errno value. They must not call the machine, and may be NULL. */
struct ppe_provider {
	size_t size;
	void *context;
	/* Called once: pass each PMU to ppe_sink_add_pmu(). */
	int (*list_pmus)(void *context, struct ppe_sink *sink);
	/*
	 * Pass the PMU's event of this name, if any, to ppe_sink_add_event(); all its events if
	 * `name` is NULL. Asked after sysfs and the table, from any thread that uses the machine.
	 */
	int (*list_events)(void *context, const char *pmu, const char *name, struct ppe_sink *sink);
};

/* These copy what they are given. They fail with -EINVAL if it lacks a part or has another flag. */
PPE_API int ppe_sink_add_pmu(struct ppe_sink *sink, const struct ppe_provided_pmu *pmu);
PPE_API int ppe_sink_add_event(struct ppe_sink *sink, const struct ppe_provided_event *event);

#ifdef __cplusplus
}
#endif

#endif
