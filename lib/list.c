/* The public function that lists events. */
#include "lib/errors.h"
#include "lib/result.h"
#include "verdict/verdict.h"

#include <errno.h>

static void list(struct ppe_result *result, const void *options)
{
	ppe_list_events(&result->job, options, ppe_can_open, &result->pmus);
}

int ppe_list(struct ppe_machine *machine, const struct ppe_list_options *options,
	     struct ppe_result **result, struct ppe_error *error)
{
	struct ppe_list_options own;
	int status = ppe_copy_sized(&own, sizeof(own), options, error);

	if (result)
		*result = NULL;
	if (!status && own.flags >= 2 * (uint64_t)PPE_LIST_NO_EVENTS)
		status = ppe_fail(error, EINVAL, "a flag is newer than this library");
	return status ? ppe_with_errno(status) :
			ppe_produce(machine, "", NULL, list, &own, result, error);
}
