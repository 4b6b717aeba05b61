#include "cli/count-output.h"

#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(const char *path, int fd)
{
	struct stat named, open;

	return !stat(path, &named) && !fstat(fd, &open) && is_same_file(&named, &open);
}

static void refuse_if_same(const struct settings *settings, const struct stat *output,
			   const char *path, const char *role)
{
	struct stat input;

	if (path && !stat(path, &input) && is_same_file(&input, output))
		die("-o would overwrite %s, which is %s", settings->output, role);
}

/* execvp() looks in each folder of $PATH. */
static void refuse_command(const struct settings *settings, const struct stat *output)
{
	const char *command = settings->operands.items[0], *search_path = getenv("PATH");
	char *folders = must(strdup(search_path ? search_path : "/bin:/usr/bin")), *rest = folders;

	for (const char *folder; !strchr(command, '/') && (folder = strsep(&rest, ":"));) {
		char *path = format_text("%s/%s", *folder ? folder : ".", command);

		refuse_if_same(settings, output, path, "the command");
		free(path);
	}
	free(folders);
	if (strchr(command, '/'))
		refuse_if_same(settings, output, command, "the command");
}

void refuse_input_as_output(const struct settings *settings, const struct ppe_machine *machine)
{
	struct stat output;

	if (!settings->output || stat(settings->output, &output) || !S_ISREG(output.st_mode))
		return;
	if (is_open_as(settings->output, STDIN_FILENO))
		die("-o would overwrite %s, which is standard input", settings->output);
	refuse_if_same(settings, &output, settings->from, "the file of --from");
	refuse_if_same(settings, &output, ppe_machine_table(machine), "the vendor table");
	for (size_t i = 0; i < settings->metric_files.count; i++)
		refuse_if_same(settings, &output, settings->metric_files.items[i],
			       "a file of metrics");
	for (size_t i = 0; i < settings->metrics.count; i++)
		refuse_if_same(settings, &output, settings->metrics.items[i], "a file of metrics");
	if (settings->operands.count)
		refuse_command(settings, &output);
	for (size_t i = 1; i < settings->operands.count; i++) {
		const char *word = settings->operands.items[i], *equals = strchr(word, '=');

		refuse_if_same(settings, &output, word, "an argument of the command");
		refuse_if_same(settings, &output, equals ? equals + 1 : NULL,
			       "an argument of the command");
	}
}

bool prints_to_stderr(const struct settings *settings)
{
	return !settings->output || is_open_as(settings->output, STDERR_FILENO);
}

FILE *stream_for_failure(const struct settings *settings)
{
	return !prints_to_stderr(settings) && is_open_as(settings->output, STDOUT_FILENO) ? stdout :
											    stderr;
}

struct count_output open_output(const struct settings *settings)
{
	struct count_output output = { .path = settings->output };
	int shared = prints_to_stderr(settings)		    ? STDERR_FILENO :
		     is_open_as(output.path, STDOUT_FILENO) ? STDOUT_FILENO :
							      -1;
	int fd;

	/* A stream of its own buffers standard error, so that a report is written at once. */
	output.is_shared = shared >= 0;
	output.is_new = !output.is_shared && access(output.path, F_OK);
	fd = output.is_shared ? fcntl(shared, F_DUPFD_CLOEXEC, 0) :
				open(output.path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0 || !(output.stream = fdopen(fd, "w")))
		die("cannot write %s: %s", output.path ? output.path : "to standard error",
		    strerror(errno));
	return output;
}

void empty_output(const struct count_output *output)
{
	/* A pipe or a terminal gives EINVAL. */
	if (!output->is_shared && ftruncate(fileno(output->stream), 0) && errno != EINVAL)
		die("cannot write %s: %s", output->path, strerror(errno));
}

void close_output(const struct count_output *output)
{
	if (output->stream && (ferror(output->stream) | fclose(output->stream)))
		die("cannot write %s: %s", output->path ? output->path : "to standard error",
		    strerror(errno));
}
