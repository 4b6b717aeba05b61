/*
 * Reads the counts in JSON as its bytes arrive: the flat objects of `perf stat -j`, and the
 * `counts` of `perf-parse-event count --json`. perf's are not always JSON, as a number may have a
 * decimal comma, so this follows only brackets and `"key" : value`.
 */
#include "base/limits.h"
#include "decode/counts/counts.h"

#include <math.h>
#include <stdio.h>

enum { LONGEST_VALUE = 512, DEEPEST = 8 };

/* Where an object or an array stands in the output of `count --json`. */
enum role { TOP, COUNTS, COUNT, PARTS, PART, ELSEWHERE };

enum member {
	TIME,
	PLACE,
	NAME,
	UNIT,
	CGROUP,
	METRIC,
	VALUE,
	RUN_TIME,
	RUN_SHARE,
	SCALE,
	PMU,
	ENABLED,
	ERROR,
	EXIT_STATUS,
	MEMBER_COUNT
};

static const struct {
	enum role role;
	enum member member;
	const char *key;
} keys[] = {
	{ TOP, TIME, "interval" },
	{ TOP, PLACE, "cpu" },
	{ TOP, PLACE, "thread" },
	{ TOP, PLACE, "core" },
	{ TOP, PLACE, "cache" },
	{ TOP, PLACE, "cluster" },
	{ TOP, PLACE, "die" },
	{ TOP, PLACE, "socket" },
	{ TOP, PLACE, "node" },
	{ TOP, NAME, "event" },
	{ TOP, UNIT, "unit" },
	{ TOP, CGROUP, "cgroup" },
	{ TOP, METRIC, "metric-unit" },
	{ TOP, VALUE, "counter-value" },
	{ TOP, RUN_TIME, "event-runtime" },
	{ TOP, RUN_SHARE, "pcnt-running" },
	{ TOP, EXIT_STATUS, "exit_status" },
	{ COUNT, NAME, "name" },
	{ COUNT, UNIT, "unit" },
	{ COUNT, SCALE, "scale" },
	{ PART, PMU, "pmu" },
	{ PART, VALUE, "value" },
	{ PART, ENABLED, "time_enabled" },
	{ PART, RUN_TIME, "time_running" },
	{ PART, ERROR, "error" },
};

/* What one PMU counted of an event of ours. */
struct part {
	char pmu[LONGEST_VALUE / 4];
	double value, run_time;
	bool was_enabled;
};

struct ppe_json_counts {
	struct ppe_arena *arena;
	ppe_line_taker *take;
	void *context;
	size_t depth, length, answers;
	enum role roles[DEEPEST];
	bool in_string, is_escaped, has_key;
	char token[LONGEST_VALUE], key[LONGEST_VALUE];
	char members[MEMBER_COUNT][LONGEST_VALUE];
	PPE_VECTOR(struct part) parts;
};

struct ppe_json_counts *ppe_json_counts_new(struct ppe_arena *arena, ppe_line_taker *take,
					    void *context)
{
	struct ppe_json_counts *json = PPE_NEW(arena, struct ppe_json_counts);

	json->arena = arena;
	json->take = take;
	json->context = context;
	return json;
}

static void forget_members(struct ppe_json_counts *json, enum role role)
{
	for (size_t i = 0; i < PPE_COUNT(keys); i++)
		if (keys[i].role == role)
			*json->members[keys[i].member] = '\0';
}

bool ppe_json_counts_start_line(struct ppe_json_counts *json, const char *start)
{
	const char *text = ppe_skip_quoting(start, "|"), *inside = text + strspn(text, "[{ ");
	bool opens = (*text == '{' || *text == '[') && (!*inside || *inside == '"');

	/*
	 * perf leaves some objects open. One that starts with a key on its line is never a part of
	 * another.
	 */
	if ((*text == '{' && *inside == '"' && json->depth &&
	     json->roles[json->depth < DEEPEST ? json->depth - 1 : 0] == TOP) ||
	    (!strchr("\"{}[],", *text) && text[strspn(text, "0123456789, ")]))
		json->depth = 0;
	json->in_string = json->is_escaped = false;
	return json->depth || opens;
}

static enum role current_role(const struct ppe_json_counts *json)
{
	return json->depth && json->depth <= DEEPEST ? json->roles[json->depth - 1] : ELSEWHERE;
}

static void end_value(struct ppe_json_counts *json)
{
	json->token[json->length] = '\0';
	for (size_t i = 0; json->has_key && i < PPE_COUNT(keys); i++)
		if (keys[i].role == current_role(json) && ppe_equal(keys[i].key, json->key))
			memcpy(json->members[keys[i].member], json->token, json->length + 1);
	json->has_key = false;
}

static double number_in(const struct ppe_json_counts *json, enum member member)
{
	double value;

	return ppe_scan_real(json->members[member], &value) ? value : NAN;
}

static void end_perf_object(struct ppe_json_counts *json)
{
	struct ppe_count_line line = ppe_empty_count_line();

	line.metric = ppe_metric_in_unit(json->members[METRIC]);
	line.kind = *line.metric ? PPE_LINE_METRIC : PPE_LINE_OTHER;
	if (*json->members[NAME] && *json->members[VALUE]) {
		line.kind = PPE_LINE_COUNT;
		line.time = json->members[TIME];
		line.place = json->members[PLACE];
		line.name = json->members[NAME];
		line.unit = json->members[UNIT];
		line.cgroup = json->members[CGROUP];
		line.run_time = number_in(json, RUN_TIME);
		line.run_share = number_in(json, RUN_SHARE);
		line.was_never_enabled = line.run_time == 0 && line.run_share == 100 &&
					 ppe_equal(json->members[VALUE], "<not counted>");
		ppe_read_count(&line, json->members[VALUE], PPE_STYLE_UNGROUPED);
	}
	/* What follows our last answer is of another run. */
	if (*json->members[EXIT_STATUS])
		line.kind = PPE_LINE_HEADER;
	json->take(json->context, &line);
	forget_members(json, TOP);
}

/* A software event has a part in the group of each type of core, and those add up. */
static void end_part(struct ppe_json_counts *json)
{
	struct part *last = json->parts.count ? &json->parts.items[json->parts.count - 1] : NULL;
	struct part part = { .value = number_in(json, VALUE),
			     .run_time = number_in(json, RUN_TIME) };

	snprintf(part.pmu, sizeof(part.pmu), "%.*s", (int)sizeof(part.pmu) - 1, json->members[PMU]);
	part.was_enabled =
		!isnan(part.value) || number_in(json, ENABLED) != 0 || *json->members[ERROR];
	if (!last || !ppe_equal(last->pmu, part.pmu)) {
		if (json->parts.count < PPE_MAX_PMUS)
			PPE_PUSH(json->arena, &json->parts, part);
	} else if (!last->was_enabled) {
		*last = part;
	} else if (part.was_enabled) {
		last->value += part.value;
	}
	forget_members(json, PART);
}

/* The members may come in any order, so the answer's number stands for its interval. */
static void end_count(struct ppe_json_counts *json)
{
	struct ppe_count_line line = ppe_empty_count_line();
	char time[24];

	snprintf(time, sizeof(time), "%zu", json->answers);
	line.kind = PPE_LINE_COUNT;
	line.time = time;
	line.name = json->members[NAME];
	line.unit = json->members[UNIT];
	line.scale = number_in(json, SCALE) > 0 ? number_in(json, SCALE) : 1;
	for (size_t i = 0; i < json->parts.count; i++) {
		line.pmu = json->parts.items[i].pmu;
		line.value = json->parts.items[i].value;
		line.run_time = json->parts.items[i].run_time;
		line.was_never_enabled = !json->parts.items[i].was_enabled;
		json->take(json->context, &line);
	}
	json->parts.count = 0;
	forget_members(json, COUNT);
}

static enum role role_of(const struct ppe_json_counts *json, char bracket)
{
	enum role outer = current_role(json);

	if (bracket == '[' && json->has_key && outer == TOP && ppe_equal(json->key, "counts"))
		return COUNTS;
	if (bracket == '[' && json->has_key && outer == COUNT && ppe_equal(json->key, "pmus"))
		return PARTS;
	if (bracket == '{' && (outer == COUNTS || outer == PARTS))
		return outer + 1;
	/* jq makes an array of the objects. */
	return bracket == '{' && (!json->depth || (json->depth == 1 && outer == ELSEWHERE)) ?
		       TOP :
		       ELSEWHERE;
}

static void open_bracket(struct ppe_json_counts *json, char bracket)
{
	enum role role = role_of(json, bracket);

	if (role == TOP) {
		json->answers++;
		json->parts.count = 0;
		forget_members(json, TOP);
	}
	if (json->depth < DEEPEST)
		json->roles[json->depth] = role;
	json->depth++;
	json->has_key = false;
}

static void close_bracket(struct ppe_json_counts *json)
{
	if (current_role(json) == TOP)
		end_perf_object(json);
	else if (current_role(json) == COUNT)
		end_count(json);
	else if (current_role(json) == PART)
		end_part(json);
	json->depth -= json->depth > 0;
}

static void add_to_token(struct ppe_json_counts *json, char byte)
{
	if (json->length + 1 < LONGEST_VALUE)
		json->token[json->length++] = byte;
}

static void feed_string(struct ppe_json_counts *json, char byte)
{
	bool was_escaped = json->is_escaped;

	json->is_escaped = !was_escaped && byte == '\\';
	if (was_escaped || (byte != '"' && byte != '\\')) {
		add_to_token(json, byte);
	} else if (byte == '"') {
		json->in_string = false;
		end_value(json);
	}
}

void ppe_json_counts_feed(struct ppe_json_counts *json, char byte)
{
	if (json->in_string) {
		feed_string(json, byte);
	} else if (byte == '"') {
		json->in_string = true;
		json->length = 0;
	} else if (byte == ':') {
		memcpy(json->key, json->token, json->length);
		json->key[json->length] = '\0';
		json->has_key = true;
		json->length = 0;
	} else if (byte == '{' || byte == '[') {
		open_bracket(json, byte);
	} else if (byte == ',' || byte == '}' || byte == ']') {
		end_value(json);
		if (byte != ',')
			close_bracket(json);
	} else if (json->has_key && !ppe_is_space(byte)) {
		add_to_token(json, byte);
	}
}
