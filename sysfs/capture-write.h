/* Writes a capture as a snapshot or as a directory. */
#ifndef PPE_SYSFS_CAPTURE_WRITE_H
#define PPE_SYSFS_CAPTURE_WRITE_H

#include "sysfs/capture.h"

const char *ppe_capture_as_snapshot(const struct ppe_capture *capture);
void ppe_capture_as_directory(const struct ppe_capture *capture, const char *path);

#endif
