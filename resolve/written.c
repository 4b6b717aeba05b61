#include "resolve/written.h"

#include "base/text.h"

const struct ppe_terms ppe_no_terms;

const struct ppe_built_in *ppe_find_term(const struct ppe_terms *terms, enum ppe_term_id id)
{
	for (size_t i = terms->built_in.count; i--;)
		if (terms->built_in.items[i].id == id)
			return &terms->built_in.items[i];
	return NULL;
}

const struct ppe_built_in *ppe_rate_term(const struct ppe_terms *terms)
{
	const struct ppe_built_in *period = ppe_find_term(terms, PPE_TERM_PERIOD);
	const struct ppe_built_in *freq = ppe_find_term(terms, PPE_TERM_FREQ);

	return !period || (freq && freq > period) ? freq : period;
}

bool ppe_has_config_term(const struct ppe_terms *terms, const char *name)
{
	for (size_t i = 0; i < terms->config.count; i++)
		if (ppe_equal(terms->config.items[i].name.text, name))
			return true;
	return false;
}
