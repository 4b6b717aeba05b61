#include "parse/tree.h"
#include "tests/unit/support.h"

static void append_pairs(struct ppe_buffer *out, const char *mark, const struct ppe_pair *pair)
{
	for (; pair; pair = pair->next)
		ppe_appendf(out, " %s%s%s%s", mark, pair->name.text, pair->value.text ? "=" : "",
			    pair->value.text ? pair->value.text : "");
}

/* Each sound event as "(head :part /term +modifiers)", and then each diagnostic with its range. */
static const char *tree(const char *text, uint64_t flags)
{
	struct ppe_report report = { .arena = scratch };
	struct ppe_buffer out = { .arena = scratch };

	for (const struct ppe_event_node *node = ppe_parse(
		     &report, &(struct ppe_string){ text, { 0, strlen(text) }, NULL }, flags);
	     node; node = node->next) {
		if (node->broken)
			continue;
		ppe_appendf(&out, "%s(%s%s", node->group ? "g" : "", node->is_breakpoint ? "@" : "",
			    node->head.text);
		if (node->tail->length.text)
			ppe_appendf(&out, " #%s", node->tail->length.text);
		append_pairs(&out, ":", node->tail->parts);
		append_pairs(&out, "/", node->tail->terms);
		if (node->tail->modifiers.text)
			ppe_appendf(&out, " +%s", node->tail->modifiers.text);
		ppe_append(&out, ")");
	}
	for (size_t i = 0; i < report.diags.count; i++) {
		const struct ppe_diagnostic *found = &report.diags.items[i]->public;

		ppe_appendf(&out, " %s@%zu-%zu", found->code, found->start, found->end);
	}
	return ppe_buffer_text(&out);
}

static void forms(void)
{
	EXPECT_TEXT(tree(" a , n{ b:u , c/x=1, y/k }:W ,", 0), "(a)g(b :u)g(c /x=1 /y +k)");
	EXPECT_TEXT(tree("p/hw:cycles,name='a,b=c'/:u", 0), "(p /hw:cycles /name=a,b=c +u)");
	EXPECT_TEXT(tree("mem:0x10/4:rw/name=b/u,mem:8/nr=1/", 0),
		    "(@0x10 #4 :rw /name=b +u)(@8 /nr=1)");
	EXPECT_TEXT(tree("4:0x3c:p,r1a,p//", 0), "(4 :0x3c :p)(r1a)(p)");
}

static void no_name_is_a_keyword(void)
{
	EXPECT_TEXT(tree("el-capacity-read,9p:9p_client_req,upp:u,read,mem,mem:x,hw,name", 0),
		    "(el-capacity-read)(9p :9p_client_req)(upp :u)(read)(mem)(mem :x)(hw)(name)");
}

static void ranges(void)
{
	struct ppe_report report = { .arena = scratch };
	const struct ppe_event_node *node =
		ppe_parse(&report, &(struct ppe_string){ "a, {p/x=12/u}", { 0, 13 }, NULL }, 0)
			->next;

	CU_ASSERT(node->span.start == 4 && node->span.end == 12);
	CU_ASSERT(node->group->span.start == 3 && node->group->span.end == 13);
	CU_ASSERT(node->tail->terms->value.span.start == 8 &&
		  node->tail->terms->value.span.end == 10);
}

static void recovery(void)
{
	EXPECT_TEXT(tree("a,,b c,d$/x=1,y/,{e,=,f},g", 0),
		    "(a)g(e)g(f)(g) empty-event@2-3 syntax@5-6 stray-character@8-9 syntax@20-21");
	EXPECT_TEXT(tree("a/x=1,b/y=2/,c", 0), "(c) unclosed-terms@1-5");
	EXPECT_TEXT(tree("a/x=1,b/y/,c", 0), "(c) unclosed-terms@1-5");
	EXPECT_TEXT(tree("{a/x=1},b/=,y=/,c", 0),
		    "(c) unclosed-terms@2-6 syntax@10-11 missing-value@13-14");
	EXPECT_TEXT(tree("", 0), " empty-event@0-0");
}

static void lines(void)
{
	EXPECT_TEXT(tree("a # one, two\r\n\n{b,c\nd/x\ne,\n#", PPE_LINES | PPE_COMMENTS),
		    "(a)g(b)g(c)(e) unclosed-group@15-19 unclosed-terms@21-23");
	EXPECT_TEXT(tree("a#b\nc", PPE_LINES | PPE_COMMENTS), "(a)(c)");
	EXPECT_TEXT(tree("a,\nb,#c", 0), "(a)(b) stray-character@5-6");
}

SUITE(parse, TEST(forms), TEST(no_name_is_a_keyword), TEST(ranges), TEST(recovery), TEST(lines));
