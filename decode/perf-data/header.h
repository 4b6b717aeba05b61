/* Reads the header of a perf.data, in the form for a file or for a pipe, and none of its samples.
 */
#ifndef PPE_DECODE_PERF_DATA_HEADER_H
#define PPE_DECODE_PERF_DATA_HEADER_H

#include "decode/perf-data/source.h"

bool ppe_is_perf_data(const char magic[PPE_MAGIC_SIZE]);
/* The magic has been read from the source. */
void ppe_read_perf_data(struct ppe_source_file source, const char magic[PPE_MAGIC_SIZE]);

#endif
