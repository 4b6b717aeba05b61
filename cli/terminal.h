/* Output for people. Nothing that came from a machine or a user is printed raw. */
#ifndef PPE_CLI_TERMINAL_H
#define PPE_CLI_TERMINAL_H

#include "cli/program.h"

#include <stdarg.h>
#include <stdio.h>

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void complain_with(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
void *must(void *allocation);
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Adds to the end of *text, which came from malloc or is NULL. */
void extend_text(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *escaped(const char *text, uint64_t flags);
/* printf with the whole result made safe for a terminal, but for line breaks in `format`. */
int say(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Prints `text` from `column` on, breaking lines at spaces, and ends the line. */
void say_wrapped(FILE *stream, int column, int indent, const char *text);
int terminal_width(FILE *stream);
void set_style(FILE *stream, const char *style);
bool wants_colour(FILE *stream);

#endif
