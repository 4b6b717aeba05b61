/* The public functions that need no machine. */
#include "base/escape.h"
#include "lib/lib.h"
#include "resolve/job.h"
#include "sysfs/capture.h"

const char *ppe_version(void)
{
	return PPE_VERSION;
}

size_t ppe_escape(const char *text, uint64_t flags, char *buffer, size_t size)
{
	if (ppe_with_errno(ppe_check_flags(flags, PPE_FLAGS_OF_ESCAPE, NULL)) || !ppe_given(text))
		text = "";
	return ppe_escape_into(text, flags, buffer, size);
}

const char *ppe_errno_name(int number)
{
	return ppe_name_of_errno(number);
}

const char *ppe_term_name(size_t index)
{
	return ppe_built_in_term_name(index);
}

const char *ppe_paste_command(void)
{
	return PPE_PASTE_COMMAND;
}

struct text_reading {
	struct ppe_text_file file;
	ppe_text_taker *take;
	void *context;
};

static void read_text(const struct ppe_call *call, void *argument)
{
	const struct text_reading *reading = argument;

	ppe_stream_text(call->arena, reading->file, reading->take, reading->context);
}

int ppe_read_text(int fd, const char *name, ppe_text_taker *take, void *context,
		  struct ppe_error *error)
{
	struct text_reading reading = { { .name = name ? name : "the text", .fd = fd },
					take,
					context };

	if (fd < 0 || !take)
		return ppe_with_errno(ppe_fail(
			error, EINVAL, "there is nothing to read, or no function to take it"));
	return ppe_try_with_scratch(NULL, read_text, &reading, error);
}

struct wrapping {
	const char *text;
	size_t column, indent, width;
	char **wrapped;
};

static void wrap(const struct ppe_call *call, void *argument)
{
	const struct wrapping *wrapping = argument;
	struct ppe_buffer out = { .arena = call->arena };

	ppe_append_wrapped(&out, ppe_escaped(call->arena, wrapping->text), wrapping->column,
			   wrapping->indent, wrapping->width);
	*wrapping->wrapped = ppe_hand_over(call, out.data);
}

int ppe_wrap(const char *words, size_t column, size_t indent, size_t width, char **text)
{
	if (text)
		*text = NULL;
	if (!words || !text)
		return ppe_with_errno(-EINVAL);
	return ppe_with_scratch(NULL, wrap,
				&(struct wrapping){ words, column, indent, width, text });
}

const char *ppe_closest_name(const char *word, const char *const *names)
{
	struct ppe_similar search;

	if (!ppe_given(word) || !ppe_given(names))
		return NULL;
	for (search = ppe_similar_to(word); *names; names++)
		ppe_similar_offer(&search, *names);
	return search.count ? search.best[0] : NULL;
}
