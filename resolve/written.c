#include "resolve/written.h"

#include "base/text.h"

const struct ppe_terms ppe_no_terms;

static const struct ppe_built_in *later_of(const struct ppe_terms *terms, enum ppe_term_id a,
					   enum ppe_term_id b)
{
	for (size_t i = terms->built_in.count; i--;)
		if (terms->built_in.items[i].id == a || terms->built_in.items[i].id == b)
			return &terms->built_in.items[i];
	return NULL;
}

const struct ppe_built_in *ppe_find_term(const struct ppe_terms *terms, enum ppe_term_id id)
{
	return later_of(terms, id, id);
}

const struct ppe_built_in *ppe_rate_term(const struct ppe_terms *terms)
{
	return later_of(terms, PPE_TERM_PERIOD, PPE_TERM_FREQ);
}

const struct ppe_built_in *ppe_inherit_term(const struct ppe_terms *terms)
{
	return later_of(terms, PPE_TERM_INHERIT, PPE_TERM_NO_INHERIT);
}

bool ppe_has_config_term(const struct ppe_terms *terms, const char *name)
{
	for (size_t i = 0; i < terms->config.count; i++)
		if (ppe_equal(terms->config.items[i].name.text, name))
			return true;
	return false;
}
