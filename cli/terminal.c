/* Output for people. Nothing that came from a machine or a user is printed raw. */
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

__attribute__((format(printf, 1, 0))) static void vcomplain(const char *format, va_list arguments)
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
	vcomplain(format, arguments);
	va_end(arguments);
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vcomplain(format, arguments);
	va_end(arguments);
	_exit(EXIT_TROUBLE);
}

void usage_error(const struct settings *settings, const char *format, ...)
{
	const char *name = settings->command->name;
	va_list arguments;

	va_start(arguments, format);
	vcomplain(format, arguments);
	va_end(arguments);
	fprintf(stderr, "Try '" PROGRAM "%s%s --help'.\n", name ? " " : "", name ? name : "");
	_exit(EXIT_TROUBLE);
}

int terminal_width(FILE *stream)
{
	struct winsize size;

	return !ioctl(fileno(stream), TIOCGWINSZ, &size) && size.ws_col >= 40 ? size.ws_col : 80;
}

static bool wants_colour(FILE *stream)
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

/* How much of a word to put on one line. A list of CPUs may break; a name must stay whole. */
static int piece_length(const char *word, int room)
{
	int length = (int)strlen(word);

	for (int at = room; length > room && at > 1; at--)
		if (word[at - 1] == ',' && isdigit((unsigned char)word[at - 2]) &&
		    !word[at + strspn(word + at, "0123456789,-")])
			return at;
	return length;
}

void say_wrapped(FILE *stream, int column, int indent, const char *text)
{
	static int width;
	char *safe = escaped(text, 0), *rest = NULL;
	bool first = true;

	if (!width)
		width = terminal_width(stream);
	for (const char *word = strtok_r(safe, " ", &rest); word;
	     word = strtok_r(NULL, " ", &rest)) {
		if (column + !first + (int)strlen(word) > width && column > indent) {
			fprintf(stream, "\n%*s", indent, "");
			column = indent;
			first = true;
		}
		for (int length; word[length = piece_length(word, width - column)];
		     word += length) {
			fprintf(stream, "%.*s\n%*s", length, word, indent, "");
			column = indent;
		}
		column += fprintf(stream, "%s%s", first ? "" : " ", word);
		first = false;
	}
	fputc('\n', stream);
	free(safe);
}

void advance_to(struct line_counter *counter, size_t offset)
{
	for (; counter->offset < offset; counter->offset++) {
		char c = counter->text[counter->offset];
		bool ends_line =
			c == '\n' || (c == '\r' && counter->text[counter->offset + 1] != '\n');

		counter->line += ends_line;
		counter->column = ends_line ? 0 : counter->column + ((c & 0xc0) != 0x80);
	}
}

const char *advice_for(const struct ppe_diagnostic *diagnostic)
{
	switch (ppe_diagnostic_need(diagnostic)) {
	case PPE_NEEDS_TABLE:
		return "tools/bootstrap.sh makes one, as does gen-events.py KERNEL_TREE -o TABLE for --events TABLE";
	case PPE_NEEDS_CPUID:
		return "--cpuid ID gives it too";
	default:
		return NULL;
	}
}

void print_diagnostic(const struct settings *settings, const struct ppe_result *result,
		      const struct ppe_diagnostic *diagnostic, struct line_counter *counter)
{
	struct ppe_render_options options = {
		.size = sizeof(options),
		.width = terminal_width(stderr),
		.colour = wants_colour(stderr),
		.file = settings->from,
	};
	char *text;

	advance_to(counter, diagnostic->start);
	options.line = counter->line + 1;
	options.column = counter->column + 1;

	fflush(stdout);
	ppe_diagnostic_render(result, diagnostic, &options, &text);
	fputs(must(text), stderr);
	free(text);
	if (advice_for(diagnostic)) {
		int indent = fprintf(stderr, "  help: ");

		say_wrapped(stderr, indent, indent, advice_for(diagnostic));
	}
}

void print_diagnostics(const struct settings *settings, const struct ppe_result *result)
{
	struct line_counter counter = { .text = ppe_result_text(result) };
	const struct ppe_diagnostic *diagnostic;

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		print_diagnostic(settings, result, diagnostic, &counter);
}

int finish_command(const struct settings *settings, struct ppe_machine *machine,
		   struct ppe_result *result, json_t *more)
{
	int status = ppe_result_ok(result) ? EXIT_RESOLVED : EXIT_REJECTED;

	if (settings->json) {
		print_result_json(settings, result, more);
		putchar('\n');
	} else {
		print_diagnostics(settings, result);
	}
	ppe_result_free(result);
	ppe_machine_close(machine);
	return status;
}
