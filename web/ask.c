/* Puts the page's questions to the library. */
#include "web/web.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CATALOGUE "/machines"

/* The machine stays open from one keystroke to the next. */
static struct {
	struct ppe_machine_options options;
	struct ppe_machine *open;
} chosen = { .options = { .size = sizeof(struct ppe_machine_options),
			  .flags = PPE_MACHINE_NO_TABLE | PPE_MACHINE_NOT_HOST,
			  .installed_catalogue = CATALOGUE } };

static void close_machine(void)
{
	ppe_machine_close(chosen.open);
	chosen.open = NULL;
}

void web_set_table(const void *bytes, size_t size)
{
	close_machine();
	chosen.options.flags &= ~(uint64_t)PPE_MACHINE_NO_TABLE;
	chosen.options.table_bytes = bytes;
	chosen.options.table_size = size;
}

static void set_text(const char **option, const char *text)
{
	free((char *)*option);
	*option = *text ? strdup(text) : NULL;
}

void web_set_machine(const char *path, const char *cpuid, const char *kernel, int counters)
{
	close_machine();
	set_text(&chosen.options.path, path);
	set_text(&chosen.options.cpuid, cpuid);
	set_text(&chosen.options.kernel, kernel);
	chosen.options.counters = counters;
}

struct question {
	const char *path, *switches, *perf_version;
	char *text;
	struct ppe_options options;
};

/* With no `result`, `error` says why, unless the question is a capture. */
struct answer {
	const char *kind;
	struct ppe_machine *of_log;
	struct ppe_result *result;
	struct ppe_error error;
};

static void release(struct answer *answer)
{
	ppe_result_free(answer->result);
	ppe_machine_close(answer->of_log);
}

/* Past the library's limit on event text, which then names it. */
enum { MOST_TEXT_BYTES = 16 << 20 };

static bool keep_piece(void *stream, const char *bytes, size_t size)
{
	return fwrite(bytes, 1, size, stream) == size && ftell(stream) <= MOST_TEXT_BYTES;
}

static int read_question(struct question *question, struct ppe_error *error)
{
	FILE *stream = open_memstream(&question->text, &question->options.text_length);
	const int fd = open(question->path, O_RDONLY);
	int status;

	if (!stream)
		abort();
	status = ppe_read_text(fd, "the text", keep_piece, stream, error);
	close(fd);
	fclose(stream);
	return status;
}

static struct answer decode(const struct question *question)
{
	struct ppe_machine_options options = chosen.options;
	struct answer answer = { .kind = "log" };
	const int fd = open(question->path, O_RDONLY);
	struct ppe_log *log = NULL;

	if (!strstr(question->switches, "same-machine"))
		options.path = NULL;
	if (!ppe_log_read(fd, "the log", &log, &answer.error) &&
	    !ppe_machine_open_for_log(&options, log, &answer.of_log, &answer.error))
		ppe_decode_log(answer.of_log, log, 0, &answer.result, &answer.error);
	ppe_log_free(log);
	close(fd);
	return answer;
}

static bool is_command(const struct question *question)
{
	return ppe_is_perf_command((const char *[]){ question->text, NULL });
}

/* Any question but a log, for the chosen machine. */
static struct answer ask_machine(const char *mode, struct question *question)
{
	const struct ppe_perf_options perf = { .size = sizeof(perf),
					       .version = *question->perf_version ?
								  question->perf_version :
								  NULL };
	struct answer answer = { .kind = mode };
	struct ppe_result **result = &answer.result;
	struct ppe_error *error = &answer.error;
	struct ppe_options options;

	if (read_question(question, error) ||
	    (!chosen.open && ppe_machine_open(&chosen.options, &chosen.open, error)))
		return answer;
	options = question->options;
	if (!strcmp(mode, "search")) {
		ppe_search(chosen.open,
			   &(struct ppe_list_options){ .size = sizeof(struct ppe_list_options),
						       .search = question->text },
			   NULL, result, error);
	} else if (!strcmp(mode, "metrics")) {
		options.text_length = 0;
		ppe_plan(chosen.open, "", &options,
			 &(struct ppe_plan_options){ .size = sizeof(struct ppe_plan_options),
						     .metrics = question->text },
			 result, error);
	} else if (!strcmp(mode, "check") && is_command(question)) {
		answer.kind = "command";
		options.text_length = 0;
		options.flags &= PPE_DESCRIBE | PPE_KEEP_GOING;
		ppe_check_perf_command(chosen.open, (const char *[]){ question->text, NULL },
				       &options, &perf, result, error);
	} else {
		if (strchr(question->text, '\n'))
			options.flags |= PPE_LINES | PPE_COMMENTS | PPE_SEMICOLONS;
		if (!strcmp(mode, "plan"))
			ppe_plan(chosen.open, question->text, &options, NULL, result, error);
		else
			ppe_resolve(chosen.open, question->text, &options, result, error);
	}
	return answer;
}

/* Whether the text goes on after its first line, which a backslash may continue. */
static bool has_lines(const char *text)
{
	for (const char *end = text; (end = strchr(end, '\n')); end++)
		if (end == text || end[-1] != '\\')
			return end[strspn(end, " \t\r\n")];
	return false;
}

static bool is_capture(const struct question *question)
{
	const struct ppe_machine_options options = { .size = sizeof(options),
						     .flags = PPE_MACHINE_NO_TABLE,
						     .path = question->path };
	struct ppe_machine *machine;
	const bool opens = !ppe_machine_open(&options, &machine, NULL);

	ppe_machine_close(machine);
	return opens;
}

/* Whether the library has found a log in the text, even a damaged one. */
static bool is_log(const struct ppe_result *decoded, bool is_long)
{
	const struct ppe_diagnostic *first = ppe_result_diagnostic(decoded, 0);
	const struct ppe_event *event = ppe_result_event(decoded, 0);

	if (ppe_result_ok(decoded))
		return is_long || (event && ppe_event_calls(event));
	return first && (!strcmp(first->code, "bad-perf-data") ||
			 (strstr(first->code, "-attr") && first->end));
}

/* People paste whatever they have, so what is no event string and no lone command is tried again.
 */
static struct answer check(struct question *question)
{
	struct answer first = ask_machine("check", question), log;
	const bool is_of_perf = !strcmp(first.kind, "command"), is_long = has_lines(question->text);

	if (is_of_perf ? !is_long : first.result && ppe_result_ok(first.result))
		return first;
	if (is_long && !is_of_perf && is_capture(question)) {
		release(&first);
		return (struct answer){ .kind = "capture" };
	}
	log = decode(question);
	if (is_of_perf || is_log(log.result, is_long)) {
		release(&first);
		return log;
	}
	release(&log);
	return first;
}

static char *json;

static struct writer start_json(void)
{
	static size_t size;
	struct writer out = { 0 };

	free(json);
	out.stream = open_memstream(&json, &size);
	if (!out.stream)
		abort();
	web_begin(&out, NULL, '{');
	return out;
}

static const char *finish_json(struct writer *out)
{
	web_end(out, '}');
	if (fclose(out->stream))
		abort();
	return json;
}

static uint64_t flags_of(const char *switches)
{
	return (strstr(switches, "record") ? PPE_RECORD : 0) |
	       (strstr(switches, "all-cpus") ? PPE_SYSTEM_WIDE : 0) |
	       (strstr(switches, "foreign") ? PPE_FOREIGN : 0) |
	       (strstr(switches, "keep-going") ? PPE_KEEP_GOING : 0);
}

const char *web_ask(const char *mode, const char *path, const char *switches,
		    const char *perf_version)
{
	struct question question = {
		.path = path,
		.switches = switches,
		.perf_version = perf_version,
		.options = { .size = sizeof(struct ppe_options),
			     .flags = PPE_DESCRIBE | PPE_EXACT_LENGTH | flags_of(switches) },
	};
	struct answer answer = !strcmp(mode, "check") ? check(&question) :
			       !strcmp(mode, "log")   ? decode(&question) :
							ask_machine(mode, &question);
	struct writer out = start_json();

	web_put_text(&out, "kind", answer.kind);
	if (answer.result) {
		web_put_result(&out, answer.result);
		web_put_machine(&out, answer.of_log ? answer.of_log : chosen.open);
	} else if (answer.error.number) {
		web_put_text(&out, "failure", answer.error.message);
	}
	release(&answer);
	free(question.text);
	return finish_json(&out);
}

const char *web_catalogue(void)
{
	const struct ppe_catalogue_entry *entry;
	struct ppe_catalogue *catalogue = NULL;
	struct writer out = start_json();

	ppe_catalogue_open(CATALOGUE, &catalogue, NULL);
	web_put_text(&out, "version", ppe_version());
	web_put_text(&out, "pasteCommand", ppe_paste_command());
	web_begin(&out, "machines", '[');
	for (size_t i = 0; (entry = ppe_catalogue_at(catalogue, i)); i++) {
		web_begin(&out, NULL, '{');
		web_put_text(&out, "name", entry->name);
		web_put_text(&out, "description", entry->description);
		web_end(&out, '}');
	}
	web_end(&out, ']');
	ppe_catalogue_close(catalogue);
	return finish_json(&out);
}
