#include "decode/perf-data/features.h"

#include "base/limits.h"
#include "base/text.h"
#include "decode/facts.h"

#include <inttypes.h>

struct ppe_logged_attr *ppe_take_attr(struct ppe_section *section, uint64_t room,
				      ppe_recorded_attrs *attrs)
{
	struct ppe_source_file *source = section->source;
	struct ppe_logged_attr *logged = PPE_NEW(&source->log->arena, struct ppe_logged_attr);
	const unsigned char *bytes = ppe_take_bytes(section, room);
	uint64_t size;

	if (!bytes || room < PPE_FIRST_ATTR_SIZE) {
		ppe_source_damaged(source, "it is damaged: it gives an attr only %" PRIu64 " bytes",
				   room);
		return logged;
	}
	ppe_attr_from_bytes(&logged->attr, bytes, PPE_FIRST_ATTR_SIZE, source->big_endian);
	size = logged->attr.size ? logged->attr.size : PPE_FIRST_ATTR_SIZE;
	if (size < PPE_FIRST_ATTR_SIZE || size > room) {
		ppe_source_damaged(
			source, "it is damaged: an attr claims %" PRIu64 " bytes, and has %" PRIu64,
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
	ppe_log_set_kernel_file(recording->source.log, "osrelease", ppe_take_string(section));
}

static void read_arch(struct ppe_recording *recording, struct ppe_section *section)
{
	ppe_log_set_kernel_file(recording->source.log, "arch", ppe_take_string(section));
}

static void read_cpu_counts(struct ppe_recording *recording, struct ppe_section *section)
{
	uint64_t present = ppe_take_number(section, 4);

	ppe_log_set_cpu_counts(recording->source.log, present, ppe_take_number(section, 4));
}

static void read_cpuid(struct ppe_recording *recording, struct ppe_section *section)
{
	ppe_log_set_cpuid(recording->source.log, ppe_take_string(section), ppe_span_at(0));
}

static void read_events(struct ppe_recording *recording, struct ppe_section *section)
{
	uint64_t left = ppe_take_number(section, 4), attr_size = ppe_take_number(section, 4);

	while (has_more(section, &left)) {
		struct ppe_logged_attr *attr =
			ppe_take_attr(section, attr_size, &recording->described);
		uint64_t ids = ppe_take_number(section, 4);

		attr->name = ppe_take_string(section);
		ppe_take_bytes(section, 8 * ids);
	}
}

static void read_mappings(struct ppe_recording *recording, struct ppe_section *section)
{
	uint64_t left = ppe_take_number(section, 4);

	recording->source.log->maps_every_pmu = left;
	while (has_more(section, &left)) {
		uint32_t type = ppe_take_number(section, 4);

		ppe_log_name_pmu(recording->source.log, ppe_take_string(section), type,
				 PPE_BY_MAPPING);
	}
}

static void read_groups(struct ppe_recording *recording, struct ppe_section *section)
{
	for (uint64_t left = ppe_take_number(section, 4); has_more(section, &left);) {
		struct ppe_recorded_group group = { .name = ppe_take_string(section) };

		group.leader = ppe_take_number(section, 4);
		group.size = ppe_take_number(section, 4);
		if (!*group.name || ppe_equal(group.name, "{anon_group}"))
			group.name = NULL;
		PPE_PUSH(&recording->source.log->arena, &recording->groups, group);
	}
}

/* Pairs of a name and a value. The PMU's name follows them, unless it is given. */
static void read_capabilities_of(struct ppe_section *section, const char *pmu)
{
	uint64_t count = ppe_take_number(section, 4);
	struct ppe_section pairs = *section;

	for (uint64_t left = 2 * count; has_more(section, &left);)
		ppe_take_string(section);
	if (!pmu)
		pmu = ppe_take_string(section);
	while (has_more(&pairs, &count)) {
		const char *name = ppe_take_string(&pairs);

		ppe_log_set_pmu_file(section->source->log, pmu, "caps", name,
				     ppe_take_string(&pairs));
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
	for (uint64_t left = ppe_take_number(section, 4); has_more(section, &left);)
		read_capabilities_of(section, NULL);
}

static void read_core_types(struct ppe_recording *recording, struct ppe_section *section)
{
	for (uint64_t left = ppe_take_number(section, 4); has_more(section, &left);) {
		const char *pmu = ppe_take_string(section);

		ppe_log_set_pmu_file(recording->source.log, pmu, NULL, "cpus",
				     ppe_take_string(section));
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

const char *ppe_feature_title(uint64_t feature)
{
	return feature < PPE_COUNT(features) ? features[feature].title : NULL;
}

void ppe_read_feature(struct ppe_recording *recording, uint64_t feature, struct ppe_section section)
{
	recording->has_features = true;
	section.what = features[feature].title;
	/* perf leaves a feature empty if it had nothing to say. */
	if (section.left)
		features[feature].read(recording, &section);
}
