// Keeps the form, the address and the answer in step with one question.

import { type Answer, type Catalogue, isResult } from "./answer.js";
import { type Column, showComparison, summaryOfColumn } from "./comparison.js";
import { button, byId, type Child, fill } from "./dom.js";
import { Ranges } from "./editor.js";
import { EXAMPLES, FIRST } from "./examples.js";
import { Form, onFile } from "./form.js";
import { Library } from "./library.js";
import { captured, fromAddress, type Question, toAddress } from "./question.js";
import { shownEvents, showResult } from "./result-view.js";
import type { Worded } from "./wording.js";

/** Safari limits how often the address may change. */
const ADDRESS_DELAY_MS = 300;
/** A larger file of text stays a file, since the box would be slow with it. */
const MOST_EDITED_BYTES = 200_000;

function showSummary({ level, text }: Worded): void {
	byId("summary").className = level;
	fill(byId("summary"), text);
}

function showMarks(marks: Child): void {
	// A last line break takes room only if something follows it.
	fill(byId("marks"), marks, " ");
}

class Page {
	private readonly form: Form;
	private question = FIRST;
	private isAsking = false;
	private isOutdated = false;
	private addressTimer = 0;
	private table: "loading" | "loaded" | "missing" = "loading";

	constructor(
		private readonly library: Library,
		private readonly catalogue: Catalogue,
	) {
		this.form = new Form(catalogue, (parts, isTyping) => this.change(parts, isTyping));
		onFile("file", document.body, (file) => void this.takeFile(file));
		byId("retry").onclick = () => void this.loadTable();
		window.onhashchange = () => void this.readAddress();
		fill(
			byId("examples"),
			EXAMPLES.map(([title, , question]) =>
				button("", title, () => this.change({ file: undefined, ...question })),
			),
		);
		fill(byId("version"), `Library ${catalogue.version}.`);
	}

	async readAddress(): Promise<void> {
		clearTimeout(this.addressTimer);
		byId("no-address").hidden = true;
		try {
			const question = location.hash.length > 1 ? await fromAddress(location.hash) : FIRST;
			await this.show(
				question.machines.length ? question : { ...question, machines: FIRST.machines },
			);
		} catch {
			await this.show({ ...FIRST, text: "" });
			showSummary({ level: "error", text: "The capture in this address is cut short or damaged" });
		}
	}

	private change(parts: Partial<Question>, isTyping = false): void {
		const question = { ...this.question, ...parts };
		const writeAddress = async (): Promise<void> => {
			const address = await toAddress(question);
			if (question !== this.question) return;
			byId("no-address").hidden = !!address;
			history[isTyping ? "replaceState" : "pushState"](null, "", address ?? location.pathname);
		};
		void this.show(question);
		clearTimeout(this.addressTimer);
		this.addressTimer = setTimeout(writeAddress, isTyping ? ADDRESS_DELAY_MS : 0);
	}

	private async takeFile(file: File): Promise<void> {
		const asFile: Question = { ...this.question, mode: "check", text: "", file };
		const answer = await this.library.ask(asFile, asFile.machines[0]);
		const text = file.size <= MOST_EDITED_BYTES ? await file.text() : "";
		// The text of a perf.data's result is not the file's.
		const isText =
			isResult(answer) && [text, answer.text].every((t) => new Blob([t]).size === file.size);
		if (answer.kind === "capture") this.change(this.form.withCapture(captured(file.name, file)));
		else if (isText)
			this.change({ ...asFile, text: text.replace(/\r\n?/g, "\n"), file: undefined });
		else this.change(asFile);
	}

	/** A keystroke that comes while the library is busy replaces any that waits. */
	private async show(question: Question): Promise<void> {
		const story = EXAMPLES.find(([, , { text }]) => text === question.text)?.[1];
		if (question.text !== this.question.text) showMarks(question.text);
		this.question = question;
		this.form.show(question);
		fill(byId("story"), story);
		this.isOutdated = true;
		if (this.isAsking) return;
		this.isAsking = true;
		byId("answer").setAttribute("aria-busy", "true");
		while (this.isOutdated) {
			const asked = this.question;
			this.isOutdated = false;
			const columns = await this.ask(asked);
			if (!this.isOutdated) this.showAnswers(asked, columns);
		}
		byId("answer").setAttribute("aria-busy", "false");
		this.isAsking = false;
	}

	private async ask(question: Question): Promise<Column[]> {
		const columns: Column[] = [];
		// A table has a cell for each event, even if another has a mistake.
		const switches = [
			...question.switches,
			...(question.machines.length > 1 ? ["keep-going"] : []),
		];
		const change = (parts: Partial<Question>): void => {
			this.change(parts);
			this.form.editor.focus();
		};
		for (const machine of question.file || question.text.trim() ? question.machines : []) {
			const answer: Answer = await this.library.ask({ ...question, switches }, machine);
			const view = isResult(answer)
				? {
						result: answer,
						events: shownEvents(answer),
						ranges: new Ranges(answer, question.text),
						question,
						change,
					}
				: undefined;
			columns.push({ machine: machine.name, answer, view });
			if (
				answer.kind === "capture" ||
				(answer.kind === "log" && !switches.includes("same-machine"))
			)
				break;
		}
		return columns;
	}

	private showAnswers(question: Question, columns: Column[]): void {
		const [first] = columns;
		const view = first?.view;
		const waits =
			this.table === "loading" &&
			columns.some(({ view }) => view?.result.diagnostics.some(({ need }) => need === "table"));
		const useAsMachine = (): void => {
			const machine = captured("pasted capture", new Blob([question.text]));
			this.change({ text: "", ...this.form.withCapture(machine) });
			this.form.editor.focus();
		};
		const isUnderlined = view && columns.length === 1 && !waits;
		byId("log-machine").hidden = question.mode !== "log" && first?.answer.kind !== "log";
		showMarks(isUnderlined ? view.ranges.underlined(view.result.diagnostics) : question.text);
		if (view?.result.tableSource)
			fill(
				byId("version"),
				`Library ${this.catalogue.version}, with the events of ${view.result.tableSource}.`,
			);
		fill(byId("result"));
		if (!first) {
			showSummary({ level: "note", text: "Type a question, or choose an example" });
		} else if (waits) {
			showSummary({ level: "note", text: "Waiting for the vendor table" });
		} else if (first.answer.kind === "capture") {
			showSummary({ level: "note", text: "This is a machine's capture" });
			const decode = button("", "Decode a log that is in it", () => this.change({ mode: "log" }));
			fill(byId("result"), button("fix", "Use it as the machine", useAsMachine), " ", decode);
		} else if (columns.length > 1) {
			showSummary({ level: "note", text: `${columns.length} machines` });
			fill(byId("result"), showComparison(columns));
		} else {
			showSummary(summaryOfColumn(first));
			fill(byId("result"), view && showResult(view));
		}
	}

	async loadTable(): Promise<void> {
		const progress = byId<HTMLProgressElement>("progress");
		const setState = (state: Page["table"], text: string): void => {
			this.table = state;
			byId("table").dataset.state = state;
			fill(byId("table-text"), text);
		};
		setState("loading", "The vendors' events are loading. The answer may change.");
		try {
			await this.library.loadTable((part) => {
				if (Number.isFinite(part)) progress.value = part;
			});
			setState("loaded", "");
		} catch (error) {
			setState(
				"missing",
				`The vendors' events did not load, so answers lack them (${(error as Error).message}).`,
			);
		}
		if (this.question.file || this.question.text) await this.show(this.question);
	}
}

try {
	const library = new Library();
	const page = new Page(library, await library.start());
	await page.readAddress();
	await page.loadTable();
} catch (error) {
	showSummary({ level: "error", text: `The library did not load: ${(error as Error).message}` });
}
