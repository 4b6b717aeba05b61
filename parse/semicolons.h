/* Files in which a group's events run over several lines, and a semicolon ends the group. */
#ifndef PPE_PARSE_SEMICOLONS_H
#define PPE_PARSE_SEMICOLONS_H

#include "parse/parser.h"

/*
 * Edits the lexer's copy of the text, keeping its length, so that each such group reads as
 * "a,b}". The parser gets the places where an opening brace is to be supplied.
 */
void ppe_mark_semicolon_groups(struct ppe_parser *parser, char *copy);

#endif
