// What the page uses of the module that emscripten writes.

export interface Wasm {
	HEAPU8: Uint8Array;
	FS: {
		filesystems: { WORKERFS: unknown };
		mkdir(path: string): void;
		writeFile(path: string, data: string): void;
		mount(type: unknown, options: { blobs: { name: string; data: Blob }[] }, path: string): void;
		unmount(path: string): void;
	};
	_malloc(size: number): number;
	ccall(name: string, returns: "string" | null, types: string[], values: unknown[]): string;
}

export default function load(options: { wasmBinary: Uint8Array }): Promise<Wasm>;

// Debian 12's TypeScript is older than these. With skipLibCheck, a newer one takes its own.
declare global {
	const CompressionStream: new (format: "gzip") => TransformStream<Uint8Array, Uint8Array>;
	const DecompressionStream: typeof CompressionStream;
}
