#include "tests/unit/support.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

static void attr_is_copied_by_size(void)
{
	struct ppe_machine *machine = fixture("damaged.txt");
	const struct ppe_event *newest =
		ppe_result_event(resolve(machine, "odd/third=3,fourth=4/", 0), 0);
	const struct ppe_event *plain = ppe_result_event(resolve(machine, "odd/good/uGD", 0), 0);
	struct perf_event_attr attr;
	uint64_t words[20];

	memset(words, 0xff, sizeof(words));
	CU_ASSERT_EQUAL(ppe_event_attr(newest, (struct perf_event_attr *)words, sizeof(words)), 0);
	CU_ASSERT(words[16] == 3 && words[17] == 0x400 && !words[18] && !words[19]);
	CU_ASSERT_EQUAL(ppe_event_attr(newest, (struct perf_event_attr *)words, 128), -E2BIG);
	CU_ASSERT_EQUAL(ppe_event_attr(plain, &attr, 8), -EINVAL);
	CU_ASSERT_EQUAL(ppe_event_attr(plain, &attr, sizeof(attr)), 0);
	CU_ASSERT(attr.size == sizeof(attr) && attr.type == 11 && attr.config == 1 && attr.pinned);
	CU_ASSERT(attr.exclude_kernel && attr.exclude_host && !attr.exclude_user &&
		  !attr.exclude_guest);
}

static void options_can_grow(void)
{
	struct {
		struct ppe_options known;
		uint64_t later;
	} options = { .known.size = sizeof(options) };
	struct ppe_machine *machine = fixture("vm-no-pmu");
	struct ppe_result *result;
	struct ppe_error error;

	CU_ASSERT_EQUAL(ppe_resolve(machine, "cs", &options.known, &result, NULL), 0);
	ppe_result_free(result);
	options.later = 1;
	CU_ASSERT_EQUAL(ppe_resolve(machine, "cs", &options.known, &result, &error), -E2BIG);
	options.known = (struct ppe_options){ .size = sizeof(size_t), .flags = UINT64_MAX };
	CU_ASSERT_EQUAL(ppe_resolve(machine, "cs", &options.known, &result, NULL), 0);
	ppe_result_free(result);
	options.known.size = sizeof(options.known);
	CU_ASSERT_EQUAL(ppe_resolve(machine, "cs", &options.known, &result, NULL), -EINVAL);
	options.known.size = 0;
	CU_ASSERT_EQUAL(ppe_resolve(machine, "cs", &options.known, &result, NULL), -EINVAL);
	CU_ASSERT_EQUAL(ppe_resolve(machine, NULL, NULL, &result, NULL), -EINVAL);
	CU_ASSERT(!result && error.number == E2BIG);
}

static void events_map_back_to_the_text(void)
{
	const struct ppe_result *result =
		resolve(fixture("alderlake.txt"), "cs,g{topdown-retiring/cpu=3/u}", 0);
	const struct ppe_event *slots = ppe_result_event(result, 1),
			       *metric = ppe_result_event(result, 2);

	CU_ASSERT_EQUAL_FATAL(ppe_result_event_count(result), 3);
	CU_ASSERT(ppe_event_start(slots) == 5 && ppe_event_end(metric) == 29 &&
		  ppe_event_leader(metric) == 1);
	CU_ASSERT(ppe_event_flags(slots) & PPE_EVENT_ADDED && ppe_event_next_cpu(slots, -1) == 3);
	CU_ASSERT_EQUAL(ppe_event_written_bits(metric, 0), 0xffff);
	EXPECT_TEXT(ppe_event_group_name(metric), "g");
	EXPECT_TEXT(ppe_event_term(metric, 0)->text, "3");
	EXPECT_TEXT(outcome(resolve(fixture("vm-no-pmu"), "no:such", PPE_ASSUME_TRACEPOINTS)),
		    "no:such");
}

static void written_bits_of_every_form(void)
{
	static const struct {
		const char *text;
		unsigned int word;
		uint64_t bits;
	} cases[] = {
		{ "cs,cycles/config1=3/", 1, UINT64_MAX },
		{ "cs,cpu/hw:cycles/", 0, 0 },
		{ "cs,0:0/config2=1/", 2, UINT64_MAX },
		{ "cs,cpu/mem-loads,ldlat=4/", 1, 0xffff },
		{ "cs,cpu/event=1,inv/", 0, 0x8000ff },
		{ "cs,cpu/r1d1/", 0, UINT64_MAX },
	};
	struct ppe_machine *icelake = fixture("icelake.txt");

	for (size_t i = 0; i < PPE_COUNT(cases); i++) {
		const struct ppe_event *event =
			ppe_result_event(resolve(icelake, cases[i].text, 0), 1);

		CU_ASSERT_PTR_NOT_NULL_FATAL(event);
		CU_ASSERT_EQUAL(ppe_event_written_bits(event, cases[i].word), cases[i].bits);
	}
	EXPECT_TEXT(outcome(resolve(icelake, "cpu/'hw:cycles',config1=1/", 0)),
		    "!generic-with-config");
}

static int list_pmus(void *context, struct ppe_sink *sink)
{
	static const char *const fields[] = { "id", "config1:4-7", "bad", "config9:0", NULL };
	const struct ppe_provided_pmu pmus[] = {
		{ sizeof(pmus[0]), "sensor", 900, PPE_PMU_UNCORE, 0, "1", fields },
		{ sizeof(pmus[0]), "msr", 901, PPE_PMU_OTHER, 0, NULL, NULL },
		{ sizeof(pmus[0]), "fake", 902, PPE_PMU_OTHER, PPE_PROVIDED_CATCH_ALL, NULL, NULL },
	};
	int status = 0;

	for (size_t i = 0; !status && i < (context ? 3 : 2); i++)
		status = ppe_sink_add_pmu(sink, &pmus[i]);
	return status;
}

static int list_events(void *context, const char *pmu, const char *name, struct ppe_sink *sink)
{
	const struct ppe_provided_event heat = {
		sizeof(heat), "heat", "id=2,period=7", "C", "Warmth", 0.5, 0
	};

	(void)context;
	if (name && !strcmp(name, "failing"))
		return -EIO;
	if (name && !strcmp(name, "malformed"))
		return ppe_sink_add_event(sink,
					  &(struct ppe_provided_event){ .size = sizeof(heat) });
	return strcmp(pmu, "sensor") != 0 || (name && strcmp(name, "heat") != 0) ?
		       0 :
		       ppe_sink_add_event(sink, &heat);
}

static void providers(void)
{
	struct ppe_provider provider = { sizeof(provider), NULL, list_pmus, list_events };
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .path = FIXTURES "vm-no-pmu",
						     .flags = PPE_MACHINE_NO_TABLE,
						     .provider = &provider };
	const struct ppe_event *event;
	struct ppe_machine *machine;
	struct ppe_result *result;

	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&options, &machine, NULL), 0);
	event = ppe_result_event(resolve(machine, "heat", 0), 0);
	CU_ASSERT(ppe_event_type(event) == 900 && ppe_event_config(event, 1) == 0x20);
	CU_ASSERT(ppe_event_scale(event) == 0.5 && ppe_event_default_period(event) == 7);
	CU_ASSERT_EQUAL(ppe_event_type(ppe_result_event(resolve(machine, "msr/tsc/", 0), 0)), 9);
	EXPECT_TEXT(
		ppe_diagnostic_fix(ppe_result_diagnostic(resolve(machine, "sensor/haet/", 0), 0), 0)
			->text,
		"heat");
	EXPECT_TEXT(outcome(resolve(machine, "sensor/bad=1/", 0)), "!bad-machine-file");
	CU_ASSERT_EQUAL(ppe_resolve(machine, "failing", NULL, &result, NULL), -EIO);
	CU_ASSERT_EQUAL(ppe_resolve(machine, "malformed", NULL, &result, NULL), -EINVAL);
	ppe_machine_close(machine);

	provider.context = &provider;
	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&options, &machine, NULL), 0);
	EXPECT_TEXT(outcome(resolve(machine, "any:u,no/such=1,cpu=x/,msr/none/", 0)),
		    "fake//u,fake//,fake//");
	ppe_machine_close(machine);
}

static void scales_ignore_the_locale(void)
{
	/* `make test` builds this locale, whose decimal point is a comma. */
	CU_ASSERT_PTR_NOT_NULL_FATAL(setlocale(LC_NUMERIC, "comma"));
	EXPECT_TEXT(localeconv()->decimal_point, ",");
	CU_ASSERT(ppe_event_scale(ppe_result_event(resolve(fixture("icelake.txt"), "data_reads", 0),
						   0)) == 0x1p-14);
	setlocale(LC_NUMERIC, "C");
}

static const char *const shared_strings[] = {
	"{cycles,low.n0,low.n1,low.n2,low.n3}",
	"unc.lookup",
	"sched:*",
	"instrutions",
	"imc/cas_count_read/",
	"mem:8",
};

static void *resolve_all(void *machine)
{
	size_t *total = calloc(1, sizeof(*total));

	for (size_t i = 0; total && i < 20 * PPE_COUNT(shared_strings); i++) {
		struct ppe_result *result;

		if (ppe_resolve(machine, shared_strings[i % PPE_COUNT(shared_strings)], NULL,
				&result, NULL) >= 0)
			*total += ppe_result_event_count(result) +
				  1000 * ppe_result_diagnostic_count(result);
		ppe_result_free(result);
	}
	return total;
}

static void threads_share_a_machine(void)
{
	size_t *alone = resolve_all(fixture("cascadelake-2s.txt"));

	for (int round = 0; alone && round < 10; round++) {
		struct ppe_machine *machine = fixture("cascadelake-2s.txt");
		pthread_t threads[8];

		for (size_t i = 0; i < PPE_COUNT(threads); i++)
			CU_ASSERT_EQUAL_FATAL(
				pthread_create(&threads[i], NULL, resolve_all, machine), 0);
		for (size_t i = 0; i < PPE_COUNT(threads); i++) {
			void *total;

			pthread_join(threads[i], &total);
			CU_ASSERT(total && *(size_t *)total == *alone);
			free(total);
		}
	}
	CU_ASSERT(alone && *alone);
	free(alone);
}

SUITE(api, TEST(attr_is_copied_by_size), TEST(options_can_grow), TEST(events_map_back_to_the_text),
      TEST(written_bits_of_every_form), TEST(providers), TEST(scales_ignore_the_locale),
      TEST(threads_share_a_machine));
