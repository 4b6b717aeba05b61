/* Reads the vendor table, which docs/contributing.md describes. */
#include "pmu/table.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "PPEVENTS"

enum {
	VERSION = 1,
	HEADER_SIZE = 52,
	BLOCK_SIZE = 1024,
	MOST_IDS = 1 << 16,

	RECORD_PERIOD = 8,
	RECORD_PROSE = 16,
	RECORD_UNIT = 20,
	RECORD_COMPAT = 24,
	RECORD_PROBLEM = 28,
	RECORD_COUNTERS = 32,
	RECORD_FLAGS = 36,
	RECORD_EXTRA_REGISTERS = 37,
	RECORD_SETTING_COUNT = 38,
	RECORD_SIZE = 40,
	SETTING_SIZE = 12,
	METRIC_SIZE = 44,

	FLAG_PER_PACKAGE = 1,
	FLAG_DEPRECATED = 2,
	FLAG_FIXED_ONLY = 4,
	FLAG_PRECISE_ONLY = 8,
	FLAG_CORRECTED = 16,
};

static _Noreturn void damaged(const struct ppe_call *call, const char *how)
{
	ppe_throw(call->arena, EBADMSG, "the event table '%s' is %s", call->machine->table->path,
		  how);
}

static uint64_t le64(const unsigned char *bytes)
{
	return ppe_le32(bytes) | (uint64_t)ppe_le32(bytes + 4) << 32;
}

/* Adler-32. A block is too short to overflow. */
static uint32_t checksum(const unsigned char *bytes, size_t length)
{
	uint32_t low = 1, high = 0;

	for (size_t at = 0; at < length; at++) {
		low += bytes[at];
		high += low;
	}
	return high % 65521 << 16 | low % 65521;
}

static void check_block(const struct ppe_call *call, size_t block)
{
	const struct ppe_table *table = call->machine->table;
	size_t start = block * BLOCK_SIZE, rest = table->size - start;

	if (checksum(table->bytes + start, rest < BLOCK_SIZE ? rest : BLOCK_SIZE) !=
	    ppe_le32(table->bytes + table->size + 4 * block))
		damaged(call, "corrupt");
	atomic_store_explicit(&table->checked[block], true, memory_order_relaxed);
}

static inline const unsigned char *bytes_at(const struct ppe_call *call, uint64_t offset,
					    uint64_t length)
{
	const struct ppe_table *table = call->machine->table;

	if (offset + length > table->size)
		damaged(call, "corrupt");
	for (size_t block = offset / BLOCK_SIZE; block * BLOCK_SIZE < offset + length; block++)
		if (!atomic_load_explicit(&table->checked[block], memory_order_relaxed))
			check_block(call, block);
	return table->bytes + offset;
}

static inline const char *string_at(const struct ppe_call *call, uint64_t offset)
{
	const unsigned char *text;
	uint64_t length;

	if (!offset)
		return "";
	length = ppe_le32(bytes_at(call, offset, 4));
	text = bytes_at(call, offset + 4, length + 1);
	if (text[length])
		damaged(call, "corrupt");
	return (const char *)text;
}

static const unsigned char *row_of(const struct ppe_call *call, struct ppe_table_array array,
				   uint32_t index, uint64_t row_size)
{
	if (index >= array.count)
		damaged(call, "corrupt");
	return bytes_at(call, array.offset + index * row_size, row_size);
}

static struct ppe_table_array array_at(const unsigned char *bytes)
{
	return (struct ppe_table_array){ ppe_le32(bytes), ppe_le32(bytes + 4) };
}

static void read_header(const struct ppe_call *call)
{
	struct ppe_table *table = call->machine->table;
	const unsigned char *header = table->bytes;
	uint64_t blocks;

	if (memcmp(header, MAGIC, table->whole_size < 8 ? table->whole_size : 8) != 0)
		damaged(call, "not an event table");
	if (table->whole_size < HEADER_SIZE)
		damaged(call, "truncated");
	if (ppe_le32(header + 8) != VERSION)
		damaged(call, "corrupt, or in a format newer than this library");
	table->size = ppe_le32(header + 16);
	blocks = ((uint64_t)table->size + BLOCK_SIZE - 1) / BLOCK_SIZE;
	if (table->whole_size != table->size + 4 * blocks)
		damaged(call,
			table->whole_size < table->size + 4 * blocks ? "truncated" : "corrupt");
	table->checked = PPE_NEW_ARRAY(call->arena, atomic_bool, blocks);
	bytes_at(call, 0, HEADER_SIZE);
	table->cpus = array_at(header + 20);
	table->units = array_at(header + 28);
	table->models = array_at(header + 36);
	table->index = array_at(header + 44);
	/* Older tables have a header that ends before these. */
	if (ppe_le32(header + 12) >= HEADER_SIZE + 8)
		table->metric_names = array_at(bytes_at(call, HEADER_SIZE, 8));
	if (ppe_le32(header + 12) >= HEADER_SIZE + 16)
		table->metrics = array_at(bytes_at(call, HEADER_SIZE + 8, 8));
	if (ppe_le32(header + 12) >= HEADER_SIZE + 24)
		table->sources = array_at(bytes_at(call, HEADER_SIZE + 16, 8));
	if (table->units.count > MOST_IDS || table->models.count > MOST_IDS ||
	    !table->index.count || table->index.count & (table->index.count - 1) ||
	    table->index.count > table->size / 4)
		damaged(call, "corrupt");
}

void ppe_table_open(const struct ppe_call *call, const char *path, bool required)
{
	struct ppe_table *table = PPE_NEW(call->arena, struct ppe_table);
	struct stat status = { 0 };
	void *map = MAP_FAILED;
	int fd, error = 0;

	call->machine->table = table;
	if (!path)
		return;
	table->path = ppe_strdup(call->arena, path);
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0 && errno == ENOENT && !required)
		return;
	if (fd < 0 || fstat(fd, &status)) {
		error = errno;
	} else if (S_ISREG(status.st_mode) && status.st_size) {
		map = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
		error = map == MAP_FAILED ? errno : 0;
	}
	if (fd >= 0)
		close(fd);
	if (error)
		ppe_throw(call->arena, error, "cannot read the event table '%s': %s", path,
			  strerror(error));
	if (map == MAP_FAILED)
		damaged(call, S_ISREG(status.st_mode) ? "empty" : "not a regular file");
	table->bytes = map;
	table->is_mapped = true;
	table->whole_size = status.st_size;
	read_header(call);
}

void ppe_table_borrow(const struct ppe_call *call, const void *bytes, size_t size)
{
	struct ppe_table *table = PPE_NEW(call->arena, struct ppe_table);

	*table = (struct ppe_table){ .path = "(in memory)", .bytes = bytes, .whole_size = size };
	call->machine->table = table;
	if (!size)
		damaged(call, "empty");
	read_header(call);
}

void ppe_table_close(struct ppe_table *table)
{
	if (table && table->is_mapped)
		munmap((void *)table->bytes, table->whole_size);
}

const char *ppe_table_source(const struct ppe_call *call, size_t index)
{
	struct ppe_table_array sources = call->machine->table->sources;

	return index < sources.count ? string_at(call, ppe_le32(row_of(call, sources, index, 4))) :
				       NULL;
}

uint32_t ppe_table_slot(const struct ppe_call *call, const char *name)
{
	struct ppe_table_array index = call->machine->table->index;
	size_t length = strlen(name);
	uint32_t slot = ppe_hash_nocase(name, length);

	for (uint32_t probes = 0; probes < index.count; probes++, slot++) {
		uint64_t at = ppe_le32(row_of(call, index, slot &= index.count - 1, 4));
		const char *listed;

		if (!at)
			break;
		if (ppe_le32(bytes_at(call, at + 4, 4)) != length)
			continue;
		listed = (const char *)bytes_at(call, at + 8, length);
		if (!memcmp(name, listed, length) ||
		    ppe_equal_nocase(name, string_at(call, at + 4)))
			return slot;
	}
	return PPE_NO_SLOT;
}

struct ppe_places ppe_table_places(const struct ppe_call *call, uint32_t slot)
{
	const unsigned char *head;
	uint64_t at;

	if (slot == PPE_NO_SLOT)
		return (struct ppe_places){ 0 };
	at = ppe_le32(row_of(call, call->machine->table->index, slot, 4));
	head = bytes_at(call, at, 8);
	return (struct ppe_places){
		.name = string_at(call, at + 4),
		.bytes = bytes_at(call, at + 9 + ppe_le32(head + 4), ppe_le32(head) * 8ULL),
		.count = ppe_le32(head),
	};
}

struct ppe_cpu_row ppe_table_cpu(const struct ppe_call *call, uint32_t index)
{
	const unsigned char *row = row_of(call, call->machine->table->cpus, index, 12);

	if (ppe_le32(row + 8) >= call->machine->table->models.count)
		damaged(call, "corrupt");
	return (struct ppe_cpu_row){ string_at(call, ppe_le32(row)),
				     string_at(call, ppe_le32(row + 4)), ppe_le32(row + 8) };
}

const char *ppe_table_unit(const struct ppe_call *call, uint32_t unit)
{
	return string_at(call, ppe_le32(row_of(call, call->machine->table->units, unit, 4)));
}

bool ppe_table_has_metric(const struct ppe_call *call, const char *name)
{
	struct ppe_table_array names = call->machine->table->metric_names;

	/* The names are sorted, and in lower case. */
	for (uint32_t low = 0, high = names.count; low < high;) {
		uint32_t middle = low + (high - low) / 2;
		int order = ppe_compare_nocase(
			name, string_at(call, ppe_le32(row_of(call, names, middle, 4))));

		if (!order)
			return true;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return false;
}

bool ppe_table_metric(const struct ppe_call *call, uint32_t model, uint32_t index,
		      struct ppe_metric_row *metric)
{
	struct ppe_table_array metrics =
		array_at(row_of(call, call->machine->table->metrics, model, 16));
	const char **const texts[] = { &metric->name,	    &metric->formula,
				       &metric->groups,	    &metric->threshold,
				       &metric->scale_unit, &metric->constraint,
				       &metric->compat,	    &metric->aggregation,
				       &metric->summary,    &metric->details };
	const unsigned char *row;

	if (index >= metrics.count)
		return false;
	row = row_of(call, metrics, index, METRIC_SIZE);
	for (size_t i = 0; i < PPE_COUNT(texts); i++, row += 4)
		*texts[i] = string_at(call, ppe_le32(row));
	metric->has_unit = ppe_le32(row);
	metric->unit = ppe_le32(row) - 1;
	return true;
}

const char *ppe_table_metric_group(const struct ppe_call *call, uint32_t model, const char *name)
{
	struct ppe_table_array groups =
		array_at(row_of(call, call->machine->table->metrics, model, 16) + 8);

	for (uint32_t i = 0; i < groups.count; i++) {
		const unsigned char *row = row_of(call, groups, i, 8);

		if (ppe_equal_nocase(name, string_at(call, ppe_le32(row))))
			return string_at(call, ppe_le32(row + 4));
	}
	return NULL;
}

struct ppe_model ppe_table_model(const struct ppe_call *call, uint32_t model)
{
	const unsigned char *row = row_of(call, call->machine->table->models, model, 24);

	return (struct ppe_model){ string_at(call, ppe_le32(row)),
				   string_at(call, ppe_le32(row + 4)), array_at(row + 8),
				   array_at(row + 16) };
}

struct ppe_place ppe_table_event_place(const struct ppe_call *call, const struct ppe_model *model,
				       uint32_t index)
{
	const unsigned char *row = row_of(call, model->events, index, 12);

	return (struct ppe_place){ .unit = ppe_le32(row + 4), .record = ppe_le32(row + 8) };
}

const char *ppe_table_event_name(const struct ppe_call *call, const struct ppe_model *model,
				 uint32_t index)
{
	return string_at(call, ppe_le32(row_of(call, model->events, index, 12)));
}

uint32_t ppe_table_counters(const struct ppe_call *call, uint32_t model, uint32_t unit)
{
	struct ppe_table_array counters = ppe_table_model(call, model).counters;

	for (uint32_t i = 0; i < counters.count; i++) {
		const unsigned char *row = row_of(call, counters, i, 8);

		if (ppe_le32(row) == unit)
			return ppe_le32(row + 4);
	}
	return 0;
}

static size_t setting_count(const unsigned char *record)
{
	return record[RECORD_SETTING_COUNT] | record[RECORD_SETTING_COUNT + 1] << 8;
}

struct ppe_definition *ppe_table_definition(const struct ppe_call *call, const char *name,
					    uint32_t record)
{
	const unsigned char *bytes = bytes_at(call, record, RECORD_SIZE);
	size_t count = setting_count(bytes);
	const unsigned char *row =
		bytes_at(call, (uint64_t)record + RECORD_SIZE, count * SETTING_SIZE);
	struct ppe_definition *definition = ppe_alloc(call->arena, sizeof(*definition));
	struct ppe_setting *settings = ppe_alloc(call->arena, count * sizeof(*settings));
	uint32_t problem = ppe_le32(bytes + RECORD_PROBLEM);
	unsigned int flags = bytes[RECORD_FLAGS];
	uint64_t scale = le64(bytes);

	for (size_t i = 0; i < count; i++, row += SETTING_SIZE)
		settings[i] = (struct ppe_setting){ string_at(call, ppe_le32(row)), le64(row + 4),
						    false };
	*definition = (struct ppe_definition){
		.name = name,
		.source = PPE_SOURCE_VENDOR,
		.settings = { settings, count, count },
		.unit = string_at(call, ppe_le32(bytes + RECORD_UNIT)),
		.period = le64(bytes + RECORD_PERIOD),
		.flags = (flags & FLAG_PER_PACKAGE ? PPE_EVENT_PER_PACKAGE : 0) |
			 (flags & FLAG_DEPRECATED ? PPE_EVENT_DEPRECATED : 0),
		.prose = ppe_le32(bytes + RECORD_PROSE),
		.general_counters = ppe_le32(bytes + RECORD_COUNTERS),
		.extra_registers = bytes[RECORD_EXTRA_REGISTERS],
		.fixed_only = flags & FLAG_FIXED_ONLY,
		.precise_only = flags & FLAG_PRECISE_ONLY,
		.is_corrected = flags & FLAG_CORRECTED,
	};
	memcpy(&definition->scale, &scale, sizeof(scale));
	if (!isfinite(definition->scale))
		damaged(call, "corrupt");
	if (problem)
		definition->problem =
			ppe_sprintf(call->arena, "the vendor table has no encoding for it (%s)",
				    string_at(call, problem));
	return definition;
}

bool ppe_table_plain_code(const struct ppe_call *call, uint32_t record, uint64_t *event,
			  uint64_t *umask)
{
	const unsigned char *bytes = bytes_at(call, record, RECORD_SIZE);
	const size_t count = setting_count(bytes);
	const unsigned char *row =
		bytes_at(call, (uint64_t)record + RECORD_SIZE, count * SETTING_SIZE);

	*event = *umask = 0;
	for (size_t i = 0; i < count; i++, row += SETTING_SIZE) {
		const char *field = string_at(call, ppe_le32(row));

		if (ppe_equal(field, "event"))
			*event = le64(row + 4);
		else if (ppe_equal(field, "umask"))
			*umask = le64(row + 4);
		else
			return false;
	}
	return !ppe_le32(bytes + RECORD_PROBLEM);
}

const char *ppe_table_compat(const struct ppe_call *call, uint32_t record)
{
	return string_at(call, ppe_le32(bytes_at(call, record, RECORD_SIZE) + RECORD_COMPAT));
}

const char *ppe_table_prose(const struct ppe_call *call, uint32_t prose, enum ppe_prose which)
{
	return string_at(call, ppe_le32(bytes_at(call, prose + 4ULL * which, 4)));
}
