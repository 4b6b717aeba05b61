/*
 * The fields of -x, and the words of the table, are:
 *
 *     [time] [place [CPUs]] value unit name [cgroup] [variance] run-time share [metric unit]
 *
 * The table leaves out an empty unit and the run time, and has the share last.
 */
#include "decode/counts/counts.h"

#include <math.h>
#include <stdio.h>

#define DIGITS "0123456789"

enum { MOST_FIELDS = 48, MOST_FIELDS_BEFORE_VALUE = 6 };

struct fields {
	char *items[MOST_FIELDS];
	size_t count;
};

struct ppe_count_line ppe_empty_count_line(void)
{
	return (struct ppe_count_line){ .time = "",
					.place = "",
					.name = "",
					.pmu = "",
					.unit = "",
					.cgroup = "",
					.metric = "",
					.number = "",
					.value = NAN };
}

static bool is_digits(const char *text)
{
	return *text && !text[strspn(text, DIGITS)];
}

/* The length of a thousands separator that is never a decimal mark, or 0. */
static size_t plain_separator_at(const char *text)
{
	/* No-break, narrow no-break and thin spaces, the Swiss apostrophe, and Latin-1's space. */
	static const char *const separators[] = { " ",	    "'",      "\u00a0", "\u202f",
						  "\u2009", "\u2019", "\xa0" };

	for (size_t i = 0; i < PPE_COUNT(separators); i++)
		if (ppe_after(text, separators[i]))
			return strlen(separators[i]);
	return 0;
}

static bool is_number(const char *text)
{
	if (!ppe_is_digit(*text))
		return false;
	for (size_t length; *text; text += length)
		if (!(length = strspn(text, DIGITS ".,eE+")) &&
		    !(length = plain_separator_at(text)))
			return *text == '-' && ppe_lower(text[-1]) == 'e' && is_digits(text + 1);
	return true;
}

static bool is_value(const char *text)
{
	return ppe_after(text, "<not ") || is_number(text);
}

enum mark { DECIMAL_MARK, THOUSANDS_MARK, AMBIGUOUS_MARK };

/* What the last '.' or ',' of a number is. */
static enum mark meaning_of(const char *number, const char *mark, bool has_unit,
			    enum ppe_number_style style)
{
	const size_t before = mark - number, after = strspn(mark + 1, DIGITS);

	if (memchr(number, *mark, before))
		return THOUSANDS_MARK;
	if (style == PPE_STYLE_UNGROUPED || after != 3 || mark[1 + after] || before > 3 ||
	    *number == '0')
		return DECIMAL_MARK;
	if (style == PPE_STYLE_TABLE || (style && (char)style != *mark))
		return THOUSANDS_MARK;
	/* perf never prints three decimals, so a spreadsheet did. A count has no fraction. */
	if (has_unit)
		return style ? DECIMAL_MARK : AMBIGUOUS_MARK;
	return style || ppe_equal(mark + 1, "000") ? AMBIGUOUS_MARK : THOUSANDS_MARK;
}

/* NaN if a separator is not followed by a group of digits. */
static double value_of(const char *text, const char *decimal_mark)
{
	char plain[64];
	size_t length = 0;
	const char *end;
	double value;

	while (*text && length + 1 < sizeof(plain)) {
		size_t skipped = text == decimal_mark ? 0 :
				 strchr(".,", *text)  ? 1 :
							plain_separator_at(text);

		/* Indian groups have two digits. */
		if (skipped && strspn(text + skipped, DIGITS) < 2)
			return NAN;
		if (!skipped)
			plain[length++] = (char)(text == decimal_mark ? '.' : *text);
		text += skipped ? skipped : 1;
	}
	plain[length] = '\0';
	end = ppe_scan_real(plain, &value);
	return !*text && end && !*end && value >= 0 ? value : NAN;
}

static const char *last_mark(const char *text)
{
	const char *mark = NULL;

	for (; (text = strpbrk(text, ".,")); text++)
		mark = text;
	return mark;
}

static double ungrouped_value(const char *text)
{
	return value_of(text, last_mark(text));
}

void ppe_read_count(struct ppe_count_line *line, const char *text, enum ppe_number_style style)
{
	const char *mark = last_mark(text);
	enum mark meaning = mark ? meaning_of(text, mark, *line->unit, style) : THOUSANDS_MARK;

	line->number = text;
	line->value = NAN;
	if (*text == '<')
		return;
	line->value = value_of(text, meaning == DECIMAL_MARK ? mark : NULL);
	if (meaning == AMBIGUOUS_MARK)
		line->problem =
			"is ambiguous: its mark may stand before thousands or before decimals";
	else if (isnan(line->value) || (*text == '0' && ppe_is_digit(text[1])))
		line->problem = "is not a count";
	if (line->problem)
		line->value = NAN;
}

/* A core, a cache, a die, a socket or a node. perf follows it with the number of its CPUs. */
static bool is_aggregate_place(const char *place)
{
	return (*place == 'S' || *place == 'N') && ppe_is_digit(place[1]) &&
	       !place[strspn(place, DIGITS "SNDCLI-")];
}

bool ppe_is_thread_place(const char *place)
{
	const char *dash = strrchr(place, '-');

	return dash && is_digits(dash + 1);
}

static bool is_place(const char *text)
{
	return (ppe_after(text, "CPU") && is_digits(text + 3)) || is_aggregate_place(text) ||
	       ppe_is_thread_place(text);
}

const char *ppe_metric_in_unit(char *text)
{
	char *word;

	text[strcspn(text, "([")] = '\0';
	text = ppe_trim(text);
	word = strrchr(text, ' ');
	return word ? word + 1 : text;
}

/* Makes one field of the one at `at` and the next. They lie in order in one buffer. */
static void join(struct fields *fields, size_t at, char between)
{
	char *end = fields->items[at] + strlen(fields->items[at]);

	*end = between;
	memmove(end + 1, fields->items[at + 1], strlen(fields->items[at + 1]) + 1);
	fields->count--;
	memmove(fields->items + at + 1, fields->items + at + 2,
		(fields->count - at - 1) * sizeof(char *));
}

/* A thread's name may hold the separator. Returns whether there is a place at `at`. */
static bool find_place(struct fields *fields, size_t at, size_t end, char separator)
{
	size_t last = at;

	if (at >= end || is_value(fields->items[at]) || is_place(fields->items[at]))
		return at < end && is_place(fields->items[at]);
	while (last < end && !ppe_is_thread_place(fields->items[last]))
		last++;
	for (size_t i = at; last < end && i < last; i++)
		join(fields, at, separator);
	return last < end;
}

/* ---- perf stat -x ---- */

/* A spreadsheet may have put quotes round a field. */
static void split_fields(const char *text, char separator, char *room, struct fields *fields)
{
	for (fields->count = 0; text && fields->count < MOST_FIELDS;
	     text = *text ? text + 1 : NULL) {
		char *start = room;

		for (bool is_quoted = false; *text && (is_quoted || *text != separator); text++) {
			if (*text == '"')
				is_quoted = !is_quoted;
			else
				*room++ = *text;
		}
		*room++ = '\0';
		fields->items[fields->count++] = ppe_trim(start);
	}
}

static bool has_value_at(const struct fields *fields, size_t at)
{
	const char *unit = fields->items[at + 1], *name = fields->items[at + 2];

	return is_value(fields->items[at]) && !ppe_is_digit(*unit) && !strpbrk(unit, " <") &&
	       !is_place(unit) && *name && !is_value(name);
}

/* "1.0,a,b-12,5,,cycles" is of the thread "a,b". */
static bool is_time_and_thread(const struct fields *fields, size_t at)
{
	return !at && fields->count > 5 && ppe_is_thread_place(fields->items[2]) &&
	       has_value_at(fields, 3);
}

static bool has_open_slash(const char *name)
{
	const char *slash = strchr(name, '/');

	return slash && !strchr(slash + 1, '/');
}

/* perf does not quote the commas between an event's terms. */
static void join_terms(struct fields *fields, size_t name)
{
	size_t last = name + 1;

	while (last < fields->count && !strchr(fields->items[last], '/') &&
	       !ppe_is_digit(*fields->items[last]))
		last++;
	if (has_open_slash(fields->items[name]) && last < fields->count &&
	    !ppe_is_digit(*fields->items[last]))
		for (; last > name; last--)
			join(fields, name, ',');
}

/* Reads what follows the name, and returns the decimal mark that the share shows. */
static enum ppe_number_style read_times(struct fields *fields, size_t at, char separator,
					struct ppe_count_line *line)
{
	const char *mark;

	if (at < fields->count && !ppe_is_digit(*fields->items[at]))
		line->cgroup = fields->items[at++];
	/* The variance, in one field or, with a decimal comma, in two. */
	for (size_t i = at; i < at + 2 && i < fields->count; i++)
		if (ppe_is_digit(*fields->items[i]) && ppe_ends_with(fields->items[i], "%"))
			at = i + 1;
	if (at + 1 >= fields->count || !is_number(fields->items[at]) ||
	    !is_number(fields->items[at + 1]))
		return PPE_STYLE_UNKNOWN;
	/* After the share's two decimals come a metric's value and unit, or nothing. */
	if (separator == ',' && at + 2 < fields->count && is_digits(fields->items[at + 1]) &&
	    is_digits(fields->items[at + 2]) && strlen(fields->items[at + 2]) == 2 &&
	    (at + 3 == fields->count || !*fields->items[at + 3] ||
	     strchr(DIGITS "-", *fields->items[at + 3])))
		join(fields, at + 1, ',');
	line->run_time = value_of(fields->items[at], NULL);
	line->run_share = ungrouped_value(fields->items[at + 1]);
	line->was_never_enabled = line->run_time == 0 && line->run_share == 100;
	if (at + 3 < fields->count)
		line->metric = ppe_metric_in_unit(fields->items[fields->count - 1]);
	mark = last_mark(fields->items[at + 1]);
	return mark ? (enum ppe_number_style) * mark : PPE_STYLE_UNKNOWN;
}

/* Returns false if something else stands before the value, which is at `end`. */
static bool read_time_and_place(struct fields *fields, size_t end, char separator,
				bool may_be_split, struct ppe_count_line *line)
{
	const size_t from_value = fields->count - end;
	size_t at = 0;

	if (end && is_number(fields->items[0]) &&
	    !(may_be_split && end == 1 && is_digits(fields->items[0])))
		line->time = fields->items[at++];
	else if (end && ppe_equal(fields->items[0], "summary"))
		at++;
	if (find_place(fields, at, end, separator))
		line->place = fields->items[at++];
	end = fields->count - from_value;
	at += at < end && is_aggregate_place(line->place) && is_digits(fields->items[at]);
	if (may_be_split && at + 1 == end && is_digits(fields->items[at]))
		join(fields, --end, ',');
	line->number = fields->items[end];
	return at == end;
}

static bool read_fields(struct fields *fields, char separator, bool is_whole,
			struct ppe_count_line *line)
{
	enum ppe_number_style style;
	size_t at = 0;

	while (at + 2 < fields->count && at <= MOST_FIELDS_BEFORE_VALUE &&
	       (!has_value_at(fields, at) || is_time_and_thread(fields, at)))
		at++;
	if (at + 2 >= fields->count || at > MOST_FIELDS_BEFORE_VALUE)
		return false;
	if (separator == ',')
		join_terms(fields, at + 2);
	/* In a file that is cut short, the last name may be the start of another. */
	if (!is_whole && at + 3 == fields->count)
		return false;
	line->unit = fields->items[at + 1];
	line->name = fields->items[at + 2];
	style = read_times(fields, at + 3, separator, line);
	if (!read_time_and_place(fields, at, separator,
				 separator == ',' && style == PPE_STYLE_DECIMAL_COMMA &&
					 strlen(fields->items[at]) == 2,
				 line))
		return false;
	line->kind = PPE_LINE_COUNT;
	line->was_never_enabled &= ppe_equal(line->number, "<not counted>");
	if (!style && last_mark(line->time))
		style = (enum ppe_number_style) * last_mark(line->time);
	ppe_read_count(line, line->number, style);
	return true;
}

/* Such a line has no value, unit or name. */
static bool is_metric_line(const struct fields *fields)
{
	for (size_t i = 0; i + 4 < fields->count && i <= MOST_FIELDS_BEFORE_VALUE; i++)
		if (!*fields->items[i] && !*fields->items[i + 1] && !*fields->items[i + 2])
			return true;
	return false;
}

static bool read_csv(const char *text, bool is_whole, char *room, struct ppe_count_line *line)
{
	struct fields fields;

	/* The comma is last, because it may be a decimal one. */
	for (const char *separator = ";\t|,"; *separator; separator++) {
		if (!strchr(text, *separator))
			continue;
		split_fields(text, *separator, room, &fields);
		if (read_fields(&fields, *separator, is_whole, line))
			return true;
		*line = ppe_empty_count_line();
		if (is_metric_line(&fields) && !strchr(text, '#')) {
			line->kind = PPE_LINE_METRIC;
			line->metric = ppe_metric_in_unit(fields.items[fields.count - 1]);
			return true;
		}
	}
	return false;
}

/* ---- The table ---- */

static void split_words(char *text, struct fields *words)
{
	words->count = 0;
	for (char *word; words->count < MOST_FIELDS && (word = strsep(&text, " \t"));)
		if (*word)
			words->items[words->count++] = word;
}

static bool follows_one_space(const struct fields *words, size_t at)
{
	return words->items[at] == words->items[at - 1] + strlen(words->items[at - 1]) + 1;
}

static bool is_timestamp(const char *text)
{
	enum { NANOSECOND_DIGITS = 9 };
	const char *fraction = text + strspn(text, DIGITS);

	return *fraction == '.' && is_digits(fraction + 1) &&
	       strlen(fraction + 1) == NANOSECOND_DIGITS;
}

/* "0.1 seconds time elapsed", with "+- 0.001" after the number if perf ran several times. */
static bool read_footer(const struct fields *words, struct ppe_count_line *line)
{
	static const char *const names[][2] = { { "time", "duration_time" },
						{ "user", "user_time" },
						{ "sys", "system_time" } };
	const size_t at = words->count > 1 && ppe_equal(words->items[1], "+-") ? 3 : 1;

	if (at + 1 >= words->count || !is_number(words->items[0]) ||
	    !ppe_equal(words->items[at], "seconds"))
		return false;
	for (size_t i = 0; i < PPE_COUNT(names); i++) {
		if (ppe_equal(words->items[at + 1], names[i][0])) {
			line->kind = PPE_LINE_FOOTER;
			line->name = names[i][1];
			line->value = ungrouped_value(words->items[0]) * 1e9;
		}
	}
	return true;
}

/* The end of a line may have "(50.00%)". It has none if the event ran whenever it was enabled. */
static double share_in(char *text)
{
	char *bracket = strrchr(text, '('), *end = bracket ? strstr(bracket, "%)") : NULL;

	if (!end || !ppe_is_digit(bracket[1]))
		return 100;
	*end = *bracket = '\0';
	return ungrouped_value(bracket + 1);
}

static void read_words(struct fields *words, struct ppe_count_line *line)
{
	size_t at = 0;

	if (words->count && is_timestamp(words->items[0]))
		line->time = words->items[at++];
	if (find_place(words, at, words->count, ' '))
		line->place = words->items[at++];
	if (is_aggregate_place(line->place) && at + 1 < words->count &&
	    is_digits(words->items[at]) &&
	    (is_number(words->items[at + 1]) || *words->items[at + 1] == '<'))
		at++;
	/* Some locales put a plain space between thousands. */
	while (at + 1 < words->count && follows_one_space(words, at + 1) &&
	       (ppe_equal(words->items[at], "<not") ||
		(is_number(words->items[at + 1]) && strspn(words->items[at + 1], DIGITS) == 3)))
		join(words, at, ' ');
	if (at + 1 >= words->count || !is_value(words->items[at]))
		return;
	line->number = words->items[at++];
	if (at + 1 < words->count && follows_one_space(words, at) &&
	    !strchr("[(", *words->items[at + 1]))
		line->unit = words->items[at++];
	if (at + 1 < words->count && *words->items[at + 1] == '[')
		join(words, at, ' ');
	line->name = words->items[at++];
	if (at < words->count && *words->items[at] != '(')
		line->cgroup = words->items[at];
	line->kind = PPE_LINE_COUNT;
	line->was_never_enabled =
		line->run_share == 100 && ppe_equal(line->number, "<not counted>");
	ppe_read_count(line, line->number, PPE_STYLE_TABLE);
}

static void read_table_line(char *text, struct ppe_count_line *line)
{
	struct fields words;
	char *comment;

	line->is_of_table = true;
	line->run_share = share_in(text);
	comment = strchr(text, '#');
	if (comment) {
		*comment = '\0';
		line->kind = PPE_LINE_METRIC;
		line->metric = ppe_metric_in_unit(comment + 1);
	}
	split_words(text, &words);
	if (!read_footer(&words, line))
		read_words(&words, line);
}

struct ppe_count_line ppe_read_text_line(const char *text, bool is_whole, char *room)
{
	struct ppe_count_line line = ppe_empty_count_line();

	/* With one of these for perf's -x, a line may start with an empty field. */
	text = ppe_skip_quoting(text, "|\t");
	if (ppe_after(text, "# started on ") || ppe_after(text, "Performance counter stats")) {
		line.kind = PPE_LINE_HEADER;
		line.is_of_table = *text != '#';
	} else if (!read_csv(text, is_whole, room, &line)) {
		read_table_line(memcpy(room, text, strlen(text) + 1), &line);
	}
	return line;
}
