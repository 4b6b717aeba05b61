#include "lib/lib.h"
#include "pmu/machine.h"
#include "resolve/event.h"
#include "tests/unit/support.h"

#include <errno.h>

/* What the provider gives, and what it has seen. */
static struct offer {
	const char *const *fields;
	uint64_t pmu_flags, event_flags;
	bool has_catch_all;
	int failure;
	struct ppe_machine *machine;
	size_t listings, calls_under_lock;
} offer;

static void *try_lock(void *lock)
{
	return pthread_mutex_trylock(lock) || pthread_mutex_unlock(lock) ? lock : NULL;
}

/* From another thread, as the thread that holds the lock can take it again. */
static bool is_locked(struct ppe_machine *machine)
{
	pthread_t thread;
	void *held = NULL;

	CU_ASSERT(!pthread_create(&thread, NULL, try_lock, &machine->lock) &&
		  !pthread_join(thread, &held));
	return held;
}

static int list_pmus(void *context, struct ppe_sink *sink)
{
	const struct ppe_provided_pmu pmus[] = {
		{ sizeof(pmus[0]), "sensor", 900, PPE_PMU_UNCORE, offer.pmu_flags, "1",
		  offer.fields },
		{ sizeof(pmus[0]), "msr", 901, PPE_PMU_OTHER, 0, NULL, NULL },
		{ sizeof(pmus[0]), "fake", 902, PPE_PMU_OTHER, PPE_PROVIDED_CATCH_ALL, NULL, NULL },
	};
	int status = 0;

	CU_ASSERT_PTR_EQUAL(context, &offer);
	for (size_t i = 0; !status && i < (offer.has_catch_all ? 3 : 2); i++)
		status = ppe_sink_add_pmu(sink, &pmus[i]);
	return status;
}

static int list_events(void *context, const char *pmu, const char *name, struct ppe_sink *sink)
{
	const struct ppe_provided_event heat = { sizeof(heat), "heat", "id=2,period=7",	 "C",
						 "Warmth",     0.5,    offer.event_flags };

	(void)context;
	offer.listings += !name;
	offer.calls_under_lock += is_locked(offer.machine);
	if (offer.failure)
		return offer.failure;
	if (name && !strcmp(name, "malformed"))
		return ppe_sink_add_event(sink,
					  &(struct ppe_provided_event){ .size = sizeof(heat) });
	return strcmp(pmu, "sensor") != 0 || (name && strcmp(name, "heat") != 0) ?
		       0 :
		       ppe_sink_add_event(sink, &heat);
}

static const struct ppe_provider provider = { sizeof(provider), &offer, list_pmus, list_events };

static struct ppe_machine *provided(const char *name, struct offer given)
{
	static const char *const fields[] = { "id",   "config1:4-7", "bad", "config9:0",
					      "edge", "config:0",    NULL };

	offer = given;
	offer.fields = fields;
	return offer.machine = fixture_with(name, &provider);
}

static int open_with(struct offer given)
{
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .path = FIXTURES "vm-no-pmu",
						     .flags = PPE_MACHINE_NO_TABLE,
						     .provider = &provider };
	struct ppe_machine *machine;
	int status;

	offer = given;
	status = ppe_machine_open(&options, &machine, NULL);
	ppe_machine_close(machine);
	return status;
}

static void events_and_pmus(void)
{
	struct ppe_machine *machine =
		provided("vm-no-pmu", (struct offer){ .event_flags = PPE_EVENT_SNAPSHOT });
	const struct ppe_event *event = ppe_result_event(resolve(machine, "heat", 0), 0);

	CU_ASSERT(ppe_event_type(event) == 900 && ppe_event_config(event, 1) == 0x20);
	CU_ASSERT(ppe_event_scale(event) == 0.5 && ppe_event_default_period(event) == 7);
	CU_ASSERT(ppe_event_flags(event) & PPE_EVENT_SNAPSHOT);
	CU_ASSERT_EQUAL(ppe_event_type(ppe_result_event(resolve(machine, "msr/tsc/", 0), 0)), 9);
	EXPECT_TEXT(
		ppe_diagnostic_fix(ppe_result_diagnostic(resolve(machine, "sensor/haet/", 0), 0), 0)
			->text,
		"heat");
	EXPECT_TEXT(outcome(resolve(machine, "sensor/bad=1/", 0)), "!bad-machine-file");
}

static void fields_are_in_name_order(void)
{
	const struct ppe_result *result =
		resolve(provided("vm-no-pmu", (struct offer){ 0 }), "heat", 0);
	struct ppe_buffer names = { .arena = scratch };
	const struct ppe_field *field;

	for (size_t i = 0; !ppe_pmu_field(ppe_event_pmu(ppe_result_event(result, 0)), i, &field);
	     i++)
		ppe_append_item(&names, " ", field->name);
	EXPECT_TEXT(ppe_buffer_text(&names), "bad edge id");
}

static void mistakes_of_the_provider_are_refused(void)
{
	static const char *const no_bits[] = { "id", NULL };
	struct ppe_machine *machine;
	struct ppe_result *result;

	CU_ASSERT_EQUAL(open_with((struct offer){ 0 }), 0);
	CU_ASSERT_EQUAL(open_with((struct offer){ .fields = no_bits }), -EINVAL);
	CU_ASSERT_EQUAL(open_with((struct offer){ .pmu_flags = 1ULL << 40 }), -EINVAL);
	machine = provided("vm-no-pmu", (struct offer){ .event_flags = PPE_EVENT_TOPDOWN_SLOTS });
	CU_ASSERT_EQUAL(ppe_resolve(machine, "heat", NULL, &result, NULL), -EINVAL);
	CU_ASSERT_EQUAL(ppe_resolve(machine, "malformed", NULL, &result, NULL), -EINVAL);
}

static void a_later_failure_changes_no_result(void)
{
	struct ppe_machine *machine = provided("vm-no-pmu", (struct offer){ 0 });
	const struct ppe_event *event =
		ppe_result_event(resolve(machine, "sensor/heat,edge/", 0), 0);
	struct ppe_result *result;

	offer.failure = -EIO;
	CU_ASSERT_EQUAL(ppe_resolve(machine, "heat", NULL, &result, NULL), -EIO);
	CU_ASSERT(ppe_event_written_bits(event, 0) == 0x1 &&
		  ppe_event_written_bits(event, 1) == 0xf0);
}

static void no_lock_is_held(void)
{
	struct ppe_machine *machine = provided("icelake.txt", (struct offer){ 0 });
	struct ppe_result *result;

	EXPECT_TEXT(outcome(resolve(machine, "haet,sensor/haet/", 0)),
		    "!unknown-event unknown-event");
	/* Fitting a group reads the constraints of all the PMU's events. */
	EXPECT_TEXT(codes_of(resolve(machine, "{low.n0,low.n1,cycles}", 0), PPE_WARNING), "");
	CU_ASSERT_EQUAL(ppe_list(machine, NULL, &result, NULL), 0);
	ppe_result_free(result);
	CU_ASSERT_EQUAL(ppe_decode(machine, "900:0", &result, NULL), 0);
	ppe_result_free(result);
	CU_ASSERT(offer.listings > 0 && !offer.calls_under_lock);
}

static void a_catch_all_takes_what_nothing_else_does(void)
{
	struct ppe_machine *machine =
		provided("vm-no-pmu", (struct offer){ .has_catch_all = true });
	const struct ppe_event *event =
		ppe_result_event(resolve(machine, "no/such=1,config1=5,name=kept/", 0), 0);

	CU_ASSERT(ppe_event_type(event) == 902 && ppe_event_config(event, 1) == 5);
	EXPECT_TEXT(ppe_event_name(event), "kept");
	EXPECT_TEXT(outcome(resolve(machine, "any:u,no/such=1,cpu=x/,msr/none/", 0)),
		    "fake//u,fake//,fake//");
	EXPECT_TEXT(outcome(resolve(machine, "cs,msr/tsc/", 0)), "context-switches,msr/tsc/");
	EXPECT_TEXT(outcome(resolve(machine, "any/period=x/", 0)), "!bad-value");
}

SUITE(provider, TEST(events_and_pmus), TEST(fields_are_in_name_order),
      TEST(mistakes_of_the_provider_are_refused), TEST(a_later_failure_changes_no_result),
      TEST(no_lock_is_held), TEST(a_catch_all_takes_what_nothing_else_does));
