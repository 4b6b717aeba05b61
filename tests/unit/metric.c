/* Plans and metrics, through the public functions. */
#include "lib/lib.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <math.h>

static struct ppe_result *plan(const char *machine, const char *metrics, uint64_t flags)
{
	const struct ppe_plan_options options = { .size = sizeof(options),
						  .flags = flags,
						  .metrics = metrics };
	struct ppe_result *result;

	CU_ASSERT_FATAL(ppe_plan(fixture(machine), "", NULL, &options, &result, NULL) >= 0);
	return result;
}

/* r1 counts 1, r2 counts 2, and so on. NaN if there is no value. */
static double value_of(const char *formula)
{
	struct ppe_result *result = plan("icelake.txt", ppe_sprintf(scratch, "x=%s", formula), 0);
	double counts[16], value = -1;

	EXPECT_TEXT(codes_of(result, PPE_ERROR), "");
	for (size_t i = 0; i < ppe_result_event_count(result); i++)
		counts[i] = (double)ppe_event_config(ppe_result_event(result, i), 0);
	ppe_metric_value(ppe_result_metric(result, 0), counts, &value);
	ppe_result_free(result);
	return value;
}

static void computes_as_perf_does(void)
{
	static const struct {
		const char *formula;
		double value;
	} cases[] = {
		{ "r1 + r2 * r3", 7 },
		{ "(r1 + r2) * r3", 9 },
		{ "r8 - r2 - r1", 5 },
		{ "r8 / r2 / r2", 2 },
		{ "-r2 * -r3", 6 },
		{ "r1 - -r1", 2 },
		{ "7.9 % r2", 1 },
		{ "-r7 % 2.9", -1 },
		{ "r1 < r2", 1 },
		{ "r1 > r2", 0 },
		{ "r3 > r2 > r1", 0 },
		{ "r1 + r2 > r2", 1 },
		{ "r1 & r2", 1 },
		{ "r4 | r2", 1 },
		{ "r1 ^ r2", 0 },
		{ "r1 | r1 & 0", 1 },
		{ "r1 ^ r1 | r1", 1 },
		{ "r1 ^ r1 & 0", 1 },
		{ "r1 > r2 & r1 < r2", 0 },
		{ "min(r1, r2) + max(r3, r4)", 5 },
		{ "d_ratio(r4, r2)", 2 },
		{ "d_ratio(r4, r1 - r1)", 0 },
		{ "r4 / (r1 - r1)", NAN },
		{ "r4 % 0.5", NAN },
		{ "1e300 % r2", NAN },
		{ "1e300 * 1e300 * r1", NAN },
		{ "NaN + r1", NAN },
		{ "r5 if r1 > r2 else r6 if r1 else r7", 6 },
		{ "r1 + r2 if 0 else r3 + r4", 7 },
		{ "max(r1 if r2 else r3, 0)", 1 },
		{ "1.5e3 + .5 + 2. + 25e-2 + 1E+1", 1512.75 },
		{ "#smt_on + #SMT_ON + #core_wide + #target_cpu", 2 },
		{ "#num_cpus_online", 8 },
		{ "has_event(cycles) + 2 * has_event(no.such)", 1 },
		{ "source_count(r1) + aggr_nr(r1)", 2 },
		{ "strcmp_cpuid_str(GenuineIntel\\-6\\-7E) + 2 * strcmp_cpuid_str(GenuineIntel\\-6\\-8F)",
		  1 },
		{ "cpu@event\\=3\\,umask\\=0@ + cpu@event=4,umask=0@u + r2:k", 9 },
	};

	for (size_t i = 0; i < PPE_COUNT(cases); i++) {
		double value = value_of(cases[i].formula);

		EXPECT_TEXT(ppe_sprintf(scratch, "%s: %g", cases[i].formula,
					isnan(value) ? NAN : value),
			    ppe_sprintf(scratch, "%s: %g", cases[i].formula, cases[i].value));
	}
}

static const char *events_for(const char *formula)
{
	struct ppe_result *result = plan("icelake.txt", ppe_sprintf(scratch, "x=%s", formula), 0);
	struct ppe_buffer names = { .arena = scratch };
	const struct ppe_metric *metric = ppe_result_metric(result, 0);

	EXPECT_TEXT(codes_of(result, PPE_ERROR), "");
	for (size_t i = 0; metric && i < metric->event_count; i++)
		ppe_append_item(&names, " ",
				ppe_event_name(ppe_result_event(result, metric->events[i])));
	ppe_result_free(result);
	return ppe_buffer_text(&names);
}

static void opens_no_unneeded_event(void)
{
	EXPECT_TEXT(events_for("r1 if #smt_on else no.such"), "r1");
	EXPECT_TEXT(events_for("no.such if has_event(no.such) else r2"), "r2");
	EXPECT_TEXT(events_for("r1 if r2 else r3"), "r1 r2 r3");
	EXPECT_TEXT(events_for("r1 + (0 & r2) + (r3 | 1) + r4 / 0 + (5 if r5 else 5)"), "r1");
	EXPECT_TEXT(events_for("r1 if #system_tsc_freq > 1 | 1 else r2"), "r1");
	EXPECT_TEXT(events_for("r1 + r1 + 0 * r2"), "r1 r2");
	EXPECT_TEXT(events_for("r1 if (1 if #smt_on else r3) else r2"), "r1");
	EXPECT_TEXT(events_for("3"), "");
}

static double *counts_of(const struct ppe_result *result, double each)
{
	double *counts = PPE_NEW_ARRAY(scratch, double, ppe_result_event_count(result));

	for (size_t i = 0; i < ppe_result_event_count(result); i++)
		counts[i] = each;
	return counts;
}

static void uncounted_event_is_never_hidden(void)
{
	struct ppe_result *result =
		plan("icelake.txt", "a=max(r1, 0),b=r1 < 1,c=d_ratio(1, r1),d=r1 | r2", 0);
	const double *counts = counts_of(result, NAN);
	double value;

	for (size_t i = 0; i < 4; i++)
		CU_ASSERT(!ppe_metric_value(ppe_result_metric(result, i), counts, &value) &&
			  isnan(value));
	CU_ASSERT(!ppe_result_metric(result, 4));
	ppe_result_free(result);
}

/* That of td_rest is `td_rest > 0.7 | td_deep > 0.1`. */
static enum ppe_threshold threshold_with(uint64_t flags, double front, double deep)
{
	struct ppe_result *result = plan("icelake.txt", "td_rest", flags);
	double *counts = counts_of(result, 100);
	enum ppe_threshold threshold;

	for (size_t i = 0; i < ppe_result_event_count(result); i++) {
		const char *name = ppe_event_name(ppe_result_event(result, i));

		if (strcmp(name, "slots") != 0)
			counts[i] = strcmp(name, "LOW.N0") ? front : deep;
	}
	threshold = ppe_metric_threshold(ppe_result_metric(result, 0), counts);
	CU_ASSERT(!ppe_result_metric(result, 1));
	ppe_result_free(result);
	return threshold;
}

static void threshold_is_unknown_only_if_it_could_go_either_way(void)
{
	CU_ASSERT_EQUAL(threshold_with(0, 10, 0), PPE_THRESHOLD_PASSED);
	CU_ASSERT_EQUAL(threshold_with(0, 50, 50), PPE_THRESHOLD_UNKNOWN);
	CU_ASSERT_EQUAL(threshold_with(PPE_PLAN_THRESHOLDS, 50, 50), PPE_THRESHOLD_PASSED);
	CU_ASSERT_EQUAL(threshold_with(PPE_PLAN_THRESHOLDS, 50, 5), PPE_THRESHOLD_NOT_PASSED);
	CU_ASSERT_EQUAL(threshold_with(PPE_PLAN_THRESHOLDS, 50, NAN), PPE_THRESHOLD_UNKNOWN);
}

static const char *errors_for(const char *metrics)
{
	struct ppe_result *result = plan("icelake.txt", metrics, 0);
	const char *codes = ppe_strdup(scratch, codes_of(result, PPE_ERROR));

	ppe_result_free(result);
	return codes;
}

static const char *repeated(const char *piece, int times)
{
	struct ppe_buffer text = { .arena = scratch };

	while (times--)
		ppe_append(&text, piece);
	return text.data;
}

static void long_formulas_work_or_name_a_limit(void)
{
	struct ppe_buffer doubling = { .arena = scratch };

	CU_ASSERT(value_of(ppe_sprintf(scratch, "%s0", repeated("r1+", 20000))) == 20000);
	CU_ASSERT(value_of(ppe_sprintf(scratch, "%sr1%s", repeated("(r1+", 500),
				       repeated(")", 500))) == 501);
	EXPECT_TEXT(errors_for(ppe_sprintf(scratch, "x=%sr1%s", repeated("(r1+", 600),
					   repeated(")", 600))),
		    "limit");
	EXPECT_TEXT(errors_for(ppe_sprintf(scratch, "x=%s", repeated("(", 20000))), "limit");
	/* Each that is referred to is computed once. */
	for (int i = 0; i < 100; i++)
		ppe_appendf(&doubling, ",m%d=m%d+m%d", i, i + 1, i + 1);
	CU_ASSERT(value_of(ppe_sprintf(scratch, "m0%s,m100=r1", doubling.data)) == 0x1p100);
}

static void bad_arguments_are_refused(void)
{
	struct ppe_metric_definition own = { .size = sizeof(own), .name = "x" };
	const struct ppe_metric_definition *const definitions[] = { &own, NULL };
	struct ppe_plan_options options = { .size = sizeof(options), .flags = 1 << 20 };
	const struct ppe_list_options list = { .size = sizeof(list), .flags = 1 << 20 };
	struct ppe_machine *machine = fixture("icelake.txt");
	struct ppe_result *result, *resolved = resolve(machine, "cycles", 0);
	double value;

	CU_ASSERT_EQUAL(ppe_plan(machine, "cycles", NULL, &options, &result, NULL), -EINVAL);
	CU_ASSERT_EQUAL(ppe_list_metrics(machine, &list, NULL, &result, NULL), -EINVAL);
	options = (struct ppe_plan_options){ .size = sizeof(options), .definitions = definitions };
	CU_ASSERT_EQUAL(ppe_plan(machine, "cycles", NULL, &options, &result, NULL), -EINVAL);
	own = (struct ppe_metric_definition){ .name = "x", .formula = "1" };
	CU_ASSERT_EQUAL(ppe_plan(machine, "cycles", NULL, &options, &result, NULL), -EINVAL);
	own.size = sizeof(own);
	CU_ASSERT_EQUAL(ppe_plan(machine, "", NULL, &options, &result, NULL), PPE_REJECTED);
	ppe_result_free(result);
	CU_ASSERT_EQUAL(ppe_counts_from_perf(resolved, "", 0, &value, &result, NULL), -EINVAL);
	CU_ASSERT(!result && !ppe_result_placement(resolved, 0) &&
		  !ppe_result_planned_pmu(resolved, 0));
	CU_ASSERT(!ppe_result_metric(resolved, 0) && !ppe_result_metric_group(NULL, 0));
	CU_ASSERT(!ppe_metric_value(NULL, &value, &value) && !ppe_metric_threshold(NULL, &value));
	CU_ASSERT_EQUAL(ppe_counts_read(resolved, 0, NULL, &result, NULL), -EINVAL);
	CU_ASSERT(ppe_result_counts(resolved, NULL, &value) == -EINVAL &&
		  !ppe_diagnostic_line(NULL));
	CU_ASSERT_EQUAL(ppe_counters_estimates(NULL, &value), -EINVAL);
}

/* r0 counts 0, r1 counts 1, and r2 is not counted. */
static void thresholds_allow_for_what_was_not_counted(void)
{
	static const struct {
		const char *threshold;
		enum ppe_threshold outcome;
	} cases[] = {
		{ "r0 & r2", PPE_THRESHOLD_NOT_PASSED },
		{ "r1 & r2", PPE_THRESHOLD_UNKNOWN },
		{ "r1 if r1 else r2", PPE_THRESHOLD_PASSED },
		{ "r2 if r0 else r0", PPE_THRESHOLD_NOT_PASSED },
		{ "r1 if r2 else r0", PPE_THRESHOLD_UNKNOWN },
		{ NULL, PPE_THRESHOLD_UNKNOWN },
	};

	for (size_t i = 0; i < PPE_COUNT(cases); i++) {
		const struct ppe_metric_definition definition = { .size = sizeof(definition),
								  .flags = PPE_METRIC_WANTED,
								  .name = "x",
								  .formula = "r1",
								  .threshold = cases[i].threshold };
		const struct ppe_metric_definition *const definitions[] = { &definition, NULL };
		const struct ppe_plan_options options = { .size = sizeof(options),
							  .definitions = definitions };
		struct ppe_result *result;
		double counts[3];

		CU_ASSERT_FATAL(
			!ppe_plan(fixture("icelake.txt"), "", NULL, &options, &result, NULL));
		for (size_t j = 0; j < ppe_result_event_count(result); j++) {
			const uint64_t code = ppe_event_config(ppe_result_event(result, j), 0);

			counts[j] = code == 2 ? NAN : (double)code;
		}
		CU_ASSERT_EQUAL(ppe_metric_threshold(ppe_result_metric(result, 0), counts),
				cases[i].outcome);
		ppe_result_free(result);
	}
}

static void core_wide_needs_every_thread_of_a_core(void)
{
	static const char *const cpus[] = { "0", "0,1" }, *const events[] = { "r2", "r1" };
	const struct ppe_plan_options wanted = { .size = sizeof(wanted),
						 .metrics = "x=r1 if #core_wide else r2" };
	struct ppe_machine *machine =
		machine_of("/sys/devices/cpu/type:4\n/sys/devices/system/cpu/online:0-1\n"
			   "/sys/devices/system/cpu/smt/active:1\n"
			   "/sys/devices/system/cpu/cpu0/topology/thread_siblings_list:0-1\n"
			   "/sys/devices/system/cpu/cpu1/topology/thread_siblings_list:0-1\n");

	for (size_t i = 0; i < PPE_COUNT(cpus); i++) {
		const struct ppe_options options = { .size = sizeof(options), .cpus = cpus[i] };
		struct ppe_result *result;

		CU_ASSERT_FATAL(!ppe_plan(machine, "", &options, &wanted, &result, NULL));
		EXPECT_TEXT(ppe_event_name(ppe_result_event(result, 0)), events[i]);
		ppe_result_free(result);
	}
}

/* One formula twice: with an event for each operand, and with numbers in place of some. */
struct twin_formulas {
	struct ppe_buffer events, numbers;
};

static void append_to_both(struct twin_formulas *twins, const char *text)
{
	ppe_append(&twins->events, text);
	ppe_append(&twins->numbers, text);
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it. */
static void append_formula(struct twin_formulas *twins, int depth)
{
	/* Each _ is an operand. */
	static const char *const forms[] = {
		"(_ + _)",	   "(_ - _)",	    "(_ * _)",
		"(_ / _)",	   "(_ % _)",	    "(_ < _)",
		"(_ > _)",	   "(_ & _)",	    "(_ | _)",
		"(_ ^ _)",	   "(-_)",	    "min(_, _)",
		"max(_, _)",	   "d_ratio(_, _)", "(_ if _ else _)",
		"(_ if _ else _)",
	};
	const size_t number = below(4);

	if (!depth || !below(5)) {
		ppe_appendf(&twins->events, "r%zu", number);
		ppe_appendf(&twins->numbers, below(3) ? "%zu" : "r%zu", number);
		return;
	}
	for (const char *c = ANY_OF(forms); *c; c++) {
		if (*c == '_' && c[1] != 'r')
			append_formula(twins, depth - 1);
		else
			append_to_both(twins, (char[]){ *c, '\0' });
	}
}

static void constant_folding_keeps_the_value(void)
{
	size_t values = 0;

	seed = 4;
	for (int round = 0; round < 1000; round++) {
		struct twin_formulas twins = { .events.arena = scratch, .numbers.arena = scratch };
		double unfolded, folded;

		append_formula(&twins, 3);
		unfolded = value_of(twins.events.data);
		folded = value_of(twins.numbers.data);
		HOLDS(folded == unfolded || (isnan(folded) && isnan(unfolded)), twins.numbers.data);
		values += !isnan(unfolded);
		tear_down();
	}
	CU_ASSERT(values > 500);
}

SUITE(metric, TEST(core_wide_needs_every_thread_of_a_core),
      TEST(thresholds_allow_for_what_was_not_counted), TEST(constant_folding_keeps_the_value),
      TEST(computes_as_perf_does), TEST(opens_no_unneeded_event),
      TEST(uncounted_event_is_never_hidden),
      TEST(threshold_is_unknown_only_if_it_could_go_either_way),
      TEST(long_formulas_work_or_name_a_limit), TEST(bad_arguments_are_refused));
