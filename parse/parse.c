/* The grammar's actions, which build the tree, and the entry to the parser. */
#include "base/limits.h"
#include "grammar.h"
#include "parse/parser.h"

static const struct ppe_event_tail no_tail;

struct ppe_event_tail *ppe_build_tail(struct ppe_parser *parser)
{
	if (!parser->tail)
		parser->tail = PPE_NEW(parser->arena, struct ppe_event_tail);
	return parser->tail;
}

struct ppe_pair *ppe_build_pair(struct ppe_parser *parser, struct ppe_word name,
				struct ppe_word value)
{
	struct ppe_pair *pair = ppe_alloc(parser->arena, sizeof(*pair));

	*pair = (struct ppe_pair){ .name = name, .value = value };
	return pair;
}

struct ppe_pair_list *ppe_build_list(struct ppe_parser *parser, struct ppe_pair_list *list,
				     struct ppe_pair *pair)
{
	if (!pair)
		return list;
	if (!list)
		list = PPE_NEW(parser->arena, struct ppe_pair_list);
	if (list->count++ == PPE_MAX_TERMS)
		ppe_report_limit(parser->report, pair->name.span, "terms in one event",
				 PPE_MAX_TERMS);
	*(list->last ? &list->last->next : &list->first) = pair;
	list->last = pair;
	return list;
}

void ppe_build_event(struct ppe_parser *parser, struct ppe_span span, struct ppe_word head,
		     bool is_breakpoint)
{
	struct ppe_event_node *node = ppe_alloc(parser->arena, sizeof(*node));

	*node = (struct ppe_event_node){
		.span = span,
		.head = head,
		.tail = parser->tail ? parser->tail : &no_tail,
		.group = parser->group,
		.is_breakpoint = is_breakpoint,
		.broken = parser->error_end > span.start,
	};
	parser->tail = NULL;
	if (parser->group && !parser->group->first)
		parser->group->first = node;
	*(parser->last ? &parser->last->next : &parser->first) = node;
	parser->last = node;
	if (!parser->ungrouped)
		parser->ungrouped = node;
	if (++parser->event_count > PPE_MAX_EVENTS)
		ppe_report_limit(parser->report, span, "events", PPE_MAX_EVENTS);
}

void ppe_build_open_group(struct ppe_parser *parser, struct ppe_word name, struct ppe_span span)
{
	enum { DEEPEST = 32 };

	parser->line_has_braces = true;
	if (parser->nesting++ == DEEPEST)
		ppe_report_limit(parser->report, span, "nested braces", DEEPEST);
	if (parser->group) {
		ppe_report(parser->report, PPE_CODE_NESTED_GROUP, span,
			   "a group cannot hold another group");
		parser->group->broken = true;
		return;
	}
	parser->group = PPE_NEW(parser->arena, struct ppe_group_node);
	parser->group->name = name;
	parser->group->span = span;
}

void ppe_build_close_group(struct ppe_parser *parser, struct ppe_word modifiers,
			   struct ppe_span span)
{
	if (--parser->nesting)
		return;
	parser->group->span = span;
	parser->group->modifiers = modifiers;
	parser->group->broken |= parser->error_end > span.start;
	/* A bad word among the modifiers has been reported already. */
	if (modifiers.text && parser->error_end > modifiers.span.start)
		parser->group->modifiers.text = NULL;
	parser->group = NULL;
}

/* On a line that has braces, they say what the groups are. */
void ppe_build_end_line(struct ppe_parser *parser)
{
	if (parser->line_has_braces)
		parser->ungrouped = NULL;
	parser->line_has_braces = false;
}

void ppe_build_semicolon_group(struct ppe_parser *parser, struct ppe_span semicolon)
{
	struct ppe_group_node *group;

	ppe_build_end_line(parser);
	if (!parser->ungrouped)
		return;
	group = PPE_NEW(parser->arena, struct ppe_group_node);
	group->first = parser->ungrouped;
	group->span = ppe_span_join(group->first->span, semicolon);
	group->broken = parser->error_end > group->span.start;
	for (; parser->ungrouped; parser->ungrouped = parser->ungrouped->next)
		parser->ungrouped->group = group;
}

struct ppe_event_node *ppe_parse(struct ppe_report *report, struct ppe_string *string,
				 uint64_t flags)
{
	const char *text = string->text;
	const struct ppe_span span = string->span;
	struct ppe_parser parser = { .arena = report->arena,
				     .report = report,
				     .text = text,
				     .offset = span.start,
				     .token.span = ppe_span_at(span.start),
				     .length = span.end,
				     .flags = span.start || !(flags & PPE_LINES) ?
						      flags & ~(uint64_t)PPE_SEMICOLONS :
						      flags };
	const char *nul = memchr(text + span.start, '\0', span.end - span.start);
	const size_t earlier_errors = report->errors;

	string->tree = NULL;
	if (nul) {
		ppe_report(report, PPE_CODE_STRAY_CHARACTER, ppe_span_at(nul - text),
			   "stray NUL byte; is the text UTF-16, or binary?");
		return NULL;
	}
	ppe_lexer_start(&parser);
	ppe_yyparse(&parser, parser.scanner);
	if (!parser.first && report->errors == earlier_errors)
		ppe_report(report, PPE_CODE_EMPTY_EVENT, ppe_span_at(span.start),
			   "no event is given");
	if (report->stopped)
		return NULL;
	string->tree = parser.first;
	return parser.first;
}
