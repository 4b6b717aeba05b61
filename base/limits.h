/* Bounds on input. docs/limits.md lists them. */
#ifndef PPE_BASE_LIMITS_H
#define PPE_BASE_LIMITS_H

enum {
	PPE_MAX_TEXT_BYTES = 8 << 20,
	PPE_MAX_LOG_BYTES = 128 << 20,
	PPE_MAX_LOG_MEMORY = 208 << 20, /* to read and to explain one, so that 256 MiB suffice */
	PPE_MAX_EVENTS = 1000000,
	PPE_MAX_DIAGNOSTICS = 200000,
	PPE_MAX_TERMS = 1024,
	PPE_MAX_METRIC_VALUES = 512, /* the depth of the stack that computes one metric */
	PPE_MAX_METRIC_STEPS = 4000000,
	PPE_MAX_COUNTED_EVENTS = 32768,	 /* in one interval of perf's output */
	PPE_MAX_COUNTED_PLACES = 180000, /* pairs of a counted event and a CPU or a thread */
	PPE_MAX_CPUS = 16384,
	PPE_MAX_SNAPSHOT_BYTES = 64 << 20,
	PPE_MAX_FILES = 2000000,
	PPE_MAX_PMUS = 65536,
	PPE_MAX_FILE_BYTES = 64 << 10,
};

#endif
