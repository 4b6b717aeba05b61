/* The public view of a diagnostic. */
#include "base/report.h"
#include "lib/errors.h"

const struct ppe_fix *ppe_diagnostic_fix(const struct ppe_diagnostic *diagnostic, size_t index)
{
	const struct ppe_fix_link *link =
		ppe_given(diagnostic) ? ppe_diag_of(diagnostic)->fixes : NULL;

	for (; link && index; index--)
		link = link->next;
	return link ? &link->fix : NULL;
}

enum ppe_need ppe_diagnostic_need(const struct ppe_diagnostic *diagnostic)
{
	return ppe_given(diagnostic) ? ppe_diag_of(diagnostic)->need : PPE_NEEDS_NOTHING;
}

size_t ppe_diagnostic_line(const struct ppe_diagnostic *diagnostic)
{
	return ppe_given(diagnostic) ? ppe_diag_of(diagnostic)->line : 0;
}
