#include "lib/result.h"

#include <errno.h>

static void list(struct ppe_result *result, const void *options)
{
	ppe_list_events(&result->job, options, &result->pmus);
}

int ppe_list(struct ppe_machine *machine, const struct ppe_list_options *options,
	     struct ppe_result **result, struct ppe_error *error)
{
	struct ppe_list_options own;
	int status = ppe_copy_sized(&own, sizeof(own), options, error);

	*result = NULL;
	if (!status && own.flags >= 2 * (uint64_t)PPE_LIST_NO_EVENTS)
		status = ppe_fail(error, EINVAL, "a flag is newer than this library");
	return status ? status : ppe_produce(machine, "", NULL, list, &own, result, error);
}

const struct ppe_listed_pmu *ppe_result_pmu(const struct ppe_result *result, size_t index)
{
	return index < result->pmus.count ? &result->pmus.items[index] : NULL;
}

size_t ppe_event_instances(const struct ppe_event *event)
{
	return 1 + (size_t)event->written->further_instances;
}
