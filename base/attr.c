/* The table of the attr's fields, and values that are spread over a mask. */
#include "base/attr.h"

#include "base/text.h"

/* Takes the lowest run of ones off *mask, and returns it. */
static uint64_t take_run(uint64_t *mask, int *shift, int *width)
{
	uint64_t rest = *mask & (*mask + (*mask & -*mask));
	uint64_t run = *mask ^ rest;

	*shift = __builtin_ctzll(run);
	*width = 64 - __builtin_clzll(run) - *shift;
	*mask = rest;
	return run;
}

bool ppe_deposit(uint64_t value, uint64_t mask, uint64_t *bits)
{
	int shift, width;

	for (*bits = 0; mask && value; value = width < 64 ? value >> width : 0) {
		uint64_t run = take_run(&mask, &shift, &width);

		*bits |= value << shift & run;
	}
	return !value;
}

uint64_t ppe_extract(uint64_t word, uint64_t mask)
{
	uint64_t value = 0;
	int shift, width;

	for (int filled = 0; mask; filled += width) {
		uint64_t run = take_run(&mask, &shift, &width);

		value |= (word & run) >> shift << filled;
	}
	return value;
}

#define FIELD_ROW(id, member, width, first_bit) { #member, width, first_bit },
static const struct {
	const char *name;
	unsigned int width, first_bit;
} fields[] = { PPE_ATTR_FIELDS(FIELD_ROW) };

static const struct {
	const char *name;
	enum ppe_attr_field_id field;
} union_members[] = {
	{ "bp_addr", PPE_ATTR_CONFIG1 },	   { "bp_len", PPE_ATTR_CONFIG2 },
	{ "sample_freq", PPE_ATTR_SAMPLE_PERIOD }, { "wakeup_watermark", PPE_ATTR_WAKEUP_EVENTS },
	{ "__reserved_1", PPE_ATTR_RESERVED_1 },   { "__reserved_2", PPE_ATTR_RESERVED_2 },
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

unsigned int ppe_attr_field_start(enum ppe_attr_field_id field)
{
	return fields[field].first_bit;
}

uint64_t ppe_attr_fields_from(unsigned int bit)
{
	uint64_t found = 0;

	for (size_t i = 0; i < PPE_COUNT(fields); i++)
		found |= fields[i].first_bit >= bit ? PPE_FIELD_BIT(i) : 0;
	return found;
}

enum ppe_attr_field_id ppe_exclude_field(unsigned int bit)
{
	static const enum ppe_attr_field_id excludes[PPE_EXCLUDE_BITS] = {
		PPE_ATTR_EXCLUDE_USER,	PPE_ATTR_EXCLUDE_KERNEL, PPE_ATTR_EXCLUDE_HV,
		PPE_ATTR_EXCLUDE_GUEST, PPE_ATTR_EXCLUDE_HOST,	 PPE_ATTR_EXCLUDE_IDLE,
	};

	return excludes[bit];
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
#define FIELD_VALUE(id, member, width, first_bit) \
	case PPE_ATTR_##id:                       \
		return (uint64_t)attr->member & (UINT64_MAX >> (64 - (width)));

	switch (field) {
		PPE_ATTR_FIELDS(FIELD_VALUE)
	default:
		return 0;
	}
}

void ppe_attr_set(struct ppe_attr *attr, enum ppe_attr_field_id field, uint64_t value)
{
#define FIELD_ASSIGNMENT(id, member, width, first_bit) \
	case PPE_ATTR_##id:                            \
		attr->member = value;                  \
		break;

	switch (field) {
		PPE_ATTR_FIELDS(FIELD_ASSIGNMENT)
	default:
		break;
	}
}

/*
 * A big-endian compiler fills each byte from its top bit, and puts a value's top bit first. That
 * holds for bit-fields and whole numbers alike.
 */
static uint64_t bits_at(const unsigned char *bytes, unsigned int first, unsigned int width,
			bool big_endian)
{
	uint64_t value = 0;

	for (unsigned int i = 0; i < width; i++) {
		unsigned int at = first + i;
		uint64_t bit = bytes[at / 8] >> (big_endian ? 7 - at % 8 : at % 8) & 1;

		value |= bit << (big_endian ? width - 1 - i : i);
	}
	return value;
}

void ppe_attr_from_bytes(struct ppe_attr *attr, const unsigned char *bytes, size_t size,
			 bool big_endian)
{
	unsigned int actions = fields[PPE_ATTR_AUX_ACTION].first_bit;

	*attr = (struct ppe_attr){ 0 };
	for (size_t i = 0; i < PPE_COUNT(fields); i++)
		if (fields[i].first_bit + fields[i].width <= 8 * size && i != PPE_ATTR_AUX_ACTION)
			ppe_attr_set(
				attr, i,
				bits_at(bytes, fields[i].first_bit, fields[i].width, big_endian));
	/* The kernel reads this word as flags of one bit each. */
	for (unsigned int i = 0; i < 32 && actions + 32 <= 8 * size; i++)
		attr->aux_action |= bits_at(bytes, actions + i, 1, big_endian) << i;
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
