/* Explaining a program's own attrs, and logs, through the library. */
#include "base/attr.h"
#include "decode/log.h"
#include "lib/lib.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static struct ppe_result *explain(struct ppe_machine *machine, const struct ppe_attr *attrs,
				  size_t count, int error)
{
	const struct perf_event_attr *pointers[4];
	struct ppe_result *result;

	for (size_t i = 0; i < count; i++)
		pointers[i] = (const struct perf_event_attr *)&attrs[i];
	CU_ASSERT_EQUAL_FATAL(
		ppe_explain_open(machine, pointers, count, 0, -1, 0, error, &result, NULL), 0);
	return result;
}

static void the_table_of_fields_has_the_structs_layout(void)
{
	struct ppe_attr all = { 0 }, ones;

	for (enum ppe_attr_field_id field = 0; field < PPE_ATTR_FIELD_COUNT; field++) {
		uint64_t value =
			0x0123456789abcde1 & UINT64_MAX >> (64 - ppe_attr_field_width(field));
		struct ppe_attr attr = { 0 }, read;

		/* Its bits are flags, so their order in the word depends on the host. */
		value = field == PPE_ATTR_AUX_ACTION ? UINT32_MAX : value;
		ppe_attr_set(&attr, field, value);
		ppe_attr_from_bytes(&read, (const unsigned char *)&attr, sizeof(attr),
				    __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
		CU_ASSERT(ppe_attr_get(&attr, field) == value &&
			  !memcmp(&attr, &read, sizeof(attr)));
		ppe_attr_set(&all, field, UINT64_MAX);
	}
	CU_ASSERT(!memcmp(&all, memset(&ones, 0xff, sizeof(ones)), sizeof(ones)));
}

static void an_attr_comes_back_as_it_went_in(void)
{
	const struct ppe_attr attr = { .type = 10,
				       .size = sizeof(attr),
				       .config = 2,
				       .mmap = 1,
				       .wakeup_events = 3,
				       .config4 = 7 };
	struct ppe_result *result = explain(fixture("apple-m1"), &attr, 1, 0);
	struct ppe_attr back;

	CU_ASSERT(!ppe_event_attr(ppe_result_event(result, 0), (struct perf_event_attr *)&back,
				  sizeof(back)));
	CU_ASSERT(!memcmp(&attr, &back, sizeof(attr)));
	ppe_result_free(result);
}

static void a_failure_gets_its_cause_and_a_fix(void)
{
	const struct ppe_attr attrs[] = { { .type = PPE_TYPE_SOFTWARE },
					  { .type = PPE_TYPE_HARDWARE, .config = 10ULL << 32 } };
	struct ppe_machine *machine = fixture_on("apple-m1", "6.12");
	struct ppe_result *failed = explain(machine, attrs, 2, EOPNOTSUPP);
	struct ppe_result *predicted = explain(machine, attrs, 2, 0);
	struct ppe_result *otherwise = explain(machine, attrs, 2, EBUSY);
	const struct ppe_diagnostic *verdict = ppe_result_verdict(failed, 1);

	CU_ASSERT_FATAL(verdict && !ppe_result_verdict(failed, 0));
	EXPECT_TEXT(ppe_result_text(failed), "type=1, config=0\ntype=0, config=0xa00000000\n");
	EXPECT_TEXT(verdict->code, "exclude-refused");
	EXPECT_TEXT(ppe_diagnostic_fix(verdict, 0)->text, ", exclude_guest=1");
	CU_ASSERT_EQUAL(ppe_event_leader(ppe_result_event(failed, 1)), 0);
	CU_ASSERT_EQUAL(ppe_event_calls(ppe_result_event(failed, 1))->answer, PPE_FAILED);
	CU_ASSERT_EQUAL(ppe_result_verdict(predicted, 1)->error_number, EOPNOTSUPP);
	EXPECT_TEXT(ppe_result_verdict(otherwise, 1)->code, "unexplained");
	ppe_result_free(failed);
	ppe_result_free(predicted);
	ppe_result_free(otherwise);
}

static void a_result_outlives_its_log_and_machine(void)
{
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .path = FIXTURES "alderlake.txt" };
	int fd = open("tests/fixtures/logs/alderlake-6.12/perf.data", O_RDONLY);
	struct ppe_machine *machine;
	struct ppe_result *result;
	struct ppe_log *log;

	CU_ASSERT_EQUAL_FATAL(ppe_log_read(fd, NULL, &log, NULL), 0);
	CU_ASSERT_EQUAL_FATAL(ppe_machine_open(&options, &machine, NULL), 0);
	close(fd);
	EXPECT_TEXT(ppe_log_cpuid(log), "GenuineIntel-6-97-2");
	CU_ASSERT(ppe_log_pmu(log, 0) && !ppe_log_pmu(log, 1000));
	CU_ASSERT_EQUAL(ppe_decode_log(machine, log, 2, &result, NULL), -EINVAL);
	CU_ASSERT_EQUAL_FATAL(ppe_decode_log(machine, log, PPE_DECODE_STAND_IN, &result, NULL), 0);
	ppe_log_free(log);
	ppe_machine_close(machine);
	EXPECT_TEXT(ppe_event_name(ppe_result_event(result, 2)), "cpu_atom/rc4/k");
	EXPECT_TEXT(ppe_pmu_cpus(ppe_event_pmu(ppe_result_event(result, 2))), "2-3");
	ppe_result_free(result);
}

static void decode_reads_and_decodes_in_one_step(void)
{
	struct ppe_machine *machine = fixture("apple-m1");
	const struct ppe_diagnostic *verdict;
	struct ppe_result *decoded;

	CU_ASSERT_FATAL(!ppe_decode(
		machine,
		"perf_event_open({type=1, config=3}, 0, -1, -1, 0) = 3\n"
		"perf_event_open({type=0, config=0xa00000000}, 0, -1, -1, 0) = -1 EOPNOTSUPP\n",
		&decoded, NULL));
	verdict = ppe_result_verdict(decoded, 1);
	CU_ASSERT(!strncmp(ppe_result_text(decoded), "perf_event_open({type=1", 23));
	CU_ASSERT(verdict->start > strcspn(ppe_result_text(decoded), "\n"));
	CU_ASSERT(strstr(ppe_diagnostic_fix(verdict, 0)->reason, "set exclude_guest") != NULL);
	ppe_result_free(decoded);
}

static void bad_arguments_are_refused(void)
{
	const struct ppe_attr attr = { 0 };
	const struct perf_event_attr *const attrs[] = { (const struct perf_event_attr *)&attr,
							NULL };
	struct ppe_machine *machine = fixture("icelake.txt");
	struct ppe_result *result;
	struct ppe_log *log;

	CU_ASSERT_EQUAL(ppe_explain_open(machine, attrs, 0, 0, -1, 0, 0, &result, NULL), -EINVAL);
	CU_ASSERT_EQUAL(ppe_explain_open(machine, attrs, 2, 0, -1, 0, 0, &result, NULL), -EINVAL);
	CU_ASSERT_EQUAL(ppe_explain_open(machine, attrs, 1, 0, -1, 0, -EINVAL, &result, NULL),
			-EINVAL);
	CU_ASSERT_EQUAL(ppe_explain_open(NULL, attrs, 1, 0, -1, 0, 0, &result, NULL), -EINVAL);
	CU_ASSERT_EQUAL(ppe_lint(machine, PPE_RECORD, &result, NULL), -EINVAL);
	CU_ASSERT_EQUAL(ppe_log_read(-1, "nothing", &log, NULL), -EBADF);
	CU_ASSERT_EQUAL(ppe_log_from_text(NULL, &log, NULL), -EINVAL);
	CU_ASSERT(!result && !log && !ppe_log_cpuid(NULL) && !ppe_event_calls(NULL));
}

SUITE(failed_open, TEST(the_table_of_fields_has_the_structs_layout),
      TEST(an_attr_comes_back_as_it_went_in), TEST(a_failure_gets_its_cause_and_a_fix),
      TEST(a_result_outlives_its_log_and_machine), TEST(decode_reads_and_decodes_in_one_step),
      TEST(bad_arguments_are_refused));
