// Draws what text shows badly: a config's bits with their fields, and groups on counters.

import type { Field, PerfEvent } from "./answer.js";
import { type Child, code, element, groupBy, table } from "./dom.js";
import { runsBadge } from "./wording.js";

/** The bits are drawn in blocks, so that a narrow screen can wrap them. */
const BLOCK = 16;
const COLOURS = 5;
const MOST_GROUPS = 64;

function hasBit(word: bigint, bit: number): boolean {
	return ((word >> BigInt(bit)) & 1n) === 1n;
}

function fieldValue(word: bigint, mask: bigint): bigint {
	let value = 0n;
	for (let bit = 63; bit >= 0; bit--)
		if (hasBit(mask, bit)) value = (value << 1n) | BigInt(hasBit(word, bit));
	return value;
}

interface Drawn {
	name: string;
	mask: bigint;
	value: bigint;
	/** Fields that share bits are in different rows. */
	row: number;
	colour: string;
}

function layOut(word: bigint, fields: Field[]): Drawn[] {
	const rows: bigint[] = [];
	const masks = fields.map(({ mask }) => BigInt(mask));
	let colours = 0;
	return fields
		.map(({ name, mask }) => ({ name, mask: BigInt(mask) }))
		.sort((a, b) => (a.mask < b.mask ? -1 : 1))
		.map(({ name, mask }) => {
			// Where fields share bits, one that has only a part of what is set is not the one in use.
			const isPart = masks.some((other) => other & mask && other & word & ~mask);
			const value = isPart ? 0n : fieldValue(word, mask);
			const row = [...rows, 0n].findIndex((taken) => !(taken & mask));
			rows[row] = (rows[row] ?? 0n) | mask;
			return { name, mask, value, row, colour: value ? `colour-${colours++ % COLOURS}` : "" };
		});
}

function drawBlock(word: bigint, fields: Drawn[], low: number): HTMLElement {
	const block = element("div", "block");
	const place = (cell: HTMLElement, row: number, high: number, width: number): void => {
		cell.style.gridArea = `${row} / ${low + BLOCK - high} / auto / span ${width}`;
		block.append(cell);
	};
	for (let bit = low + BLOCK - 1; bit >= low; bit--) {
		const isSet = hasBit(word, bit);
		const colour = fields.find((field) => field.colour && hasBit(field.mask, bit))?.colour ?? "";
		if (bit % 4 === 0 || bit === low + BLOCK - 1)
			place(element("span", "index", `${bit}`), 1, bit, 1);
		place(element("span", `bit ${isSet ? "set" : ""} ${colour}`, isSet ? "1" : "0"), 2, bit, 1);
	}
	for (const field of fields) {
		for (let high = low + BLOCK - 1; high >= low; high--) {
			let width = 0;
			while (high - width >= low && hasBit(field.mask, high - width)) width++;
			if (!width) continue;
			const shape = field.name.length > 2.5 * width ? "narrow" : "";
			place(
				element("span", `field ${shape} ${field.colour}`, field.name),
				3 + field.row,
				high,
				width,
			);
			high -= width;
		}
	}
	return block;
}

/** Blocks above the highest bit that is set, or that a field has, are left out. */
export function drawBits(title: Child, hex: string, fields: Field[]): HTMLElement {
	const word = BigInt(hex);
	const drawn = layOut(word, fields);
	const used = drawn.reduce((bits, field) => bits | field.mask, word | 1n);
	const blocks = [48, 32, 16, 0].filter((low) => used >> BigInt(low));
	const picture = element(
		"div",
		"bits",
		blocks.map((low) => drawBlock(word, drawn, low)),
	);
	// The caption says the same to a screen reader.
	picture.setAttribute("aria-hidden", "true");
	const values = drawn
		.filter((field) => field.value)
		.map((f) => [" ", element("code", `value ${f.colour}`, `${f.name}=0x${f.value.toString(16)}`)]);
	return element("figure", "", element("figcaption", "", title, " ", code(hex), values), picture);
}

function groupHeading(number: number, members: PerfEvent[]): Child {
	const worst = members.find((event) => event.outcome !== "counts") ?? members[0];
	const bar = element("span", "");
	bar.style.width = `${worst?.outcome === "counts" ? 100 * (worst.share ?? 0) : 0}%`;
	return [`Group ${number} `, worst && runsBadge(worst), element("div", "share", bar)];
}

/** A table for each PMU whose counters are known, with a column for each group. */
export function drawCounters(groups: Map<number, PerfEvent[]>): HTMLElement[] {
	const numbered = [...groups.values()].map((members, index) => ({ members, number: index + 1 }));
	const byPmu = groupBy(
		numbered,
		({ members }) => (members.find((event) => event.counter) ?? members[0])?.pmu,
	);
	return [...byPmu].flatMap(([pmu, all]) => {
		const columns = all.slice(0, MOST_GROUPS);
		const cut = all.length > MOST_GROUPS && `, the first ${MOST_GROUPS} of ${all.length} groups`;
		const taken = columns.flatMap(({ members }) => members.map((event) => event.counter));
		const counters = [...new Set(taken)].sort(
			(a, b) => Number(!a) - Number(!b) || a.localeCompare(b, "en", { numeric: true }),
		);
		if (!counters[0]) return [];
		const rows = counters.map((counter) => [
			counter || "no counter",
			...columns.map(({ members }) =>
				members
					.filter((event) => event.counter === counter)
					.map((event) => element("code", "on-counter", event.name)),
			),
		]);
		const headings = columns.map(({ members, number }) => groupHeading(number, members));
		return [table([code(pmu ?? ""), cut], ["Counter", ...headings], rows)];
	});
}
