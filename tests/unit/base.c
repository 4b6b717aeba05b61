#include "base/cpuset.h"
#include "base/similar.h"
#include "base/text.h"
#include "tests/unit/support.h"

static const struct ppe_cpuset *cpus(const char *text)
{
	const char *problem;

	return ppe_cpuset_parse(scratch, text, &problem);
}

static void cpu_sets(void)
{
	EXPECT_TEXT(cpus("8,0-2,3,1")->text, "0-3,8");
	EXPECT_TEXT(cpus("0-8191")->text, "0-8191");
	EXPECT_TEXT(ppe_cpuset_intersect(scratch, cpus("0-5,9"), cpus("4-9"))->text, "4-5,9");
	EXPECT_TEXT(ppe_cpuset_union(scratch, cpus("0-1"), cpus("2,7"))->text, "0-2,7");
	CU_ASSERT_EQUAL(ppe_cpuset_next(cpus("0,24"), 0), 24);
	CU_ASSERT_EQUAL(ppe_cpuset_next(cpus("0,24"), 24), -1);
	CU_ASSERT(ppe_cpuset_is_empty(cpus("")));
	CU_ASSERT(!cpus("0-4000000000") && !cpus("3-1") && !cpus("1,,2") && !cpus("a"));
}

static void numbers(void)
{
	uint64_t value;

	CU_ASSERT(!ppe_parse_number("010", &value) && value == 10);
	CU_ASSERT(!ppe_parse_number("0XfF", &value) && value == 255);
	CU_ASSERT(!ppe_parse_number("18446744073709551615", &value) && value == UINT64_MAX);
	CU_ASSERT_EQUAL(ppe_parse_number("18446744073709551616", &value), PPE_NUMBER_TOO_BIG);
	CU_ASSERT_EQUAL(ppe_parse_number("0x", &value), PPE_NOT_A_NUMBER);
}

static void globs_and_order(void)
{
	CU_ASSERT(ppe_glob_match("a*[0-3]?", "abc2x") && ppe_glob_match("[!a]*", "b"));
	CU_ASSERT(ppe_glob_match("[", "[") && !ppe_glob_match("a*b", "abc"));
	CU_ASSERT(ppe_compare_natural("cha_2", "cha_10") < 0);
	CU_ASSERT(ppe_compare_natural("imc_7", "imc_free") < 0);
}

static void escaping(void)
{
	char small[6];

	EXPECT_TEXT(ppe_escaped(scratch, "\033[2J\xff\xc2\x9b \xc3\xa9"),
		    "\\x1b[2J\\xff\\xc2\\x9b \xc3\xa9");
	EXPECT_TEXT(ppe_escaped(scratch, "\xed\xa0\x80"), "\\xed\\xa0\\x80");
	CU_ASSERT_EQUAL(ppe_escape("ab\001c", 0, small, sizeof(small)), 7);
	EXPECT_TEXT(small, "ab");
}

static void nearest_name(void)
{
	struct ppe_similar search = ppe_similar_to("cylces");

	ppe_similar_offer(&search, "cs");
	ppe_similar_offer(&search, "cycles-t");
	ppe_similar_offer(&search, "cycles");
	CU_ASSERT_EQUAL_FATAL(search.count, 1);
	EXPECT_TEXT(search.best[0], "cycles");
}

SUITE(base, TEST(cpu_sets), TEST(numbers), TEST(globs_and_order), TEST(escaping),
      TEST(nearest_name));
