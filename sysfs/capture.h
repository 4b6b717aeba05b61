/* Captures a machine. */
#ifndef PPE_SYSFS_CAPTURE_H
#define PPE_SYSFS_CAPTURE_H

#include "base/report.h"
#include "sysfs/reader.h"

/* ---- capture.c ---- */

/*
 * It prints the files that a capture has, so change the two together. The boot log stands in for
 * what a capture measures.
 */
#define PPE_PASTE_COMMAND                                                                                                                         \
	"grep -H ^ /sys/bus/event_source/devices/*/{type,cpus,cpumask,alias,identifier,{caps,format,events}/*,interface/{sockets,coresperchip}} " \
	"/sys/devices/system/cpu/{online,possible,present,smt/*,cpu[0-9]*/{regs/identification/midr_el1,"                                         \
	"topology/{physical_package_id,die_id,core_id,thread_siblings_list}}} "                                                                   \
	"/sys/kernel/tracing/events/*/*/id /proc/sys/kernel/{osrelease,nmi_watchdog,perf_event_*} 2>&1; "                                         \
	"grep -sHEm8 '^(processor|# processors|vendor_id|cpu|cpu family|model|model name|stepping|flags|bogomips|"                                \
	"revision|isa|mvendorid|marchid|mimpid|Manufacturer|Type|Model|CPU-MF)[[:space:]]*:' "                                                    \
	"/proc/{cpuinfo,sysinfo,service_levels}; "                                                                                                \
	"dmesg 2>/dev/null | grep -E 'PMU driver|counters detected| [.]{3} (generic|fixed|event|global)'; "                                       \
	"echo \"/proc/sys/kernel/arch:$(uname -m)\""

struct ppe_captured {
	enum ppe_area area;
	const char *path;
	struct ppe_file file;
};

struct ppe_capture {
	struct ppe_arena *arena;
	const struct ppe_reader *reader;
	PPE_VECTOR(struct ppe_captured) files;
};

/* A file that does not exist is left out; one that cannot be read is kept with its error. */
void ppe_capture_pmu(struct ppe_capture *capture, const char *name);
/* `path` is in PPE_MEASURED. */
void ppe_capture_measured(struct ppe_capture *capture, const char *path, const char *text);
void ppe_capture_rest(struct ppe_capture *capture);
/* Warns of what could not be read. */
void ppe_capture_report_gaps(const struct ppe_capture *capture, struct ppe_report *report);

const char *ppe_capture_as_snapshot(const struct ppe_capture *capture);
void ppe_capture_as_directory(const struct ppe_capture *capture, const char *path);

#endif
