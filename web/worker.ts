// Runs the library away from the page's thread, so that a slow answer never holds up typing.

import type { Answer, Catalogue } from "./answer.js";
import type { Machine, Question } from "./question.js";
import load, { type Wasm } from "./wasm.js";

export type Request =
	| { type: "start" }
	| { type: "load-table" }
	| { type: "ask"; question: Question; machine?: Machine };

export type Reply =
	| { id: number; value: Catalogue | Answer | undefined }
	| { id: number; error: string }
	/** From 0 to 1, or NaN if the server does not say how large the table is. */
	| { progress: number };

let wasm: Wasm;
let chosen: string | undefined;
const mounted = new Set<string>();

function reply(message: Reply): void {
	self.postMessage(message);
}

async function download(name: string, onProgress?: (part: number) => void): Promise<Uint8Array> {
	const response = await fetch(name);
	if (!response.ok || !response.body) throw new Error(`${name}: HTTP status ${response.status}`);
	const total = Number(response.headers.get("Content-Length") ?? Number.NaN);
	let size = 0;
	const meter = new TransformStream({
		transform(piece: Uint8Array, controller) {
			size += piece.length;
			onProgress?.(Math.min(size / total, 1));
			controller.enqueue(piece);
		},
	});
	const stream = response.body.pipeThrough(meter).pipeThrough(new DecompressionStream("gzip"));
	return new Uint8Array(await new Response(stream).arrayBuffer());
}

function call(name: string, ...values: (string | number)[]): void {
	const types = values.map((value) => typeof value);
	wasm.ccall(name, null, types, values);
}

function callForJson<T>(name: string, ...values: string[]): T {
	const types = values.map(() => "string");
	return JSON.parse(wasm.ccall(name, "string", types, values));
}

async function start(): Promise<Catalogue> {
	const [wasmBinary, packed] = await Promise.all([download("wasm.bin"), download("machines.bin")]);
	const machines: Record<string, string> = JSON.parse(new TextDecoder().decode(packed));
	wasm = await load({ wasmBinary });
	for (const folder of ["/machines", "/capture", "/file"]) wasm.FS.mkdir(folder);
	for (const [name, text] of Object.entries(machines)) wasm.FS.writeFile(`/machines/${name}`, text);
	return callForJson("web_catalogue");
}

async function loadTable(): Promise<undefined> {
	const table = await download("events.bin", (progress) => reply({ progress }));
	const address = wasm._malloc(table.length);
	wasm.HEAPU8.set(table, address);
	call("web_set_table", address, table.length);
	return undefined;
}

/** The library then reads only what it needs, such as the header of a large perf.data. */
function mount(folder: string, given: string, data: Blob): string {
	const name = given.replace(/^\.*$|[/\0]/g, "_").slice(0, 100);
	if (mounted.has(folder)) wasm.FS.unmount(folder);
	wasm.FS.mount(wasm.FS.filesystems.WORKERFS, { blobs: [{ name, data }] }, folder);
	mounted.add(folder);
	return `${folder}/${name}`;
}

/** ccall() copies its strings to the stack. */
function setting(text = ""): string {
	return text.trim().slice(0, 1000);
}

function choose({ settings }: Question, machine?: Machine): void {
	const { cpuid, kernel, counters } = settings;
	const key = JSON.stringify([machine?.name, machine?.capture?.id, cpuid, kernel, counters]);
	if (key === chosen) return;
	if (!/^([1-9]\d{0,3})?$/.test(setting(counters)))
		throw new Error(`the counters must be a number from 1 up, and not '${counters}'`);
	const path = machine?.capture
		? mount("/capture", machine.name, machine.capture.data)
		: setting(machine?.name);
	call("web_set_machine", path, setting(cpuid), setting(kernel), Number(setting(counters)));
	chosen = key;
}

function ask(question: Question, machine?: Machine): Answer {
	const { mode, file, text, switches, settings } = question;
	const isOneLine = mode === "search" || mode === "metrics";
	choose(question, machine);
	wasm.FS.writeFile("/question", isOneLine ? text.replaceAll("\n", " ") : text);
	const path = file ? mount("/file", file.name, file) : "/question";
	return callForJson("web_ask", mode, path, switches.join(" "), setting(settings["perf-version"]));
}

function serve(request: Request): Promise<Catalogue | undefined> | Answer {
	if (request.type === "start") return start();
	return request.type === "load-table" ? loadTable() : ask(request.question, request.machine);
}

self.onmessage = async ({ data }: MessageEvent<{ id: number; request: Request }>) => {
	try {
		reply({ id: data.id, value: await serve(data.request) });
	} catch (error) {
		reply({ id: data.id, error: error instanceof Error ? error.message : String(error) });
	}
};
