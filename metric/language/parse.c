#include "metric/language/parse.h"

#include "formula-grammar.h"
#include "metric/language/formula-lexer.h"

/* Trying a fix parses the formula again, so this bounds its length times its mistakes. */
enum { MOST_TRIED = 1 << 16 };

static struct ppe_formula parse(struct ppe_report *report, const char *text)
{
	struct ppe_formula_parser parser = { .arena = report->arena,
					     .report = report,
					     .text = text };

	ppe_formula_lexer_start(&parser);
	ppe_formula_yyparse(&parser, parser.scanner);
	return report->errors ? (struct ppe_formula){ 0 } : parser.formula;
}

static bool removes_a_mistake(const struct ppe_report *report, const char *text,
			      const struct ppe_fix *fix)
{
	struct ppe_report after = { .arena = report->arena, .quiet = true };

	parse(&after, ppe_sprintf(report->arena, "%.*s%s%s", (int)fix->start, text, fix->text,
				  text + fix->end));
	return after.errors < report->errors;
}

struct ppe_formula ppe_parse_formula(struct ppe_report *report, const char *text)
{
	const struct ppe_formula formula = parse(report, text);
	const bool may_try = report->errors && strlen(text) <= MOST_TRIED / report->errors;

	for (size_t i = 0; i < report->diags.count; i++) {
		for (struct ppe_fix_link **link = &report->diags.items[i]->fixes; *link;) {
			if (may_try && removes_a_mistake(report, text, &(*link)->fix))
				link = &(*link)->next;
			else
				*link = (*link)->next;
		}
	}
	return formula;
}
