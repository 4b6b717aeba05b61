#include "cli/perf-line.h"

#include "cli/terminal.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 128, FIRST_LONG_ONLY = 256 };

/* NOT_JUDGED changes what is opened, in a way that is not followed here. */
enum effect { JUDGED, HARMLESS, NOT_JUDGED, ADDS_EVENTS, EFFECT_COUNT };

/* Each is [LETTER:]NAME, then '=' if it takes a value, or '?' if it may have one attached. */
static const char *const stat_options[EFFECT_COUNT] = {
	[JUDGED] =
		"a:all-cpus C:cpu= d:detailed e:event= n:null p:pid= t:tid= all-kernel all-user "
		"cputype= pmu-filter= M:metrics= T:transaction metric-no-threshold smi-cost td-level= topdown",
	[HARMLESS] =
		"A:no-aggr B:big-num D:delay= I:interval-print= i:no-inherit j:json-output "
		"o:output= r:repeat= S:sync v:verbose x:field-separator= affinity append control= "
		"hide-zero-events hybrid-merge interval-clear interval-count= log-fd= "
		"metric-only no-csv-summary "
		"no-merge per-cache? per-cluster per-core per-die per-node per-socket per-thread "
		"percore-show-thread post= pre= quiet scale summary table timeout=",
	[NOT_JUDGED] = "b:bpf-prog= G:cgroup= g:group bpf-attr-map= bpf-counters filter= "
		       "for-each-cgroup= metric-no-group metric-no-merge record-tpebs tpebs-mode=",
	[ADDS_EVENTS] = "iostat? pfm-events=",
};

static const char *const record_options[EFFECT_COUNT] = {
	[JUDGED] = "a:all-cpus b:branch-any C:cpu= c:count= d:data e:event= F:freq= g:g "
		   "j:branch-filter= p:pid= t:tid= all-kernel all-user call-graph= strict-freq",
	[HARMLESS] =
		"B:no-buildid D:delay= i:no-inherit m:mmap-pages= N:no-buildid-cache o:output= "
		"P:period q:quiet r:realtime= s:stat T:timestamp v:verbose z:compression-level? "
		"affinity= aio? buildid-all buildid-mmap control= data-mmap debuginfod? dry-run "
		"kcore latency max-size= mmap-flush= no-bpf-event no-buffering "
		"num-thread-synthesize= per-thread proc-map-timeout= running-time sample-cpu "
		"sample-identifier switch-max-files= switch-output? synth= tail-synthesize threads? "
		"timestamp-boundary timestamp-filename vmlinux=",
	[NOT_JUDGED] =
		"G:cgroup= I:intr-regs? k:clockid= n:no-samples R:raw-samples S:snapshot? u:uid= "
		"W:weight all-cgroups aux-sample? clang-opt= clang-path= code-page-size "
		"data-page-size exclude-perf filter= group kernel-callchains namespaces "
		"off-cpu-thresh= overwrite phys-data sample-mem-info setup-filter= switch-events "
		"switch-output-event= transaction user-callchains user-regs?",
	[ADDS_EVENTS] = "off-cpu pfm-events=",
};

struct option_table {
	struct option options[MOST_OPTIONS + 1];
	enum effect effects[MOST_OPTIONS];
	char *letters, *names[EFFECT_COUNT];
	size_t count;
};

static void add_option(struct option_table *table, char *name, enum effect effect)
{
	struct option *option = &table->options[table->count];
	char *sign = strpbrk(name, "=?");

	option->has_arg = !sign	       ? no_argument :
			  *sign == '=' ? required_argument :
					 optional_argument;
	if (sign)
		*sign = '\0';
	option->val = name[1] == ':' ? *name : FIRST_LONG_ONLY + (int)table->count;
	option->name = name[1] == ':' ? name + 2 : name;
	if (name[1] == ':')
		extend_text(&table->letters, "%c%.*s", *name, option->has_arg, "::");
	table->effects[table->count++] = effect;
}

static void fill_table(struct option_table *table, const char *const lists[EFFECT_COUNT])
{
	/* Stop at the workload, and leave the complaints to us. */
	table->letters = format_text("+:");
	for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
		for (char *rest = table->names[effect] = must(strdup(lists[effect])); rest;)
			add_option(table, strsep(&rest, " "), effect);
}

void add_not_judged(struct perf_line *line, char *sentence)
{
	json_add(line->not_judged, json_text(sentence));
	free(sentence);
}

static bool is(const struct option *option, const char *name)
{
	return !strcmp(option->name, name);
}

static void apply(struct perf_line *line, const struct option *option)
{
	line->all_cpus |= is(option, "all-cpus");
	line->has_task |= is(option, "pid") || is(option, "tid");
	line->all_user |= is(option, "all-user");
	line->all_kernel |= is(option, "all-kernel");
	line->strict_frequency |= is(option, "strict-freq");
	line->samples_data |= is(option, "data");
	line->has_other_events |= is(option, "null");
	line->detail += is(option, "detailed");
	line->topdown |= is(option, "topdown");
	line->no_thresholds |= is(option, "metric-no-threshold");
	if (is(option, "metrics"))
		append_string(&line->metrics, optarg);
	else if (is(option, "transaction") || is(option, "smi-cost"))
		append_string(&line->metrics, is(option, "smi-cost") ? "smi" : "transaction");
	else if (is(option, "td-level"))
		line->topdown_level = optarg;
	else if (is(option, "event"))
		append_string(&line->events, optarg);
	else if (is(option, "cpu"))
		line->cpus = optarg;
	else if (is(option, "cputype") || is(option, "pmu-filter"))
		line->pmu_filter = optarg;
	else if (is(option, "count"))
		line->period = optarg;
	else if (is(option, "freq"))
		line->frequency = optarg;
	else if (is(option, "call-graph") || (is(option, "g") && !line->call_graph))
		line->call_graph = optarg ? optarg : "fp";
	else if (is(option, "branch-filter") || is(option, "branch-any"))
		line->branches = optarg ? optarg : "any";
}

static void take_option(const struct settings *settings, struct perf_line *line,
			const struct option_table *table, int letter)
{
	const struct option *option = table->options;
	enum effect effect;
	char also[8] = "";

	while (option->val != letter)
		option++;
	effect = table->effects[option - table->options];
	if (is(option, "cputype") && line->events.count)
		usage_error(settings, "perf takes --cputype only before -e");
	if (effect == JUDGED)
		apply(line, option);
	if (effect != NOT_JUDGED && effect != ADDS_EVENTS)
		return;
	line->has_other_events |= effect == ADDS_EVENTS;
	if (letter < FIRST_LONG_ONLY)
		snprintf(also, sizeof(also), " (-%c)", letter);
	add_not_judged(
		line,
		format_text("--%s%s is not judged: it %s", option->name, also,
			    effect == ADDS_EVENTS ?
				    "adds events, which are not shown here" :
				    "changes what perf opens, so the kernel's answer may differ"));
}

/* perf lets "no-" go before any option. */
static bool is_harmless_negation(const struct option_table *table, const char *word)
{
	for (size_t i = 0; !strncmp(word, "--no-", 5) && i < table->count; i++)
		if (is(&table->options[i], word + 5))
			return table->effects[i] == HARMLESS;
	return false;
}

static void take_unknown(const struct settings *settings, struct perf_line *line,
			 const struct option_table *table, char *const *argv)
{
	char *word = optopt && optopt < FIRST_LONG_ONLY && strncmp(argv[optind - 1], "--", 2) != 0 ?
			     format_text("-%c", optopt) :
			     must(strndup(argv[optind - 1], strcspn(argv[optind - 1], "=")));

	if (is_own_option(settings, word))
		usage_error(settings,
			    "%s is an option of this tool, so it goes before the word perf", word);
	if (!is_harmless_negation(table, word))
		add_not_judged(
			line,
			format_text(
				"%s is not judged: perf %s has no such option, as far as this tool knows",
				word, line->records ? "record" : "stat"));
	free(word);
}

/* After an unknown option, a word is its value if the workload starts later, and else that start.
 */
static void pass_value_of_unknown(struct perf_line *line, int argc, char *const *argv)
{
	int later = optind + 1;

	if (optind >= argc || *argv[optind] == '-' || strchr(argv[optind - 1], '='))
		return;
	while (later < argc && strcmp(argv[later], "--") != 0)
		later++;
	if (later < argc)
		optind++;
	else if (optind + 1 < argc)
		add_not_judged(
			line,
			format_text(
				"'%s' and what follows are not judged: they are taken for the workload; if that is wrong, put -- before the workload",
				argv[optind]));
}

struct perf_line read_perf_line(const struct settings *settings)
{
	char *const *argv = (char *const *)settings->operands.items;
	int argc = (int)settings->operands.count, letter;
	struct option_table table = { 0 };
	struct perf_line line = { 0 };

	if (!argc || (strcmp(argv[0], "stat") != 0 && strcmp(argv[0], "record") != 0))
		usage_error(settings, "only perf stat and perf record can be checked");
	line.records = !strcmp(argv[0], "record");
	line.not_judged = must(json_array());
	/* `perf stat record` counts, and keeps the counts in a file. */
	if (!line.records && argc > 1 && !strcmp(argv[1], "record")) {
		argc--;
		argv++;
	}
	fill_table(&table, line.records ? record_options : stat_options);
	for (optind = 0;
	     (letter = getopt_long(argc, argv, table.letters, table.options, NULL)) != -1;) {
		if (letter == ':')
			usage_error(settings, "%s needs a value", argv[optind - 1]);
		if (letter != '?') {
			take_option(settings, &line, &table, letter);
			continue;
		}
		take_unknown(settings, &line, &table, argv);
		pass_value_of_unknown(&line, argc, argv);
	}
	line.has_workload = optind < argc;
	free(table.letters);
	for (enum effect effect = 0; effect < EFFECT_COUNT; effect++)
		free(table.names[effect]);
	return line;
}
