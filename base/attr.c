#include "base/attr.h"

#include "base/text.h"

#define FIELD_ROW(id, member, width) { #member, width },
static const struct {
	const char *name;
	unsigned int width;
} fields[] = { PPE_ATTR_FIELDS(FIELD_ROW) };

static const struct {
	const char *name;
	enum ppe_attr_field_id field;
} union_members[] = {
	{ "bp_addr", PPE_ATTR_CONFIG1 },
	{ "bp_len", PPE_ATTR_CONFIG2 },
	{ "sample_freq", PPE_ATTR_SAMPLE_PERIOD },
};

const char *ppe_attr_field_name(enum ppe_attr_field_id field)
{
	return fields[field].name;
}

const char *ppe_attr_name_in_use(const struct ppe_attr *attr, enum ppe_attr_field_id field)
{
	return field == PPE_ATTR_SAMPLE_PERIOD && attr->freq ? "sample_freq" : fields[field].name;
}

unsigned int ppe_attr_field_width(enum ppe_attr_field_id field)
{
	return fields[field].width;
}

int ppe_attr_field_named(const char *name)
{
	for (size_t i = 0; i < PPE_COUNT(fields); i++)
		if (ppe_equal(fields[i].name, name))
			return (int)i;
	for (size_t i = 0; i < PPE_COUNT(union_members); i++)
		if (ppe_equal(union_members[i].name, name))
			return (int)union_members[i].field;
	return -1;
}

uint64_t ppe_attr_get(const struct ppe_attr *attr, enum ppe_attr_field_id field)
{
#define FIELD_VALUE(id, member, width) \
	case PPE_ATTR_##id:            \
		return attr->member;

	switch (field) {
		PPE_ATTR_FIELDS(FIELD_VALUE)
	default:
		return 0;
	}
}

int ppe_config_word(const char *name)
{
	const char *digit = ppe_after(name, "config");

	if (digit && !*digit)
		return 0;
	if (digit && *digit >= '1' && *digit < '0' + PPE_CONFIG_WORDS && !digit[1])
		return *digit - '0';
	return -1;
}

const char *ppe_config_word_name(unsigned int word)
{
	return fields[PPE_ATTR_CONFIG + word].name;
}

uint64_t ppe_attr_config(const struct ppe_attr *attr, unsigned int word)
{
	return ppe_attr_get(attr, PPE_ATTR_CONFIG + word);
}
