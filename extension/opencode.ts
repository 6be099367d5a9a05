// The plugins for OpenCode and for Kilo, which is built on it. Both call every
// export as a plugin, so the file that `augment install` writes exports one of the two.

import { ask, mayHoldResult } from "./hook.ts";
import { fields, isFirst, only, print } from "./safe.ts";

interface PluginInput {
	directory: string;
	client: { tui: { showToast(toast: { body: { message: string; variant: "warning" } }): Promise<unknown> } };
}

interface ToolCall {
	tool: string;
	sessionID: string;
	args?: unknown;
}

interface ToolResult {
	output?: unknown;
	metadata?: unknown;
}

interface Hooks {
	event(input: { event: { type: string; properties?: unknown } }): Promise<void>;
	"tool.execute.after"(input: ToolCall, output: ToolResult): Promise<void>;
}

const tools = ["grep", "glob", "read", "bash"];
/** `augment status` looks for this name to tell an older install. */
const editTools = ["edit", "write", "apply_patch"];
const sessionEvents = ["session.created", "session.compacted"];

/** Keeps the metadata that is not a copy of the output. */
function slim(metadata: unknown): Record<string, unknown> {
	const { output: _output, preview: _preview, loaded: _loaded, display, ...rest } = fields(metadata);
	const { text: _text, entries: _entries, ...shown } = fields(display);
	return display === undefined ? rest : { ...rest, display: shown };
}

/** Returns what the sidecar reads of a call, or undefined if it has no use for the call. */
function report(input: ToolCall, result: ToolResult): object | undefined {
	if (editTools.includes(input.tool)) {
		const metadata = only(result.metadata, "filepath", "filediff", "file", "files", "filePath", "movePath");
		return { input: only(input, "tool", "sessionID"), output: { metadata } };
	}
	if (!tools.includes(input.tool)) return undefined;
	const metadata = slim(result.metadata);
	// Of another failure, all that matters is which files the command changed.
	if (input.tool === "bash" && !mayHoldResult(metadata.exit)) return { input };
	return { input, output: { output: result.output, metadata } };
}

/** A throw from a hook would replace the tool's result. */
function harmless<Args extends unknown[]>(hook: (...args: Args) => Promise<void>): (...args: Args) => Promise<void> {
	return (...args) => hook(...args).catch(() => {});
}

async function plugin(host: "opencode" | "kilo", { client, directory }: PluginInput): Promise<Hooks> {
	async function tell(message: string): Promise<void> {
		// `opencode run` has no screen for a toast.
		if (process.argv.includes("run")) print("stderr", message);
		else await client.tui.showToast({ body: { message, variant: "warning" } });
	}

	async function send(payload: object): Promise<string | undefined> {
		const { text, notice } = await ask(host, { ...payload, directory });
		if (notice && isFirst(notice)) void harmless(tell)(notice);
		return text;
	}

	return {
		event: harmless(async ({ event }) => {
			if (!sessionEvents.includes(event.type)) return;
			const { sessionID } = fields(event.properties);
			await send({ hook: "event", event: { type: event.type, properties: { sessionID } } });
		}),

		"tool.execute.after": harmless(async (input, result) => {
			const call = report(input, result);
			if (!call || typeof result.output !== "string") return;
			const text = await send({ hook: "tool.execute.after", ...call });
			if (text) result.output += `\n\n${text}`;
		}),
	};
}

export const graphside = (input: PluginInput): Promise<Hooks> => plugin("opencode", input);
export const kilo = (input: PluginInput): Promise<Hooks> => plugin("kilo", input);
