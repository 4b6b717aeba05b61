/* Makes one named event of the calls that a log repeats for each CPU or task. */
#include "decode/decode.h"
#include "print/print.h"
#include "resolve/job.h"

static bool is_unknown(const struct ppe_event *event, unsigned int word)
{
	return event->written->given &&
	       event->written->given->unknown & PPE_FIELD_BIT(PPE_ATTR_CONFIG + word);
}

/* 0 if the entry is another event; more for a better name. */
static int likeness(const struct ppe_event *event, const struct ppe_named_config *entry)
{
	bool exact = true;

	if ((entry->words[0] ^ event->config[0]) & ~event->driver->ignored_config)
		return 0;
	for (unsigned int word = 1; word < PPE_CONFIG_WORDS; word++) {
		if (entry->words[word] == event->config[word])
			continue;
		/* Terms such as ldlat are meant to adjust the events that sysfs names. */
		if (entry->definition->source != PPE_SOURCE_SYSFS || is_unknown(event, word))
			return 0;
		exact = false;
	}
	return 1 + 2 * exact + !(entry->definition->flags & PPE_EVENT_DEPRECATED);
}

static const struct ppe_definition *find_own(const struct ppe_call *call,
					     const struct ppe_event *event)
{
	const ppe_named_configs *configs = ppe_pmu_configs(call, event->pmu);
	const struct ppe_definition *best = NULL;
	int best_likeness = 0;

	for (size_t i = 0; i < configs->count; i++) {
		int found = likeness(event, &configs->items[i]);

		if (found > best_likeness) {
			best = configs->items[i].definition;
			best_likeness = found;
		}
	}
	return best;
}

static const struct ppe_definition *find_provided(const struct ppe_call *call,
						  const struct ppe_event *event)
{
	ppe_definitions provided = { 0 };

	ppe_provider_events(call, event->pmu, NULL, &provided);
	for (size_t i = 0; i < provided.count; i++) {
		const struct ppe_encoded *encoded =
			ppe_encode_definition(call, event->pmu, provided.items[i]);

		if (encoded && !memcmp(encoded->config.words, event->config, sizeof(event->config)))
			return provided.items[i];
	}
	return NULL;
}

void ppe_identify(const struct ppe_call *call, struct ppe_event *event)
{
	const struct ppe_definition *found;

	if (event->definition->name)
		return;
	if (ppe_is_generic_type(event->type))
		found = ppe_generic_numbered(call->arena, event->type,
					     ppe_generic_config(event->config[0]));
	else if (!(found = find_own(call, event)))
		found = find_provided(call, event);
	if (found)
		event->definition = found;
}

struct ppe_modifiers ppe_modifiers_of(const struct ppe_attr *attr, unsigned int default_excludes)
{
	static const unsigned int families[] = { PPE_EXCLUDE_LEVELS, PPE_EXCLUDE_SIDES };
	unsigned int excludes = ppe_attr_excludes(attr);
	struct ppe_modifiers modifiers = {
		.letters = (excludes & PPE_EXCLUDE_IDLE) | (attr->pinned ? PPE_MOD_PINNED : 0) |
			   (attr->exclusive ? PPE_MOD_EXCLUSIVE : 0),
		.precise = attr->precise_ip,
	};

	/* A modifier names what is counted, and an exclude bit names what is not. */
	for (size_t i = 0; i < PPE_COUNT(families); i++)
		if ((excludes ^ default_excludes) & families[i])
			modifiers.letters |= families[i] & ~excludes;
	return modifiers;
}

bool ppe_has_modifiers_for(const struct ppe_attr *attr)
{
	unsigned int counted = ~ppe_attr_excludes(attr);

	return counted & PPE_EXCLUDE_LEVELS && counted & PPE_EXCLUDE_SIDES;
}

/* perf_init_event() offers an event that names no PMU to each in turn, and its CPU decides. */
static struct ppe_pmu *pmu_of(const struct ppe_call *call, const struct ppe_logged_call *logged,
			      uint32_t *flags)
{
	const struct ppe_attr *attr = &logged->attr->attr;
	struct ppe_pmu *pmu = ppe_pmu_for_numbers(call, attr->type, attr->config, flags);
	const struct ppe_pmus *cores = ppe_core_pmus(call);
	int cpu = logged->has_arguments ? logged->arguments.cpu : -1;

	ppe_pmu_load(call, pmu);
	/* In an attr, the raw type names the PMU that has that number. */
	if (attr->type == PPE_TYPE_RAW && pmu->type == PPE_TYPE_RAW)
		*flags = 0;
	if (!(*flags & PPE_EVENT_CORE_UNSAID) || cpu < 0 || ppe_extended_type(attr))
		return pmu;
	for (size_t i = 0; i < cores->count; i++) {
		ppe_pmu_load(call, cores->items[i]);
		if (ppe_cpuset_next(cores->items[i]->cpus, cpu - 1) == cpu)
			return cores->items[i];
	}
	return pmu;
}

/* A tracepoint's id changes from boot to boot, so the log's name for it wins. */
static const char *logged_tracepoint(struct ppe_arena *arena, const struct ppe_logged_attr *logged)
{
	const char *name =
		logged->name && strchr(logged->name, ':') ? logged->name : logged->config_label;
	const char *colon = name ? strchr(name, ':') : NULL;

	if (!colon || memchr(name, '/', colon - name) || ppe_is_digit(colon[1]))
		return NULL;
	return ppe_strndup(arena, name, colon + 1 + strcspn(colon + 1, ":/") - name);
}

static const struct ppe_definition *define(struct ppe_arena *arena,
					   const struct ppe_logged_attr *logged)
{
	struct ppe_definition *definition = PPE_NEW(arena, struct ppe_definition);

	definition->config = logged->attr.config;
	definition->source = logged->attr.type == PPE_TYPE_BREAKPOINT ? PPE_SOURCE_BREAKPOINT :
									PPE_SOURCE_NUMERIC;
	if (logged->attr.type == PPE_TYPE_TRACEPOINT &&
	    (definition->name = logged_tracepoint(arena, logged)))
		definition->source = PPE_SOURCE_TRACEPOINT;
	return definition;
}

/* Later stages find an event's group name, and its text, in its node. */
static const struct ppe_event_node *node_for(struct ppe_arena *arena,
					     const struct ppe_logged_call *call)
{
	static const struct ppe_event_tail no_tail;
	const struct ppe_logged_call *leader = call->leader ? call->leader : call;
	struct ppe_event_node *node = PPE_NEW(arena, struct ppe_event_node);
	struct ppe_group_node *group =
		leader->group_name ? PPE_NEW(arena, struct ppe_group_node) : NULL;

	if (group)
		*group = (struct ppe_group_node){ .span = leader->attr->span,
						  .name.text = leader->group_name };
	*node = (struct ppe_event_node){
		.span = call->attr->span, .head.text = "", .tail = &no_tail, .group = group
	};
	return node;
}

static struct ppe_event *make_event(const struct ppe_decoding *decoding, struct ppe_folded *folded,
				    struct ppe_pmu *pmu, uint32_t flags)
{
	static const uint64_t no_bits[PPE_CONFIG_WORDS];
	const struct ppe_call *call = &decoding->evlist->call;
	const struct ppe_logged_attr *logged = folded->call->attr;
	const struct ppe_attr *attr = &logged->attr;
	const struct ppe_driver *driver = ppe_driver_of(call, pmu);
	struct ppe_written_event *written = PPE_NEW(call->arena, struct ppe_written_event);
	struct ppe_event *event = PPE_NEW(call->arena, struct ppe_event);

	*written = (struct ppe_written_event){
		.node = node_for(call->arena, folded->call),
		.span = logged->span,
		.terms = &ppe_no_terms,
		.given = &folded->given,
		.modifiers = ppe_modifiers_of(attr, driver->default_excludes),
		.bp_type =
			attr->type == PPE_TYPE_BREAKPOINT && attr->bp_type <= 7 ? attr->bp_type : 0,
	};
	*event = (struct ppe_event){
		.pmu = pmu,
		.driver = driver,
		.written = written,
		.definition = define(call->arena, logged),
		.cpus = pmu->cpus,
		.written_bits = no_bits,
		.type = attr->type,
		.flags = flags | (attr->sample_period ? PPE_EVENT_SAMPLES : 0),
		.modifiers = written->modifiers,
	};
	for (unsigned int word = 0; word < PPE_CONFIG_WORDS; word++)
		event->config[word] = ppe_attr_config(attr, word);
	if (!decoding->stand_in || attr->type != PPE_TYPE_TRACEPOINT)
		ppe_identify(call, event);
	written->name = logged->name ? logged->name : ppe_canonical_event(call, event);
	return event;
}

static const char *const *name_fields(struct ppe_arena *arena, uint64_t fields)
{
	const char **names = PPE_NEW_ARRAY(arena, const char *, __builtin_popcountll(fields) + 1);

	for (size_t count = 0; fields; fields &= fields - 1)
		names[count++] = ppe_attr_field_name(__builtin_ctzll(fields));
	return names;
}

static struct ppe_folded *start_event(struct ppe_decoding *decoding,
				      const struct ppe_logged_call *call, struct ppe_folded *leader)
{
	struct ppe_arena *arena = decoding->evlist->call.arena;
	struct ppe_folded *folded = PPE_NEW(arena, struct ppe_folded);
	/* No log shows the reserved bits unless they are set. */
	uint64_t unknown = call->attr->unknown & ~(PPE_FIELD_BIT(PPE_ATTR_RESERVED_1) |
						   PPE_FIELD_BIT(PPE_ATTR_RESERVED_2));

	*folded = (struct ppe_folded){ .call = call, .leader = leader, .last_member = folded };
	folded->given = (struct ppe_given_attr){ .attr = call->attr->attr, .unknown = unknown };
	folded->given.calls = (struct ppe_calls){
		.answer = call->answer,
		.error_name = call->error_name,
		.name = call->attr->name,
		.unknown_fields = name_fields(arena, unknown),
		.group_unknown = call->group_unknown,
		.has_target = call->has_arguments,
		.pid = call->arguments.pid,
		.cpus = "",
	};
	if (leader) {
		leader->last_member->next_member = folded;
		leader->last_member = folded;
	}
	PPE_PUSH(arena, &decoding->folded, folded);
	return folded;
}

/* A key for all that calls must share to be one event. */
static uint64_t likeness_of(struct ppe_decoding *decoding, const struct ppe_logged_call *call,
			    const struct ppe_pmu *pmu, const struct ppe_folded *leader)
{
	struct ppe_arena *arena = decoding->evlist->call.arena;
	const struct ppe_arguments *arguments = &call->arguments;
	const uint64_t facts[] = {
		ppe_intern(arena, &decoding->attrs, &call->attr->attr, sizeof(call->attr->attr)),
		(uintptr_t)pmu,
		(uintptr_t)leader,
		call->answer,
		call->error,
		call->attr->unknown,
		call->group_unknown,
		arguments->flags,
		arguments->cpu == -1,
		arguments->pid > 0 && ppe_is_for_task(arguments) ? 1 : arguments->pid,
		arguments->pid ? 0 : call->process,
		(uintptr_t)call->attr->format
	};

	return ppe_intern(arena, &decoding->likenesses, facts, sizeof(facts));
}

static size_t *counter_at(struct ppe_arena *arena, struct ppe_map *map, struct ppe_key key)
{
	return ppe_map_entry(arena, map, key, sizeof(size_t));
}

/* Its leader has been folded. */
static void fold_call(struct ppe_decoding *decoding, const struct ppe_logged_call *call)
{
	struct ppe_arena *arena = decoding->evlist->call.arena;
	struct ppe_folded *leader = call->leader ? decoding->by_call[call->leader->number] : NULL,
			  *folded = NULL;
	const struct ppe_arguments *arguments = &call->arguments;
	uint32_t flags = 0;
	struct ppe_pmu *pmu = pmu_of(&decoding->evlist->call, call, &flags);
	uint64_t likeness = likeness_of(decoding, call, pmu, leader);
	/* A second like call for the same task and CPU is a second event, unless it is a retry. */
	size_t repeat = call->answer == PPE_FAILED ?
				0 :
				(*counter_at(arena, &decoding->repeats,
					     (struct ppe_key){ likeness, arguments->pid,
							       arguments->cpu }))++;
	void **slot =
		ppe_map_at(arena, &decoding->by_likeness, (struct ppe_key){ likeness, repeat, 0 });

	if (call->has_arguments)
		folded = *slot;
	if (!folded || !folded->call->has_arguments) {
		*slot = folded = start_event(decoding, call, leader);
		folded->event = make_event(decoding, folded, pmu, flags);
	}
	decoding->by_call[call->number] = folded;
	folded->given.calls.count++;
	if (call->has_arguments && arguments->cpu != -1)
		PPE_PUSH(arena, &folded->cpus, arguments->cpu);
	if (call->has_arguments && ppe_is_for_task(arguments))
		folded->given.calls.tasks +=
			!(*counter_at(arena, &decoding->tasks,
				      (struct ppe_key){ (uintptr_t)folded, arguments->pid, 0 }))++;
}

static int compare_cpus(const void *a, const void *b)
{
	return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static void list_cpus(struct ppe_arena *arena, struct ppe_folded *folded)
{
	struct ppe_buffer list = { .arena = arena };
	const struct ppe_cpuset *cpus;
	const char *problem;

	if (!folded->cpus.count)
		return;
	PPE_SORT(&folded->cpus, compare_cpus);
	for (size_t i = 0; i < folded->cpus.count; i++)
		if (!i || folded->cpus.items[i] != folded->cpus.items[i - 1])
			ppe_appendf(&list, i ? ",%d" : "%d", folded->cpus.items[i]);
	/* A call may name a CPU that no machine has. */
	cpus = ppe_cpuset_parse(arena, list.data, &problem);
	folded->given.calls.cpus = cpus ? cpus->text : list.data;
	if (cpus)
		folded->event->cpus = cpus;
}

void ppe_fold_calls(struct ppe_decoding *decoding)
{
	struct ppe_evlist *evlist = decoding->evlist;

	decoding->by_call =
		PPE_NEW_ARRAY(evlist->call.arena, struct ppe_folded *, decoding->log->calls.count);
	for (size_t i = 0; i < decoding->log->calls.count; i++) {
		const struct ppe_logged_call *call = decoding->log->calls.items[i];

		/* One thread's call may start before, and end after, that of its leader. */
		if (call->leader && !decoding->by_call[call->leader->number])
			fold_call(decoding, call->leader);
		if (!decoding->by_call[call->number])
			fold_call(decoding, call);
	}
	for (size_t i = 0; i < decoding->folded.count; i++) {
		struct ppe_folded *leader = decoding->folded.items[i];
		uint32_t index = evlist->events.count;

		if (leader->leader)
			continue;
		leader->event->flags |= PPE_EVENT_LEADS;
		for (struct ppe_folded *member = leader; member; member = member->next_member) {
			list_cpus(evlist->call.arena, member);
			member->event->leader = index;
			PPE_PUSH(evlist->call.arena, &evlist->events, member->event);
		}
	}
}

struct ppe_event *ppe_event_of_call(struct ppe_decoding *decoding,
				    const struct ppe_logged_call *call)
{
	return decoding->by_call[call->number]->event;
}
