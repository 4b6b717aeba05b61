/* Messages, formatted text, and output that is safe for a terminal. */
#include "cli/cli.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

void *must(void *allocation)
{
	if (!allocation) {
		fputs(PROGRAM ": out of memory\n", stderr);
		exit(EXIT_TROUBLE);
	}
	return allocation;
}

__attribute__((format(printf, 1, 0))) static char *vformat_text(const char *format,
								va_list arguments)
{
	char *text;

	return must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = vformat_text(format, arguments);
	va_end(arguments);
	return text;
}

void extend_text(char **text, const char *format, ...)
{
	char *start = *text, *end;
	va_list arguments;

	va_start(arguments, format);
	end = vformat_text(format, arguments);
	va_end(arguments);
	*text = format_text("%s%s", start ? start : "", end);
	free(start);
	free(end);
}

char *escaped(const char *text, uint64_t flags)
{
	size_t size = ppe_escape(text, flags, NULL, 0) + 1;
	char *copy = must(malloc(size));

	ppe_escape(text, flags, copy, size);
	return copy;
}

__attribute__((format(printf, 2, 0))) static int vsay(FILE *stream, const char *format,
						      va_list arguments)
{
	char *text = vformat_text(format, arguments), *safe;
	size_t length = strlen(text);
	bool ends_line = *format && format[strlen(format) - 1] == '\n';
	int printed;

	text[length - ends_line] = '\0';
	safe = escaped(text, 0);
	printed = fprintf(stream, "%s%s", safe, ends_line ? "\n" : "");
	free(safe);
	free(text);
	return printed;
}

int say(FILE *stream, const char *format, ...)
{
	va_list arguments;
	int printed;

	va_start(arguments, format);
	printed = vsay(stream, format, arguments);
	va_end(arguments);
	return printed;
}

void complain_with(const char *format, va_list arguments)
{
	fflush(stdout);
	fputs(PROGRAM ": ", stderr);
	vsay(stderr, format, arguments);
	fputc('\n', stderr);
}

void complain(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	complain_with(format, arguments);
	va_end(arguments);
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	complain_with(format, arguments);
	va_end(arguments);
	_exit(EXIT_TROUBLE);
}

int terminal_width(FILE *stream)
{
	struct winsize size;

	return !ioctl(fileno(stream), TIOCGWINSZ, &size) && size.ws_col >= 40 ? size.ws_col : 80;
}

bool wants_colour(FILE *stream)
{
	const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb")) &&
	       isatty(fileno(stream));
}

void set_style(FILE *stream, const char *style)
{
	static int coloured = -1;

	if (coloured < 0)
		coloured = wants_colour(stdout);
	if (coloured && stream == stdout)
		fprintf(stream, "\033[%sm", style);
}

void say_wrapped(FILE *stream, int column, int indent, const char *text)
{
	static int width;
	char *wrapped;

	if (!width)
		width = terminal_width(stream);
	ppe_wrap(text, column, indent, width, &wrapped);
	fputs(must(wrapped), stream);
	free(wrapped);
}
