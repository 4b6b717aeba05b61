// The library, as the page's thread calls it.

import type { Answer, Catalogue } from "./answer.js";
import type { Machine, Question } from "./question.js";
import type { Reply, Request } from "./worker.js";

export class Library {
	private readonly worker = new Worker("worker.js", { type: "module" });
	private readonly waiting = new Map<number, (reply: Reply) => void>();
	private requests = 0;
	private onProgress?: (part: number) => void;

	constructor() {
		this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
			if ("progress" in data) this.onProgress?.(data.progress);
			else this.waiting.get(data.id)?.(data);
		};
		this.worker.onerror = () => {
			for (const [id, settle] of this.waiting) settle({ id, error: "worker.js does not run" });
		};
	}

	private send<T>(request: Request): Promise<T> {
		const id = ++this.requests;
		this.worker.postMessage({ id, request });
		return new Promise((resolve, reject) => {
			this.waiting.set(id, (reply) => {
				this.waiting.delete(id);
				if ("error" in reply) reject(new Error(reply.error));
				if ("value" in reply) resolve(reply.value as T);
			});
		});
	}

	start(): Promise<Catalogue> {
		return this.send({ type: "start" });
	}

	loadTable(onProgress?: (part: number) => void): Promise<void> {
		this.onProgress = onProgress;
		return this.send({ type: "load-table" });
	}

	async ask(question: Question, machine?: Machine): Promise<Answer> {
		try {
			return await this.send({ type: "ask", question, machine });
		} catch (error) {
			return { kind: question.mode, failure: (error as Error).message };
		}
	}
}
