#include "decode/perf-data/header.h"

#include "decode/facts.h"
#include "decode/perf-data/features.h"

#include <inttypes.h>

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
	uint64_t offset = ppe_take_number(section, 8);

	return (struct place){ offset, ppe_take_number(section, 8) };
}

/* The bitmap is an array of longs. perf always records the host's name, which tells their size. */
static void take_feature_bits(struct ppe_section *header, bool has[FEATURE_COUNT])
{
	struct ppe_section first = *header;
	unsigned int bits = ppe_take_number(&first, 8) >> HOSTNAME_FEATURE & 1 ? 64 : 32;

	for (unsigned int at = 0; at < FEATURE_COUNT; at += bits) {
		uint64_t word = ppe_take_number(header, bits / 8);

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
	places = ppe_read_section(source, offset, count * PLACE_SIZE,
				  "the list of features that follows the samples");
	for (size_t feature = 0; feature < FEATURE_COUNT; feature++) {
		struct place place = has[feature] ? take_place(&places) : (struct place){ 0 };
		const char *title = ppe_feature_title(feature);

		if (has[feature] && title)
			ppe_read_feature(recording, feature,
					 ppe_read_section(source, place.offset, place.size, title));
	}
}

static void read_file_form(struct ppe_recording *recording, uint64_t header_size)
{
	struct ppe_source_file *source = &recording->source;
	struct ppe_section header = ppe_read_section(source, PIPE_HEADER_SIZE,
						     header_size - PIPE_HEADER_SIZE, "its header"),
			   attrs;
	/* Each attr is followed by the place of its ids. */
	uint64_t entry_size = ppe_take_number(&header, 8);
	struct place place = take_place(&header), data = take_place(&header);

	take_place(&header);
	if (entry_size < PPE_FIRST_ATTR_SIZE + PLACE_SIZE || place.size % entry_size)
		ppe_source_damaged(source,
				   "it is damaged: its attrs take %" PRIu64 " bytes, at %" PRIu64
				   " each",
				   place.size, entry_size);
	attrs = ppe_read_section(source, place.offset, place.size, "its attrs");
	while (attrs.left && ppe_source_is_sound(source)) {
		ppe_take_attr(&attrs, entry_size - PLACE_SIZE, &recording->attrs);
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
		type = ppe_take_number(&record, 4);
		ppe_take_number(&record, 2);
		size = ppe_take_number(&record, 2);
		if (type != ATTR_RECORD && type != EVENT_TYPE_RECORD && type != FEATURE_RECORD)
			return;
		if (size < RECORD_HEADER_SIZE)
			ppe_source_damaged(source,
					   "it is damaged: the record at byte %" PRIu64
					   " has a size of %" PRIu64,
					   offset, size);
		record = ppe_read_section(source, offset + RECORD_HEADER_SIZE,
					  size - RECORD_HEADER_SIZE, "a record");
		if (type == ATTR_RECORD)
			ppe_take_attr(&record, record.left, &recording->attrs);
		else if (type == FEATURE_RECORD &&
			 ppe_feature_title(feature = ppe_take_number(&record, 8)))
			ppe_read_feature(recording, feature, record);
	}
}

static void name_events(struct ppe_recording *recording)
{
	for (size_t i = 0; i < recording->described.count && i < recording->attrs.count; i++) {
		const struct ppe_logged_attr *described = recording->described.items[i];
		struct ppe_logged_attr *attr = recording->attrs.items[i];

		if (attr->attr.type != described->attr.type ||
		    attr->attr.config != described->attr.config)
			ppe_source_damaged(&recording->source,
					   "it is damaged: its two copies of event %zu differ",
					   i + 1);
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
			ppe_source_damaged(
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
		ppe_source_damaged(
			&recording.source,
			"it is in the format of perf 3.3 and before; give decode what perf report --header-only prints for it");
	start = ppe_read_section(&recording.source, PPE_MAGIC_SIZE, 8, "its header");
	header_size = ppe_take_number(&start, 8);
	if (header_size == PIPE_HEADER_SIZE)
		read_pipe_form(&recording);
	else if (header_size == FEATURELESS_HEADER_SIZE || header_size == FILE_HEADER_SIZE)
		read_file_form(&recording, header_size);
	else
		ppe_source_damaged(&recording.source,
				   "it is damaged, or in a newer format: its header claims %" PRIu64
				   " bytes",
				   header_size);
	if (!recording.attrs.count)
		ppe_source_damaged(&recording.source, "it has no event, or ends before the first");
	if (ppe_source_is_sound(&recording.source))
		name_events(&recording);
	if (ppe_source_is_sound(&recording.source))
		add_calls(&recording);
}
