/* The public function that checks a machine's sysfs. */
#include "base/flags.h"
#include "lib/errors.h"
#include "lib/result.h"
#include "resolve/lint/lint.h"
#include "verdict/conclude.h"

#include <errno.h>

static void lint(struct ppe_result *result, const void *unused)
{
	(void)unused;
	result->string.text = ppe_lint_machine(&result->evlist);
	if (result->evlist.options.flags & PPE_STRICT)
		ppe_promote_warnings(&result->evlist);
}

int ppe_lint(struct ppe_machine *machine, uint64_t flags, struct ppe_result **result,
	     struct ppe_error *error)
{
	const struct ppe_options options = { .size = sizeof(options), .flags = flags };

	if (result)
		*result = NULL;
	if (ppe_check_flags(flags, PPE_FLAGS_OF_OPTIONS, error))
		return ppe_with_errno(-EINVAL);
	if (flags & ~(uint64_t)PPE_STRICT)
		return ppe_with_errno(ppe_fail(error, EINVAL, "the only flag is PPE_STRICT"));
	return ppe_produce(machine, "", &options, lint, NULL, result, error);
}
