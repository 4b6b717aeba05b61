// A question, and how the address holds it. A browser never sends what follows the # to a server.

export const MODES = ["check", "plan", "metrics", "search", "log"] as const;
export const SWITCHES = ["record", "all-cpus", "foreign", "same-machine"] as const;
export const SETTINGS = ["kernel", "counters", "cpuid", "perf-version"] as const;

export type Mode = (typeof MODES)[number];

export interface Machine {
	/** "@NAME" for one of the catalogue. */
	name: string;
	/** The worker gets a copy of `data`, and knows it again by `id`. */
	capture?: { id: number; data: Blob };
}

export interface Question {
	mode: Mode;
	text: string;
	/** If there is one, it is read in place of `text`. */
	file?: File;
	machines: Machine[];
	switches: string[];
	settings: Partial<Record<(typeof SETTINGS)[number], string>>;
}

/** Browsers refuse an address of about twice this. */
const MOST_ADDRESS_BYTES = 1 << 20;
/** The library takes no larger snapshot. */
const MOST_CAPTURE_BYTES = 64 << 20;

let captures = 0;

export function captured(name: string, data: Blob): Machine {
	return { name, capture: { id: ++captures, data } };
}

async function pack(data: Blob): Promise<string> {
	const stream = data.stream().pipeThrough(new CompressionStream("gzip"));
	const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
	const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
	return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(text: string): Promise<Blob> {
	const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
	let size = 0;
	const limit = new TransformStream<Uint8Array, Uint8Array>({
		transform(piece, controller) {
			size += piece.length;
			if (size > MOST_CAPTURE_BYTES) throw new Error("the capture is too large");
			controller.enqueue(piece);
		},
	});
	const packed = new Blob([Uint8Array.from(binary, (c) => c.charCodeAt(0))]).stream();
	return new Response(
		packed.pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit),
	).blob();
}

/** Undefined if the address cannot hold the question. */
export async function toAddress(question: Question): Promise<string | undefined> {
	const address = new URLSearchParams({ q: question.text });
	if (question.file) return undefined;
	if (question.mode !== "check") address.set("mode", question.mode);
	for (const { name, capture } of question.machines) {
		if (capture && capture.data.size > MOST_CAPTURE_BYTES) return undefined;
		if (capture) address.append("capture", `${await pack(capture.data)}.${name}`);
		else address.append("machine", name);
	}
	for (const name of question.switches) address.set(name, "1");
	for (const [name, value] of Object.entries(question.settings))
		if (value) address.set(name, value);
	const text = `#${address}`;
	return text.length <= MOST_ADDRESS_BYTES ? text : undefined;
}

/** Throws if a capture in it is damaged. */
export async function fromAddress(hash: string): Promise<Question> {
	const address = new URLSearchParams(hash.slice(1));
	const machines: Machine[] = [];
	for (const [key, value] of address) {
		const [packed = "", ...name] = value.split(".");
		if (key === "machine") machines.push({ name: value.startsWith("@") ? value : `@${value}` });
		if (key === "capture") machines.push(captured(name.join("."), await unpack(packed)));
	}
	return {
		mode: MODES.find((mode) => mode === address.get("mode")) ?? "check",
		text: (address.get("q") ?? "").replace(/\r\n?/g, "\n"),
		machines,
		switches: SWITCHES.filter((name) => address.has(name)),
		settings: Object.fromEntries(SETTINGS.map((name) => [name, address.get(name) ?? ""])),
	};
}
