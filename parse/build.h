/* Builds the tree from the actions of the grammar. */
#ifndef PPE_PARSE_BUILD_H
#define PPE_PARSE_BUILD_H

#include "parse/parser.h"

struct ppe_event_tail *ppe_build_tail(struct ppe_parser *parser);
struct ppe_pair *ppe_build_pair(struct ppe_parser *parser, struct ppe_word name,
				struct ppe_word value);
struct ppe_pair_list *ppe_build_list(struct ppe_parser *parser, struct ppe_pair_list *list,
				     struct ppe_pair *pair);
void ppe_build_event(struct ppe_parser *parser, struct ppe_span span, struct ppe_word head,
		     bool is_breakpoint);
void ppe_build_open_group(struct ppe_parser *parser, struct ppe_word name, struct ppe_span span);
void ppe_build_close_group(struct ppe_parser *parser, struct ppe_word modifiers,
			   struct ppe_span span);
void ppe_build_end_line(struct ppe_parser *parser);
/* Makes a group of the events since the last semicolon, as PerfSpect's files have it. */
void ppe_build_semicolon_group(struct ppe_parser *parser, struct ppe_span semicolon);

#endif
