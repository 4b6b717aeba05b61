/* Reads the arguments of `perf stat` and `perf record`, as perf 6.1 to 7.3 take them. */
#include "decode/decode.h"
#include "resolve/resolve.h"
#include "verdict/verdict.h"

#include <errno.h>

/* NOT_CHECKED changes what is opened, in a way that is not followed here. */
enum effect { CHECKED, HARMLESS, NOT_CHECKED, ADDS_EVENTS, EFFECT_COUNT };

/* Each is [LETTER:]NAME, then '=' if it takes a value, or '?' if it may have one attached. */
static const char *const stat_options[EFFECT_COUNT] = {
	[CHECKED] =
		"a:all-cpus C:cpu= d:detailed e:event= n:null p:pid= t:tid= all-kernel all-user "
		"cputype= pmu-filter= M:metrics= T:transaction metric-no-threshold smi-cost td-level= topdown",
	[HARMLESS] =
		"A:no-aggr B:big-num D:delay= I:interval-print= i:no-inherit j:json-output "
		"o:output= r:repeat= S:sync v:verbose x:field-separator= affinity append control= "
		"hide-zero-events hybrid-merge interval-clear interval-count= log-fd= "
		"metric-only no-csv-summary "
		"no-merge per-cache? per-cluster per-core per-die per-node per-socket per-thread "
		"percore-show-thread post= pre= quiet scale summary table timeout=",
	[NOT_CHECKED] = "b:bpf-prog= G:cgroup= g:group bpf-attr-map= bpf-counters filter= "
			"for-each-cgroup= metric-no-group metric-no-merge record-tpebs tpebs-mode=",
	[ADDS_EVENTS] = "iostat? pfm-events=",
};

static const char *const record_options[EFFECT_COUNT] = {
	[CHECKED] = "a:all-cpus b:branch-any C:cpu= c:count= d:data e:event= F:freq= g:g "
		    "j:branch-filter= p:pid= t:tid= all-kernel all-user call-graph= strict-freq",
	[HARMLESS] =
		"B:no-buildid D:delay= i:no-inherit m:mmap-pages= N:no-buildid-cache o:output= "
		"P:period q:quiet r:realtime= s:stat T:timestamp v:verbose z:compression-level? "
		"affinity= aio? buildid-all buildid-mmap control= data-mmap debuginfod? dry-run "
		"kcore latency max-size= mmap-flush= no-bpf-event no-buffering "
		"num-thread-synthesize= per-thread proc-map-timeout= running-time sample-cpu "
		"sample-identifier switch-max-files= switch-output? synth= tail-synthesize threads? "
		"timestamp-boundary timestamp-filename vmlinux=",
	[NOT_CHECKED] =
		"G:cgroup= I:intr-regs? k:clockid= n:no-samples R:raw-samples S:snapshot? u:uid= "
		"W:weight all-cgroups aux-sample? clang-opt= clang-path= code-page-size "
		"data-page-size exclude-perf filter= group kernel-callchains namespaces "
		"off-cpu-thresh= overwrite phys-data sample-mem-info setup-filter= switch-events "
		"switch-output-event= transaction user-callchains user-regs?",
	[ADDS_EVENTS] = "off-cpu pfm-events=",
};

struct perf_option {
	const char *name;
	char letter; /* 0 if it has none */
	char sign;   /* '=', '?' or 0, as in the lists above */
	enum effect effect;
};

struct reading {
	const struct ppe_call *call;
	struct ppe_arena *arena;
	struct ppe_perf_command *command;
	PPE_VECTOR(struct perf_option) options;
	const char *const *next, *const *own_options;

	bool records;
	PPE_VECTOR(const char *) events;
	const char *topdown_level, *cpus, *pmu_filter, *period, *frequency, *call_graph, *branches;
	bool topdown, no_thresholds, all_cpus, has_task, all_user, all_kernel, strict_frequency,
		samples_data;
	bool has_other_events; /* from an option such as --iostat, which replace the default ones */
	size_t detail;	       /* how often -d is given */
};

#define REFUSE(reading, ...) ppe_throw((reading)->arena, EINVAL, __VA_ARGS__)

static void note(struct reading *reading, const char *sentence)
{
	PPE_PUSH(reading->arena, &reading->command->not_checked, sentence);
}

static void list_options(struct reading *reading, const char *const lists[EFFECT_COUNT])
{
	for (enum effect effect = 0; effect < EFFECT_COUNT; effect++) {
		char *rest = ppe_strdup(reading->arena, lists[effect]);

		for (char *name; (name = strsep(&rest, " "));) {
			char *sign = name + strcspn(name, "=?");
			struct perf_option option = { name, 0, *sign, effect };

			*sign = '\0';
			if (name[1] == ':') {
				option.letter = *name;
				option.name += 2;
			}
			PPE_PUSH(reading->arena, &reading->options, option);
		}
	}
}

static bool is(const struct perf_option *option, const char *name)
{
	return ppe_equal(option->name, name);
}

static void add_metrics(struct reading *reading, const char *names)
{
	struct ppe_buffer *metrics = &reading->command->metrics;

	ppe_appendf(metrics, "%s%s", metrics->data ? "," : "", names);
}

static void apply(struct reading *reading, const struct perf_option *option, const char *value)
{
	reading->all_cpus |= is(option, "all-cpus");
	reading->has_task |= is(option, "pid") || is(option, "tid");
	reading->all_user |= is(option, "all-user");
	reading->all_kernel |= is(option, "all-kernel");
	reading->strict_frequency |= is(option, "strict-freq");
	reading->samples_data |= is(option, "data");
	reading->has_other_events |= is(option, "null");
	reading->detail += is(option, "detailed");
	reading->topdown |= is(option, "topdown");
	reading->no_thresholds |= is(option, "metric-no-threshold");
	if (is(option, "metrics"))
		add_metrics(reading, value);
	else if (is(option, "transaction") || is(option, "smi-cost"))
		add_metrics(reading, is(option, "smi-cost") ? "smi" : "transaction");
	else if (is(option, "td-level"))
		reading->topdown_level = value;
	else if (is(option, "event"))
		PPE_PUSH(reading->arena, &reading->events, value);
	else if (is(option, "cpu"))
		reading->cpus = value;
	else if (is(option, "cputype") || is(option, "pmu-filter"))
		reading->pmu_filter = value;
	else if (is(option, "count"))
		reading->period = value;
	else if (is(option, "freq"))
		reading->frequency = value;
	else if (is(option, "call-graph") || (is(option, "g") && !reading->call_graph))
		reading->call_graph = value ? value : "fp";
	else if (is(option, "branch-filter") || is(option, "branch-any"))
		reading->branches = value ? value : "any";
}

/* `attached` is the value in the option's own word, or NULL. */
static void take_option(struct reading *reading, const struct perf_option *option,
			const char *attached)
{
	const char *value = attached;

	if (option->sign == '=' && !attached) {
		if (!*reading->next)
			REFUSE(reading, "%s needs a value", reading->next[-1]);
		value = *reading->next++;
	}
	if (is(option, "cputype") && reading->events.count)
		REFUSE(reading, "perf takes --cputype only before -e");
	if (option->effect == CHECKED)
		apply(reading, option, value);
	if (option->effect != NOT_CHECKED && option->effect != ADDS_EVENTS)
		return;
	reading->has_other_events |= option->effect == ADDS_EVENTS;
	note(reading,
	     ppe_sprintf(reading->arena, "--%s%s is not checked: it %s", option->name,
			 option->letter ? ppe_sprintf(reading->arena, " (-%c)", option->letter) :
					  "",
			 option->effect == ADDS_EVENTS ?
				 "adds events, which are not shown here" :
				 "changes what perf opens, so the kernel's answer may differ"));
}

/* perf lets "no-" go before any option. */
static bool is_harmless_negation(const struct reading *reading, const char *word)
{
	const char *name = ppe_after(word, "--no-");

	for (size_t i = 0; name && i < reading->options.count; i++)
		if (is(&reading->options.items[i], name))
			return reading->options.items[i].effect == HARMLESS;
	return false;
}

/* After an unknown option, a word is its value if a "--" follows, and else the workload's start. */
static void pass_value_of_unknown(struct reading *reading)
{
	const char *const *later = reading->next;

	if (!*later || **later == '-')
		return;
	while (*later && !ppe_equal(*later, "--"))
		later++;
	if (*later)
		reading->next++;
	else if (reading->next[1])
		note(reading,
		     ppe_sprintf(
			     reading->arena,
			     "'%s' and what follows are not checked: they are taken for the workload; if that is wrong, put -- before the workload",
			     *reading->next));
}

static void take_unknown(struct reading *reading, const char *word, bool may_take_value)
{
	for (const char *const *own = reading->own_options; own && *own; own++)
		if (ppe_equal(*own, word))
			REFUSE(reading,
			       "%s is an option of this tool, so it goes before the word perf",
			       word);
	if (!is_harmless_negation(reading, word))
		note(reading,
		     ppe_sprintf(
			     reading->arena,
			     "%s is not checked: perf %s has no such option, as far as this tool knows",
			     word, reading->records ? "record" : "stat"));
	if (may_take_value)
		pass_value_of_unknown(reading);
}

/* perf takes any start of a name that only one option has. */
static void take_long_option(struct reading *reading, const char *word)
{
	const char *equals = strchr(word, '=');
	const char *name = ppe_strndup(reading->arena, word, strcspn(word, "="));
	const struct perf_option *found = NULL;
	size_t matches = 0;

	for (size_t i = 0; i < reading->options.count; i++) {
		const char *rest = ppe_after(reading->options.items[i].name, name + 2);

		if (!rest)
			continue;
		found = &reading->options.items[i];
		matches = *rest ? matches + 1 : 1;
		if (!*rest)
			break;
	}
	if (matches == 1 && (found->sign || !equals))
		take_option(reading, found, equals ? equals + 1 : NULL);
	else
		take_unknown(reading, name, !equals);
}

static void take_short_options(struct reading *reading, const char *word)
{
	for (const char *letter = word + 1; *letter; letter++) {
		const struct perf_option *found = NULL;

		for (size_t i = 0; !found && i < reading->options.count; i++)
			if (reading->options.items[i].letter == *letter)
				found = &reading->options.items[i];
		if (!found) {
			take_unknown(reading, ppe_sprintf(reading->arena, "-%c", *letter),
				     !letter[1] && !strchr(word, '='));
			continue;
		}
		take_option(reading, found, found->sign && letter[1] ? letter + 1 : NULL);
		if (found->sign)
			return;
	}
}

/* Leaves `next` at the workload. getopt() would do, but for its global state. */
static void read_options(struct reading *reading)
{
	while (*reading->next && **reading->next == '-' && (*reading->next)[1]) {
		const char *word = *reading->next++;

		if (ppe_equal(word, "--"))
			return;
		(word[1] == '-' ? take_long_option : take_short_options)(reading, word);
	}
}

/* The first event of the string, or NULL if that is rejected. */
static const struct ppe_event *try_string(const struct reading *reading, const char *text,
					  uint64_t flags)
{
	struct ppe_report report = { .arena = reading->arena, .quiet = true };
	struct ppe_evlist evlist = { .call = *reading->call,
				     .report = &report,
				     .options.flags = flags };
	const struct ppe_string string = ppe_resolve_text(&evlist, text);

	ppe_rewrite_groups(&evlist);
	ppe_give_verdicts(&evlist, &string, 1);
	return report.errors || !evlist.events.count ? NULL : evlist.events.items[0];
}

/* These options take the values of a term. */
static void sample_as_term(struct reading *reading, const char *option, const char *term,
			   const char *value)
{
	const struct ppe_event *event =
		strchr(value, '\'') ?
			NULL :
			try_string(reading, ppe_sprintf(reading->arena, "cs/%s='%s'/", term, value),
				   PPE_RECORD | PPE_NO_VERDICTS);
	struct ppe_options *options = &reading->command->options;
	struct ppe_attr attr;

	if (!event)
		REFUSE(reading, "'%s' is not a value of %s", value, option);
	ppe_build_attr(event, &attr);
	options->sample_type |= attr.sample_type & ~(uint64_t)PPE_SAMPLE_PERIOD;
	if (attr.sample_stack_user)
		options->sample_stack_user = attr.sample_stack_user;
	if (attr.branch_sample_type)
		options->branch_sample_type = attr.branch_sample_type;
	if (attr.sample_max_stack || attr.defer_callchain)
		note(reading,
		     ppe_sprintf(reading->arena, "in %s %s, what follows the comma is not checked",
				 option, value));
}

static bool is_decimal(const char *text)
{
	return *text && !text[strspn(text, "0123456789")];
}

static uint64_t read_rate(const struct reading *reading, const char *option, const char *text)
{
	uint64_t rate = 0;

	if (!is_decimal(text) || ppe_parse_number(text, &rate) || !rate)
		REFUSE(reading, "%s needs a number above zero, not '%s'", option, text);
	return rate;
}

static void set_sampling(struct reading *reading)
{
	struct ppe_options *options = &reading->command->options;
	const bool highest = reading->frequency && ppe_equal(reading->frequency, "max");

	if (reading->period && reading->frequency)
		REFUSE(reading, "perf takes only one of -c and -F");
	options->flags |= PPE_RECORD | (highest || !reading->strict_frequency ? PPE_THROTTLE : 0);
	options->sample_type = PPE_SAMPLE_IP | PPE_SAMPLE_TID | PPE_SAMPLE_TIME |
			       (options->flags & PPE_SYSTEM_WIDE ? PPE_SAMPLE_CPU : 0) |
			       (reading->samples_data ? PPE_SAMPLE_ADDR | PPE_SAMPLE_DATA_SRC : 0);
	if (reading->period)
		options->sample_period = read_rate(reading, "-c", reading->period);
	if (reading->frequency)
		options->sample_freq =
			highest ? UINT64_MAX : read_rate(reading, "-F", reading->frequency);
	if (reading->call_graph)
		sample_as_term(reading, "--call-graph", "call-graph", reading->call_graph);
	/* As in perf, this wins over the branches of --call-graph lbr. */
	if (reading->branches)
		sample_as_term(reading, "-j", "branch_type", reading->branches);
}

static void set_target(struct reading *reading)
{
	struct ppe_options *options = &reading->command->options;
	/* A task wins over -a and -C, and with no workload perf counts everything. */
	const bool system_wide =
		!reading->has_task && (reading->all_cpus || reading->cpus || !*reading->next);

	if (reading->all_user && reading->all_kernel)
		REFUSE(reading, "perf takes only one of --all-user and --all-kernel");
	options->flags |= (system_wide ? PPE_SYSTEM_WIDE : PPE_TASK_ONLY) |
			  (reading->all_user ? PPE_ALL_USER : 0) |
			  (reading->all_kernel ? PPE_ALL_KERNEL : 0);
	options->cpus = system_wide ? reading->cpus : NULL;
	if (reading->pmu_filter) {
		options->pmu_filter = reading->pmu_filter;
		options->flags |= PPE_FILTER_CORE_ONLY;
	}
	reading->command->may_widen = !system_wide && !reading->records && !reading->has_task;
}

static void add_topdown(struct reading *reading)
{
	const char *level = reading->topdown_level ? reading->topdown_level : "1";

	/* --topdown opens nothing for thresholds. */
	reading->command->has_thresholds =
		reading->command->metrics.data && !reading->no_thresholds;
	if (!is_decimal(level))
		REFUSE(reading, "--td-level needs a number, not '%s'", level);
	level += strspn(level, "0");
	if (reading->topdown)
		add_metrics(reading,
			    ppe_sprintf(reading->arena, "TopdownL%s", *level ? level : "1"));
}

static void add_default_events(struct reading *reading)
{
	static const char *const stalls[] = { "stalled-cycles-frontend", "stalled-cycles-backend" };
	static const char *const details[] = {
		"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
		"L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
		"L1-dcache-prefetches,L1-dcache-prefetch-misses",
	};
	const struct ppe_perf_command *command = reading->command;
	const bool has_none =
		!reading->events.count && !command->metrics.data && !reading->has_other_events;
	struct ppe_arena *arena = reading->arena;

	if (has_none && reading->records)
		PPE_PUSH(arena, &reading->events, "cycles:P");
	if (has_none && !reading->records) {
		PPE_PUSH(arena, &reading->events,
			 command->options.flags & PPE_SYSTEM_WIDE ? "cpu-clock" : "task-clock");
		PPE_PUSH(arena, &reading->events,
			 "context-switches,cpu-migrations,page-faults,cycles");
		for (size_t i = 0; i < PPE_COUNT(stalls); i++)
			if (try_string(reading, stalls[i], PPE_STRICT | PPE_NO_PERMISSION_VERDICTS))
				PPE_PUSH(arena, &reading->events, stalls[i]);
		PPE_PUSH(arena, &reading->events, "instructions,branches,branch-misses");
		note(reading,
		     "the default metrics, such as topdown, are not checked: perf adds their events to these where the CPU has them");
	}
	for (size_t i = 0; i < reading->detail && i < PPE_COUNT(details); i++)
		PPE_PUSH(arena, &reading->events, details[i]);
}

/* A line each, so that an unclosed brace or slash cannot reach into the next string. */
static void join_events(struct reading *reading)
{
	struct ppe_buffer *text = &reading->command->events;
	const bool has_several = reading->events.count > 1;

	for (size_t i = 0; i < reading->events.count; i++) {
		char *string = ppe_strdup(reading->arena, reading->events.items[i]);

		if (!*string && has_several)
			REFUSE(reading, "event string %zu is empty", i + 1);
		for (char *c = string; has_several && (c = strpbrk(c, "\r\n"));)
			*c = ' ';
		ppe_append_item(text, "\n", string);
	}
	reading->command->options.flags |= has_several ? PPE_LINES : 0;
}

void ppe_read_perf_command(const struct ppe_call *call, const char *const *arguments,
			   const char *const *own_options, struct ppe_perf_command *command)
{
	struct reading reading = { .call = call,
				   .arena = call->arena,
				   .command = command,
				   .next = arguments + 1,
				   .own_options = own_options };

	command->events.arena = command->metrics.arena = call->arena;
	reading.records = *arguments && ppe_equal(*arguments, "record");
	if (!reading.records && !(*arguments && ppe_equal(*arguments, "stat")))
		REFUSE(&reading, "only perf stat and perf record can be checked");
	/* `perf stat record` counts, and keeps the counts in a file. */
	reading.next += !reading.records && *reading.next && ppe_equal(*reading.next, "record");
	list_options(&reading, reading.records ? record_options : stat_options);
	read_options(&reading);
	set_target(&reading);
	if (reading.records)
		set_sampling(&reading);
	add_topdown(&reading);
	add_default_events(&reading);
	join_events(&reading);
}
