/* Prints a diagnostic as a compiler would. */
#include "print/print.h"

/* Bytes shown on either side of what matters, at most. */
enum { INDENT = 4, USUAL_WIDTH = 80, NARROWEST = 40, WIDEST = 500, NEAR = 2 * WIDEST };

struct page {
	struct ppe_buffer out;
	struct ppe_render_options options;
	const char *text;
	const struct ppe_diag *diag;
	const struct ppe_diagnostic *diagnostic;
};

/* A piece of one line, and the part of it that matters. All three are safe to print. */
struct excerpt {
	const char *before, *middle, *after;
};

static size_t columns_of(const char *text)
{
	size_t columns = 0;

	for (; *text; text++)
		columns += (*text & 0xc0) != 0x80;
	return columns;
}

static const char *skip_columns(const char *text, size_t columns)
{
	for (; *text && (columns || (*text & 0xc0) == 0x80); text++)
		columns -= (*text & 0xc0) != 0x80;
	return text;
}

static void paint(struct page *page, const char *colour, const char *text)
{
	if (page->options.colour)
		ppe_appendf(&page->out, "\033[%sm%s\033[0m", colour, text);
	else
		ppe_append(&page->out, text);
}

static void wrap(struct page *page, size_t column, size_t indent, const char *text)
{
	ppe_append_wrapped(&page->out, text, column, indent, page->options.width);
}

static const char *printable(struct page *page, const char *text, size_t length)
{
	char *copy = ppe_strndup(page->out.arena, text, length);

	for (char *c = copy; *c; c++)
		if (ppe_is_space(*c))
			*c = ' ';
	return ppe_escaped(page->out.arena, copy);
}

static struct excerpt excerpt_of(struct page *page, size_t start, size_t end)
{
	const char *text = page->text;
	size_t from = start, to = end;

	while (from && text[from - 1] != '\n' && text[from - 1] != '\r' && start - from < NEAR)
		from--;
	while (text[to] && !strchr("\r\n", text[to]) && to - end < NEAR)
		to++;
	while (to > end && text[to - 1] == ' ')
		to--;
	return (struct excerpt){ printable(page, text + from, start - from),
				 printable(page, text + start,
					   end - start < NEAR ? end - start : NEAR),
				 printable(page, text + end, to - end) };
}

static const char *keep_start(struct page *page, const char *text, size_t columns)
{
	if (columns_of(text) <= columns)
		return text;
	return ppe_sprintf(page->out.arena, "%.*s...",
			   (int)(skip_columns(text, columns - 3) - text), text);
}

/* Cuts the excerpt down to `room` columns, keeping what matters and a little on each side. */
static void fit(struct page *page, struct excerpt *excerpt, size_t room)
{
	enum { CONTEXT = 12 };
	size_t before = columns_of(excerpt->before), after = columns_of(excerpt->after), allowed;

	excerpt->middle = keep_start(page, excerpt->middle,
				     room - (before < CONTEXT ? before : CONTEXT) -
					     (after < CONTEXT ? after : CONTEXT));
	room -= columns_of(excerpt->middle);
	if (before + after <= room)
		return;
	allowed = after < room / 2 ? room - after : room / 2;
	if (before > allowed)
		excerpt->before = ppe_sprintf(page->out.arena, "...%s",
					      skip_columns(excerpt->before, before - allowed + 3));
	excerpt->after = keep_start(page, excerpt->after, room - columns_of(excerpt->before));
}

static void underline(struct page *page, const char *colour)
{
	struct excerpt excerpt = excerpt_of(page, page->diagnostic->start, page->diagnostic->end);
	struct ppe_buffer marks = { .arena = page->out.arena };

	if (!page->diagnostic->end &&
	    (page->diagnostic->severity != PPE_ERROR || page->diag->code == PPE_CODE_PERF_STOPS ||
	     page->diag->code == PPE_CODE_PERMISSION || page->diag->code == PPE_CODE_FILTERED_OUT))
		return;
	if (!*excerpt.before && !*excerpt.middle && !*excerpt.after)
		return;
	fit(page, &excerpt, page->options.width - INDENT - 1);
	ppe_appendf(&page->out, "%*s%s%s%s\n%*s", INDENT, "", excerpt.before, excerpt.middle,
		    excerpt.after, (int)(INDENT + columns_of(excerpt.before)), "");
	ppe_append(&marks, "^");
	while (marks.length < columns_of(excerpt.middle))
		ppe_append(&marks, "~");
	paint(page, colour, marks.data);
	ppe_append(&page->out, "\n");
}

static void show_fix(struct page *page, const struct ppe_fix *fix, bool first)
{
	enum { MARGIN = sizeof("  try: ") - 1 };
	struct excerpt excerpt = excerpt_of(page, fix->start, fix->end);
	size_t room = page->options.width - MARGIN;

	/* The new text is shown whole, or it could not be copied. */
	excerpt.middle = printable(page, fix->text, strlen(fix->text));
	if (room < columns_of(excerpt.middle) + NARROWEST / 2 + 4)
		room = columns_of(excerpt.middle) + NARROWEST / 2 + 4;
	fit(page, &excerpt, room);
	paint(page, "1", first ? "  try: " : "   or: ");
	ppe_append(&page->out, excerpt.before);
	paint(page, "32", excerpt.middle);
	ppe_appendf(&page->out, "%s\n", excerpt.after);
	if (fix->reason) {
		ppe_appendf(&page->out, "%*s", MARGIN + 2, "");
		wrap(page, MARGIN + 2, MARGIN + 2,
		     ppe_sprintf(page->out.arena, "(%s)", fix->reason));
	}
}

static const char *location(struct page *page)
{
	if (!page->options.file)
		return "";
	return ppe_sprintf(
		page->out.arena, "%s:%llu:%llu: ", ppe_escaped(page->out.arena, page->options.file),
		(unsigned long long)page->options.line, (unsigned long long)page->options.column);
}

static void render(struct page *page)
{
	static const char *const words[] = { "error", "warning", "note" };
	static const char *const colours[] = { "1;31", "1;33", "1;36" };
	const struct ppe_diagnostic *diagnostic = page->diagnostic;
	const char *errno_name = ppe_name_of_errno(diagnostic->error_number);
	const char *where = location(page);

	paint(page, "1", where);
	paint(page, colours[diagnostic->severity], words[diagnostic->severity]);
	ppe_append(&page->out, ": ");
	wrap(page, columns_of(where) + strlen(words[diagnostic->severity]) + 2, 2,
	     ppe_sprintf(page->out.arena, "%s [%s%s%s]", diagnostic->message, diagnostic->code,
			 errno_name ? ", " : "", errno_name ? errno_name : ""));
	underline(page, colours[diagnostic->severity]);
	for (const struct ppe_fix_link *link = page->diag->fixes; link; link = link->next)
		show_fix(page, &link->fix, link == page->diag->fixes);
	if (diagnostic->help) {
		paint(page, "1", "  help: ");
		wrap(page, strlen("  help: "), strlen("  help: "), diagnostic->help);
	}
}

const char *ppe_render(struct ppe_arena *arena, const char *text, const struct ppe_diag *diag,
		       struct ppe_render_options options)
{
	struct page page = { .out.arena = arena,
			     .options = options,
			     .text = text,
			     .diag = diag,
			     .diagnostic = &diag->public };
	uint64_t width = options.width ? options.width : USUAL_WIDTH;

	page.options.width = width < NARROWEST ? NARROWEST : width > WIDEST ? WIDEST : width;
	render(&page);
	return page.out.data;
}
