/* Follows a pasted shell session, in which `cat`, `head` or `tail` shows a file with no path before
 * it. */
#ifndef PPE_SYSFS_SESSION_H
#define PPE_SYSFS_SESSION_H

#include "base/vector.h"

struct ppe_session {
	struct ppe_arena *arena;
	const char *folder;		/* that the shell is in, or NULL */
	PPE_VECTOR(const char *) files; /* that the latest command names */
	size_t next;			/* the one whose content comes next */
	const char *unclear;		/* a command whose output cannot be told apart, or NULL */
};

/*
 * Returns true if the line is a command, tail's heading, or cat's complaint. After a complaint,
 * *failed is the file that could not be read; otherwise it is NULL.
 */
bool ppe_session_follow(struct ppe_session *session, const char *line, const char **failed);
/* The file that the next line of output is from, or NULL. */
const char *ppe_session_file(const struct ppe_session *session);
/* After a line of that file. */
void ppe_session_advance(struct ppe_session *session);
void ppe_session_end_output(struct ppe_session *session);

#endif
