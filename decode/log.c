/* Builds up a log: its attrs, its calls, and what it says of its machine. */
#include "decode/log.h"

#include "base/limits.h"
#include "base/text.h"

#include <inttypes.h>
#include <limits.h>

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

struct ppe_logged_call *ppe_log_call_with(struct ppe_descriptors *descriptors, int64_t process,
					  int64_t fd)
{
	struct ppe_logged_call *found =
		ppe_map_find(&descriptors->calls, (struct ppe_key){ .a = process, .b = fd });

	return found ? found :
		       ppe_map_find(&descriptors->calls,
				    (struct ppe_key){ .a = (uint64_t)ANY_PROCESS, .b = fd });
}

void ppe_log_closed(struct ppe_log *log, struct ppe_descriptors *descriptors, int64_t process,
		    int64_t fd)
{
	const struct ppe_logged_call *call = ppe_log_call_with(descriptors, process, fd);

	/* A child closes its own copies, which leaves its parent's open. */
	if (call && call->process == process)
		*call_with(log, descriptors, process, fd) =
			*call_with(log, descriptors, ANY_PROCESS, fd) = NULL;
}

void ppe_log_follow_group_fd(struct ppe_descriptors *descriptors, struct ppe_logged_call *call,
			     int64_t group_fd)
{
	struct ppe_logged_call *found;

	if (group_fd == -1 || call->arguments.flags & PPE_FLAG_FD_NO_GROUP)
		return;
	found = ppe_log_call_with(descriptors, call->process, group_fd);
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
	call->error_name =
		name ? name : ppe_sprintf(&log->arena, "error %d", error % PPE_ERRNO_END);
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

/* A limit, since each of a log's PMUs is compared with all the others. */
enum { MOST_PMUS = 4096 };

static bool can_name_file(const char *name)
{
	return *name && *name != '.' && !strchr(name, '/') && strlen(name) <= NAME_MAX;
}

void ppe_log_name_pmu(struct ppe_log *log, const char *name, uint32_t type, enum ppe_naming naming)
{
	/* These numbers are the same on every machine. */
	if ((type <= PPE_TYPE_BREAKPOINT && type != PPE_TYPE_RAW) || type == PPE_TYPE_TOOL ||
	    !can_name_file(name))
		return;
	for (size_t i = 0; i < log->pmus.count; i++)
		if (log->pmus.items[i].type == type && log->pmus.items[i].naming == naming &&
		    ppe_equal(log->pmus.items[i].name, name))
			return;
	if (log->pmus.count == MOST_PMUS)
		ppe_report_limit(&log->report, ppe_span_at(0), "PMUs in a log", MOST_PMUS);
	else
		PPE_PUSH(&log->arena, &log->pmus,
			 ((struct ppe_logged_pmu){ ppe_strdup(&log->arena, name), type, naming }));
}

static const char *before_slash(struct ppe_arena *arena, const char *text)
{
	const char *slash = text ? strchr(text, '/') : NULL;

	return slash ? ppe_strndup(arena, text, slash - text) : NULL;
}

void ppe_log_take_pmu_names(struct ppe_log *log, const struct ppe_logged_attr *attr, bool opened)
{
	bool generic = ppe_is_generic_type(attr->attr.type);
	uint32_t type = generic ? ppe_extended_type(&attr->attr) : attr->attr.type;
	const char *head = before_slash(&log->arena, attr->name);
	const char *label =
		generic ? before_slash(&log->arena, attr->config_label) : attr->type_label;

	if (head)
		ppe_log_name_pmu(log, head, type, PPE_BY_EVENT_NAME);
	/* perf makes up a PMU called cpu on a machine that has none. */
	if (label && !ppe_after(label, "PERF_TYPE_") && (opened || !ppe_equal(label, "cpu")))
		ppe_log_name_pmu(log, label, type, PPE_BY_LABEL);
}

void ppe_log_set_cpuid(struct ppe_log *log, const char *cpuid, struct ppe_span span)
{
	cpuid = ppe_usual_cpuid(&log->arena, ppe_strdup(&log->arena, cpuid));
	if (!log->cpuid)
		log->cpuid = cpuid;
	else if (cpuid && !ppe_equal(cpuid, log->cpuid))
		ppe_report(
			&log->report, PPE_CODE_LOG_DAMAGED, span,
			"this text is from more than one machine, and all of it is read as from the first, %s",
			ppe_clipped(&log->arena, log->cpuid));
}

static void add_file(struct ppe_log *log, enum ppe_area area, const char *path, const char *text)
{
	ppe_snapshot_add(&log->arena, &log->files, area, path, ppe_strdup(&log->arena, text));
}

void ppe_log_set_kernel_file(struct ppe_log *log, const char *name, const char *text)
{
	add_file(log, PPE_AREA_PROC, ppe_path(&log->arena, "sys/kernel", name, NULL), text);
}

void ppe_log_set_pmu_file(struct ppe_log *log, const char *pmu, const char *folder,
			  const char *name, const char *text)
{
	if (can_name_file(pmu) && can_name_file(name))
		add_file(log, PPE_AREA_PMUS, ppe_pmu_path(&log->arena, pmu, folder, name), text);
}

void ppe_log_set_cpu_counts(struct ppe_log *log, uint64_t present, uint64_t online)
{
	/* Otherwise there is no telling which are offline. */
	if (online && online == present && online <= PPE_MAX_CPUS)
		add_file(log, PPE_AREA_CPUS, "online",
			 ppe_sprintf(&log->arena, "0-%d", (int)online - 1));
}

const char *ppe_log_kernel_file(const struct ppe_log *log, const char *name)
{
	for (size_t i = 0; i < log->files.lines.count; i++) {
		const char *rest = ppe_after(log->files.lines.items[i].path, "sys/kernel/");

		if (rest && ppe_equal(rest, name))
			return log->files.lines.items[i].text;
	}
	return NULL;
}

void ppe_log_keep(struct ppe_log *log, struct ppe_span span)
{
	PPE_PUSH(&log->arena, &log->kept, span);
}

struct ppe_printed_name ppe_split_printed_name(struct ppe_arena *arena, const char *printed)
{
	char *text = ppe_strdup(arena, printed), *bracket = strstr(text, " ["), *slash, *colon;
	struct ppe_printed_name name = { "", text, "" };

	if (bracket) {
		*bracket = bracket[2 + strcspn(bracket + 2, "]")] = '\0';
		name.pmu = bracket + 2;
	}
	slash = strrchr(text, '/');
	if (slash && slash != strchr(text, '/')) {
		*slash = '\0';
		name.modifiers = slash + 1;
		name.pmu = strsep(&text, "/");
		name.event = text;
	}
	colon = strrchr(text, ':');
	if (colon && ppe_looks_like_modifiers(colon + 1)) {
		*colon = '\0';
		name.modifiers = ppe_sprintf(arena, "%s%s", colon + 1, name.modifiers);
	}
	return name;
}
