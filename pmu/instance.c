#include "pmu/instance.h"

#include "base/text.h"

const char *ppe_without_uncore(const char *name)
{
	const char *rest = ppe_after(name, "uncore_");

	return rest ? rest : name;
}

/* Two hex digits are too few: s390's cpum_cf is no instance of "cpum". */
static bool is_instance_number(const char *text)
{
	size_t length = strlen(text);

	return length && (strspn(text, "0123456789") == length ||
			  (length >= 3 && strspn(text, "0123456789abcdefABCDEF") == length));
}

size_t ppe_family_length(const char *name)
{
	const char *underscore = strrchr(name, '_');

	if (underscore && underscore != name && is_instance_number(underscore + 1))
		return underscore - name;
	return strlen(name);
}

bool ppe_is_instance_of(const char *name, const char *family)
{
	const char *stem = ppe_without_uncore(name);
	const char *suffix = ppe_after(stem, ppe_without_uncore(family)), *rest;

	if (!suffix || suffix == stem)
		return false;
	if (*suffix == '_')
		return is_instance_number(suffix + 1);
	/* imx8_ddr0 is an instance of imx8_ddr, and hisi_ptt0_2 of hisi_ptt; cha_10 is none of
	 * cha_1. */
	rest = suffix + strspn(suffix, "0123456789");
	return !*suffix || (!ppe_is_digit(suffix[-1]) &&
			    (!*rest || (*rest == '_' && is_instance_number(rest + 1))));
}
