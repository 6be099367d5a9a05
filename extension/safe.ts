// Small helpers for code that lives inside the harness's process, and must never throw there.

import { readFileSync, statSync, writeFileSync } from "node:fs";

/** Returns what `work` returns, or undefined if it throws. */
export function attempt<T>(work: () => T): T | undefined {
	try {
		return work();
	} catch {
		return undefined;
	}
}

/** Returns the fields of a JSON object, and no fields for anything else. */
export function fields(value: unknown): Record<string, unknown> {
	return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

/** Copies a JSON value with only the named fields, at every depth. */
export function only(value: unknown, ...names: string[]): unknown {
	if (Array.isArray(value)) return value.map((item) => only(item, ...names));
	if (typeof value !== "object" || value === null) return value;
	const kept = Object.entries(value).filter(([name]) => names.includes(name));
	return Object.fromEntries(kept.map(([name, field]) => [name, only(field, ...names)]));
}

/** Writes a line synchronously, because a stream reports a closed pipe later, as a fatal event. */
export function print(stream: "stdout" | "stderr", line: string): void {
	attempt(() => writeFileSync(stream === "stdout" ? 1 : 2, `${line}\n`));
}

/** Reads a regular file, or nothing. A secret manager may serve .env as a named pipe, which would block. */
export function readText(file: string): string {
	const isFile = attempt(() => statSync(file, { throwIfNoEntry: false })?.isFile());
	return (isFile && attempt(() => readFileSync(file, "utf8"))) || "";
}

/** Reports whether this is the process's first sight of `key`. A harness may load this module once per subagent. */
export function isFirst(key: string): boolean {
	const shared = globalThis as { [seen: symbol]: Set<string> | undefined };
	const slot = Symbol.for("graphside.seen");
	const seen = shared[slot] ?? new Set();
	shared[slot] = seen;
	const first = !seen.has(key);
	seen.add(key);
	return first;
}
