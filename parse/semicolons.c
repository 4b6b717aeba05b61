#include "parse/semicolons.h"

#include "base/text.h"

static bool starts_comment(const struct ppe_parser *parser, char c)
{
	return c == '#' && parser->flags & PPE_COMMENTS;
}

/* The end of the comment, the quoted word or else the one character at `at`. */
static size_t past_text(const struct ppe_parser *parser, const char *copy, size_t at)
{
	size_t length;

	if (starts_comment(parser, copy[at]))
		return at + strcspn(copy + at, "\r\n");
	length = copy[at] == '\'' ? strcspn(copy + at + 1, "'\n") : 0;
	return length && copy[at + 1 + length] == '\'' ? at + length + 2 : at + 1;
}

/* Makes one line of the events before the semicolon at `end`. Returns where the first starts. */
static size_t join_lines(const struct ppe_parser *parser, char *copy, size_t start, size_t end)
{
	size_t first = end, line_break = 0;
	char latest = ',';

	for (size_t at = start, next; at < end; at = next) {
		next = past_text(parser, copy, at);
		if (starts_comment(parser, copy[at])) {
			memset(copy + at, ' ', next - at);
		} else if (copy[at] == '\r' || copy[at] == '\n') {
			line_break = at;
			copy[at] = ' ';
		} else if (!ppe_is_space(copy[at])) {
			if (line_break && latest != ',' && copy[at] != ',')
				copy[line_break] = ',';
			line_break = 0;
			latest = copy[at];
			first = first < at ? first : at;
		}
	}
	return first;
}

/* Where the brace at `open` is closed, or 0 if a semicolon or another group comes first. */
static size_t closing_brace(const struct ppe_parser *parser, const char *copy, size_t open)
{
	for (size_t at = open + 1; at < parser->length && copy[at] != '{' && copy[at] != ';';
	     at = past_text(parser, copy, at))
		if (copy[at] == '}')
			return at;
	return 0;
}

/* In a file, a group may have a line for each member, with or without a comma at its end. */
static void join_lines_in_braces(const struct ppe_parser *parser, char *copy)
{
	for (size_t at = 0; at < parser->length; at = past_text(parser, copy, at)) {
		size_t close = copy[at] == '{' ? closing_brace(parser, copy, at) : 0, last = close;
		bool ends_on_own_line = false;

		if (!close)
			continue;
		for (size_t i = close; i > at && ppe_is_space(copy[i - 1]); i--)
			ends_on_own_line |= copy[i - 1] == '\n' || copy[i - 1] == '\r';
		join_lines(parser, copy, at + 1, close);
		while (ppe_is_space(copy[--last]))
			continue;
		if (ends_on_own_line && copy[last] == ',')
			copy[last] = ' ';
	}
}

void ppe_mark_semicolon_groups(struct ppe_parser *parser, char *copy)
{
	/* On a line that has braces, they say what the groups are. */
	bool has_braces = false;

	join_lines_in_braces(parser, copy);
	for (size_t at = 0, start = 0, next; at < parser->length; at = next) {
		size_t first;

		next = past_text(parser, copy, at);
		has_braces |= copy[at] == '{' || copy[at] == '}';
		if (copy[at] != ';' && !(has_braces && (copy[at] == '\r' || copy[at] == '\n')))
			continue;
		first = has_braces ? at : join_lines(parser, copy, start, at);
		copy[at] = first < at ? '}' : '\n';
		if (first < at)
			PPE_PUSH(parser->arena, &parser->unwritten_braces,
				 ((struct ppe_span){ start, first }));
		start = at + 1;
		has_braces = false;
	}
}
