/* Where `count` prints: standard error, or the file of -o. */
#ifndef PPE_CLI_COUNT_OUTPUT_H
#define PPE_CLI_COUNT_OUTPUT_H

#include "cli/options.h"

#include <stdio.h>

struct count_output {
	const char *path; /* NULL for standard error */
	FILE *stream;
	bool is_new;	/* opening made the file */
	bool is_shared; /* with standard output or standard error, so it is never emptied */
};

/* Exits if -o names something that this run reads. */
void refuse_input_as_output(const struct settings *settings, const struct ppe_machine *machine);
bool prints_to_stderr(const struct settings *settings);
/* For the JSON that says why nothing was counted, which must not replace a file's counts. */
FILE *stream_for_failure(const struct settings *settings);
/* The file keeps what it holds until empty_output(). */
struct count_output open_output(const struct settings *settings);
void empty_output(const struct count_output *output);
/* Exits if something could not be written to the file. */
void close_output(const struct count_output *output);

#endif
