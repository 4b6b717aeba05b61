// Finds the library's ranges in what was typed, to underline them and to apply fixes.

import type { Diagnostic, Fix, Range, Result } from "./answer.js";
import { type Child, element } from "./dom.js";

/** A shell passes these on as they are, whether they are quoted or not. */
const PLAIN_IN_A_SHELL = /^[\w./:=,@+-]+$/;

/** Finding a range takes a pass over the text. */
const MOST_MARKS = 200;

export class Ranges {
	private readonly bytes: Uint8Array;
	/** Whether the ranges are those of the typed text. */
	private readonly isTyped: boolean;

	constructor(
		private readonly result: Result,
		private readonly typed: string,
	) {
		const own = new TextEncoder().encode(result.text);
		const asTyped = new TextEncoder().encode(typed);
		// In a log's text, blanks stand for what the library passed over.
		this.isTyped =
			result.kind === "log" ? own.length === asTyped.length : result.text.startsWith(typed);
		this.bytes = result.kind === "log" && this.isTyped ? asTyped : own;
	}

	text({ start, end }: Range): string {
		return new TextDecoder().decode(this.bytes.subarray(start, end));
	}

	/**
	 * The same range in the typed text, by character. The text of a command's result has only its
	 * event strings, a line each, so those are looked for in order.
	 */
	private locate(range: Range): Range | undefined {
		const start = this.text({ start: 0, end: range.start }).length;
		const end = start + this.text(range).length;
		if (this.result.kind !== "command")
			return this.isTyped && end <= this.typed.length ? { start, end } : undefined;
		let [from, lineStart] = [0, 0];
		for (const line of this.result.text.split("\n")) {
			const at = this.findWord(line, from);
			if (end <= lineStart + line.length)
				return at < 0 || start < lineStart
					? undefined
					: { start: at + start - lineStart, end: at + end - lineStart };
			from = at < 0 ? from : at + line.length;
			lineStart += line.length + 1;
		}
		return undefined;
	}

	/** Where the text stands as a whole argument, or as the value of an option. Else -1. */
	private findWord(word: string, from: number): number {
		let at = word ? this.typed.indexOf(word, from) : -1;
		for (; at >= 0; at = this.typed.indexOf(word, at + 1)) {
			const before = this.typed.slice(Math.max(at - 3, 0), at);
			if (
				/([\s'"=]|\s-\w)$/.test(before) &&
				/^[\s'";|&]?$/.test(this.typed.charAt(at + word.length))
			)
				break;
		}
		return at;
	}

	/** The typed text with the fix, if that is certain to mean what the library tried. */
	fixed(fix: Fix): string | undefined {
		const { kind } = this.result;
		const needsNoQuotes = [fix.text, this.text(fix)].every((t) => !t || PLAIN_IN_A_SHELL.test(t));
		const range =
			kind === "log" || (kind === "command" && !needsNoQuotes) ? undefined : this.locate(fix);
		return range && this.typed.slice(0, range.start) + fix.text + this.typed.slice(range.end);
	}

	/** The typed text, with a mark for each error and warning. An error wins where they overlap. */
	underlined(diagnostics: Diagnostic[]): Child[] {
		const levels = ["", "warning", "error"];
		const marks = new Uint8Array(this.typed.length);
		for (const level of [1, 2]) {
			const ofLevel = diagnostics.filter(({ severity }) => severity === levels[level]);
			for (const diagnostic of ofLevel.slice(0, MOST_MARKS)) {
				// An empty range stands for something that is missing there, or at 0 for the whole.
				const range = diagnostic.end ? this.locate(diagnostic) : undefined;
				if (range?.end) marks.fill(level, Math.min(range.start, range.end - 1), range.end);
			}
		}
		const pieces: Child[] = [];
		for (let start = 0, end = 1; start < marks.length; end++) {
			if (marks[end] === marks[start]) continue;
			const [text, level] = [this.typed.slice(start, end), levels[marks[start] ?? 0]];
			pieces.push(level ? element("mark", level, text) : text);
			start = end;
		}
		return pieces;
	}
}
