#include "cli/installed.h"

#include "cli/terminal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *near_program(const char *name)
{
	static const char *const places[] = { "", "../share/" PROGRAM "/" };
	char folder[PATH_MAX];
	ssize_t length = readlink("/proc/self/exe", folder, sizeof(folder));
	const char *slash = length > 0 ? memrchr(folder, '/', length) : NULL;

	for (size_t i = 0; slash && i < COUNT_OF(places); i++) {
		char *path =
			format_text("%.*s/%s%s", (int)(slash - folder), folder, places[i], name);

		if (!access(path, F_OK))
			return path;
		free(path);
	}
	return NULL;
}
