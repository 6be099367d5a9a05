// Augmentation for OMP and Pi, whose extension APIs have one ancestor.

import { ask, mayHoldResult, type Reply } from "./hook.ts";
import { attempt, fields, isFirst, print } from "./safe.ts";

/** The part of a handler's context that graphside uses. */
export interface Context {
	cwd: string;
	mode?: string;
	hasUI: boolean;
	ui: { notify(message: string, level: "info" | "warning" | "error"): void };
	sessionManager: { getSessionId(): string };
}

interface Part {
	type: string;
	text?: string;
}

/** A session event, or with the optional fields a `tool_result`. */
export interface HostEvent {
	type: string;
	reason?: string;
	toolName?: string;
	toolCallId?: string;
	parentToolCallId?: string;
	input?: unknown;
	content?: Part[];
	details?: unknown;
	structuredContent?: unknown;
	isError?: boolean;
}

type Amended = Pick<HostEvent, "content" | "structuredContent" | "isError">;

export interface ExtensionAPI {
	on(event: string, handler: (event: HostEvent, ctx: Context) => Promise<Amended | undefined>): void;
	logger?: { info(message: string, context: object): void };
}

/** What differs between the two harnesses. */
export interface Dialect {
	host: "omp" | "pi";
	tools: string[];
	/**
	 * For each tool that edits, the parts of a call that name its files, without their texts.
	 * `augment status` looks for this field's name to tell an older install.
	 */
	editTools: Record<string, (event: HostEvent) => Partial<HostEvent> | undefined>;
	/** Events after which the model may no longer see earlier blocks. */
	resets: string[];
	/** Whether a script made the call. It would take a block for the tool's data. */
	isScripted(event: HostEvent): boolean;
	exitCode(event: HostEvent): unknown;
}

/** Details that only repeat the content, for display. */
const bulky = new Set(["displayContent", "fileMatches", "truncation", "summary"]);

/** Keeps what the sidecar reads. Parts after the first are images, or other extensions' additions. */
function slim({ type, toolName, input, isError, content, details }: HostEvent): object {
	return {
		type,
		toolName,
		input,
		isError,
		content: [{ type: "text", text: content?.[0]?.text }],
		details: Object.fromEntries(Object.entries(fields(details)).filter(([name]) => !bulky.has(name))),
	};
}

function isShell(tool: string | undefined): boolean {
	return tool === "bash" || tool === "powershell";
}

function matters(event: HostEvent, dialect: Dialect): boolean {
	if (!dialect.tools.includes(event.toolName ?? "") || dialect.isScripted(event)) return false;
	return !event.isError || (isShell(event.toolName) && mayHoldResult(dialect.exitCode(event)));
}

/**
 * Returns what the sidecar reads of a call that may have changed files, even a script's, and
 * undefined for any other. A shell command may have done so before it failed.
 */
function slimEdit(event: HostEvent, dialect: Dialect): object | undefined {
	const { type, toolName = "", toolCallId, parentToolCallId, isError, input } = event;
	const call = { type, toolName, ...(dialect.isScripted(event) && { toolCallId, parentToolCallId }) };
	if (isShell(toolName)) return { ...call, input, isError };
	const parts = !isError && Object.hasOwn(dialect.editTools, toolName) && dialect.editTools[toolName]?.(event);
	return parts ? { ...call, ...parts } : undefined;
}

const screenSlot = Symbol.for("graphside.screen");

/** Shows a notice once. A subagent has no UI, and borrows its parent's: stderr would tear the screen. */
function tell(ctx: Context, notice: string | undefined): void {
	const shared = globalThis as { [screen: symbol]: Context["ui"] | undefined };
	if (ctx.hasUI) shared[screenSlot] = ctx.ui;
	if (!notice || !isFirst(notice)) return;
	const screen = shared[screenSlot];
	if (screen) screen.notify(notice, "warning");
	else print("stderr", notice);
}

/** Registers the handlers. It never takes `tool_call`, where a fault would refuse the call. */
export function augment(api: ExtensionAPI, dialect: Dialect): void {
	function on(type: string, handler: (event: HostEvent, ctx: Context) => Promise<Amended | undefined>): void {
		api.on(type, (event, ctx) => handler(event, ctx).catch(() => undefined));
	}

	async function send(event: object, ctx: Context): Promise<Reply> {
		const reply = await ask(dialect.host, {
			event,
			ctx: { cwd: ctx.cwd, sessionId: ctx.sessionManager.getSessionId() },
		});
		attempt(() => tell(ctx, reply.notice));
		return reply;
	}

	on("session_start", async ({ type, reason }, ctx) => {
		const started = performance.now();
		const { notice } = await send({ type, reason }, ctx);
		const ms = Math.round(performance.now() - started);
		if (isFirst("warmed")) api.logger?.info("graphside: warm-up", { ms, outcome: notice ?? "no problem reported" });
		return undefined;
	});

	for (const name of dialect.resets) {
		on(name, async ({ type, reason }, ctx) => {
			await send({ type, reason }, ctx);
			return undefined;
		});
	}

	on("tool_result", async (event, ctx) => {
		const slimmed = matters(event, dialect) ? slim(event) : slimEdit(event, dialect);
		if (!event.content || !slimmed) return undefined;
		const { text } = await send(slimmed, ctx);
		if (!text || dialect.isScripted(event)) return undefined;
		// Left out, Pi would drop the structured result and OMP would clear the error flag.
		return {
			...(event.structuredContent !== undefined && { structuredContent: event.structuredContent }),
			isError: event.isError === true,
			content: [...event.content, { type: "text", text }],
		};
	});
}
