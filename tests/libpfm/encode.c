/*
 * Asks libpfm4 about the PMU that $LIBPFM_FORCE_PMU names.
 *
 *   encode list    prints each event, and each event with each of its unit masks
 *   encode         prints, for each line of its input, the attr's fields or "error"
 */
#include <perfmon/pfmlib_perf_event.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void list_events(const pfm_pmu_info_t *pmu)
{
	for (int index = pmu->first_event; index != -1; index = pfm_get_event_next(index)) {
		pfm_event_info_t event = { .size = sizeof(event) };

		pfm_get_event_info(index, PFM_OS_NONE, &event);
		puts(event.name);
		for (int i = 0; i < event.nattrs; i++) {
			pfm_event_attr_info_t mask = { .size = sizeof(mask) };

			if (!pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) &&
			    mask.type == PFM_ATTR_UMASK)
				printf("%s:%s\n", event.name, mask.name);
		}
	}
}

static void encode(const char *text)
{
	struct perf_event_attr attr = { 0 };
	pfm_perf_encode_arg_t argument = { .attr = &attr, .size = sizeof(argument) };

	if (pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3 | PFM_PLMH, PFM_OS_PERF_EVENT_EXT,
				      &argument) != PFM_SUCCESS) {
		puts("error");
		return;
	}
	printf("type=%u config=%llu config1=%llu exclude_user=%u exclude_kernel=%u exclude_hv=%u "
	       "exclude_guest=%u exclude_host=%u precise_ip=%u pinned=%u exclusive=%u freq=%u "
	       "sample_period=%llu\n",
	       attr.type, (unsigned long long)attr.config, (unsigned long long)attr.config1,
	       attr.exclude_user, attr.exclude_kernel, attr.exclude_hv, attr.exclude_guest,
	       attr.exclude_host, attr.precise_ip, attr.pinned, attr.exclusive, attr.freq,
	       (unsigned long long)attr.sample_period);
}

int main(int argc, char **argv)
{
	const char *forced = getenv("LIBPFM_FORCE_PMU");
	char line[1024];

	(void)argv;
	if (!forced || pfm_initialize() != PFM_SUCCESS)
		return 1;
	for (int number = 0; argc > 1 && number < PFM_PMU_MAX; number++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (!pfm_get_pmu_info(number, &pmu) && !strcmp(pmu.name, forced))
			list_events(&pmu);
	}
	while (argc == 1 && fgets(line, sizeof(line), stdin)) {
		line[strcspn(line, "\n")] = '\0';
		encode(line);
	}
	return 0;
}
