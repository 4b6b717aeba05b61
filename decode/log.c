#include "decode/log.h"

#include "base/buffer.h"
#include "base/errno-name.h"
#include "base/limits.h"

#include <inttypes.h>

/* A thread may use a descriptor that another has opened. */
enum { ANY_PROCESS = -1 };

struct ppe_logged_call *ppe_log_add_call(struct ppe_log *log, const struct ppe_logged_attr *attr)
{
	struct ppe_logged_call *call = PPE_NEW(&log->arena, struct ppe_logged_call);

	*call = (struct ppe_logged_call){ .attr = attr,
					  .position = attr->span.start,
					  .number = log->calls.count,
					  .last_member = call,
					  .group_size = 1 };
	PPE_PUSH(&log->arena, &log->calls, call);
	return call;
}

void ppe_log_join_group(struct ppe_logged_call *call, struct ppe_logged_call *leader)
{
	call->leader = leader;
	call->earlier_members = leader->group_size;
	if (call->answer == PPE_FAILED)
		return;
	leader->last_member->next_member = call;
	leader->last_member = call;
	leader->group_size++;
}

static void **call_with(struct ppe_log *log, struct ppe_descriptors *descriptors, int64_t process,
			int64_t fd)
{
	return ppe_map_at(&log->arena, &descriptors->calls,
			  (struct ppe_key){ .a = process, .b = fd });
}

void ppe_log_follow_group_fd(struct ppe_log *log, struct ppe_descriptors *descriptors,
			     struct ppe_logged_call *call, int64_t group_fd)
{
	struct ppe_logged_call *found;

	if (group_fd == -1 || call->arguments.flags & PPE_FLAG_FD_NO_GROUP)
		return;
	found = *call_with(log, descriptors, call->process, group_fd);
	if (!found)
		found = *call_with(log, descriptors, ANY_PROCESS, group_fd);
	call->group_unknown = !found;
	if (!found)
		return;
	call->arguments.joins_member = found->leader;
	ppe_log_join_group(call, found->leader ? found->leader : found);
}

void ppe_log_opened(struct ppe_log *log, struct ppe_descriptors *descriptors,
		    struct ppe_logged_call *call, int64_t fd)
{
	*call_with(log, descriptors, call->process, fd) = call;
	*call_with(log, descriptors, ANY_PROCESS, fd) = call;
}

void ppe_log_failed(struct ppe_log *log, struct ppe_logged_call *call, int error)
{
	const char *name = ppe_name_of_errno(error);

	call->answer = PPE_FAILED;
	call->error = error;
	call->error_name = name ? name : ppe_sprintf(&log->arena, "error %d", error);
}

void ppe_log_leave_out(struct ppe_logged_attr *attr, uint64_t fields)
{
	uint32_t size = attr->attr.size;

	if (size >= PPE_FIRST_ATTR_SIZE && size <= PPE_LARGEST_ATTR_SIZE)
		fields &= ~ppe_attr_fields_from(8 * size);
	attr->unknown |= fields & ~attr->seen;
}

uint64_t ppe_log_later_fields(const struct ppe_logged_attr *attr)
{
	unsigned int next = 0;

	for (uint64_t seen = attr->seen; seen; seen &= seen - 1)
		if (ppe_attr_field_start(__builtin_ctzll(seen)) >= next)
			next = ppe_attr_field_start(__builtin_ctzll(seen)) + 1;
	return ppe_attr_fields_from(next);
}

const char *ppe_log_value_text(struct ppe_arena *arena, const struct ppe_attr *attr,
			       enum ppe_attr_field_id field)
{
	bool is_bits = ppe_attr_field_width(field) == 64 && field != PPE_ATTR_SAMPLE_PERIOD;

	return ppe_sprintf(arena, is_bits ? "%#" PRIx64 : "%" PRIu64, ppe_attr_get(attr, field));
}

void ppe_log_write_text(struct ppe_log *log, struct ppe_logged_attr *const *attrs, size_t count)
{
	static const struct ppe_log_format format = { .between_fields = ", ", .before_value = "=" };
	struct ppe_buffer text = { .arena = &log->arena };

	for (size_t i = 0; i < count; i++) {
		struct ppe_logged_attr *logged = attrs[i];
		uint32_t start = text.length;

		for (enum ppe_attr_field_id field = 0; field < PPE_ATTR_FIELD_COUNT; field++)
			if (field <= PPE_ATTR_CONFIG || ppe_attr_get(&logged->attr, field))
				ppe_appendf(&text, "%s%s=%s", field ? ", " : "",
					    ppe_attr_name_in_use(&logged->attr, field),
					    ppe_log_value_text(text.arena, &logged->attr, field));
		logged->span = logged->fields_span = (struct ppe_span){ start, text.length };
		logged->format = &format;
		ppe_append(&text, "\n");
	}
	log->text = ppe_buffer_text(&text);
}
