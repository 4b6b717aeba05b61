#include "metric/counts/lines.h"

#include "base/text.h"

#define DIGITS "0123456789"

enum { MOST_FIELDS = 24, LONGEST_LINE = 4096 };

struct fields {
	char *items[MOST_FIELDS];
	size_t count;
};

static bool is_digits(const char *text)
{
	return *text && !text[strspn(text, DIGITS)];
}

static bool is_value(const char *text)
{
	return ppe_after(text, "<not ") ||
	       (ppe_is_digit(*text) && !text[strspn(text, DIGITS ".,eE+-")]);
}

/* A spreadsheet may have put quotes round a field. */
static char *unquoted(char *text)
{
	size_t length = strlen(text = ppe_trim(text));

	if (length < 2 || *text != '"' || text[length - 1] != '"')
		return text;
	text[length - 1] = '\0';
	return ppe_trim(text + 1);
}

static bool is_timestamp(const char *text)
{
	enum { NANOSECOND_DIGITS = 9 };
	const char *fraction = text + strspn(text, DIGITS);

	return *fraction == '.' && is_digits(fraction + 1) &&
	       strlen(fraction + 1) == NANOSECOND_DIGITS;
}

/* After the name come a cgroup and a variance if they were asked for, the time, and its share. */
static void read_times(const struct fields *fields, size_t name, char separator,
		       struct ppe_count_line *line)
{
	size_t time = name + 1;

	while (time + 1 < fields->count &&
	       !(is_digits(fields->items[time]) && is_value(fields->items[time + 1])))
		time++;
	if (time + 1 >= fields->count)
		return;
	line->was_never_enabled =
		ppe_equal(fields->items[time], "0") && ppe_after(fields->items[time + 1], "100");
	line->has_decimal_comma = separator == ',' && is_digits(fields->items[time + 1]) &&
				  time + 2 < fields->count && is_digits(fields->items[time + 2]);
}

/* The fields are: what it is for, the value, the unit, the name, and more. */
static bool read_fields(struct ppe_arena *arena, const char *text, char separator,
			struct ppe_count_line *line)
{
	const char separators[] = { separator, '\0' };
	struct fields fields = { 0 };
	size_t at = 0;

	for (char *rest = ppe_strdup(arena, text); rest && fields.count < MOST_FIELDS;)
		fields.items[fields.count++] = unquoted(strsep(&rest, separators));
	while (at + 2 < fields.count &&
	       !(is_value(fields.items[at]) && !is_value(fields.items[at + 1]) &&
		 *fields.items[at + 2] && !is_value(fields.items[at + 2]) &&
		 !is_timestamp(fields.items[at])))
		at++;
	if (at + 2 >= fields.count)
		return false;
	line->value = fields.items[at];
	line->unit = fields.items[at + 1];
	line->name = fields.items[at + 2];
	line->before_value = at ? fields.items[at - 1] : "";
	line->is_of_interval = is_timestamp(fields.items[0]);
	line->place = at > line->is_of_interval ? fields.items[line->is_of_interval] : "";
	read_times(&fields, at + 2, separator, line);
	return true;
}

static bool read_csv(struct ppe_arena *arena, const char *text, struct ppe_count_line *line)
{
	/* The comma is last, because it may be a decimal one. */
	for (const char *separator = ";\t|,"; *separator; separator++)
		if (strchr(text, *separator) && read_fields(arena, text, *separator, line))
			return true;
	return false;
}

/* perf's objects are flat. They are not always JSON: a number may have a decimal comma. */
static const char *member_of(struct ppe_arena *arena, const char *object, const char *quoted_key)
{
	const char *at = strstr(object, quoted_key);

	if (!at)
		return "";
	at += strlen(quoted_key);
	at += strspn(at, " \t\r\n:");
	return *at == '"' ? ppe_strndup(arena, at + 1, strcspn(at + 1, "\"")) :
			    ppe_strndup(arena, at, strcspn(at, ",} \r\n"));
}

static bool read_object(struct ppe_arena *arena, const char *object, struct ppe_count_line *line)
{
	static const char *const places[] = { "\"cpu\"",    "\"thread\"",  "\"core\"",
					      "\"cache\"",  "\"cluster\"", "\"die\"",
					      "\"socket\"", "\"node\"" };

	line->value = member_of(arena, object, "\"counter-value\"");
	line->unit = member_of(arena, object, "\"unit\"");
	line->name = member_of(arena, object, "\"event\"");
	line->before_value = line->place = "";
	for (size_t i = 0; i < PPE_COUNT(places) && !*line->place; i++)
		line->place = member_of(arena, object, ppe_sprintf(arena, "%s :", places[i]));
	line->is_of_interval = *member_of(arena, object, "\"interval\"");
	line->was_never_enabled = ppe_equal(member_of(arena, object, "\"event-runtime\""), "0") &&
				  ppe_after(member_of(arena, object, "\"pcnt-running\""), "100");
	return *line->value && *line->name;
}

ppe_count_lines ppe_find_count_lines(struct ppe_job *job)
{
	struct ppe_arena *arena = job->call.arena;
	const size_t length = job->options.text_length;
	const char *text = job->text;
	ppe_count_lines lines = { 0 };

	for (size_t at = 0, end; at < length; at = end + 1) {
		struct ppe_count_line line = { 0 };
		const char *piece;
		bool is_object;

		at += strspn(text + at, " \r\n[");
		/* jq makes an array of the objects. */
		if (text[at] == ',' && text[at + 1 + strspn(text + at + 1, " ")] == '{')
			at += strcspn(text + at, "{");
		end = at + !!text[at];
		is_object = text[at] == '{' && text[end + strcspn(text + end, "{}")] == '}';
		end += strcspn(text + end, is_object ? "}" : "\r\n");
		if (end - at > LONGEST_LINE || text[at] == '#')
			continue;
		line.span = (struct ppe_span){ at, end };
		piece = ppe_job_text(job, line.span);
		if (is_object ? !read_object(arena, piece, &line) : !read_csv(arena, piece, &line))
			continue;
		/* In a file that is cut short, the last name may be the start of another. */
		if (end < length || !ppe_ends_with(piece, line.name))
			PPE_PUSH(arena, &lines, line);
	}
	return lines;
}
