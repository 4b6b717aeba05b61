/* Splits written groups by PMU and by CPU list, and marks each leader. */
#include "base/limits.h"
#include "group/group.h"

/* Software events follow at most this many groups, which keeps the pass linear. */
enum { MOST_FOLLOWED = 256, MOST_PMUS_NAMED = 4 };

struct part {
	struct ppe_pmu *pmu; /* NULL if it holds software events alone */
	const struct ppe_cpuset *cpus;
	struct ppe_events members;
	bool has_written_leader;
	/* See choose_followed_parts(). */
	bool is_followed, is_covered;
};

struct split {
	struct ppe_evlist *evlist;
	struct ppe_group written;
	struct ppe_events *out;
	size_t placed;
	bool no_copies;
	struct ppe_map parts, cpusets;
	PPE_VECTOR(struct part *) hardware, task_parts, in_order;
};

static bool is_written_leader(const struct ppe_event *event)
{
	return event->written->node == ppe_written_group(event)->first;
}

/* perf would use a tool event's descriptor as a group_fd, or count it into a group read. */
static bool stands_alone(const struct split *split, const struct ppe_event *event)
{
	return split->no_copies && event->pmu->kind == PPE_PMU_TOOL && split->written.count > 1;
}

static bool is_valid_as_written(const struct split *split)
{
	const struct ppe_group group = split->written;
	const struct ppe_pmu *hardware = NULL;

	for (size_t i = 0; i < group.count; i++) {
		const struct ppe_event *event = group.events[i];

		if (!ppe_cpuset_equal(event->cpus, group.events[0]->cpus) ||
		    stands_alone(split, event))
			return false;
		if (ppe_is_software_context(event->pmu))
			continue;
		if (hardware && hardware != event->pmu)
			return false;
		/*
		 * An uncore PMU and a software PMU whose CPUs are both unknown may have different
		 * CPUs.
		 */
		if (event->cpus->unknown && event->pmu->kind == PPE_PMU_UNCORE)
			for (size_t j = 0; !hardware && j < group.count; j++)
				if (ppe_is_software_context(group.events[j]->pmu))
					return false;
		hardware = event->pmu;
	}
	return true;
}

/* Where the part for this PMU and these CPUs is kept. It holds NULL if there is none yet. */
static void **slot_for(struct split *split, const struct ppe_pmu *pmu,
		       const struct ppe_cpuset *cpus)
{
	struct ppe_arena *arena = split->evlist->call.arena;

	return ppe_map_at(arena, &split->parts,
			  (struct ppe_key){ (uintptr_t)pmu,
					    ppe_cpuset_key(arena, &split->cpusets, cpus), 0 });
}

static struct part *part_for(struct split *split, struct ppe_pmu *pmu,
			     const struct ppe_cpuset *cpus)
{
	struct ppe_arena *arena = split->evlist->call.arena;
	void **slot = slot_for(split, pmu, cpus);
	struct part *part = *slot;

	if (part)
		return part;
	*slot = part = PPE_NEW(arena, struct part);
	part->pmu = pmu;
	part->cpus = cpus;
	if (pmu)
		PPE_PUSH(arena, &split->hardware, part);
	if (pmu && pmu->kind != PPE_PMU_UNCORE)
		PPE_PUSH(arena, &split->task_parts, part);
	return part;
}

/* An AUX PMU that leads keeps its core members, so they count only where it traces. */
static bool is_traced(const struct split *split, const struct ppe_event *event)
{
	const struct ppe_event *leader = split->written.events[0];

	return leader->pmu->kind == PPE_PMU_AUX && event->pmu->kind == PPE_PMU_CORE &&
	       split->written.events[1]->written != leader->written &&
	       ppe_cpuset_overlaps(event->cpus, leader->cpus);
}

/* Each CPU has one core PMU, so one AUX PMU can lead the members of them all. */
static bool is_traced_whole(const struct split *split, const struct ppe_event *event)
{
	return split->no_copies && is_traced(split, event) &&
	       ppe_cpuset_within(event->cpus, split->written.events[0]->cpus);
}

static const struct ppe_cpuset *cpus_under_leader(struct split *split,
						  const struct ppe_event *event)
{
	if (!is_traced(split, event))
		return event->cpus;
	return ppe_cpuset_intersect(split->evlist->call.arena, event->cpus,
				    split->written.events[0]->cpus);
}

static void put(struct split *split, struct part *part, struct ppe_event *event)
{
	struct ppe_evlist *evlist = split->evlist;
	bool narrowed = !ppe_cpuset_equal(event->cpus, part->cpus) &&
			!(split->no_copies && ppe_is_software_context(event->pmu)) &&
			!is_traced_whole(split, event);

	if (split->out->count + split->placed++ >= PPE_MAX_EVENTS) {
		ppe_report_limit(evlist->report, ppe_event_span(event), "events", PPE_MAX_EVENTS);
		return;
	}
	/* A software event may be put into several parts, so each part gets a copy. */
	if (narrowed || ppe_is_software_context(event->pmu))
		event = memcpy(PPE_NEW(evlist->call.arena, struct ppe_event), event,
			       sizeof(*event));
	if (narrowed) {
		event->cpus = part->cpus;
		event->flags |= PPE_EVENT_OWN_CPUS;
		ppe_report(evlist->report, PPE_CODE_MEMBER_NARROWED, ppe_event_span(event),
			   "'%s' counts only on the CPUs of the group it is in",
			   ppe_event_shown(evlist, event));
	}
	if (!part->members.count)
		PPE_PUSH(evlist->call.arena, &split->in_order, part);
	PPE_PUSH(evlist->call.arena, &part->members, event);
	part->has_written_leader |= is_written_leader(event);
}

static struct part *hardware_part(struct split *split, const struct ppe_event *event)
{
	const struct ppe_event *leader = split->written.events[0];

	if (is_traced_whole(split, event))
		return part_for(split, leader->pmu, leader->cpus);
	return part_for(split, event->pmu, cpus_under_leader(split, event));
}

/* Adds the part's CPUs to `taken`, unless it has one of those. Types of core never share a CPU. */
static bool take_cpus(struct split *split, const struct part *part, const struct ppe_cpuset **taken)
{
	if (*taken && ppe_cpuset_overlaps(*taken, part->cpus) &&
	    !(part->cpus->unknown && part->pmu && part->pmu->kind == PPE_PMU_CORE))
		return false;
	*taken = *taken ? ppe_cpuset_union(split->evlist->call.arena, *taken, part->cpus) :
			  part->cpus;
	return true;
}

static size_t rank_of(const struct part *part)
{
	return 2 * (part->cpus->unknown ? SIZE_MAX / 4 : ppe_cpuset_size(part->cpus)) +
	       (part->pmu->kind == PPE_PMU_CORE);
}

/*
 * Two copies of a software event on one CPU would count everything twice. So copies follow only
 * parts that share no CPU: the largest first, and a core PMU's before another of that size.
 */
static void choose_followed_parts(struct split *split)
{
	const size_t count = split->task_parts.count <= MOST_FOLLOWED ? split->task_parts.count : 0;
	struct part **ranked = PPE_NEW_ARRAY(split->evlist->call.arena, struct part *, count);
	const struct ppe_cpuset *taken = NULL;

	for (size_t i = 0, at; i < count; i++) {
		for (at = i; at && rank_of(ranked[at - 1]) < rank_of(split->task_parts.items[i]);
		     at--)
			ranked[at] = ranked[at - 1];
		ranked[at] = split->task_parts.items[i];
	}
	for (size_t i = 0; i < count; i++)
		ranked[i]->is_followed = take_cpus(split, ranked[i], &taken);
	for (size_t i = 0; i < count; i++)
		ranked[i]->is_covered = ppe_cpuset_within(ranked[i]->cpus, taken);
}

/* A software event follows the hardware parts only if its copies can cover each part whole. */
static bool can_follow(const struct split *split, const struct ppe_event *event)
{
	bool any = false;

	for (size_t i = 0; i < split->task_parts.count && split->task_parts.count <= MOST_FOLLOWED;
	     i++) {
		const struct part *part = split->task_parts.items[i];

		if (part->is_covered && ppe_cpuset_within(part->cpus, event->cpus))
			any = true;
		else if (ppe_cpuset_overlaps(part->cpus, event->cpus))
			return false;
	}
	return any;
}

static bool follow_each(struct split *split, struct ppe_event *event)
{
	if (!can_follow(split, event))
		return false;
	for (size_t i = 0; i < split->task_parts.count; i++) {
		struct part *part = split->task_parts.items[i];

		if (!part->is_followed || !ppe_cpuset_within(part->cpus, event->cpus))
			continue;
		put(split, part, event);
		/* A second copy of a tool event would double its time or its constant. */
		if (event->pmu->kind == PPE_PMU_TOOL)
			break;
	}
	return true;
}

static bool follow_one(struct split *split, struct ppe_event *event)
{
	for (size_t i = 0; i < split->task_parts.count && i < MOST_FOLLOWED; i++) {
		if (ppe_cpuset_equal(split->task_parts.items[i]->cpus, event->cpus)) {
			put(split, split->task_parts.items[i], event);
			return true;
		}
	}
	return false;
}

static void place_alone(struct split *split, struct ppe_event *event)
{
	struct part *part = PPE_NEW(split->evlist->call.arena, struct part);

	part->cpus = event->cpus;
	put(split, part, event);
	ppe_report(split->evlist->report, PPE_CODE_MEMBER_LEFT_GROUP, ppe_event_span(event),
		   "'%s' leaves the group, because the kernel does not count it",
		   ppe_event_shown(split->evlist, event));
}

static void place_software(struct split *split, struct ppe_event *event)
{
	if (split->no_copies ? follow_one(split, event) : follow_each(split, event))
		return;
	put(split, part_for(split, NULL, event->cpus), event);
	if (split->hardware.count)
		ppe_report(split->evlist->report, PPE_CODE_MEMBER_LEFT_GROUP, ppe_event_span(event),
			   "'%s' leaves the group to keep its own CPUs: %s counts on %s",
			   ppe_event_shown(split->evlist, event),
			   split->hardware.items[0]->pmu->name,
			   split->hardware.items[0]->cpus->count ?
				   ppe_clipped(split->evlist->call.arena,
					       split->hardware.items[0]->cpus->text) :
				   "others");
}

/* An event marked X stays with the written leader, whatever the kernel will say to that. */
static bool is_unmovable(const struct ppe_event *event, const struct ppe_event *leader)
{
	return event->modifiers.letters & PPE_MOD_NO_REGROUP && event->written != leader->written &&
	       is_written_leader(leader);
}

/* Whether a group is made for the event's PMU and CPUs. A software leader can follow it there. */
static bool needs_part(const struct ppe_event *event, const struct ppe_event *leader)
{
	return !ppe_is_software_context(event->pmu) &&
	       (!is_unmovable(event, leader) || ppe_is_software_context(leader->pmu));
}

static void place_unmovable(struct split *split, struct ppe_event *event)
{
	bool software = ppe_is_software_context(event->pmu);
	struct part *home = software ?
				    NULL :
			    is_traced_whole(split, event) ?
				    hardware_part(split, event) :
				    *slot_for(split, event->pmu, cpus_under_leader(split, event));
	const struct ppe_cpuset *taken = NULL;
	size_t placed = split->placed;

	if (home && home->has_written_leader) {
		put(split, home, event);
		return;
	}
	for (size_t i = 0; i < split->in_order.count && i < MOST_FOLLOWED; i++) {
		struct part *part = split->in_order.items[i];

		if (part->has_written_leader && ppe_cpuset_within(part->cpus, event->cpus) &&
		    take_cpus(split, part, &taken))
			put(split, part, event);
		if ((!software || split->no_copies || event->pmu->kind == PPE_PMU_TOOL) &&
		    split->placed > placed)
			return;
	}
	if (split->placed == placed)
		ppe_report(
			split->evlist->report, PPE_CODE_CANNOT_STAY_IN_GROUP, ppe_event_span(event),
			"'X' keeps '%s' in its group, but %s does not count on all of the leader's CPUs",
			ppe_event_shown(split->evlist, event), event->pmu->name);
}

static void note_split(struct split *split)
{
	struct ppe_buffer names = { .arena = split->evlist->call.arena };
	const struct ppe_pmu *latest = NULL;
	size_t count = 0, named = 0;

	for (size_t i = 0; i < split->in_order.count; i++) {
		const struct ppe_pmu *pmu = split->in_order.items[i]->pmu;

		if (stands_alone(split, split->in_order.items[i]->members.items[0]))
			continue;
		count += pmu || !split->hardware.count;
		if (pmu && pmu != latest && named++ < MOST_PMUS_NAMED)
			ppe_append_item(&names, ", ", pmu->name);
		latest = pmu ? pmu : latest;
	}
	if (count > 1 && named > 1)
		ppe_report(split->evlist->report, PPE_CODE_GROUP_SPLIT,
			   ppe_group_span(split->written.events[0]),
			   "a group holds one hardware PMU, so this one becomes %zu: %s%s", count,
			   names.data, named > MOST_PMUS_NAMED ? ", ..." : "");
	else if (count > 1)
		ppe_report(split->evlist->report, PPE_CODE_GROUP_SPLIT,
			   ppe_group_span(split->written.events[0]),
			   "a group counts on one list of CPUs, so this one becomes %zu", count);
}

/* `leader_letters` are the D and e of the written group or its written leader. */
static void emit(struct ppe_evlist *evlist, struct ppe_events *out, struct ppe_group group,
		 unsigned int leader_letters)
{
	for (size_t i = 0; i < group.count; i++) {
		struct ppe_event *event = group.events[i];

		if (!i) {
			event->flags |= PPE_EVENT_LEADS;
			event->modifiers.letters |= leader_letters;
		} else if (is_written_leader(event)) {
			event->modifiers.letters &= ~PPE_MOD_LEADER_ONLY;
		}
		PPE_PUSH(evlist->call.arena, out, event);
	}
	ppe_kernel_group(group).events[0]->modifiers.letters |=
		group.events[0]->modifiers.letters & PPE_MOD_LEADER_ONLY;
}

static void split_group(struct ppe_evlist *evlist, struct ppe_group written, struct ppe_events *out)
{
	struct split split = { .evlist = evlist,
			       .written = written,
			       .out = out,
			       .no_copies = evlist->options.flags & PPE_NO_SOFTWARE_COPIES };
	const struct ppe_event *leader = written.events[0];
	unsigned int letters =
		PPE_MOD_LEADER_ONLY & (leader->written->group_letters |
				       (is_written_leader(leader) ? leader->modifiers.letters : 0));

	if (is_valid_as_written(&split)) {
		emit(evlist, out, written, letters);
		return;
	}
	for (size_t i = 0; i < written.count; i++)
		if (needs_part(written.events[i], leader))
			hardware_part(&split, written.events[i]);
	choose_followed_parts(&split);
	for (size_t i = 0; i < written.count && !evlist->report->stopped; i++) {
		struct ppe_event *event = written.events[i];

		if (stands_alone(&split, event))
			place_alone(&split, event);
		else if (is_unmovable(event, leader))
			place_unmovable(&split, event);
		else if (ppe_is_software_context(event->pmu))
			place_software(&split, event);
		else
			put(&split, hardware_part(&split, event), event);
	}
	for (size_t i = 0; i < split.in_order.count; i++) {
		const struct ppe_events *members = &split.in_order.items[i]->members;

		emit(evlist, out, (struct ppe_group){ members->items, members->count }, letters);
	}
	note_split(&split);
}

void ppe_split_groups(struct ppe_evlist *evlist)
{
	struct ppe_events in = evlist->events, out = { 0 };
	size_t at = 0, end;

	/* A list without braces needs no second vector. */
	for (; at < in.count && !ppe_written_group(in.items[at]); at++)
		in.items[at]->flags |= PPE_EVENT_LEADS;
	if (at == in.count)
		return;
	out.capacity = in.count;
	out.items = ppe_realloc(evlist->call.arena, NULL, 0, in.count * sizeof(*in.items));
	for (at = 0; at < in.count && !evlist->report->stopped; at = end) {
		const struct ppe_group_node *node = ppe_written_group(in.items[at]);

		for (end = at + 1;
		     node && end < in.count && ppe_written_group(in.items[end]) == node;)
			end++;
		if (node)
			split_group(evlist, (struct ppe_group){ in.items + at, end - at }, &out);
		else
			emit(evlist, &out, (struct ppe_group){ in.items + at, 1 }, 0);
	}
	evlist->events = out;
}
