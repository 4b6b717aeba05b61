/* Collects the files that describe a machine. */
#ifndef PPE_SYSFS_CAPTURE_H
#define PPE_SYSFS_CAPTURE_H

#include "base/report.h"
#include "sysfs/reader.h"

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
void ppe_capture_rest(struct ppe_capture *capture);
/* Warns of what could not be read. */
void ppe_capture_report_gaps(const struct ppe_capture *capture, struct ppe_report *report);

#endif
