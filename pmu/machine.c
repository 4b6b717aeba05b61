#include "pmu/machine.h"

struct load {
	struct ppe_call call;
	ppe_loader *loader;
	void *object;
};

static void run_loader(void *argument)
{
	struct load *load = argument;

	load->loader(&load->call, load->object);
}

/* One loader may need another, and then the lock is held already. */
static void run_locked(const struct ppe_call *call, ppe_loader *loader, void *object)
{
	struct ppe_machine *machine = call->machine;
	struct load load = { { machine, &machine->arena }, loader, object };
	int status, cancel_state;
	struct ppe_error_context error_context;

	if (call->arena == &machine->arena) {
		loader(call, object);
		return;
	}
	error_context.error = call->arena->error_context->error;
	/* Reading a file is a cancellation point, and a cancelled thread would keep the lock. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_mutex_lock(&machine->lock);
	machine->arena.error_context = &error_context;
	status = ppe_try(&error_context, run_loader, &load);
	machine->arena.error_context = NULL;
	pthread_mutex_unlock(&machine->lock);
	pthread_setcancelstate(cancel_state, &cancel_state);
	if (status)
		ppe_rethrow(call->arena->error_context, -status);
}

struct flagged_load {
	atomic_bool *loaded;
	ppe_loader *loader;
	void *object;
};

static void load_once(const struct ppe_call *call, void *argument)
{
	const struct flagged_load *load = argument;

	if (atomic_load_explicit(load->loaded, memory_order_relaxed))
		return;
	load->loader(call, load->object);
	atomic_store_explicit(load->loaded, true, memory_order_release);
}

void ppe_load_slow(const struct ppe_call *call, atomic_bool *loaded, ppe_loader *loader,
		   void *object)
{
	run_locked(call, load_once, &(struct flagged_load){ loaded, loader, object });
}

struct cached_load {
	struct ppe_cache *cache;
	ppe_maker *maker;
	void *object;
};

static void make_once(const struct ppe_call *call, void *argument)
{
	const struct cached_load *load = argument;
	struct ppe_cache_entry *entry;

	if (ppe_cache_find(load->cache, load->maker))
		return;
	entry = PPE_NEW(call->arena, struct ppe_cache_entry);
	entry->maker = load->maker;
	entry->value = load->maker(call, load->object);
	entry->next = atomic_load_explicit(&load->cache->first, memory_order_relaxed);
	atomic_store_explicit(&load->cache->first, entry, memory_order_release);
}

const void *ppe_cache_fill(const struct ppe_call *call, struct ppe_cache *cache, ppe_maker *maker,
			   void *object)
{
	run_locked(call, make_once, &(struct cached_load){ cache, maker, object });
	return ppe_cache_find(cache, maker);
}
