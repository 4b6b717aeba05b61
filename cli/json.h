/* JSON values, through jansson. */
#ifndef PPE_CLI_JSON_H
#define PPE_CLI_JSON_H

#include "cli/program.h"

#include <jansson.h>
#include <stdio.h>

json_t *json_text(const char *text);
json_t *json_hex(uint64_t value);
/* null for what JSON cannot hold, such as a NaN. */
json_t *json_number(double value);
void json_put(json_t *object, const char *key, json_t *value);
void json_add(json_t *array, json_t *value);
/* Prints the value and releases it. */
void print_json(FILE *stream, json_t *value);
/* As print_json() of json_text(), without a copy of a text that may be a whole log. */
void print_json_text(FILE *stream, const char *text);

#endif
