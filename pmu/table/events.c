#include "pmu/table/events.h"

#include "pmu/encode.h"
#include "pmu/sysfs-events.h"
#include "pmu/table/model.h"

/* Each slot of the table's index has a cell. Few are used, so they come a page at a time. */
enum { CELLS_PER_PAGE = 128 };

struct cell {
	atomic_bool loaded;
	struct ppe_vendor_event *event;
};

struct page {
	atomic_bool loaded;
	struct cell *cells;
};

struct wanted {
	struct cell *cell;
	uint32_t slot;
};

static const void *make_pages(const struct ppe_call *call, void *unused)
{
	(void)unused;
	return PPE_NEW_ARRAY(call->arena, struct page,
			     call->machine->table->index.count / CELLS_PER_PAGE + 1);
}

static void load_page(const struct ppe_call *call, void *object)
{
	struct page *page = object;

	page->cells = PPE_NEW_ARRAY(call->arena, struct cell, CELLS_PER_PAGE);
}

static void add_place(const struct ppe_call *call, struct ppe_vendor_event *event,
		      struct ppe_place place)
{
	const struct ppe_pmus *pmus = ppe_unit_pmus(call, place.unit);
	struct ppe_definition *definition = NULL;

	for (size_t i = 0; i < pmus->count; i++) {
		if (!ppe_place_suits(call, place, pmus->items[i]))
			continue;
		if (!definition) {
			definition = ppe_table_definition(call, event->name, place.record);
			/* Not finding its fields again on each call gains 8% in `make bench`. */
			definition->encoded =
				ppe_encode_definition(call, pmus->items[i], definition);
		}
		ppe_add_match(call, &event->matches,
			      (struct ppe_match){ pmus->items[i], definition });
	}
}

static void load_event(const struct ppe_call *call, void *object)
{
	const struct wanted *wanted = object;
	struct ppe_places places = ppe_table_places(call, wanted->slot);
	struct ppe_vendor_event *event = PPE_NEW(call->arena, struct ppe_vendor_event);

	event->name = places.name;
	for (uint32_t i = 0; i < places.count; i++) {
		struct ppe_place place = ppe_place_at(&places, i);

		if (ppe_machine_has_model(call, place.model))
			add_place(call, event, place);
	}
	wanted->cell->event = event->matches.count ? event : NULL;
}

struct ppe_vendor_event *ppe_vendor_event(const struct ppe_call *call, const char *name)
{
	struct wanted wanted = { .slot = ppe_table_slot(call, name) };
	struct page *page;

	if (wanted.slot == PPE_NO_SLOT)
		return NULL;
	page = (struct page *)ppe_cached(call, &call->machine->cache, make_pages, NULL) +
	       wanted.slot / CELLS_PER_PAGE;
	ppe_load(call, &page->loaded, load_page, page);
	wanted.cell = &page->cells[wanted.slot % CELLS_PER_PAGE];
	ppe_load(call, &wanted.cell->loaded, load_event, &wanted);
	return wanted.cell->event;
}

static void load_shadow(const struct ppe_call *call, void *object)
{
	struct ppe_vendor_event *event = object;

	for (size_t i = 0; i < event->matches.count && !event->shadowed; i++)
		event->shadowed = ppe_sysfs_event(call, event->matches.items[i].pmu, event->name);
}

bool ppe_is_shadowed(const struct ppe_call *call, struct ppe_vendor_event *event)
{
	ppe_load(call, &event->shadow_loaded, load_shadow, event);
	return event->shadowed;
}
