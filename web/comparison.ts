// Shows several machines side by side, with a row for each thing that was asked.

import { type Answer, isResult, type Range } from "./answer.js";
import { type Child, code, details, element, groupBy, table } from "./dom.js";
import { matchButton, type Shown, showResult, type View } from "./result-view.js";
import { badge, matchOf, meaningOf, runsBadge, summaryOf, type Worded } from "./wording.js";

const MOST_ROWS = 100;

export interface Column {
	machine: string;
	answer: Answer;
	view?: View;
}

export function summaryOfColumn({ answer, view }: Column): Worded {
	if (isResult(answer)) return summaryOf(answer, view?.events ?? []);
	return { level: "error", text: answer.failure ?? "This is a machine's capture" };
}

function overlaps(a: Range, b: Range): boolean {
	return a.start < b.end && b.start < a.end;
}

/** By their text. An event of a metric has the range of the metric's name. */
function partsOf({ result, ranges }: View): Map<string, Range[]> {
	const events = result.events?.filter((event) => !event.added) ?? [];
	const errors = result.kind === "metrics" ? result.diagnostics : [];
	const parts = [...result.written, ...events, ...errors].filter(({ start, end }) => start < end);
	return groupBy(parts, (range) => ranges.text(range));
}

function eventsAt({ events }: View, parts: Range[]): Shown[] {
	return events.filter((e) => !e.added && parts.some((part) => overlaps(part, e)));
}

function showCell(view: View, parts: Range[]): Child {
	const { result } = view;
	const events = eventsAt(view, parts);
	const problems = result.diagnostics.filter(
		(d) => (d.severity !== "note" || !events.length) && parts.some((part) => overlaps(part, d)),
	);
	if (result.kind === "metrics" && events.length)
		return [badge(summaryOf({ ...result, ok: true, diagnostics: problems, assumed: [] }, events))];
	return [
		events.map((event) =>
			element(
				"p",
				"",
				runsBadge(event),
				" ",
				meaningOf(event),
				element("span", "quiet", ` on ${event.pmu}`),
			),
		),
		problems.map(({ severity, message }) => element("p", severity, message)),
	];
}

function eventRows(columns: Column[]): Child[][] {
	const parts = columns.map(({ view }) => view && partsOf(view));
	const labels = new Set(parts.flatMap((own) => [...(own?.keys() ?? [])]));
	return [...labels].slice(0, MOST_ROWS).map((label) => {
		const cells = columns.map(({ view }, i) => ({ view, own: parts[i]?.get(label) ?? [] }));
		const quantities = cells.flatMap(({ view, own }) =>
			view && view.result.kind !== "metrics"
				? eventsAt(view, own).flatMap(({ meaning }) => meaning?.quantity ?? [])
				: [],
		);
		const differs = new Set(quantities).size > 1;
		return [
			[
				code(label),
				differs && element("p", "", badge({ level: "warning", text: "counts different things" })),
			],
			...cells.map(({ view, own }) => view && showCell(view, own)),
		];
	});
}

function bestMatches({ result, change }: View): Child {
	return result.matches
		.filter((match, index) => match.best || !index)
		.map((match) =>
			element("p", "", matchButton(change, match), " ", badge(matchOf(match)), " ", match.caveat),
		);
}

export function showComparison(columns: Column[]): Child {
	const rows = columns.some(({ answer }) => answer.kind === "search")
		? [["Best match", ...columns.map(({ view }) => view && bestMatches(view))]]
		: eventRows(columns);
	const summaries = columns.map((column) => {
		const { level, text } = summaryOfColumn(column);
		return element("p", level, text);
	});
	return [
		table(
			rows.length < MOST_ROWS ? "Side by side" : `The first ${MOST_ROWS} events, side by side`,
			["", ...columns.map(({ machine }) => machine)],
			[...rows, ["In all", ...summaries]],
		),
		columns.map(
			({ machine, view }) =>
				view && details(`The whole answer for ${machine}`, false, () => showResult(view)),
		),
	];
}
