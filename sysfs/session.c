#include "sysfs/session.h"

#include "base/text.h"
#include "sysfs/file.h"

static const char *from_folder(const struct ppe_session *session, const char *path)
{
	return *path == '/' || !session->folder ?
		       path :
		       ppe_path(session->arena, session->folder, path, NULL);
}

/* What follows the prompt, or NULL. A prompt may show the folder: root@host:/sys/devices/cpu# */
static const char *after_prompt(struct ppe_session *session, const char *line)
{
	const char *end = line, *folder;

	while ((end = strpbrk(end, "$#%")) && end[1] && end[1] != ' ')
		end++;
	if (!end)
		return NULL;
	folder = memmem(line, end - line, "/sys", 4);
	if (folder)
		session->folder = ppe_strndup(session->arena, folder, strcspn(folder, " ]$#%"));
	return end + 1;
}

static char *next_word(char **rest)
{
	char *word = NULL;

	while (*rest && !(word && *word))
		word = strsep(rest, " \t\"'");
	return word && *word ? word : NULL;
}

/* False if the command is another. */
static bool take_command(struct ppe_session *session, const char *command)
{
	char *rest = ppe_strdup(session->arena, command), *word = next_word(&rest);
	bool has_headings;

	if (word && ppe_equal(word, "sudo"))
		word = next_word(&rest);
	if (word && ppe_equal(word, "cd") && (word = next_word(&rest))) {
		session->folder = from_folder(session, word);
		return true;
	}
	if (!word ||
	    !(ppe_equal(word, "cat") || ppe_equal(word, "head") || ppe_equal(word, "tail")))
		return false;
	has_headings = *word != 'c';
	while ((word = next_word(&rest))) {
		if (strpbrk(word, "*?[{|;&>") && !has_headings)
			session->unclear = command;
		if (!strchr("-+0123456789", *word))
			PPE_PUSH(session->arena, &session->files, from_folder(session, word));
	}
	if (session->unclear ||
	    (has_headings && (session->files.count > 1 || strpbrk(command, "*?[{"))))
		session->files.count = 0;
	return true;
}

/* "cat: PATH: Permission denied" */
static bool take_complaint(struct ppe_session *session, const char *line, const char **failed)
{
	if (!ppe_after(line, "cat: ") && !ppe_after(line, "head: ") && !ppe_after(line, "tail: "))
		return false;
	*failed = strstr(line, "Permission") ? ppe_session_file(session) : NULL;
	session->next++;
	return true;
}

bool ppe_session_follow(struct ppe_session *session, const char *line, const char **failed)
{
	const char *heading = ppe_after(line, "==> "), *command;

	*failed = NULL;
	if (heading && ppe_ends_with(heading, " <==")) {
		ppe_session_end_output(session);
		PPE_PUSH(session->arena, &session->files,
			 from_folder(session, ppe_strndup(session->arena, heading,
							  strlen(heading) - strlen(" <=="))));
		return true;
	}
	if (take_complaint(session, line, failed))
		return true;
	/* People often leave the prompt out. */
	command = ppe_after(line, "cat /") || ppe_after(line, "sudo cat /") ?
			  line :
			  after_prompt(session, line);
	if (!command)
		return false;
	/* One line of s390's cpuinfo looks like root's prompt. */
	if (ppe_after(line, "# processors"))
		return false;
	ppe_session_end_output(session);
	return take_command(session, command);
}

const char *ppe_session_file(const struct ppe_session *session)
{
	return session->next < session->files.count ? session->files.items[session->next] : NULL;
}

void ppe_session_advance(struct ppe_session *session)
{
	const char *file = ppe_session_file(session);

	/* Every other file that is read has one line. */
	if (!ppe_ends_with(file, "info") && !ppe_ends_with(file, "service_levels"))
		session->next++;
}

void ppe_session_end_output(struct ppe_session *session)
{
	session->files.count = session->next = 0;
	session->unclear = NULL;
}
