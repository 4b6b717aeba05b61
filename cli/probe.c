#include "cli/probe.h"

#include "cli/input.h"
#include "cli/terminal.h"

#include <stdlib.h>

static const char *answer_name(int error)
{
	return !error ? "opens" : ppe_errno_name(error) ? ppe_errno_name(error) : "fails";
}

bool probe(const struct ppe_result *result, json_t *json)
{
	const struct ppe_open_options options = { .size = sizeof(options),
						  .flags = PPE_OPEN_PROBE };
	size_t total = ppe_result_event_count(result);
	json_t *groups = json ? must(json_array()) : NULL;
	struct ppe_counters *counters = NULL;
	struct ppe_error error;
	bool all_open = true;

	if (total)
		or_die(ppe_counters_open(result, &options, &counters, &error), &error);
	if (total && !json)
		printf("\n%-11s %-11s %s\n", "predicted", "kernel", "group");
	for (size_t leader = 0, end; leader < total; leader = end) {
		const struct ppe_event *first = ppe_result_event(result, leader);
		const struct ppe_count *failed = NULL;
		int predicted = 0, actual;
		bool fell_back = false;

		for (end = leader;
		     end < total && ppe_event_leader(ppe_result_event(result, end)) == leader;
		     end++) {
			const struct ppe_diagnostic *verdict = ppe_result_verdict(result, end);
			const struct ppe_count *count = ppe_counters_count(counters, end);

			predicted = !predicted && verdict ? verdict->error_number : predicted;
			failed = !failed && count->error_number ? count : failed;
			fell_back |= count->left_weak_group;
		}
		actual = failed ? failed->error_number : 0;
		all_open &= !actual;
		if (json)
			json_add(groups,
				 json_pack("{sI ss ss sb sb so*}", "leader", (json_int_t)leader,
					   "predicted", answer_name(predicted), "kernel",
					   answer_name(actual), "agree",
					   predicted == actual || (fell_back && !actual),
					   "split_as_weak", fell_back, "message",
					   json_text(failed ? failed->failure : NULL)));
		else
			say(stdout, "%-11s %-11s %s%s on %s%s\n", answer_name(predicted),
			    answer_name(actual), ppe_event_name(first),
			    end > leader + 1 ? ", ..." : "", ppe_pmu_name(ppe_event_pmu(first)),
			    fell_back		? ", one by one" :
			    predicted != actual ? "  <- differs" :
						  "");
	}
	json_put(json, "probe", groups);
	ppe_counters_close(counters);
	return all_open;
}
