#include "cli/input.h"

#include "cli/catalogue.h"
#include "cli/diagnostics.h"
#include "cli/installed.h"
#include "cli/terminal.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Twice the library's limit on event text, so that UTF-16 gets as far. */
enum { LARGEST_FILE_MIB = 16 };

int or_die(int status, const struct ppe_error *error)
{
	if (status == -EBADMSG)
		die("%s; make it again with gen-events.py", error->message);
	if (status < 0)
		die("%s", error->message);
	return status;
}

/* Without --machine, --cpuid changes the events' names and nothing else. */
static void point_to_catalogue(const char *cpuid)
{
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .flags = PPE_MACHINE_NO_TABLE };
	struct ppe_machine *host;
	char *entry;

	if (ppe_machine_open(&options, &host, NULL))
		return;
	if (!is_same_cpu(ppe_machine_cpuid(host), cpuid)) {
		entry = entry_for_cpu(cpuid);
		if (entry)
			complain(
				"this host is no %s, and the PMUs are still its own; for that CPU's, use --machine @%s",
				cpuid, entry);
		else
			complain("this host is no %s, and the PMUs are still its own; '" PROGRAM
				 " machines' lists others",
				 cpuid);
		free(entry);
	}
	ppe_machine_close(host);
}

struct ppe_machine *open_machine_at(const struct settings *settings, const char *path)
{
	char *found = near_program("events.ppe");
	struct ppe_machine_options options = {
		.size = sizeof(options),
		.flags = PPE_MACHINE_USE_ENVIRONMENT |
			 (settings->no_events ? PPE_MACHINE_NO_TABLE : 0),
		.path = path,
		.events_table = settings->events_table,
		.installed_table = found,
		.cpuid = settings->cpuid,
	};
	struct ppe_machine *machine;
	struct ppe_error error;
	const char *notice;

	if (path && !strcmp(path, "-")) {
		if (settings->counts && !strcmp(settings->counts, "-"))
			usage_error(settings,
				    "standard input cannot hold both the machine and the counts");
		if (settings->batch || (settings->from && !strcmp(settings->from, "-")))
			usage_error(settings,
				    "standard input cannot hold both the machine and the events");
		options.flags |= PPE_MACHINE_FROM_FD;
		options.snapshot_fd = STDIN_FILENO;
		options.path = "standard input";
	}
	or_die(ppe_machine_open(&options, &machine, &error), &error);
	free(found);
	for (size_t i = 0; (notice = ppe_machine_notice(machine, i)); i++)
		complain("%s", notice);
	return machine;
}

struct ppe_machine *open_machine(const struct settings *settings, size_t index)
{
	const char *path =
		index < settings->machines.count ? settings->machines.items[index] : NULL;
	char *entry = path ? catalogue_path(path) : NULL;
	struct settings own = *settings;
	struct ppe_machine *machine;

	own.cpuid = path ? settings->cpuids.items[index] : settings->cpuid;
	machine = open_machine_at(&own, entry ? entry : path);
	if (settings->command->shows_every_pmu && ppe_machine_is_partial(machine))
		complain(
			"%s is incomplete: it shows only some of the machine's PMUs; " FOR_A_WHOLE_PASTE
			" %s",
			path ? path : "SYSFS_PATH", ppe_paste_command());
	if (entry)
		complain(
			"%s is a lab's machine: a real one has other PMU numbers, CPUs, uncore and tracepoints",
			path);
	else if (!path && settings->cpuid && !getenv("SYSFS_PATH"))
		point_to_catalogue(ppe_machine_cpuid(machine));
	free(entry);
	return machine;
}

struct ppe_options resolve_options(const struct settings *settings)
{
	return (struct ppe_options){
		.size = sizeof(struct ppe_options),
		.flags = (settings->record ? PPE_RECORD : 0) | (settings->strict ? PPE_STRICT : 0) |
			 (settings->foreign ? PPE_FOREIGN : 0) |
			 (settings->keep_going ? PPE_KEEP_GOING : 0) |
			 (settings->all_cpus || settings->cpus ? PPE_SYSTEM_WIDE : 0) |
			 (settings->cputype ? PPE_FILTER_CORE_ONLY : 0),
		.pmu_filter = settings->cputype,
	};
}

static char *from_utf16(const char *path, char *bytes, size_t *length)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	size_t room = 2 * *length;
	char *text = must(malloc(room + 1)), *in = bytes, *out = text;

	if ((intptr_t)converter == -1 || iconv(converter, &in, length, &out, &room) == (size_t)-1)
		die("cannot read %s as UTF-16: %s", path, strerror(errno));
	iconv_close(converter);
	free(bytes);
	*length = out - text;
	return text;
}

char *read_text_file(const char *path, size_t *length)
{
	const size_t limit = (size_t)LARGEST_FILE_MIB << 20;
	FILE *file = strcmp(path, "-") ? fopen(path, "r") : stdin;
	char *text = must(malloc(limit + 1));

	*length = file ? fread(text, 1, limit + 1, file) : 0;
	if (!file || ferror(file))
		die("cannot read %s: %s", path, strerror(errno));
	if (*length > limit)
		die("%s is past the limit of %d MiB for a file of text", path, LARGEST_FILE_MIB);
	if (file != stdin)
		fclose(file);
	text = must(realloc(text, *length + 1));
	if (*length >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2)))
		text = from_utf16(path, text, length);
	if (*length >= 3 && !memcmp(text, "\xef\xbb\xbf", 3))
		memmove(text, text + 3, *length -= 3);
	text[*length] = '\0';
	return text;
}

char *event_text(const struct settings *settings, struct ppe_options *options)
{
	const struct strings *texts = &settings->texts;
	size_t size = 0;
	char *text, *end;

	if (settings->from && texts->count)
		usage_error(settings, "give events on the command line or with --from, not both");
	if (settings->from) {
		options->flags |= PPE_LINES | PPE_COMMENTS | PPE_SEMICOLONS | PPE_EXACT_LENGTH;
		return read_text_file(settings->from, &options->text_length);
	}
	if (!texts->count && settings->metrics.count)
		return must(strdup(""));
	if (!texts->count)
		usage_error(settings, "no event string is given");
	if (texts->count == 1)
		return must(strdup(texts->items[0]));
	/* A line each, so that an unclosed brace or slash cannot reach into the next string. */
	options->flags |= PPE_LINES;
	for (size_t i = 0; i < texts->count; i++)
		size += strlen(texts->items[i]) + 1;
	end = text = must(malloc(size));
	for (size_t i = 0; i < texts->count; i++) {
		if (!*texts->items[i])
			usage_error(settings, "event string %zu is empty", i + 1);
		for (const char *c = texts->items[i]; *c; c++)
			*end++ = (char)(*c == '\n' || *c == '\r' ? ' ' : *c);
		*end++ = i + 1 < texts->count ? '\n' : '\0';
	}
	return text;
}
