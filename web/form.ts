// The controls, which show a question and report each change to it.

import type { Catalogue } from "./answer.js";
import { button, byId, element, fill } from "./dom.js";
import {
	captured,
	type Machine,
	MODES,
	type Mode,
	type Question,
	SETTINGS,
	SWITCHES,
} from "./question.js";

/** `isTyping` is true for the changes that should not each become a step of the Back button. */
export type OnChange = (parts: Partial<Question>, isTyping?: boolean) => void;

const PROMPTS: Record<Mode, string> = {
	check: "An event string, a perf command, or a pasted log",
	plan: "Events to pack into groups; braces keep some together",
	metrics: "Metrics or their groups, as for perf stat -M, or NAME=FORMULA",
	search: "What you want to measure, in words",
	log: "The output of perf or strace, an attr's fields, or a raw code",
};

function input(id: string): HTMLInputElement {
	return byId<HTMLInputElement>(id);
}

/** Calls `take` with each file that is chosen in the input, or dropped on `area`. */
export function onFile(id: string, area: HTMLElement, take: (file: File) => void): void {
	input(id).onchange = () => {
		const file = input(id).files?.[0];
		if (file) take(file);
		input(id).value = "";
	};
	area.ondragover = (event) => {
		if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
	};
	area.ondrop = (event) => {
		const file = event.dataTransfer?.files[0];
		if (!file) return;
		event.preventDefault();
		event.stopPropagation();
		take(file);
	};
}

export class Form {
	readonly editor = byId<HTMLTextAreaElement>("text");
	private machines: Machine[] = [];

	constructor(
		private readonly catalogue: Catalogue,
		private readonly onChange: OnChange,
	) {
		const pasted = byId<HTMLTextAreaElement>("capture-text");
		this.editor.oninput = () => onChange({ text: this.editor.value, file: undefined }, true);
		for (const mode of MODES) input(`mode-${mode}`).onchange = () => onChange({ mode });
		for (const name of SWITCHES)
			input(name).onchange = () => onChange({ switches: SWITCHES.filter((s) => input(s).checked) });
		for (const name of SETTINGS)
			input(name).oninput = () =>
				onChange({ settings: Object.fromEntries(SETTINGS.map((s) => [s, input(s).value])) }, true);
		byId("compare").onclick = () => this.addMachine();
		byId("use-capture").onclick = () => {
			this.useCapture(captured("pasted capture", new Blob([pasted.value])));
			pasted.value = "";
		};
		onFile("capture-file", byId("machine-panel"), (file) =>
			this.useCapture(captured(file.name, file)),
		);
		fill(byId("paste-command"), catalogue.pasteCommand);
	}

	/** A capture takes the place of a lone machine of the catalogue, and joins any others. */
	withCapture(machine: Machine): Partial<Question> {
		const isLone = this.machines.length === 1 && !this.machines[0]?.capture;
		return {
			machines: isLone ? [machine] : [...this.machines, machine],
			// Whoever brings a capture most likely has logs from that machine.
			switches: SWITCHES.filter((name) => input(name).checked || name === "same-machine"),
		};
	}

	private useCapture(machine: Machine): void {
		byId<HTMLDetailsElement>("capture").open = false;
		this.onChange(this.withCapture(machine));
		this.focusMachine();
	}

	private addMachine(): void {
		const names = this.catalogue.machines.map(({ name }) => `@${name}`);
		const name = names.find((unused) => !this.machines.some((machine) => machine.name === unused));
		if (name) this.onChange({ machines: [...this.machines, { name }] });
		this.focusMachine();
	}

	private focusMachine(): void {
		byId("machines").querySelector<HTMLElement>("li:last-child select")?.focus();
	}

	private showMachine(machine: Machine, index: number): HTMLElement {
		const options = this.catalogue.machines.map(
			({ name, description }) => new Option(`@${name}: ${description}`, `@${name}`),
		);
		const listed = options.find(({ value }) => value === machine.name && !machine.capture);
		const own = listed ?? new Option(machine.name, "");
		const select = element("select", "", !listed && own, options);
		own.selected = true;
		select.setAttribute("aria-label", `Machine ${index + 1}`);
		select.onchange = () => {
			const chosen = select.value ? { name: select.value } : machine;
			// The list is not made again, so that the keyboard stays in it.
			this.machines = this.machines.map((other, at) => (at === index ? chosen : other));
			this.onChange({ machines: this.machines }, true);
		};
		const remove = button("", "Remove", () => {
			this.onChange({ machines: this.machines.filter((_, at) => at !== index) });
			this.focusMachine();
		});
		return element("li", "", select, this.machines.length > 1 && remove);
	}

	show(question: Question): void {
		const { mode, text, file, machines, switches, settings } = question;
		if (this.editor.value !== text) this.editor.value = text;
		input(`mode-${mode}`).checked = true;
		fill(
			byId("prompt"),
			file ? `Reading ${file.name}. Type to ask something else.` : PROMPTS[mode],
		);
		for (const name of SWITCHES) input(name).checked = switches.includes(name);
		for (const name of SETTINGS)
			if (input(name).value !== (settings[name] ?? "")) input(name).value = settings[name] ?? "";
		// An option that changes the answer must not be hidden.
		if (switches.some((name) => name !== "same-machine") || Object.values(settings).some(Boolean))
			byId<HTMLDetailsElement>("options").open = true;
		if (machines === this.machines) return;
		this.machines = machines;
		fill(
			byId("machines"),
			machines.map((machine, index) => this.showMachine(machine, index)),
		);
	}
}
