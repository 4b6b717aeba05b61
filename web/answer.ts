// The JSON that answer.c and ask.c write. Ranges are bytes of the answer's text in UTF-8.

export interface Range {
	start: number;
	end: number;
}

export interface Fix extends Range {
	text: string;
	reason?: string;
}

export type Need = "table" | "cpuid" | "whole-machine" | "foreign";

export interface Diagnostic extends Range {
	severity: "error" | "warning" | "note";
	code: string;
	message: string;
	help?: string;
	errno?: string;
	need?: Need;
	fixes: Fix[];
}

export interface Meaning {
	name?: string;
	terms?: string;
	description?: string;
	quantity?: string;
	caveat?: string;
	unlisted: boolean;
	config?: string;
	config1?: string;
}

export interface PerfEvent extends Range {
	name: string;
	canonical: string;
	pmu: string;
	cpus: string;
	source: string;
	description?: string;
	outcome?: "counts" | "may-count" | "never-counts" | "group-refused" | "refused";
	errno?: string;
	counter: string;
	share?: number;
	leader: number;
	added: boolean;
	/** The fields that are not 0. Those of 64 bits are in hex. */
	attr: Record<string, number | string>;
	meaning?: Meaning;
	call?: { answer: "unknown" | "opened" | "failed"; errno?: string; unknown: string[] };
}

export interface Field {
	name: string;
	word: number;
	mask: string;
}

export interface Pmu {
	name: string;
	type: number;
	uncore: boolean;
	fields: Field[];
}

export interface Metric {
	name: string;
	pmu?: string;
	formula?: string;
	description?: string;
	unavailable?: string;
}

export interface Match {
	name?: string;
	description?: string;
	quantity?: string;
	caveat?: string;
	metric: boolean;
	related: boolean;
	best: boolean;
}

export interface Result {
	kind: "check" | "command" | "plan" | "metrics" | "log" | "search";
	ok: boolean;
	text: string;
	command?: string;
	events?: PerfEvent[];
	pmus?: Pmu[];
	diagnostics: Diagnostic[];
	written: Range[];
	metrics: Metric[];
	matches: Match[];
	assumed: { statement: string; help?: string }[];
	notices: string[];
	need?: Need;
	tableSource?: string;
}

/** A question may get no result: the library cannot read it, or it is a machine's capture. */
export type Answer = Result | { kind: string; failure?: string };

export function isResult(answer: Answer): answer is Result {
	return "ok" in answer;
}

export interface Catalogue {
	version: string;
	pasteCommand: string;
	machines: { name: string; description: string }[];
}
