#include "base/cpuset.h"

#include "base/limits.h"
#include "base/text.h"

typedef PPE_VECTOR(struct ppe_cpu_range) range_vector;

const struct ppe_cpuset ppe_unknown_cpus = { .text = "", .unknown = true };

static int compare_ranges(const void *a, const void *b)
{
	return ((const struct ppe_cpu_range *)a)->first - ((const struct ppe_cpu_range *)b)->first;
}

static const struct ppe_cpuset *build(struct ppe_arena *arena, range_vector *ranges)
{
	struct ppe_cpuset *set = PPE_NEW(arena, struct ppe_cpuset);
	struct ppe_cpu_range *items = ranges->items;
	struct ppe_buffer text = { .arena = arena };
	size_t kept = 0;

	PPE_SORT(ranges, compare_ranges);
	for (size_t i = 0; i < ranges->count; i++) {
		if (!kept || items[i].first > items[kept - 1].last + 1)
			items[kept++] = items[i];
		else if (items[i].last > items[kept - 1].last)
			items[kept - 1].last = items[i].last;
	}
	for (size_t i = 0; i < kept; i++) {
		ppe_appendf(&text, "%s%d", i ? "," : "", items[i].first);
		if (items[i].last > items[i].first)
			ppe_appendf(&text, "-%d", items[i].last);
	}
	*set = (struct ppe_cpuset){ .ranges = items,
				    .count = kept,
				    .text = ppe_buffer_text(&text) };
	return set;
}

const struct ppe_cpuset *ppe_cpuset_parse(struct ppe_arena *arena, const char *text,
					  const char **problem)
{
	char *rest = *text ? ppe_strdup(arena, text) : NULL, *last;
	range_vector ranges = { 0 };

	while ((last = strsep(&rest, ","))) {
		const char *first = ppe_trim(strsep(&last, "-"));
		uint64_t from = 0, to = 0;
		enum ppe_number_status low = ppe_parse_number(first, &from);
		enum ppe_number_status high = ppe_parse_number(last ? ppe_trim(last) : first, &to);

		*problem = NULL;
		if (low == PPE_NOT_A_NUMBER || high == PPE_NOT_A_NUMBER)
			*problem = "not a CPU list such as 0-3,8";
		else if (low || high || to >= PPE_MAX_CPUS)
			*problem = ppe_sprintf(arena, "past the limit of %d CPUs", PPE_MAX_CPUS);
		else if (from > to)
			*problem = "a CPU range that runs backwards";
		if (*problem)
			return NULL;
		PPE_PUSH(arena, &ranges, ((struct ppe_cpu_range){ (int)from, (int)to }));
	}
	return build(arena, &ranges);
}

static int compare_to_last(const void *cpu, const void *range)
{
	return *(const int *)cpu - ((const struct ppe_cpu_range *)range)->last;
}

/* The first range that ends at or after `cpu`, or NULL. */
static const struct ppe_cpu_range *range_from(const struct ppe_cpuset *set, int cpu)
{
	size_t at = ppe_lower_bound(&cpu, set->ranges, set->count, sizeof(*set->ranges),
				    compare_to_last);

	return at < set->count ? &set->ranges[at] : NULL;
}

bool ppe_cpuset_within(const struct ppe_cpuset *inner, const struct ppe_cpuset *outer)
{
	if (inner == outer || outer->unknown)
		return true;
	for (size_t i = 0; i < inner->count; i++) {
		const struct ppe_cpu_range *range = range_from(outer, inner->ranges[i].last);

		if (!range || range->first > inner->ranges[i].first)
			return false;
	}
	return !inner->unknown;
}

bool ppe_cpuset_overlaps(const struct ppe_cpuset *a, const struct ppe_cpuset *b)
{
	for (size_t i = 0; i < a->count; i++) {
		const struct ppe_cpu_range *range = range_from(b, a->ranges[i].first);

		if (range && range->first <= a->ranges[i].last)
			return true;
	}
	return a->unknown || b->unknown;
}

const struct ppe_cpuset *ppe_cpuset_intersect(struct ppe_arena *arena, const struct ppe_cpuset *a,
					      const struct ppe_cpuset *b)
{
	range_vector ranges = { 0 };

	if (ppe_cpuset_within(a, b))
		return a;
	if (ppe_cpuset_within(b, a))
		return b;
	for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
		struct ppe_cpu_range x = a->ranges[i], y = b->ranges[j];
		struct ppe_cpu_range both = { x.first > y.first ? x.first : y.first,
					      x.last < y.last ? x.last : y.last };

		if (both.first <= both.last)
			PPE_PUSH(arena, &ranges, both);
		if (x.last < y.last)
			i++;
		else
			j++;
	}
	return build(arena, &ranges);
}

const struct ppe_cpuset *ppe_cpuset_union(struct ppe_arena *arena, const struct ppe_cpuset *a,
					  const struct ppe_cpuset *b)
{
	range_vector ranges = { 0 };

	if (ppe_cpuset_within(a, b))
		return b;
	if (ppe_cpuset_within(b, a))
		return a;
	for (size_t i = 0; i < a->count + b->count; i++)
		PPE_PUSH(arena, &ranges, i < a->count ? a->ranges[i] : b->ranges[i - a->count]);
	return build(arena, &ranges);
}

int ppe_cpuset_next(const struct ppe_cpuset *set, int after)
{
	const struct ppe_cpu_range *range =
		after < PPE_MAX_CPUS ? range_from(set, after < 0 ? 0 : after + 1) : NULL;

	if (!range)
		return -1;
	return range->first > after ? range->first : after + 1;
}

uint64_t ppe_cpuset_key(struct ppe_arena *arena, struct ppe_map *interned,
			const struct ppe_cpuset *cpus)
{
	/*
	 * A single range is packed into the word, with bit 0 set so that it equals no interned
	 * address.
	 */
	if (cpus->count == 1)
		return (uint64_t)cpus->ranges->first << 32 | (uint64_t)cpus->ranges->last << 1 | 1;
	return cpus->unknown ? 0 : ppe_intern(arena, interned, cpus->text, strlen(cpus->text));
}

size_t ppe_cpuset_size(const struct ppe_cpuset *set)
{
	size_t size = 0;

	for (size_t i = 0; i < set->count; i++)
		size += set->ranges[i].last - set->ranges[i].first + 1;
	return size;
}
