/* Lists the fields of an event's attr under the kernel's names. */
#include "cli/cli.h"

#include <linux/perf_event.h>
#include <string.h>

/* Older headers have no name for this field. */
enum { AUX_ACTION_OFFSET = 116 };

size_t attr_fields(const struct ppe_event *event, struct attr_field fields[MOST_ATTR_FIELDS])
{
	union {
		struct perf_event_attr attr;
		uint32_t words[PPE_ATTR_SIZE / 4];
	} buffer;
	const struct perf_event_attr *attr = &buffer.attr;
	size_t count = 0;

	ppe_event_attr(event, &buffer.attr, sizeof(buffer));
#define NARROW(member)                       \
	{                                    \
#member, attr->member, false \
	}
#define WIDE(member)                        \
	{                                   \
#member, attr->member, true \
	}
	const struct attr_field all[] = {
		NARROW(type),
		WIDE(config),
		WIDE(config1),
		WIDE(config2),
		{ "config3", ppe_event_config(event, 3), true },
		{ "config4", ppe_event_config(event, 4), true },
		NARROW(bp_type),
		{ attr->freq ? "sample_freq" : "sample_period", attr->sample_period, true },
		NARROW(freq),
		WIDE(sample_type),
		WIDE(branch_sample_type),
		NARROW(sample_stack_user),
		NARROW(sample_max_stack),
		NARROW(aux_sample_size),
		{ "aux_action", buffer.words[AUX_ACTION_OFFSET / 4], false },
		NARROW(aux_output),
		NARROW(write_backward),
		NARROW(inherit),
		NARROW(pinned),
		NARROW(exclusive),
		NARROW(exclude_user),
		NARROW(exclude_kernel),
		NARROW(exclude_hv),
		NARROW(exclude_idle),
		NARROW(exclude_host),
		NARROW(exclude_guest),
		NARROW(exclude_callchain_user),
		NARROW(precise_ip),
	};
	_Static_assert(COUNT_OF(all) <= MOST_ATTR_FIELDS, "the caller's array is large enough");

	for (size_t i = 0; i < COUNT_OF(all); i++)
		if (i < 2 || all[i].value)
			fields[count++] = all[i];
	return count;
}
