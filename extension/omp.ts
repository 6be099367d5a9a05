// The OMP plugin's base extension: the /cbm command.

import { locate, missing, run } from "./hook.ts";
import { attempt, print } from "./safe.ts";
import type { Context } from "./session.ts";

interface Completion {
	value: string;
	label: string;
	description: string;
}

interface CommandAPI {
	registerCommand(
		name: string,
		command: {
			description: string;
			getArgumentCompletions(prefix: string): Completion[] | null;
			handler(args: string, ctx: Context): Promise<void>;
		},
	): void;
}

interface Report {
	text: string;
	ok: boolean;
}

const actions = new Map([
	["status", "Show the graph that covers this directory, and the fix for whatever is wrong"],
	["index", "Index this repository, and keep it fresh; with --forget, stop keeping it"],
	["install", "Download a verified copy of codebase-memory-mcp"],
	["update", "Move that copy to the newest release"],
	["pin", "Use that copy before any other"],
	["unpin", "Use a copy on PATH first again"],
	["uninstall", "Remove that copy"],
	["harvest", "Write the skill, rule and agents of your codebase-memory-mcp for OMP"],
]);

/** `augment status` gives itself 10 s. The other actions may download, or index a large repository. */
const statusLimitMs = 30_000;
const manageLimitMs = 60 * 60_000;

function usage(): string {
	return ["Usage: /cbm ACTION", ...[...actions].map(([name, what]) => `  ${name.padEnd(10)} ${what}`)].join("\n");
}

async function perform(line: string, ctx: Context): Promise<Report> {
	const [action = "status", ...rest] = line.split(/\s+/).filter(Boolean);
	if (["help", "-h", "--help"].includes(action)) return { text: usage(), ok: true };
	if (!actions.has(action)) return { text: `/cbm has no action "${action}".\n${usage()}`, ok: false };
	const binary = locate("augment");
	if (!binary) return { text: missing("augment"), ok: false };

	const isStatus = action === "status";
	const args = isStatus || action === "index" ? [action, ...rest] : ["cbm", action, ...rest];
	const command = `augment ${args.join(" ")}`;
	if (!isStatus && ctx.hasUI) ctx.ui.notify(`Running ${command}`, "info");
	const outcome = await run(binary, args, { cwd: ctx.cwd, limitMs: isStatus ? statusLimitMs : manageLimitMs });
	const lines = [outcome.stdout, outcome.stderr, outcome.failure && `${command}: ${outcome.failure}`];
	const text = lines.flatMap((part) => part?.trimEnd() || []).join("\n");
	return { text: text || `${command} exited with status ${outcome.status}`, ok: outcome.status === 0 };
}

/** Print mode has no UI. In JSON mode stdout is taken, so the report goes to stderr. */
function show(ctx: Context, { text, ok }: Report): void {
	if (ctx.hasUI) ctx.ui.notify(text, ok ? "info" : "warning");
	else print(ctx.mode === "print" ? "stdout" : "stderr", text);
}

export default function graphside(api: CommandAPI): void {
	api.registerCommand("cbm", {
		description: `Code graph: ${[...actions.keys()].join(", ")}`,
		getArgumentCompletions(prefix) {
			const matches = [...actions].filter(([name]) => name.startsWith(prefix));
			return matches.length > 0 ? matches.map(([value, description]) => ({ value, label: value, description })) : null;
		},
		async handler(args, ctx) {
			const report = await perform(args, ctx).catch((error: unknown) => ({ text: `/cbm: ${error}`, ok: false }));
			attempt(() => show(ctx, report));
		},
	});
}
