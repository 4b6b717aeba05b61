#include "cli/diagnostics.h"

#include "cli/terminal.h"

#include <stdlib.h>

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
