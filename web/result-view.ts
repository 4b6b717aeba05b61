// Shows one machine's result.

import type { Diagnostic, Fix, Match, Metric, Need, PerfEvent, Pmu, Result } from "./answer.js";
import { button, type Child, code, details, element, groupBy, some } from "./dom.js";
import { drawBits, drawCounters } from "./drawings.js";
import type { Ranges } from "./editor.js";
import type { Question } from "./question.js";
import { badge, matchOf, meaningOf, runsBadge } from "./wording.js";

export interface View {
	result: Result;
	/** As shownEvents() gives them. */
	events: Shown[];
	ranges: Ranges;
	question: Question;
	/** Asks the question again, with these parts changed. */
	change(parts: Partial<Question>): void;
}

/** How to give this page what the library says that it lacks. */
const ADVICE: Record<Need, string> = {
	table: "This needs the vendor table.",
	cpuid: "The CPU can be given under Options.",
	"whole-machine": "“Use a capture” shows how to get the whole machine.",
	foreign: "An option takes the names of libpfm4 and of Intel's tools as they are.",
};
const CONFIG_WORDS = ["config", "config1", "config2", "config3", "config4"];

export interface Shown extends PerfEvent {
	instances: number;
}

/** Leaves out each group that repeats an earlier one on another instance of an uncore PMU. */
export function shownEvents({ events = [], pmus = [] }: Result): Shown[] {
	const uncore = new Set(pmus.filter((pmu) => pmu.uncore).map((pmu) => pmu.name));
	const alike = groupBy([...groupBy(events, (event) => event.leader)], ([leader, members]) =>
		members.every((event) => uncore.has(event.pmu))
			? JSON.stringify(
					members.map((e) => [e.start, e.name, e.outcome, e.share, e.call, { ...e.attr, type: 0 }]),
				)
			: leader,
	);
	return [...alike.values()].flatMap((groups) =>
		(groups[0]?.[1] ?? []).map((event) => ({ ...event, instances: groups.length })),
	);
}

function clipped(text: string): string {
	return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

function showFix({ ranges, result, question, change }: View, fix: Fix): HTMLElement {
	const text = question.file ? undefined : ranges.fixed(fix);
	const label = fix.text ? code(fix.text) : ["remove ", code(ranges.text(fix))];
	const reason = fix.reason && element("span", "quiet", fix.reason);
	if (text !== undefined)
		return element(
			"li",
			"",
			button("fix", label, () => change({ text })),
			" ",
			reason,
		);
	return element(
		"li",
		"",
		result.kind === "log" ? `Fix: ${fix.reason}` : ["Try ", label, " ", reason],
	);
}

function showDiagnostic(view: View, diagnostic: Diagnostic): HTMLElement {
	const { severity, message, errno, help, need, fixes } = diagnostic;
	const about = clipped(view.ranges.text(diagnostic));
	return element(
		"div",
		`diagnostic ${severity}`,
		element("p", "", element("strong", "", severity), errno && ` (${errno})`, `: ${message}`),
		element("p", "quiet", about && [code(about), " "], `[${diagnostic.code}]`),
		fixes.length > 0 &&
			element(
				"ul",
				"fixes",
				fixes.map((fix) => showFix(view, fix)),
			),
		(help || need) && element("p", "quiet", help, help && need && ". ", need && ADVICE[need]),
	);
}

function showBits(event: PerfEvent, pmu?: Pmu): Child {
	const { attr, meaning } = event;
	const fieldsOf = (word: number) => pmu?.fields.filter((field) => field.word === word) ?? [];
	// The PMU's fields describe the attr only if that has the PMU's type.
	const isOwn = attr.type === pmu?.type;
	const mapped = isOwn ? [] : [meaning?.config, meaning?.config1];
	return [
		CONFIG_WORDS.map(
			(name, word) => name in attr && drawBits(name, `${attr[name]}`, isOwn ? fieldsOf(word) : []),
		),
		mapped.map(
			(hex, word) =>
				hex !== undefined &&
				(!word || BigInt(hex) > 0n) &&
				drawBits(`To ${event.pmu}, that is ${CONFIG_WORDS[word]}`, hex, fieldsOf(word)),
		),
	];
}

function showEventBody(event: PerfEvent, pmu?: Pmu): Child {
	const { attr, meaning, call } = event;
	const fields = Object.entries(attr).map(([name, value]) => `${name}=${value}`);
	const facts: [string, Child][] = [
		["Counts", meaning?.description ?? event.description],
		["Caveat", meaning?.caveat && `It ${meaning.caveat}.`],
		["Attr", code(fields.join(" "))],
		["Not in the log", call?.unknown.join(", ")],
		[
			"From",
			[event.added ? "added by the rewriter" : event.source, ", as ", code(event.canonical)],
		],
		["CPUs", event.cpus],
	];
	const rows = facts.map(
		([key, value]) => value && [element("dt", "", key), element("dd", "", value)],
	);
	return [element("dl", "", rows), showBits(event, pmu)];
}

function showEvents({ result, events }: View, groups: Map<number, Shown[]>): Child {
	const showEvent = (event: Shown): Child => {
		const row = [
			element("code", "name", event.name),
			element("span", "pmu", event.pmu, event.instances > 1 && ` and ${event.instances - 1} more`),
			runsBadge(event),
			element("span", "meaning", meaningOf(event)),
		];
		const pmu = result.pmus?.find(({ name }) => name === event.pmu);
		return details(element("span", "event", row), events.length <= 2, () =>
			showEventBody(event, pmu),
		);
	};
	return some(
		[...groups.values()].map((members, index) => ({ members, index })),
		40,
		({ members, index }) =>
			element(
				"div",
				members.length > 1 ? "group" : "alone",
				members.length > 1 && element("p", "quiet", `Group ${index + 1}`),
				some(members, 40, showEvent),
			),
	);
}

function showMetric({ name, pmu, formula, description, unavailable }: Metric): Child {
	const summary = [
		code(name),
		pmu && ` on ${pmu}`,
		unavailable && [" ", badge({ level: "error", text: "not available" })],
	];
	return details(summary, false, () => [
		element("p", "", unavailable ?? description),
		formula && code(formula),
	]);
}

export function matchButton(change: View["change"], { name, metric }: Match): Child {
	const ask = () => change({ mode: metric ? "metrics" : "check", text: name });
	return name && button("fix", code(metric ? `-M ${name}` : name), ask);
}

function showMatches({ result, change }: View): Child {
	// The events of several types of core may have one name.
	const rows = [...groupBy(result.matches, (match) => match.name).values()].flatMap((same) =>
		same.slice(0, 1),
	);
	return some(rows, 12, (match) =>
		element(
			"div",
			"match",
			element("p", "", matchButton(change, match), " ", badge(matchOf(match)), " ", match.quantity),
			element("p", "quiet", match.caveat ?? match.description),
		),
	);
}

function section(title: string, isShown: unknown, body: () => Child): Child {
	return !!isShown && element("section", "", element("h2", "", title), body());
}

export function showResult(view: View): Child {
	const { result, events, change } = view;
	const { command, diagnostics, assumed, notices, need } = result;
	const groups = groupBy(events, (event) => event.leader);
	const counters = events.length > 1 ? drawCounters(groups) : [];
	const useCommand = () => change({ mode: "check", text: command, file: undefined });
	const showAll = (wanted: Diagnostic[]) => some(wanted, 20, (d) => showDiagnostic(view, d));
	const notes = diagnostics.filter(({ severity }) => severity === "note");
	return [
		notices.map((notice) => element("p", "notice", notice)),
		need && element("p", "notice", "To get more, choose its machine above and tick the box."),
		command && element("p", "corrected", "Corrected: ", button("fix", code(command), useCommand)),
		showAll(diagnostics.filter(({ severity }) => severity !== "note")),
		section("Matches", result.matches.length, () => showMatches(view)),
		section("Metrics", result.metrics.length, () => some(result.metrics, 12, showMetric)),
		section("Events", events.length, () => showEvents(view, groups)),
		section("Groups on counters, and their share of the time", counters.length, () => counters),
		section("Notes", notes.length, () => showAll(notes)),
		section("What this answer assumes", assumed.length, () =>
			element(
				"ul",
				"",
				assumed.map(({ statement, help }) =>
					element("li", "", statement, help && element("span", "quiet", ` (${help})`)),
				),
			),
		),
	];
}
