/* Gets the machine and the event text that the options name. */
#ifndef PPE_CLI_INPUT_H
#define PPE_CLI_INPUT_H

#include "cli/options.h"

struct ppe_machine *open_machine(const struct settings *settings, size_t index);
/* With the table and the CPU that the options give. A NULL path is the host. */
struct ppe_machine *open_machine_at(const struct settings *settings, const char *path);
struct ppe_options resolve_options(const struct settings *settings);
/* The event text of the command line or of --from. `options` gains the flags that it needs. */
char *event_text(const struct settings *settings, struct ppe_options *options);
/* A whole file as UTF-8; "-" is standard input. */
char *read_text_file(const char *path, size_t *length);
/* Exits if `status` is negative, and else returns it. */
int or_die(int status, const struct ppe_error *error);

#endif
