#include "resolve/lint/fault.h"

#include "base/text.h"
#include "resolve/built-in-terms.h"

struct ppe_diag *ppe_report_fault(struct ppe_linting *linting, enum ppe_code code,
				  const char *folder, const char *file, const char *format, ...)
{
	struct ppe_evlist *evlist = linting->evlist;
	const char *content = ppe_pmu_read(&evlist->call, linting->pmu, folder, file).text,
		   *message;
	struct ppe_span span = { .start = linting->text.length };
	va_list arguments;

	ppe_append(&linting->text,
		   ppe_escaped(evlist->call.arena,
			       ppe_pmu_path(evlist->call.arena, linting->pmu->name, folder, file)));
	span.end = linting->text.length;
	ppe_appendf(&linting->text, "%s%s\n", content ? ":" : "",
		    content ? ppe_escaped(evlist->call.arena,
					  ppe_clipped(evlist->call.arena, content)) :
			      "");
	va_start(arguments, format);
	message = ppe_vsprintf(evlist->call.arena, format, arguments);
	va_end(arguments);
	return ppe_report(evlist->report, code, span, "%s", message);
}

const char *ppe_without_path(const char *problem)
{
	const char *blank = strchr(problem, ' ');

	return blank ? blank + 1 : problem;
}

bool ppe_is_perf_term(const char *name)
{
	return ppe_built_in_term_named(name) >= 0 || ppe_config_word(name) >= 0 ||
	       ppe_equal(name, "legacy-hardware-config") || ppe_equal(name, "legacy-cache-config");
}

bool ppe_perf_can_parse(const char *name)
{
	uint64_t number;

	return ppe_is_plain_word(name) && !ppe_is_glob(name) && !strchr(".-!", *name) &&
	       ppe_parse_number(name, &number) == PPE_NOT_A_NUMBER;
}
