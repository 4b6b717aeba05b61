/* The bytes of a perf.data, from a file or a pipe, in either byte order. */
#ifndef PPE_DECODE_PERF_DATA_SOURCE_H
#define PPE_DECODE_PERF_DATA_SOURCE_H

#include "decode/log.h"

enum { PPE_MAGIC_SIZE = 8 };

/* The first failure is reported. After it, nothing more is read and every number is 0. */
struct ppe_source_file {
	struct ppe_log *log;
	int fd;
	const char *name;
	int64_t start;	   /* of the data in the file, or -1 for a pipe */
	uint64_t position; /* in a pipe */
	bool big_endian;
};

/* Some bytes that have been read, and what is left of them. */
struct ppe_section {
	struct ppe_source_file *source;
	const char *what; /* "its list of groups" */
	const unsigned char *at;
	size_t left;
};

static inline bool ppe_source_is_sound(const struct ppe_source_file *source)
{
	return !source->log->report.errors;
}

void ppe_source_damaged(struct ppe_source_file *source, const char *format, ...) PPE_PRINTF(2, 3);
/* Fewer bytes than were asked for only at the end of the file. A failure to read is raised. */
size_t ppe_source_read(struct ppe_source_file *source, uint64_t offset, void *bytes, size_t size);
struct ppe_section ppe_read_section(struct ppe_source_file *source, uint64_t offset, uint64_t size,
				    const char *what);
/* NULL if the section is too short. */
const unsigned char *ppe_take_bytes(struct ppe_section *section, uint64_t size);
uint64_t ppe_take_number(struct ppe_section *section, unsigned int size);
/* Its padded length, and then the text. Never NULL. */
const char *ppe_take_string(struct ppe_section *section);

#endif
