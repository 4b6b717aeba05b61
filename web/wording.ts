// Short words for what the library has said.

import type { Match, PerfEvent, Result } from "./answer.js";
import { element } from "./dom.js";

export type Level = "good" | "note" | "warning" | "error";

export interface Worded {
	level: Level;
	text: string;
}

export function badge({ level, text }: Worded): HTMLElement {
	return element("span", `badge ${level}`, text);
}

/** Only a share of 0 or 1 is shown as 0% or 100%. */
function percent(share: number): string {
	if (share > 0.99 && share < 1) return "99%";
	return `${share < 0.01 ? Number((100 * share).toPrecision(1)) : Math.round(100 * share)}%`;
}

function runs({ call, outcome, share, errno }: PerfEvent): Worded {
	if (call?.answer === "failed") return { level: "error", text: `failed, ${call.errno}` };
	if (call?.answer === "opened") return { level: "note", text: "opened" };
	if (outcome === "counts" && share !== undefined)
		return { level: share < 1 ? "note" : "good", text: `runs ${percent(share)}` };
	if (outcome === "counts") return { level: "note", text: "opens" };
	if (outcome === "may-count") return { level: "warning", text: "may not count" };
	if (outcome === "never-counts") return { level: "error", text: "never counts" };
	if (outcome === "group-refused") return { level: "error", text: "fails with its group" };
	if (outcome === "refused") return { level: "error", text: `refused${errno ? `, ${errno}` : ""}` };
	return { level: "note", text: "not known" };
}

export function runsBadge(event: PerfEvent): HTMLElement {
	return badge(runs(event));
}

/** The PMU's own event that it comes to, and what that measures. */
export function meaningOf({ meaning, description, name }: PerfEvent): string {
	if (!meaning) return description ?? "";
	if (meaning.unlisted) return "no event that this CPU lists";
	const own = [meaning.name, meaning.terms].filter(Boolean).join(", with ");
	if (!own || own.toLowerCase() === name.toLowerCase())
		return meaning.quantity ?? meaning.description ?? description ?? "";
	return meaning.quantity && meaning.quantity !== own ? `${own} (${meaning.quantity})` : own;
}

export function matchOf({ name, related, quantity, caveat }: Match): Worded {
	if (!name) return { level: "error", text: "absent" };
	if (related || !quantity) return { level: "note", text: related ? "related" : "by words" };
	return caveat ? { level: "warning", text: "approximate" } : { level: "good", text: "exact" };
}

function counted(count: number, one: string, several = one): string[] {
	return count ? [`${count} ${count === 1 ? one : several}`] : [];
}

function searchSummary({ matches }: Result): Worded {
	const [first] = matches;
	const best = matches.filter((match) => match.best);
	if (!first) return { level: "warning", text: "No event or metric matches" };
	if (!first.name) return { level: "error", text: `Nothing here measures ${first.quantity}` };
	return {
		level: matchOf(best.find((match) => match.caveat) ?? first).level,
		text: `Best match: ${[...new Set([first, ...best].map((match) => match.name))].join(", ")}`,
	};
}

export function summaryOf(result: Result, events: PerfEvent[]): Worded {
	if (result.kind === "search" && result.ok) return searchSummary(result);
	const having = (...outcomes: PerfEvent["outcome"][]): PerfEvent[] =>
		events.filter((event) => !event.call && outcomes.includes(event.outcome));
	const severe = (severity: string): number =>
		result.diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
	const unchecked = result.diagnostics.filter(({ code }) => code === "not-judged").length;
	const failed = events.filter((event) => event.call?.answer === "failed").length;
	const [dead, unsure] = [having("refused", "group-refused", "never-counts"), having("may-count")];
	const shared = having("counts").filter((event) => (event.share ?? 1) < 1);
	const text = [
		...counted(result.kind === "log" ? events.length : 0, "event", "events"),
		...counted(failed, "failed"),
		...counted(having("counts").length, "event counts", "events count"),
		...counted(shared.length, "of them multiplexes", "of them multiplex"),
		...counted(dead.length, "event will not count", "events will not count"),
		...counted(unsure.length, "event may not count", "events may not count"),
		...counted(severe("error"), "error", "errors"),
		...counted(severe("warning"), "warning", "warnings"),
		...counted(unchecked, "part is not checked", "parts are not checked"),
		...counted(result.ok ? result.assumed.length : 0, "assumption", "assumptions"),
	].join("; ");
	const starts: Record<string, string[]> = { command: ["perf would stop: ", "perf would run: "] };
	const start = (starts[result.kind] ?? ["Rejected: ", ""])[Number(result.ok)];
	const isDoubtful = unsure.length || unchecked || severe("warning");
	const level = !result.ok || dead.length || failed ? "error" : isDoubtful ? "warning" : "good";
	return {
		level: level === "good" && result.kind === "log" ? "note" : level,
		text: `${start}${text || "no event is opened"}`,
	};
}
