/* Will the group fit? Places its events on counters as the driver would. */
#include "pmu/match.h"
#include "verdict/counters.h"

#include <errno.h>

enum { MOST_NAMED = 12 };

enum outcome { FITS, NO_COUNTER, NO_REGISTER };

/* An empty PMU being filled. A pair is two entries. */
struct board {
	struct ppe_demand placed[PPE_COUNTER_BITS + 1];
	size_t count;
	uint8_t holder[PPE_COUNTER_BITS]; /* index into placed, for the counters in `used` */
	uint64_t used;
	uint64_t contested; /* after a failure: the counters that were tried */
	bool first_fit;
};

static void clear(struct board *board, bool first_fit)
{
	board->count = board->used = board->contested = 0;
	board->first_fit = first_fit;
}

static void seat(struct board *board, size_t index, int counter)
{
	board->holder[counter] = index;
	board->used |= 1ULL << counter;
}

/* Finds the entry a counter, moving others if that helps. Each counter is tried once. */
static bool match(struct board *board, size_t index) // NOLINT(misc-no-recursion)
{
	uint64_t wanted = board->placed[index].counters;

	if (wanted & ~board->used) {
		seat(board, index, 63 - __builtin_clzll(wanted & ~board->used));
		return true;
	}
	while (wanted & ~board->contested) {
		int counter = __builtin_ctzll(wanted & ~board->contested);

		board->contested |= 1ULL << counter;
		if (match(board, board->holder[counter])) {
			seat(board, index, counter);
			return true;
		}
	}
	return false;
}

static bool take_first_free(struct board *board, size_t index)
{
	const struct ppe_demand *demand = &board->placed[index];
	uint64_t free = demand->counters & ~board->used;

	board->contested = demand->counters;
	if (free & PPE_FIXED(0)) {
		seat(board, index, PPE_FIRST_FIXED);
		return true;
	}
	if (demand->takes_pair)
		free &= free >> 1 & 0x55555555;
	if (free && demand->takes_pair)
		seat(board, index, __builtin_ctzll(free) + 1);
	if (free)
		seat(board, index, __builtin_ctzll(free));
	return free;
}

/* Events share an extra register if they want the same value in it. */
static bool has_register(const struct board *board, const struct ppe_demand *demand)
{
	uint64_t values[PPE_COUNTER_BITS + 1];
	size_t distinct = 0;

	for (size_t i = 0; i < board->count; i++) {
		size_t seen = 0;

		if (board->placed[i].extra != demand->extra)
			continue;
		values[distinct] = board->placed[i].event->config[1];
		if (values[distinct] == demand->event->config[1])
			return true;
		while (values[seen] != values[distinct])
			seen++;
		distinct += seen == distinct;
	}
	return distinct < demand->extra_count;
}

static enum outcome add(struct board *board, const struct ppe_demand *demand)
{
	if (demand->extra && !has_register(board, demand))
		return NO_REGISTER;
	for (int left = demand->takes_pair && !board->first_fit ? 2 : 1; left; left--) {
		board->placed[board->count] = *demand;
		board->contested = 0;
		if (!(board->first_fit ? take_first_free : match)(board, board->count))
			return NO_COUNTER;
		board->count++;
	}
	return FITS;
}

struct fitting {
	struct ppe_case *subject;
	struct ppe_job *job;
	struct ppe_pmu *pmu;
	const struct ppe_counter_info *info;
	struct board board;
};

/* Returns whether a watchdog took a counter. */
static bool restart(struct fitting *fitting, bool with_watchdog)
{
	struct ppe_demand watchdog;

	clear(&fitting->board, fitting->info->first_fit);
	return with_watchdog && ppe_watchdog_demand(&fitting->job->call, fitting->pmu, &watchdog) &&
	       !add(&fitting->board, &watchdog);
}

/* On failure the subject is the member that found no room. */
static enum outcome place_all(struct fitting *fitting, struct ppe_demand *demand)
{
	struct ppe_case *subject = fitting->subject;
	enum outcome outcome = FITS;

	for (size_t i = 0; i < subject->group.count && !outcome; i++) {
		subject->position = i;
		subject->event = subject->group.events[i];
		if (ppe_demand_of(&fitting->job->call, subject->event, demand))
			outcome = add(&fitting->board, demand);
	}
	return outcome;
}

static const char *competitors(struct fitting *fitting, const struct ppe_demand *loser,
			       enum outcome outcome)
{
	const struct board *board = &fitting->board;
	struct ppe_buffer names = { .arena = fitting->job->call.arena };
	const struct ppe_event *latest = NULL;
	size_t named = 0;

	for (size_t i = 0; i < board->count; i++) {
		const struct ppe_demand *other = &board->placed[i];
		bool competes = outcome == NO_REGISTER && other->extra == loser->extra;

		for (int counter = 0; outcome == NO_COUNTER && counter < PPE_COUNTER_BITS;
		     counter++)
			competes |= (board->contested & board->used) >> counter & 1 &&
				    board->holder[counter] == i;
		if (!competes || !other->event || other->event == latest ||
		    other->event == loser->event)
			continue;
		latest = other->event;
		if (named++ <= MOST_NAMED)
			ppe_append_item(&names, ", ",
					named > MOST_NAMED ? "..." :
							     ppe_event_shown(fitting->job, latest));
	}
	ppe_append_item(&names, " and ", ppe_event_shown(fitting->job, loser->event));
	return names.data;
}

/* For each written event, the number of the part or place that it goes to. */
static uintptr_t *rank_of(struct fitting *fitting, struct ppe_map *ranks,
			  const struct ppe_event_node *node)
{
	struct ppe_arena *arena = fitting->job->call.arena;
	void **slot = ppe_map_at(arena, ranks, (struct ppe_key){ .a = (uintptr_t)node });

	if (!*slot)
		*slot = PPE_NEW(arena, uintptr_t);
	return *slot;
}

/* Writes the group again with its members sorted by rank, each rank in its own braces or not. */
static void offer(struct fitting *fitting, struct ppe_finding *finding, struct ppe_map *ranks,
		  size_t rank_count, bool separate)
{
	const struct ppe_group_node *written = ppe_written_group(fitting->subject->event);
	struct ppe_arena *arena = fitting->job->call.arena;
	struct ppe_buffer *parts = PPE_NEW_ARRAY(arena, struct ppe_buffer, rank_count);
	struct ppe_buffer text = { .arena = arena };
	const char *close =
		written->modifiers.text ? ppe_sprintf(arena, "}:%s", written->modifiers.text) : "}";

	for (const struct ppe_event_node *node = written->first; node && node->group == written;
	     node = node->next) {
		struct ppe_buffer *part = &parts[*rank_of(fitting, ranks, node)];

		part->arena = arena;
		ppe_append_item(part, ",", ppe_job_text(fitting->job, node->span));
	}
	ppe_appendf(&text, "%s{", written->name.text ? written->name.text : "");
	for (size_t i = 0, shown = 0; i < rank_count; i++) {
		if (parts[i].data && shown++)
			ppe_append(&text, separate ? ppe_sprintf(arena, "%s,{", close) : ",");
		ppe_append(&text, ppe_buffer_text(&parts[i]));
	}
	ppe_append(&text, close);
	ppe_report_fix(fitting->job->report, finding, written->span, text.data,
		       separate ? "groups that fit; they take turns on the counters" :
				  "an order that fits");
}

/* The fussiest events first. */
static bool offer_order(struct fitting *fitting, struct ppe_finding *finding)
{
	struct ppe_group group = fitting->subject->group;
	struct ppe_map ranks = { 0 };
	struct ppe_demand demand;

	restart(fitting, false);
	for (int choices = 1; choices < PPE_FIRST_FIXED; choices++) {
		for (size_t i = 0; i < group.count; i++) {
			if (!ppe_demand_of(&fitting->job->call, group.events[i], &demand) ||
			    __builtin_popcountll(demand.counters) != choices)
				continue;
			if (add(&fitting->board, &demand))
				return false;
			*rank_of(fitting, &ranks, group.events[i]->written->node) = choices;
		}
	}
	offer(fitting, finding, &ranks, PPE_FIRST_FIXED, false);
	return true;
}

static void offer_split(struct fitting *fitting, struct ppe_finding *finding)
{
	struct ppe_group group = fitting->subject->group;
	struct ppe_map ranks = { 0 };
	struct ppe_demand demand;
	size_t part = 0;

	restart(fitting, true);
	for (size_t i = 0; i < group.count; i++) {
		if (!ppe_demand_of(&fitting->job->call, group.events[i], &demand) ||
		    group.events[i]->flags & PPE_EVENT_ADDED)
			continue;
		if (add(&fitting->board, &demand)) {
			part++;
			restart(fitting, true);
			add(&fitting->board, &demand);
		}
		*rank_of(fitting, &ranks, group.events[i]->written->node) = part;
	}
	offer(fitting, finding, &ranks, part + 1, true);
}

static struct ppe_finding *report(struct fitting *fitting, const struct ppe_demand *loser,
				  enum outcome outcome, bool because_of_watchdog)
{
	static const char *const registers[] = { "", "offcore response", "load latency",
						 "frontend" };
	struct ppe_arena *arena = fitting->job->call.arena;
	struct ppe_span span = ppe_group_span(loser->event);
	const char *names = competitors(fitting, loser, outcome);
	const char *counters = ppe_counter_names(arena, fitting->pmu, fitting->board.contested);

	if (outcome == NO_REGISTER)
		return ppe_verdict(
			fitting->subject, PPE_CODE_TOO_FEW_REGISTERS, span, EINVAL,
			ppe_sprintf(arena,
				    "%s need different values in the %s registers, and there %s %u",
				    names, registers[loser->extra],
				    loser->extra_count > 1 ? "are" : "is", loser->extra_count));
	if (because_of_watchdog)
		return ppe_verdict(
			fitting->subject, PPE_CODE_WATCHDOG, span, 0,
			ppe_sprintf(arena,
				    "the group opens but will never count: %s need %s, and the NMI "
				    "watchdog holds one of them",
				    names, counters));
	return ppe_verdict(
		fitting->subject, PPE_CODE_TOO_FEW_COUNTERS, span, EINVAL,
		ppe_sprintf(arena, "the group does not fit on %s%s: %s compete for %s",
			    ppe_family_name(&fitting->job->call, fitting->pmu),
			    fitting->info->assumed ? ", if it has the usual six counters" : "",
			    names, counters));
}

void ppe_judge_fit(struct ppe_case *subject)
{
	struct ppe_job *job = subject->job;
	struct fitting fitting;
	struct ppe_finding *finding;
	struct ppe_demand loser;
	enum outcome outcome;
	size_t competing = 0;
	bool watchdog;

	for (size_t i = 0; i < subject->group.count; i++)
		competing += subject->group.events[i]->pmu == subject->hardware->pmu &&
			     !(subject->group.events[i]->flags & PPE_EVENT_TOPDOWN_METRIC);
	if (competing < 2)
		return;
	fitting.subject = subject;
	fitting.job = job;
	fitting.pmu = subject->hardware->pmu;
	fitting.info = ppe_counters_of(&job->call, fitting.pmu);
	watchdog = restart(&fitting, true);
	if (!place_all(&fitting, &loser))
		return;
	restart(&fitting, false);
	outcome = place_all(&fitting, &loser);
	watchdog &= !outcome;
	if (watchdog) {
		restart(&fitting, true);
		outcome = place_all(&fitting, &loser);
	}
	finding = report(&fitting, &loser, outcome, watchdog);
	if (!finding || !ppe_written_group(loser.event))
		return;
	if (fitting.pmu->driver != PPE_DRIVER_APPLE || !offer_order(&fitting, finding))
		offer_split(&fitting, finding);
	if (watchdog)
		ppe_report_help(job->report, finding,
				"to free its counter: sysctl kernel.nmi_watchdog=0");
	else if (loser.event->modifiers.letters & PPE_MOD_WEAK)
		ppe_report_help(job->report, finding,
				"the group is weak, so its events will be opened one by one");
}
