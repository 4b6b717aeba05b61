/* Arenas, and the arrays that grow in them. */
#include "base/arena.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CHUNK = 8 << 10, LARGEST_CHUNK = 1 << 20 };

static _Noreturn void out_of_memory(struct ppe_arena *arena)
{
	ppe_throw(arena, ENOMEM, "out of memory");
}

static void charge(struct ppe_arena *arena, size_t old_size, size_t size)
{
	if (!arena->budget)
		return;
	if (size > old_size && size - old_size > arena->budget->bytes)
		ppe_throw(arena, EFBIG, "%s", arena->budget->message);
	arena->budget->bytes += old_size - size;
}

static void link_chunk(struct ppe_chunk *chunk)
{
	*chunk->link = chunk;
	if (chunk->next)
		chunk->next->link = &chunk->next;
}

static char *add_chunk(struct ppe_arena *arena, size_t size)
{
	struct ppe_chunk *chunk;

	charge(arena, 0, size);
	chunk = size < SIZE_MAX / 2 ? malloc(sizeof(*chunk) + size) : NULL;
	if (!chunk)
		out_of_memory(arena);
	chunk->next = arena->chunks;
	chunk->link = &arena->chunks;
	link_chunk(chunk);
	return (char *)(chunk + 1);
}

void *ppe_alloc_slow(struct ppe_arena *arena, size_t size)
{
#ifndef PPE_ARENA_SEPARATE_BLOCKS
	if (size < PPE_LARGE_BLOCK) {
		size_t rounded = (size + 7) & ~(size_t)7;
		size_t planned = arena->chunk_size ? arena->chunk_size : FIRST_CHUNK;
		size_t available = rounded < planned ? planned : rounded + planned;
		char *block = add_chunk(arena, available);

		arena->next = block + rounded;
		arena->available = available - rounded;
		arena->chunk_size = available < LARGEST_CHUNK ? 2 * available : LARGEST_CHUNK;
		return block;
	}
#endif
	return add_chunk(arena, size);
}

void *ppe_realloc(struct ppe_arena *arena, void *old, size_t old_size, size_t size)
{
	struct ppe_chunk *chunk;

	if (!old || old_size < PPE_LARGE_BLOCK) {
		void *block = ppe_alloc(arena, size);

		return old && old_size ? memcpy(block, old, old_size < size ? old_size : size) :
					 block;
	}
	charge(arena, old_size, size);
	chunk = realloc((struct ppe_chunk *)old - 1, sizeof(*chunk) + size);
	if (!chunk)
		out_of_memory(arena);
	link_chunk(chunk);
	return chunk + 1;
}

void ppe_arena_release(struct ppe_arena *arena)
{
	struct ppe_chunk *next;

	for (struct ppe_chunk *chunk = arena->chunks; chunk; chunk = next) {
		next = chunk->next;
		free(chunk);
	}
	*arena = (struct ppe_arena){ .error_context = arena->error_context };
}

char *ppe_strdup(struct ppe_arena *arena, const char *text)
{
	return text ? ppe_strndup(arena, text, strlen(text)) : NULL;
}

char *ppe_vsprintf(struct ppe_arena *arena, const char *format, va_list arguments)
{
	char small[512], *text;
	va_list again;
	int length;

	va_copy(again, arguments);
	length = vsnprintf(small, sizeof(small), format, again);
	va_end(again);
	if (length < 0)
		out_of_memory(arena);
	if ((size_t)length < sizeof(small))
		return ppe_strndup(arena, small, length);
	text = ppe_alloc(arena, (size_t)length + 1);
	vsnprintf(text, (size_t)length + 1, format, arguments);
	return text;
}

char *ppe_sprintf(struct ppe_arena *arena, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = ppe_vsprintf(arena, format, arguments);
	va_end(arguments);
	return text;
}

int ppe_arena_try(struct ppe_arena *arena, void (*work)(void *), void *argument)
{
	struct ppe_error_context *outer = arena->error_context, inner;
	int status;

	inner.error = outer->error;
	arena->error_context = &inner;
	status = ppe_try(&inner, work, argument);
	arena->error_context = outer;
	return status;
}

struct loan {
	struct ppe_arena *lasting, *scratch;
	void (*work)(void *), *argument;
};

static void work_on_loan(void *argument)
{
	struct loan *loan = argument;

	loan->scratch->error_context = loan->lasting->error_context;
	loan->work(loan->argument);
}

void ppe_arena_borrow(struct ppe_arena *lasting, struct ppe_arena *scratch, void (*work)(void *),
		      void *argument)
{
	struct loan loan = { lasting, scratch, work, argument };
	int status = ppe_arena_try(lasting, work_on_loan, &loan);

	ppe_arena_release(scratch);
	if (status)
		ppe_rethrow(lasting, -status);
}

void *ppe_vector_grow(struct ppe_arena *arena, void *items, size_t *capacity, size_t item_size)
{
	size_t larger = *capacity ? *capacity + *capacity / 2 + 2 : 2;

	items = items ? ppe_realloc(arena, items, *capacity * item_size, larger * item_size) :
			ppe_alloc(arena, larger * item_size);
	*capacity = larger;
	return items;
}

void ppe_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, size, compare);
}

void *ppe_bsearch(const void *key, const void *items, size_t count, size_t size,
		  ppe_comparison *compare)
{
	return count ? bsearch(key, items, count, size, compare) : NULL;
}

size_t ppe_lower_bound(const void *key, const void *items, size_t count, size_t size,
		       ppe_comparison *compare)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (compare(key, (const char *)items + middle * size) > 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void ppe_rethrow(const struct ppe_arena *arena, int number)
{
	arena->error_context->number = number;
	longjmp(arena->error_context->jump, 1);
}

void ppe_throw(const struct ppe_arena *arena, int number, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	ppe_describe_failure(arena->error_context->error, number, format, arguments);
	va_end(arguments);
	ppe_rethrow(arena, number);
}
