#include "sysfs/contents.h"

#include "base/limits.h"
#include "base/text.h"

const char *ppe_parse_format(struct ppe_arena *arena, const char *text, struct ppe_field *field)
{
	char *rest = ppe_strdup(arena, text), *last;
	const char *name = ppe_trim(strsep(&rest, ":"));
	int word = ppe_config_word(name);
	uint64_t mask = 0;

	if (word < 0 && rest && ppe_after(name, "config"))
		return ppe_sprintf(arena, "uses %s, which is newer than this library",
				   ppe_clipped(arena, name));
	if (word < 0 || !rest)
		return "is not of the form config:0-7";
	while ((last = strsep(&rest, ","))) {
		const char *first = ppe_trim(strsep(&last, "-"));
		uint64_t low, high;

		if (ppe_parse_number(first, &low) ||
		    ppe_parse_number(last ? ppe_trim(last) : first, &high))
			return "has a malformed bit range";
		if (low > high || high > 63)
			return "has a bit range that runs backwards or past bit 63";
		mask |= (UINT64_MAX >> (63 - high)) & (UINT64_MAX << low);
	}
	field->word = word;
	field->mask = mask;
	return NULL;
}

const char *ppe_parse_settings(struct ppe_arena *arena, const char *text,
			       struct ppe_settings *settings)
{
	char *rest = ppe_strdup(arena, text), *value;

	*settings = (struct ppe_settings){ 0 };
	if (!*text)
		return "is empty";
	if (strchr(text, '\n'))
		return "has more than one line";
	while ((value = strsep(&rest, ","))) {
		struct ppe_setting setting = { ppe_trim(strsep(&value, "=")), 1, false };

		if (!*setting.name || settings->count == PPE_MAX_TERMS)
			return "is not a list of name=value terms";
		value = value ? ppe_trim(value) : NULL;
		setting.is_parameter = value && !strcmp(value, "?");
		if (setting.is_parameter)
			setting.value = 0;
		else if (value && ppe_parse_number(value, &setting.value))
			return ppe_sprintf(arena, "gives '%s' a value that is not a 64-bit number",
					   ppe_clipped(arena, setting.name));
		PPE_PUSH(arena, settings, setting);
	}
	return NULL;
}
