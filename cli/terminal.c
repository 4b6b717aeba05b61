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
	clear_progress();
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

static int ask_width(FILE *stream)
{
	enum { NARROWEST = 40, USUAL = 80, WIDEST = 1000 };
	const char *given_width = getenv("COLUMNS");
	struct winsize size;
	long width = given_width ? strtol(given_width, NULL, 10) : 0;

	if (!ioctl(fileno(stream), TIOCGWINSZ, &size) && size.ws_col)
		width = size.ws_col;
	return width >= NARROWEST && width <= WIDEST ? (int)width : USUAL;
}

int terminal_width(FILE *stream)
{
	static int widths[2];
	int *width = &widths[stream == stdout];

	return *width ? *width : (*width = ask_width(stream));
}

static bool takes_sequences(FILE *stream)
{
	const char *terminal = getenv("TERM");

	return !(terminal && !strcmp(terminal, "dumb")) && isatty(fileno(stream));
}

bool wants_colour(FILE *stream)
{
	const char *refusal = getenv("NO_COLOR");

	if (given.colour && strcmp(given.colour, "auto") != 0)
		return !strcmp(given.colour, "always");
	return !(refusal && *refusal) && takes_sequences(stream);
}

void set_style(FILE *stream, const char *style)
{
	static FILE *latest;
	static bool is_coloured;

	if (stream != latest)
		is_coloured = wants_colour(latest = stream);
	if (is_coloured)
		fprintf(stream, "\033[%sm", style);
}

void say_in(const char *style, const char *text)
{
	if (style)
		set_style(stdout, style);
	say(stdout, "%s", text);
	if (style)
		set_style(stdout, "0");
}

void say_wrapped(FILE *stream, int column, int indent, const char *text)
{
	char *wrapped;

	ppe_wrap(text, column, indent, terminal_width(stream), &wrapped);
	fputs(must(wrapped), stream);
	free(wrapped);
}

void print_line(int indent, char *text)
{
	printf("%*s", indent, "");
	say_wrapped(stdout, indent, indent + 2, text);
	free(text);
}

static bool shows_progress;

void show_progress(size_t done, size_t total)
{
	enum { STEP = 50 };

	if (done && done % STEP == 0 && takes_sequences(stderr)) {
		fprintf(stderr, "\r%zu of %zu machines\033[K", done, total);
		shows_progress = true;
	}
}

void clear_progress(void)
{
	if (shows_progress)
		fputs("\r\033[K", stderr);
	shows_progress = false;
}
