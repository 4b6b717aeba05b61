#include "sysfs/reader.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void formats(void)
{
	static const char *const malformed[] = { "",	      "config",	 "config:",  "config:8-1",
						 "config:64", "flags:0", "config5:0" };
	struct ppe_field field;

	CU_ASSERT(!ppe_parse_format(scratch, "config:0-7,32-35", &field) &&
		  field.mask == 0xf000000ff);
	CU_ASSERT(!ppe_parse_format(scratch, "config4:0-7,4-11", &field) && field.mask == 0xfff &&
		  field.word == 4);
	for (size_t i = 0; i < PPE_COUNT(malformed); i++)
		CU_ASSERT_PTR_NOT_NULL(ppe_parse_format(scratch, malformed[i], &field));
}

static void settings(void)
{
	struct ppe_settings read;

	CU_ASSERT_FATAL(!ppe_parse_settings(scratch, "event=0x3c, edge,core=?", &read) &&
			read.count == 3);
	CU_ASSERT(read.items[0].value == 0x3c && read.items[1].value == 1 &&
		  read.items[2].is_parameter);
	CU_ASSERT_PTR_NOT_NULL(ppe_parse_settings(scratch, "event=1\nevent=2", &read));
	CU_ASSERT_PTR_NOT_NULL(ppe_parse_settings(scratch, "event=1,,", &read));
	CU_ASSERT_PTR_NOT_NULL(ppe_parse_settings(scratch, "", &read));
}

static void both_back_ends(void)
{
	static const char *const machines[] = { FIXTURES "rk3399", FIXTURES "icelake.txt" };

	for (size_t i = 0; i < PPE_COUNT(machines); i++) {
		struct ppe_reader reader;

		ppe_reader_init(&reader);
		ppe_reader_open_path(scratch, &reader, machines[i], false);
		EXPECT_TEXT(ppe_read(scratch, &reader, PPE_AREA_PMUS, "software/type").text, "1");
		CU_ASSERT_EQUAL(ppe_read(scratch, &reader, PPE_AREA_PMUS, "software/cpus").error,
				ENOENT);
		CU_ASSERT_EQUAL(
			ppe_read_folder(scratch, &reader, PPE_AREA_PMUS, "uprobe/format").count, 2);
		CU_ASSERT_EQUAL(
			ppe_read_folder(scratch, &reader, PPE_AREA_PMUS, "uprobe/events").error,
			ENOENT);
		ppe_reader_close(&reader);
	}
}

static void links_stay_inside(void)
{
	static const struct {
		const char *name, *target;
		int error;
	} links[] = {
		{ "inside", "folder/../folder/./", 0 },
		{ "folder/up", "..", 0 },
		{ "out", "folder/up/..", EXDEV },
		{ "absolute", "/", EXDEV },
		{ "loop", "loop", ELOOP },
		{ "dangling", "nothing", ENOENT },
	};
	int (*const openers[])(int, const char *, int) = { ppe_open_beneath, ppe_walk_beneath };
	int root = open(temporary_folder(), O_RDONLY | O_CLOEXEC);

	CU_ASSERT_FATAL(root >= 0 && !mkdirat(root, "folder", 0700));
	for (size_t i = 0; i < PPE_COUNT(links); i++) {
		CU_ASSERT_EQUAL(symlinkat(links[i].target, root, links[i].name), 0);
		for (size_t j = 0; j < PPE_COUNT(openers); j++) {
			int fd = openers[j](root, links[i].name, O_RDONLY);

			CU_ASSERT_EQUAL(fd < 0 ? errno : close(fd), links[i].error);
		}
	}
	close(root);
}

SUITE(sysfs, TEST(formats), TEST(settings), TEST(both_back_ends), TEST(links_stay_inside));
