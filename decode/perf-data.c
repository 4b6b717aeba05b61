/* Reads the header of a perf.data: its attrs, and the features that describe its machine. */
#include "base/limits.h"
#include "base/text.h"
#include "decode/log.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

struct ppe_recorded_group {
	const char *name;
	uint32_t leader, size;
};

typedef PPE_VECTOR(struct ppe_logged_attr *) ppe_recorded_attrs;

/* Some bytes that have been read, and what is left of them. */
struct ppe_section {
	struct ppe_source_file *source;
	const char *what; /* "its list of groups" */
	const unsigned char *at;
	size_t left;
};

struct ppe_recording {
	struct ppe_source_file source;
	ppe_recorded_attrs attrs;
	ppe_recorded_attrs described; /* the attrs again, with their names */
	PPE_VECTOR(struct ppe_recorded_group) groups;
	bool has_features;
};

/* The largest part of a real header, the ids of a thousand events on a thousand CPUs, has 8 MiB. */
enum { LARGEST_SECTION = 64 << 20 };

PPE_PRINTF(2, 3)
static void source_damaged(struct ppe_source_file *source, const char *format, ...)
{
	va_list arguments;
	const char *why;

	if (!ppe_source_is_sound(source))
		return;
	va_start(arguments, format);
	why = ppe_vsprintf(&source->log->arena, format, arguments);
	va_end(arguments);
	ppe_report(&source->log->report, PPE_CODE_BAD_PERF_DATA, ppe_span_at(0),
		   "cannot read the perf.data in %s: %s", source->name, why);
}

static size_t read_fully(struct ppe_source_file *source, uint64_t offset, char *bytes, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = source->start < 0 ? read(source->fd, bytes + done, size - done) :
						  pread(source->fd, bytes + done, size - done,
							(off_t)(source->start + offset + done));

		if (!got)
			break;
		if (got < 0 && errno != EINTR)
			ppe_throw(&source->log->arena, errno, "cannot read %s: %s", source->name,
				  strerror(errno));
		done += got > 0 ? got : 0;
	}
	source->position += done;
	return done;
}

/* A pipe cannot seek, so the samples have to pass through it. */
static bool reach_in_pipe(struct ppe_source_file *source, uint64_t offset)
{
	enum { PIECE = 64 << 10 };
	char *dropped = offset > source->position ? ppe_alloc(&source->log->arena, PIECE) : NULL;

	if (offset < source->position)
		source_damaged(
			source,
			"its parts are out of order, which a pipe cannot follow; name the file instead");
	while (offset > source->position)
		if (!read_fully(source, 0, dropped,
				offset - source->position < PIECE ? offset - source->position :
								    PIECE))
			return false;
	return offset == source->position;
}

size_t ppe_source_read(struct ppe_source_file *source, uint64_t offset, void *bytes, size_t size)
{
	if (!ppe_source_is_sound(source) || offset > INT64_MAX / 2 ||
	    (source->start < 0 && !reach_in_pipe(source, offset)))
		return 0;
	return read_fully(source, offset, bytes, size);
}

static struct ppe_section read_section(struct ppe_source_file *source, uint64_t offset,
				       uint64_t size, const char *what)
{
	struct ppe_section section = { .source = source, .what = what };
	unsigned char *bytes;

	if (size > LARGEST_SECTION)
		source_damaged(source, "it is damaged: it gives %s a size of %" PRIu64 " bytes",
			       what, size);
	if (!ppe_source_is_sound(source) || !size)
		return section;
	section.at = bytes = ppe_alloc(&source->log->arena, size);
	if (ppe_source_read(source, offset, bytes, size) == size)
		section.left = size;
	else
		source_damaged(
			source,
			"it is cut short or damaged: it ends before the end of %s, at byte %" PRIu64,
			what, offset + size);
	return section;
}

/* NULL if the section is too short. */
static const unsigned char *take_bytes(struct ppe_section *section, uint64_t size)
{
	const unsigned char *bytes = section->at;

	if (size > section->left)
		source_damaged(section->source, "it is damaged: there is less of %s than it says",
			       section->what);
	if (!ppe_source_is_sound(section->source) || !size)
		return NULL;
	section->at += size;
	section->left -= size;
	return bytes;
}

static uint64_t take_number(struct ppe_section *section, unsigned int size)
{
	const unsigned char *bytes = take_bytes(section, size);
	uint64_t number = 0;

	for (unsigned int i = 0; bytes && i < size; i++)
		number = number << 8 | bytes[section->source->big_endian ? i : size - 1 - i];
	return number;
}

/* Its padded length, and then the text. Never NULL. */
static const char *take_string(struct ppe_section *section)
{
	uint64_t size = take_number(section, 4);
	const char *text = (const char *)take_bytes(section, size);

	return text ? ppe_strndup(&section->source->log->arena, text, strnlen(text, size)) : "";
}

/* Takes an attr that has `room` bytes in the section, and adds it to the list. */
static struct ppe_logged_attr *take_attr(struct ppe_section *section, uint64_t room,
					 ppe_recorded_attrs *attrs)
{
	struct ppe_source_file *source = section->source;
	struct ppe_logged_attr *logged = PPE_NEW(&source->log->arena, struct ppe_logged_attr);
	const unsigned char *bytes = take_bytes(section, room);
	uint64_t size;

	if (!bytes || room < PPE_FIRST_ATTR_SIZE) {
		source_damaged(source, "it is damaged: it gives an attr only %" PRIu64 " bytes",
			       room);
		return logged;
	}
	ppe_attr_from_bytes(&logged->attr, bytes, PPE_FIRST_ATTR_SIZE, source->big_endian);
	size = logged->attr.size ? logged->attr.size : PPE_FIRST_ATTR_SIZE;
	if (size < PPE_FIRST_ATTR_SIZE || size > room) {
		source_damaged(source,
			       "it is damaged: an attr claims %" PRIu64 " bytes, and has %" PRIu64,
			       size, room);
		return logged;
	}
	ppe_attr_from_bytes(&logged->attr, bytes, size, source->big_endian);
	for (size_t i = sizeof(logged->attr); i < size; i++)
		logged->has_newer_fields |= bytes[i];
	if (attrs->count == PPE_MAX_EVENTS)
		ppe_report_limit(&source->log->report, ppe_span_at(0), "events", PPE_MAX_EVENTS);
	PPE_PUSH(&source->log->arena, attrs, logged);
	return logged;
}

/* Counts down the items of a list, and stops at the first damage. */
static bool has_more(const struct ppe_section *section, uint64_t *left)
{
	return ppe_source_is_sound(section->source) && (*left)-- > 0;
}

static void read_release(struct ppe_recording *recording, struct ppe_section *section)
{
	ppe_log_set_kernel_file(recording->source.log, "osrelease", take_string(section));
}

static void read_arch(struct ppe_recording *recording, struct ppe_section *section)
{
	ppe_log_set_kernel_file(recording->source.log, "arch", take_string(section));
}

static void read_cpu_counts(struct ppe_recording *recording, struct ppe_section *section)
{
	uint64_t present = take_number(section, 4);

	ppe_log_set_cpu_counts(recording->source.log, present, take_number(section, 4));
}

static void read_cpuid(struct ppe_recording *recording, struct ppe_section *section)
{
	ppe_log_set_cpuid(recording->source.log, take_string(section), ppe_span_at(0));
}

static void read_events(struct ppe_recording *recording, struct ppe_section *section)
{
	uint64_t left = take_number(section, 4), attr_size = take_number(section, 4);

	while (has_more(section, &left)) {
		struct ppe_logged_attr *attr = take_attr(section, attr_size, &recording->described);
		uint64_t ids = take_number(section, 4);

		attr->name = take_string(section);
		take_bytes(section, 8 * ids);
	}
}

static void read_mappings(struct ppe_recording *recording, struct ppe_section *section)
{
	uint64_t left = take_number(section, 4);

	recording->source.log->maps_every_pmu = left;
	while (has_more(section, &left)) {
		uint32_t type = take_number(section, 4);

		ppe_log_name_pmu(recording->source.log, take_string(section), type, PPE_BY_MAPPING);
	}
}

static void read_groups(struct ppe_recording *recording, struct ppe_section *section)
{
	for (uint64_t left = take_number(section, 4); has_more(section, &left);) {
		struct ppe_recorded_group group = { .name = take_string(section) };

		group.leader = take_number(section, 4);
		group.size = take_number(section, 4);
		if (!*group.name || ppe_equal(group.name, "{anon_group}"))
			group.name = NULL;
		PPE_PUSH(&recording->source.log->arena, &recording->groups, group);
	}
}

/* Pairs of a name and a value. The PMU's name follows them, unless it is given. */
static void read_capabilities_of(struct ppe_section *section, const char *pmu)
{
	uint64_t count = take_number(section, 4);
	struct ppe_section pairs = *section;

	for (uint64_t left = 2 * count; has_more(section, &left);)
		take_string(section);
	if (!pmu)
		pmu = take_string(section);
	while (has_more(&pairs, &count)) {
		const char *name = take_string(&pairs);

		ppe_log_set_pmu_file(section->source->log, pmu, "caps", name, take_string(&pairs));
	}
}

static void read_cpu_capabilities(struct ppe_recording *recording, struct ppe_section *section)
{
	(void)recording;
	read_capabilities_of(section, "cpu");
}

static void read_capabilities(struct ppe_recording *recording, struct ppe_section *section)
{
	(void)recording;
	for (uint64_t left = take_number(section, 4); has_more(section, &left);)
		read_capabilities_of(section, NULL);
}

static void read_core_types(struct ppe_recording *recording, struct ppe_section *section)
{
	for (uint64_t left = take_number(section, 4); has_more(section, &left);) {
		const char *pmu = take_string(section);

		ppe_log_set_pmu_file(recording->source.log, pmu, NULL, "cpus",
				     take_string(section));
	}
}

/* By the numbers in tools/perf/util/header.h. */
static const struct {
	const char *title;
	void (*read)(struct ppe_recording *recording, struct ppe_section *section);
} features[] = {
	[4] = { "the kernel's release", read_release },
	[6] = { "the architecture", read_arch },
	[7] = { "the number of CPUs", read_cpu_counts },
	[9] = { "the CPU's identity", read_cpuid },
	[12] = { "the events' names", read_events },
	[16] = { "the PMUs' numbers", read_mappings },
	[17] = { "the groups", read_groups },
	[28] = { "the core PMU's capabilities", read_cpu_capabilities },
	[30] = { "the kinds of core", read_core_types },
	[31] = { "the PMUs' capabilities", read_capabilities },
};

/* What a message calls the feature. NULL if it is of no use here. */
static const char *feature_title(uint64_t feature)
{
	return feature < PPE_COUNT(features) ? features[feature].title : NULL;
}

/* It must have a title. */
static void read_feature(struct ppe_recording *recording, uint64_t feature,
			 struct ppe_section section)
{
	recording->has_features = true;
	section.what = features[feature].title;
	/* perf leaves a feature empty if it had nothing to say. */
	if (section.left)
		features[feature].read(recording, &section);
}

enum { PIPE_HEADER_SIZE = 16, FEATURELESS_HEADER_SIZE = 72, FILE_HEADER_SIZE = 104 };
enum { FEATURE_COUNT = 256, HOSTNAME_FEATURE = 3, PLACE_SIZE = 16, RECORD_HEADER_SIZE = 8 };
enum { ATTR_RECORD = 64, EVENT_TYPE_RECORD = 65, FEATURE_RECORD = 80 };

struct place {
	uint64_t offset, size;
};

bool ppe_is_perf_data(const char magic[PPE_MAGIC_SIZE])
{
	return !memcmp(magic, "PERFILE2", PPE_MAGIC_SIZE) ||
	       !memcmp(magic, "2ELIFREP", PPE_MAGIC_SIZE) ||
	       !memcmp(magic, "PERFFILE", PPE_MAGIC_SIZE);
}

static struct place take_place(struct ppe_section *section)
{
	uint64_t offset = take_number(section, 8);

	return (struct place){ offset, take_number(section, 8) };
}

/* The bitmap is an array of longs. perf always records the host's name, which tells their size. */
static void take_feature_bits(struct ppe_section *header, bool has[FEATURE_COUNT])
{
	struct ppe_section first = *header;
	unsigned int bits = take_number(&first, 8) >> HOSTNAME_FEATURE & 1 ? 64 : 32;

	for (unsigned int at = 0; at < FEATURE_COUNT; at += bits) {
		uint64_t word = take_number(header, bits / 8);

		for (unsigned int bit = 0; bit < bits; bit++)
			has[at + bit] = word >> bit & 1;
	}
}

static void read_features(struct ppe_recording *recording, struct ppe_section *header,
			  uint64_t offset)
{
	struct ppe_source_file *source = &recording->source;
	bool has[FEATURE_COUNT];
	struct ppe_section places;
	size_t count = 0;

	take_feature_bits(header, has);
	for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
		count += has[feature];
	places = read_section(source, offset, count * PLACE_SIZE,
			      "the list of features that follows the samples");
	for (size_t feature = 0; feature < FEATURE_COUNT; feature++) {
		struct place place = has[feature] ? take_place(&places) : (struct place){ 0 };
		const char *title = feature_title(feature);

		if (has[feature] && title)
			read_feature(recording, feature,
				     read_section(source, place.offset, place.size, title));
	}
}

static void read_file_form(struct ppe_recording *recording, uint64_t header_size)
{
	struct ppe_source_file *source = &recording->source;
	struct ppe_section header = read_section(source, PIPE_HEADER_SIZE,
						 header_size - PIPE_HEADER_SIZE, "its header"),
			   attrs;
	/* Each attr is followed by the place of its ids. */
	uint64_t entry_size = take_number(&header, 8);
	struct place place = take_place(&header), data = take_place(&header);

	take_place(&header);
	if (entry_size < PPE_FIRST_ATTR_SIZE + PLACE_SIZE || place.size % entry_size)
		source_damaged(source,
			       "it is damaged: its attrs take %" PRIu64 " bytes, at %" PRIu64
			       " each",
			       place.size, entry_size);
	attrs = read_section(source, place.offset, place.size, "its attrs");
	while (attrs.left && ppe_source_is_sound(source)) {
		take_attr(&attrs, entry_size - PLACE_SIZE, &recording->attrs);
		take_place(&attrs);
	}
	if (header_size == FEATURELESS_HEADER_SIZE || !ppe_source_is_sound(source))
		return;
	/* perf writes the size of the samples, and the features, when it ends. */
	if (data.size)
		read_features(recording, &header, data.offset + data.size);
	else
		ppe_report(
			&source->log->report, PPE_CODE_LOG_DAMAGED, ppe_span_at(0),
			"perf did not finish %s, so it lacks the events' names, the groups and the PMUs' numbers",
			source->name);
}

/* The header is the first few records. */
static void read_pipe_form(struct ppe_recording *recording)
{
	struct ppe_source_file *source = &recording->source;
	unsigned char bytes[RECORD_HEADER_SIZE];

	for (uint64_t offset = PIPE_HEADER_SIZE, size; ppe_source_is_sound(source);
	     offset += size) {
		struct ppe_section record = { source, "a record", bytes,
					      ppe_source_read(source, offset, bytes,
							      sizeof(bytes)) };
		uint64_t type, feature;

		if (!record.left)
			return;
		type = take_number(&record, 4);
		take_number(&record, 2);
		size = take_number(&record, 2);
		if (type != ATTR_RECORD && type != EVENT_TYPE_RECORD && type != FEATURE_RECORD)
			return;
		if (size < RECORD_HEADER_SIZE)
			source_damaged(source,
				       "it is damaged: the record at byte %" PRIu64
				       " has a size of %" PRIu64,
				       offset, size);
		record = read_section(source, offset + RECORD_HEADER_SIZE,
				      size - RECORD_HEADER_SIZE, "a record");
		if (type == ATTR_RECORD)
			take_attr(&record, record.left, &recording->attrs);
		else if (type == FEATURE_RECORD && feature_title(feature = take_number(&record, 8)))
			read_feature(recording, feature, record);
	}
}

static void name_events(struct ppe_recording *recording)
{
	for (size_t i = 0; i < recording->described.count && i < recording->attrs.count; i++) {
		const struct ppe_logged_attr *described = recording->described.items[i];
		struct ppe_logged_attr *attr = recording->attrs.items[i];

		if (attr->attr.type != described->attr.type ||
		    attr->attr.config != described->attr.config)
			source_damaged(&recording->source,
				       "it is damaged: its two copies of event %zu differ", i + 1);
		attr->name = *described->name ? described->name : NULL;
	}
}

static void add_calls(struct ppe_recording *recording)
{
	struct ppe_log *log = recording->source.log;
	size_t next = 0;

	ppe_log_write_text(log, recording->attrs.items, recording->attrs.count);
	for (size_t i = 0; i < recording->attrs.count; i++) {
		struct ppe_logged_call *call = ppe_log_add_call(log, recording->attrs.items[i]);

		call->answer = PPE_OPENED;
		call->group_unknown = !recording->has_features;
		ppe_log_take_pmu_names(log, call->attr, true);
	}
	for (size_t i = 0; i < recording->groups.count; i++) {
		const struct ppe_recorded_group *group = &recording->groups.items[i];
		struct ppe_logged_call **calls = log->calls.items;

		if (group->leader < next || !group->size ||
		    (uint64_t)group->leader + group->size > log->calls.count) {
			source_damaged(
				&recording->source,
				"it is damaged: group %zu names events that it lacks, or that are in another",
				i + 1);
			return;
		}
		calls[group->leader]->group_name = group->name;
		for (next = group->leader + 1; next < group->leader + group->size; next++)
			ppe_log_join_group(calls[next], calls[group->leader]);
	}
}

void ppe_read_perf_data(struct ppe_source_file source, const char magic[PPE_MAGIC_SIZE])
{
	struct ppe_recording recording = { .source = source };
	struct ppe_section start;
	uint64_t header_size;

	recording.source.big_endian = *magic == '2';
	if (!memcmp(magic, "PERFFILE", PPE_MAGIC_SIZE))
		source_damaged(
			&recording.source,
			"it is in the format of perf 3.3 and before; give decode what perf report --header-only prints for it");
	start = read_section(&recording.source, PPE_MAGIC_SIZE, 8, "its header");
	header_size = take_number(&start, 8);
	if (header_size == PIPE_HEADER_SIZE)
		read_pipe_form(&recording);
	else if (header_size == FEATURELESS_HEADER_SIZE || header_size == FILE_HEADER_SIZE)
		read_file_form(&recording, header_size);
	else
		source_damaged(&recording.source,
			       "it is damaged, or in a newer format: its header claims %" PRIu64
			       " bytes",
			       header_size);
	if (!recording.attrs.count)
		source_damaged(&recording.source, "it has no event, or ends before the first");
	if (ppe_source_is_sound(&recording.source))
		name_events(&recording);
	if (ppe_source_is_sound(&recording.source))
		add_calls(&recording);
}
