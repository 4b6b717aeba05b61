// The questions that the page offers. It opens with the first.

import type { Question } from "./question.js";

function on(machines: string[], text: string, mode: Question["mode"] = "check"): Question {
	return { mode, text, machines: machines.map((name) => ({ name })), switches: [], settings: {} };
}

export const FIRST = on(["@apple-m1"], "apple_icestorm_pmu/cycles/");

export const EXAMPLES: [title: string, story: string, question: Question][] = [
	[
		"The Apple regression",
		"perf 6.5 turned this string into the generic cycles event, and counting on the small cores broke. Here a name between slashes is always the PMU's own event. Write hw:cycles for the generic one.",
		FIRST,
	],
	[
		"A mistake to fix",
		"This PMU has no event of its own called cycles. Click a fix to apply it.",
		on(["@rk3399"], "armv8_cortex_a53/cycles/,instrutions"),
	],
	[
		"Too few counters",
		"These events compete for the same counters. Plan packs them into groups that fit.",
		on(
			["@skylake"],
			"cycles,instructions,branches,branch-misses,cache-references,cache-misses,L1-dcache-loads,L1-dcache-load-misses,LLC-loads",
			"plan",
		),
	],
	[
		"A perf command",
		"The command is checked for its version of perf, and is never run.",
		on(["@zen4"], "perf record -e cycles:ppp,LLC-loads -- ./server"),
	],
	[
		"Topdown",
		"A metric's events are planned so that they count together.",
		on(["@sapphirerapids"], "TopdownL2", "metrics"),
	],
	[
		"Side by side",
		"Each driver maps a generic event to an event of its own choice.",
		on(["@neoverse-n1", "@zen4", "@icelake"], "cache-misses,LLC-load-misses"),
	],
	[
		"Search by words",
		"Say what you want to measure, and get what to type.",
		on(["@graviton3"], "L2 misses", "search"),
	],
	[
		"A failed open",
		"This is a line of strace. The output of perf and a perf.data work too.",
		{
			...on(
				["@zen4-guest"],
				"perf_event_open({type=PERF_TYPE_HARDWARE, size=0x88, config=PERF_COUNT_HW_CPU_CYCLES, sample_period=0, sample_type=0, read_format=0, disabled=1, precise_ip=2}, 0, -1, -1, 0) = -1 EOPNOTSUPP (Operation not supported)",
				"log",
			),
			switches: ["same-machine"],
		},
	],
];
