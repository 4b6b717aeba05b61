/* The ways to name a machine: the catalogue, a snapshot in memory, and a log. */
#include "decode/log.h"
#include "lib/lib.h"
#include "pmu/machine.h"
#include "tests/unit/support.h"

#include <errno.h>

static void the_catalogue_is_in_name_order_and_knows_its_cpus(void)
{
	const struct ppe_catalogue_entry *entry;
	struct ppe_catalogue *catalogue;
	const char *previous = "";

	CU_ASSERT_EQUAL_FATAL(ppe_catalogue_open("machines", &catalogue, NULL), 0);
	for (size_t i = 0; (entry = ppe_catalogue_at(catalogue, i)); i++) {
		CU_ASSERT(strcmp(previous, entry->name) != 0 && *entry->description &&
			  *entry->kernel);
		previous = entry->name;
	}
	EXPECT_TEXT(previous, "zen5");
	EXPECT_TEXT(ppe_catalogue_find(catalogue, "GenuineIntel-6-8F-8")->name, "sapphirerapids");
	CU_ASSERT_PTR_NULL(ppe_catalogue_find(catalogue, "CentaurHauls-6-1-1"));
	ppe_catalogue_close(catalogue);
}

static void a_path_may_be_a_name_in_the_catalogue(void)
{
	struct ppe_machine_options options = { .size = sizeof(options),
					       .flags = PPE_MACHINE_NO_TABLE,
					       .path = "@zen4",
					       .installed_catalogue = "machines" };
	struct ppe_machine *machine;
	struct ppe_error error;

	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&options, &machine, NULL), 0);
	EXPECT_TEXT(ppe_machine_catalogue_name(machine), "zen4");
	CU_ASSERT(ppe_machine_has_cpu(machine, ppe_machine_cpuid(machine)));
	CU_ASSERT(!ppe_machine_has_cpu(machine, "GenuineIntel-6-8F"));
	ppe_machine_close(machine);
	options.path = "@zne4";
	CU_ASSERT(ppe_machine_open(&options, &machine, &error) < 0);
	CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "@zne4"));
	CU_ASSERT_PTR_NULL(ppe_machine_catalogue_name(fixture("amd-zen4.txt")));
}

static void a_snapshot_in_memory_is_copied(void)
{
	char snapshot[] = "/sys/devices/acme/type:77\n/sys/devices/acme/events/ticks:config=5\n";
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .flags = PPE_MACHINE_NO_TABLE,
						     .snapshot_bytes = snapshot,
						     .snapshot_size = strlen(snapshot) };
	struct ppe_machine *machine;
	struct ppe_result *result;

	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&options, &machine, NULL), 0);
	memset(snapshot, 0, sizeof(snapshot));
	CU_ASSERT_EQUAL_FATAL(ppe_resolve(machine, "acme/ticks/", NULL, &result, NULL), 0);
	CU_ASSERT_EQUAL(ppe_event_config(ppe_result_event(result, 0), 0), 5);
	ppe_result_free(result);
	ppe_machine_close(machine);
}

static void a_log_chooses_its_machine_unless_one_is_named(void)
{
	static const char text[] =
		"Using CPUID GenuineIntel-6-57-1\nperf_event_attr:\n  type 4\n  config 0x3c\n";
	struct ppe_machine_options options = { .size = sizeof(options),
					       .flags = PPE_MACHINE_NO_TABLE,
					       .installed_catalogue = "machines" };
	struct ppe_machine *machine;
	struct ppe_log *log;

	CU_ASSERT_EQUAL_FATAL(ppe_log_from_text(text, &log, NULL), 0);
	CU_ASSERT_EQUAL_FATAL(ppe_machine_open_for_log(&options, log, &machine, NULL), 0);
	CU_ASSERT(ppe_machine_is_stand_in(machine));
	EXPECT_TEXT(ppe_machine_catalogue_name(machine), "knightslanding");
	ppe_machine_close(machine);
	options.path = FIXTURES "icelake.txt";
	CU_ASSERT_EQUAL_FATAL(ppe_machine_open_for_log(&options, log, &machine, NULL), 0);
	CU_ASSERT(!ppe_machine_is_stand_in(machine));
	ppe_machine_close(machine);
	ppe_log_free(log);
}

SUITE(machine_options, TEST(the_catalogue_is_in_name_order_and_knows_its_cpus),
      TEST(a_path_may_be_a_name_in_the_catalogue), TEST(a_snapshot_in_memory_is_copied),
      TEST(a_log_chooses_its_machine_unless_one_is_named));
