/* Explains syntax errors. */
#include "base/escape.h"
#include "parse/parser.h"

enum { MOST_SLASH_FIXES = 8 };

static const char *spanned(const struct ppe_parser *parser, struct ppe_span span)
{
	return ppe_strndup(parser->arena, parser->text + span.start, span.end - span.start);
}

static const char *shown(const struct ppe_parser *parser, struct ppe_span span)
{
	return ppe_clipped(parser->arena, spanned(parser, span));
}

static void mark_broken(struct ppe_parser *parser, struct ppe_span span)
{
	parser->error_end = span.start + 1;
}

const char *ppe_plain_form(uint32_t c)
{
	if ((c >= 0x2010 && c <= 0x2015) || c == 0x2212)
		return "-";
	if (c == 0xa0 || c == 0x202f || (c >= 0x2000 && c <= 0x200a))
		return " ";
	if (c == 0xad || (c >= 0x200b && c <= 0x200f) || c == 0x2060 || c == 0xfeff)
		return "";
	if (c == 0x2018 || c == 0x2019 || c == 0x201c || c == 0x201d)
		return "";
	return c == 0xff0c ? "," : c == 0xff1a ? ":" : NULL;
}

static bool belongs_in_word(uint32_t c, bool quoted)
{
	if (quoted)
		return !ppe_is_control(c);
	return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z' && c < 0x80) ||
	       (c && c < 0x80 && strchr("_*?.[]!-", (int)c));
}

struct cleaned {
	struct ppe_buffer text;
	struct ppe_span first_bad;
	uint32_t first_character;
	bool only_pasted;
};

static struct cleaned clean(struct ppe_parser *parser, struct ppe_span span, bool quoted)
{
	struct cleaned word = { .text.arena = parser->arena, .only_pasted = true };

	for (uint32_t at = span.start; at < span.end;) {
		uint32_t c;
		size_t length = ppe_utf8_decode(parser->text + at, &c);
		const char *plain = length ? ppe_plain_form(c) : NULL;

		if (length && !plain && belongs_in_word(c, quoted)) {
			ppe_append_bytes(&word.text, parser->text + at, length);
		} else {
			length += !length;
			if (!word.first_bad.end) {
				word.first_bad = (struct ppe_span){ at, at + length };
				word.first_character = c;
			}
			word.only_pasted &= plain != NULL;
			ppe_append(&word.text, plain ? plain : "");
		}
		at += length;
	}
	return word;
}

void ppe_syntax_bad_word(struct ppe_parser *parser, struct ppe_span span)
{
	struct ppe_report *report = parser->report;
	struct cleaned word = clean(parser, span, parser->text[span.start] == '\'');
	const char *fixed = ppe_buffer_text(&word.text);
	struct ppe_diag *diag;

	mark_broken(parser, span);
	if (!word.first_bad.end) {
		ppe_report(report, PPE_CODE_SYNTAX, span, "nothing is between the quotes");
	} else if (word.only_pasted) {
		diag = ppe_report(report, PPE_CODE_PASTED_CHARACTER, word.first_bad,
				  "'%s' (U+%04X) is not ASCII; was it pasted from a web page?",
				  shown(parser, word.first_bad), word.first_character);
		ppe_report_certain_fix(report, diag, span, fixed, NULL);
	} else {
		diag = ppe_report(report, PPE_CODE_STRAY_CHARACTER, word.first_bad, "stray '%s'",
				  shown(parser, word.first_bad));
		ppe_report_fix(report, diag, span, fixed, NULL);
	}
}

void ppe_syntax_wrong_quotes(struct ppe_parser *parser, struct ppe_span span)
{
	struct ppe_report *report = parser->report;
	bool opens_ascii = parser->text[span.start] == '"';
	struct ppe_span inside = { span.start + (opens_ascii ? 1 : 3),
				   span.end - (parser->text[span.end - 1] == '"' ? 1 : 3) };
	struct cleaned word = clean(parser, inside, true);
	const char *fixed = ppe_buffer_text(&word.text);
	struct ppe_diag *diag;

	mark_broken(parser, span);
	diag = ppe_report(
		report, PPE_CODE_PASTED_CHARACTER, span, "%s",
		opens_ascii ? "double quotes belong to the shell, not the event" :
			      "these are typographic quotes; were they pasted from a web page?");
	if (parser->token.kind == '=')
		fixed = ppe_sprintf(parser->arena, "'%s'", fixed);
	ppe_report_certain_fix(report, diag, span, fixed, NULL);
}

void ppe_syntax_metric_spelling(struct ppe_parser *parser, struct ppe_span span)
{
	struct ppe_buffer fixed = { .arena = parser->arena };
	struct ppe_diag *diag =
		ppe_report(parser->report, PPE_CODE_FOREIGN_SYNTAX, span,
			   "this is how a metric's formula spells an event, with '@' for '/'");

	mark_broken(parser, span);
	for (const char *c = parser->text + span.start; c < parser->text + span.end; c++)
		if (*c != '\\')
			ppe_append_bytes(&fixed, *c == '@' ? "/" : c, 1);
	ppe_report_certain_fix(parser->report, diag, span, fixed.data, NULL);
}

void ppe_syntax_unclosed_quote(struct ppe_parser *parser, struct ppe_span span)
{
	struct ppe_span quote = { span.start, span.start + 1 };

	mark_broken(parser, span);
	ppe_report_fix(parser->report,
		       ppe_report(parser->report, PPE_CODE_UNCLOSED_QUOTE, quote,
				  "this quote has no partner"),
		       quote, "", NULL);
}

void ppe_syntax_unclosed_terms(struct ppe_parser *parser, struct ppe_span slashes,
			       const struct ppe_pair *terms)
{
	struct ppe_report *report = parser->report;
	struct ppe_diag *diag;
	size_t offered = 0;

	mark_broken(parser, slashes);
	diag = ppe_report(report, PPE_CODE_UNCLOSED_TERMS, slashes,
			  "the terms have no closing '/'");
	ppe_report_fix(report, diag, ppe_span_at(slashes.end), "/", NULL);
	/* What follows a bare word's comma may have been meant as further events. */
	for (; terms && terms->next && offered < MOST_SLASH_FIXES; terms = terms->next) {
		if (!terms->next->value.text) {
			ppe_report_fix(report, diag, ppe_span_at(ppe_pair_span(terms).end), "/",
				       NULL);
			offered++;
		}
	}
}

void ppe_syntax_unclosed_group(struct ppe_parser *parser, struct ppe_span span)
{
	struct ppe_span group = ppe_span_join(parser->group->span, span);
	struct ppe_diag *diag = ppe_report(parser->report, PPE_CODE_UNCLOSED_GROUP, group,
					   "the group has no closing '}'");

	parser->group->broken = true;
	ppe_report_fix(parser->report, diag, span, "}", NULL);
}

void ppe_syntax_leading_slash(struct ppe_parser *parser, struct ppe_span span)
{
	ppe_report_certain_fix(parser->report,
			       ppe_report(parser->report, PPE_CODE_LEADING_SLASH, span,
					  "the '/' before the event is ignored"),
			       span, "", NULL);
}

/* In `a/x=1,b/y=2/`, the slash that opens b's terms has been taken to close a's. */
static bool explain_swallowed_pmu(struct ppe_parser *parser, const struct ppe_event_node *event)
{
	const struct ppe_pair *before_last = event->tail->terms;
	int kind = parser->token.kind;
	struct ppe_span slashes;

	if ((kind != '=' && kind != PPE_TOKEN_OPEN) || !before_last || !before_last->next)
		return false;
	while (before_last->next->next)
		before_last = before_last->next;
	if (before_last->next->value.text)
		return false;
	slashes = (struct ppe_span){ event->tail->slashes.start, ppe_pair_span(before_last).end };
	ppe_syntax_unclosed_terms(parser, slashes, NULL);
	parser->resume = kind == '=' ? PPE_RESUME_IN_TERMS : PPE_RESUME_IN_EVENT;
	return true;
}

static bool starts_item(int previous)
{
	return !previous || previous == ',' || previous == '{' || previous == PPE_TOKEN_NEWLINE;
}

static bool ends_item(int kind)
{
	return kind == ',' || kind == '}' || kind == PPE_TOKEN_MISSING_BRACE ||
	       kind == PPE_TOKEN_NEWLINE || kind == PPE_TOKEN_YYEOF;
}

/* The colon in the word, or an empty span. Only a word between slashes can hold one. */
static struct ppe_span last_colon(const struct ppe_parser *parser, struct ppe_span word)
{
	const char *colon = parser->text[word.start] == '\'' ?
				    NULL :
				    memrchr(parser->text + word.start, ':', word.end - word.start);

	return colon ? (struct ppe_span){ colon - parser->text, colon + 1 - parser->text } :
		       ppe_span_at(0);
}

static void explain_token(struct ppe_parser *parser)
{
	struct ppe_report *report = parser->report;
	struct ppe_token token = parser->token, previous = parser->previous;
	const char *text = shown(parser, token.span);
	struct ppe_diag *diag;
	struct ppe_span colon;

	if (token.kind == '}' && !parser->nesting) {
		diag = ppe_report(report, PPE_CODE_SYNTAX, token.span, "'}' closes no group");
		ppe_report_fix(report, diag, token.span, "", NULL);
	} else if (starts_item(previous.kind) && ends_item(token.kind)) {
		diag = ppe_report(report, PPE_CODE_EMPTY_EVENT, token.span,
				  "an event is missing %s",
				  token.kind == ',' ? "before this comma" : "from the group");
		ppe_report_fix(report, diag, token.span, token.kind == ',' ? "" : NULL, NULL);
	} else if (previous.kind == '=') {
		ppe_report(report, PPE_CODE_MISSING_VALUE, previous.span, "no value follows '='");
	} else if (token.kind == PPE_TOKEN_WORD && previous.kind == '}') {
		diag = ppe_report(report, PPE_CODE_SYNTAX, token.span,
				  "expected ':' or ',' between the group and '%s'", text);
		ppe_report_fix(report, diag, ppe_span_at(previous.span.end), ":", NULL);
		ppe_report_fix(report, diag, ppe_span_at(previous.span.end), ",", NULL);
	} else if (token.kind == PPE_TOKEN_WORD || token.kind == '{') {
		diag = ppe_report(report, PPE_CODE_SYNTAX, token.span, "expected ',' before '%s'",
				  text);
		ppe_report_fix(report, diag,
			       (struct ppe_span){ previous.span.end, token.span.start }, ",", NULL);
	} else if (!*text || token.kind == PPE_TOKEN_NEWLINE) {
		ppe_report(report, PPE_CODE_SYNTAX, previous.span, "something must follow '%s'",
			   shown(parser, previous.span));
	} else if (token.kind == '=' && previous.kind == PPE_TOKEN_WORD &&
		   (colon = last_colon(parser, previous.span)).end) {
		diag = ppe_report(report, PPE_CODE_SYNTAX, colon,
				  "terms are separated by commas, not colons");
		ppe_report_fix(report, diag, colon, ",", NULL);
	} else {
		diag = ppe_report(report, PPE_CODE_SYNTAX, token.span, "unexpected '%s'", text);
		if (token.kind == '=' && previous.kind == PPE_TOKEN_WORD)
			ppe_report_help(report, diag,
					"terms go between slashes, after an event "
					"or a PMU: pmu/name=value/");
		ppe_report_fix(report, diag, token.span, "", NULL);
	}
}

void ppe_syntax_unexpected(struct ppe_parser *parser)
{
	struct ppe_event_node *event = parser->last;
	/* The grammar accepts an event before it sees that what follows cannot follow it. */
	bool after_event = event && event->span.end == parser->previous.span.end;
	/* A word that the lexer has refused needs no second message. */
	bool reported = parser->error_end > parser->previous.span.start &&
			!starts_item(parser->previous.kind) &&
			parser->previous.kind != PPE_TOKEN_TERM_COMMA;

	if (after_event)
		event->broken = true;
	if (!reported && parser->error_end <= parser->token.span.start &&
	    !(after_event && explain_swallowed_pmu(parser, event)))
		explain_token(parser);
	mark_broken(parser, parser->token.span);
}

void ppe_syntax_semicolon(struct ppe_parser *parser, struct ppe_span span)
{
	struct ppe_diag *diag =
		ppe_report(parser->report, PPE_CODE_STRAY_CHARACTER, span, "stray ';'");

	mark_broken(parser, span);
	ppe_report_fix(parser->report, diag, span, "", NULL);
	ppe_report_fallback_fix(parser->report, diag, span, ",", NULL);
}
