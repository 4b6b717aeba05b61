#ifndef PPE_TESTS_FUZZ_COMMON_H
#define PPE_TESTS_FUZZ_COMMON_H

#include "perf-parse-event.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* One of several fixtures, opened once. */
struct ppe_machine *some_fixture(uint8_t choice);
/* A path that reads as these bytes, until the next call. */
const char *as_file(const uint8_t *data, size_t size);
/* Calls every accessor, checks what they promise, and frees the result. */
void examine(int status, struct ppe_result *result);
/* Resolves, lists and decodes on a machine that may be nonsense, if it opens. */
void exercise(const struct ppe_machine_options *options);
/* `choice` picks the machine, and whether it only stands in. */
void decode_and_free(struct ppe_log *log, uint8_t choice);
/* The first byte is that choice, and the rest is the text. */
void decode_with_reader(void (*read_text)(struct ppe_log *), const uint8_t *data, size_t size);

#endif
