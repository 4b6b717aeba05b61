/* Reads the output of `perf evlist -v` and of `perf report --header`. */
#include "base/text.h"
#include "decode/read/read.h"

static const struct ppe_log_format evlist_format = {
	.writer = "perf",
	.between_fields = ", ",
	.before_value = ": ",
	.how_to_see_all = "give decode the perf.data itself",
};

/* A name may have colons, and terms that look like fields. */
static bool pass_name(struct ppe_scan *scan)
{
	while (ppe_scan_past(scan, ": ")) {
		struct ppe_scan ahead = *scan;
		int64_t number;

		if ((ppe_scan_literal(&ahead, "type:") || ppe_scan_literal(&ahead, "size:")) &&
		    ppe_scan_integer(&ahead, &number))
			return true;
	}
	return false;
}

static void read_evlist_line(struct ppe_scan *scan)
{
	struct ppe_log *log = scan->log;
	struct ppe_logged_attr *attr;
	struct ppe_logged_call *call;
	struct ppe_scan start;
	const char *colon;

	ppe_scan_margin(scan);
	start = *scan;
	if (!pass_name(scan))
		return;
	colon = memrchr(start.at, ':', scan->at - start.at);
	/* A name has no blank, so what is before one is a prefix of the line. */
	for (const char *at = start.at; at + 1 < colon; at++)
		if (*at == ' ' || *at == '\t')
			start.at = at + 1;
	attr = ppe_start_attr(&start, &evlist_format);
	attr->name = ppe_strndup(&log->arena, start.at, colon - start.at);
	if (!ppe_read_line_of_fields(scan, attr, ":"))
		return;
	ppe_log_take_pmu_names(log, attr, true);
	call = ppe_log_add_call(log, attr);
	call->answer = PPE_OPENED;
	call->group_unknown = true;
}

void ppe_read_perf_evlist(struct ppe_log *log)
{
	struct ppe_scan scan = { .log = log, .at = log->text };

	do
		read_evlist_line(&scan);
	while (ppe_scan_next_line(&scan));
}

static const struct ppe_log_format format = {
	.writer = "perf",
	.between_fields = ", ",
	.before_value = " = ",
	.how_to_see_all = "give decode the perf.data itself",
};

struct group_line {
	char *text;
	struct ppe_span span;
};

struct header {
	struct ppe_scan scan;
	PPE_VECTOR(struct ppe_logged_call *) events;
	PPE_VECTOR(struct group_line) groups;
	int64_t online_cpus, present_cpus;
};

/* A name may have commas of its own, but no blank after them. */
static const char *read_name(struct ppe_scan *scan)
{
	const char *start;

	ppe_scan_blanks(scan);
	for (start = scan->at; *scan->at && !strchr("\r\n", *scan->at); scan->at++) {
		struct ppe_scan ahead = *scan;

		if (*scan->at == ',' &&
		    (ppe_is_space(scan->at[1]) || ppe_scan_literal(&ahead, ", ")))
			break;
	}
	return ppe_strndup(&scan->log->arena, start, scan->at - start);
}

static void pass_ids(struct ppe_scan *scan)
{
	int64_t id;

	if (!ppe_scan_literal(scan, "id") || !ppe_scan_literal(scan, "=") ||
	    !ppe_scan_literal(scan, "{"))
		return;
	while (ppe_scan_integer(scan, &id) && ppe_scan_literal(scan, ","))
		continue;
	ppe_scan_literal(scan, "}");
	ppe_scan_literal(scan, ",");
}

static void read_event(struct header *header, const struct ppe_scan *line)
{
	struct ppe_logged_attr *attr = ppe_start_attr(line, &format);
	struct ppe_scan scan = header->scan;
	struct ppe_log *log = scan.log;
	struct ppe_logged_call *call;
	bool is_usable;

	scan.joins_lines = true;
	attr->name = read_name(&scan);
	while (ppe_scan_literal(&scan, ","))
		continue;
	pass_ids(&scan);
	is_usable = ppe_read_line_of_fields(&scan, attr, "=");
	header->scan.at = scan.at;
	if (!is_usable)
		return;
	ppe_log_take_pmu_names(log, attr, true);
	call = ppe_log_add_call(log, attr);
	call->answer = PPE_OPENED;
	PPE_PUSH(&log->arena, &header->events, call);
}

static void read_mappings(struct ppe_scan *scan)
{
	struct ppe_scan ahead = *scan;
	int64_t type;

	ahead.joins_lines = true;
	do {
		const char *name = ppe_scan_text(&ahead, " =");

		if (!ppe_scan_literal(&ahead, "=") || !ppe_scan_integer(&ahead, &type) ||
		    type < 0 || type > UINT32_MAX)
			return;
		ppe_log_name_pmu(scan->log, name, type, PPE_BY_MAPPING);
		scan->at = ahead.at;
	} while (ppe_scan_literal(&ahead, ","));
	scan->log->maps_every_pmu = true;
}

static void read_capabilities(struct ppe_scan *scan, const char *pmu)
{
	do {
		const char *name = ppe_scan_text(scan, "=,");

		if (ppe_scan_literal(scan, "="))
			ppe_log_set_pmu_file(scan->log, pmu, "caps", name,
					     ppe_scan_text(scan, ","));
	} while (ppe_scan_literal(scan, ","));
}

static void read_line(struct header *header)
{
	struct ppe_scan *scan = &header->scan, line;
	struct ppe_log *log = scan->log;
	struct ppe_span span;
	char *key;

	ppe_scan_margin(scan);
	line = *scan;
	if (!ppe_scan_literal(scan, "#") && !ppe_scan_past(scan, "# "))
		return;
	key = ppe_scan_text(scan, ":");
	if (!ppe_scan_literal(scan, ":"))
		return;
	span = (struct ppe_span){ ppe_scan_offset(&line), ppe_line_end(scan->at) - log->text };
	if (ppe_equal(key, "event") && ppe_scan_literal(scan, "name ="))
		read_event(header, &line);
	else if (ppe_equal(key, "group"))
		PPE_PUSH(&log->arena, &header->groups,
			 ((struct group_line){ ppe_scan_text(scan, ""), span }));
	else if (ppe_equal(key, "pmu mappings"))
		read_mappings(scan);
	else if (ppe_equal(key, "cpuid"))
		ppe_log_set_cpuid(log, ppe_scan_text(scan, ""), span);
	else if (ppe_equal(key, "os release") || ppe_equal(key, "arch"))
		ppe_log_set_kernel_file(log, *key == 'a' ? "arch" : "osrelease",
					ppe_scan_text(scan, ""));
	else if (ppe_equal(key, "nrcpus online") || ppe_equal(key, "nrcpus avail"))
		ppe_scan_integer(scan, ppe_ends_with(key, "online") ? &header->online_cpus :
								      &header->present_cpus);
	else if (ppe_ends_with(key, " pmu capabilities"))
		read_capabilities(scan, strsep(&key, " "));
	else if (ppe_ends_with(key, " cpu list"))
		ppe_log_set_pmu_file(log, strsep(&key, " "), NULL, "cpus", ppe_scan_text(scan, ""));
}

/* How many events from `first` on have the names in "a,b}". 0 if they have others. */
static size_t count_members(const struct header *header, size_t first, const char *names)
{
	for (size_t i = first; i < header->events.count; i++) {
		names = ppe_after(names, header->events.items[i]->attr->name);
		if (names && ppe_equal(names, "}"))
			return i + 1 - first;
		if (!names || *names++ != ',')
			break;
	}
	return 0;
}

/* The same names may stand outside the group too, but there each event is opened disabled. */
static size_t find_leader(const struct header *header, size_t from, const char *names)
{
	size_t found = header->events.count;

	for (size_t i = from; i < header->events.count; i++) {
		if (count_members(header, i, names) < 2)
			continue;
		if (!header->events.items[i + 1]->attr->attr.disabled)
			return i;
		found = found < i ? found : i;
	}
	return found;
}

/* A group's line has only names: "NAME{a,b}". */
static void form_groups(struct header *header)
{
	struct ppe_logged_call **events = header->events.items;
	size_t next = 0;

	for (size_t i = 0; i < header->groups.count; i++) {
		char *names = header->groups.items[i].text;
		const char *name = strsep(&names, "{");
		size_t leader;

		if (names && ppe_after(names, "anon_group}{"))
			names += strlen("anon_group}{");
		leader = names ? find_leader(header, next, names) : header->events.count;
		if (leader == header->events.count) {
			ppe_report(
				&header->scan.log->report, PPE_CODE_LOG_DAMAGED,
				header->groups.items[i].span,
				"the header has no such run of events, so their groups are unknown from here on");
			for (; next < header->events.count; next++)
				events[next]->group_unknown = true;
			return;
		}
		events[leader]->group_name = *name ? name : NULL;
		next = leader + count_members(header, leader, names);
		for (size_t member = leader + 1; member < next; member++)
			ppe_log_join_group(events[member], events[leader]);
	}
}

void ppe_read_perf_header(struct ppe_log *log)
{
	struct header header = { .scan = { .log = log, .at = log->text } };

	do
		read_line(&header);
	while (ppe_scan_next_line(&header.scan));
	form_groups(&header);
	ppe_log_set_cpu_counts(log, header.present_cpus, header.online_cpus);
}
