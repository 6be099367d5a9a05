// Finds and runs graphside's binaries. This code lives inside the harness's own
// process, so nothing here throws, rejects or outlives its time limit.

import { spawn } from "node:child_process";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt, fields, readText } from "./safe.ts";
import { deadlineMs, environment } from "./settings.ts";

type Binary = "augment" | "augment-hook";

/** What augment-hook answered: `text` is for the model, `notice` for the user alone. */
export interface Reply {
	text?: string;
	notice?: string;
}

/** How a run ended. `failure` is set when there is no exit status, and says why. */
interface Outcome {
	stdout: string;
	stderr: string;
	status?: number;
	failure?: string;
}

const maxOutput = 1 << 20;

/** The hook keeps its own deadline. This much later it is taken to be wedged. */
const graceMs = 1000;

/** A deadline is at most a minute, and OMP reports a handler that takes 30 s as an error. */
const longestWaitMs = { omp: 29_000, pi: 61_000, opencode: 61_000, kilo: 61_000 };

function recorded(binary: Binary): unknown {
	const file = fileURLToPath(new URL("installed.json", import.meta.url));
	const record = fields(JSON.parse(readText(file).trim() || "{}"));
	return record.version === 1 ? record[binary === "augment" ? "augment" : "hook"] : undefined;
}

function isUsable(path: unknown): path is string {
	return typeof path === "string" && isAbsolute(path) && attempt(() => isExecutable(path)) === true;
}

function isExecutable(path: string): boolean {
	if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
	accessSync(path, constants.X_OK);
	return true;
}

function within(dir: string, path: string): boolean {
	return join(path, sep).startsWith(join(dir, sep));
}

/** Whether a repository fills this entry of PATH, by the rule that the Go programs use. */
function fromRepository(dir: string, home: string): boolean {
	let root = attempt(() => process.cwd()) ?? sep;
	for (; root !== dirname(root) && !within(root, home); root = dirname(root)) {
		if (within(root, dir) && existsSync(join(root, ".git"))) return true;
	}
	return dir.includes("node_modules");
}

/**
 * Returns the recorded path of a binary, or else its place on PATH, in
 * ~/.local/bin or in ~/go/bin. A relative entry would resolve inside the
 * repository, so it is passed over too.
 */
export function locate(binary: Binary): string | undefined {
	const installed = attempt(() => recorded(binary));
	if (isUsable(installed)) return installed;
	const home = attempt(homedir) ?? "";
	const file = process.platform === "win32" ? `${binary}.exe` : binary;
	const onPath = (process.env.PATH ?? "").split(delimiter).filter((dir) => !fromRepository(dir, home));
	const dirs = [...onPath, join(home, ".local", "bin"), join(home, "go", "bin")];
	return dirs.map((dir) => join(dir, file)).find(isUsable);
}

/** Tells the user what to do about a binary that `locate` did not find. */
export function missing(binary: Binary): string {
	return (
		`graphside: ${binary} is not on PATH, in ~/.local/bin or in ~/go/bin, so the code graph is off. ` +
		"Run `go install ./cmd/augment ./cmd/augment-hook ./cmd/augment-ts` in a checkout of graphside, " +
		"or copy the three programs of a release archive into one of those places."
	);
}

/** Runs a program to its end or to the time limit. The promise never rejects. */
export function run(
	path: string,
	args: string[],
	options: { limitMs: number; input?: string; cwd?: string },
): Promise<Outcome> {
	return new Promise<Outcome>((resolve) => {
		const child = spawn(path, args, { cwd: options.cwd, env: environment(), windowsHide: true });
		const output = { stdout: "", stderr: "" };
		const timer = setTimeout(() => abandon(`no answer within ${options.limitMs / 1000} s`), options.limitMs);

		function abandon(failure: string): void {
			clearTimeout(timer);
			resolve({ ...output, failure });
			attempt(() => child.kill("SIGKILL"));
			// A descendant may still hold the pipes, and they would keep the harness alive.
			for (const stream of [child.stdin, child.stdout, child.stderr]) attempt(() => stream.destroy());
			attempt(() => child.unref());
		}

		child.on("error", (error) => abandon(error.message));
		child.on("close", (status, signal) => {
			clearTimeout(timer);
			resolve(status === null ? { ...output, failure: `ended by ${signal}` } : { ...output, status });
		});
		for (const name of ["stdout", "stderr"] as const) {
			child[name].on("error", (error) => abandon(error.message));
			child[name].setEncoding("utf8").on("data", (chunk: string) => {
				output[name] += chunk;
				if (output[name].length > maxOutput) abandon("too much output");
			});
		}
		// A program may exit before it has read its input. That is its right.
		child.stdin.on("error", () => {});
		child.stdin.end(options.input);
	}).catch((error: unknown) => ({ stdout: "", stderr: "", failure: String(error) }));
}

/** Sends one event through augment-hook. Any fault is an empty reply. */
export async function ask(host: keyof typeof longestWaitMs, payload: unknown): Promise<Reply> {
	try {
		const env = environment();
		if (env.AUGMENT_MODE?.toLowerCase() === "off") return {};
		const hook = locate("augment-hook");
		if (!hook) return { notice: missing("augment-hook") };
		const limitMs = Math.min(deadlineMs(env) + graceMs, longestWaitMs[host]);
		const outcome = await run(hook, [host], { input: JSON.stringify(payload), limitMs });
		if (outcome.status !== 0 || outcome.stdout === "") return {};
		const { text, notice } = fields(JSON.parse(outcome.stdout));
		return {
			...(typeof text === "string" && text !== "" && { text }),
			...(typeof notice === "string" && notice !== "" && { notice }),
		};
	} catch {
		return {};
	}
}

/** Whether a command with this exit status may have searched: 1 is no match, and 2 and xargs' 123 can come with hits. */
export function mayHoldResult(status: unknown): boolean {
	return status === 0 || status === 1 || status === 2 || status === 123;
}
