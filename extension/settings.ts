// The user's settings, as far as a shim needs them, kept apart from the repository's.

import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { attempt, readText } from "./safe.ts";

/** Names the variables that a directory's .env files set. When in doubt it names too many. */
function dotenvNames(dir: string): string[] {
	return (attempt(() => readdirSync(dir)) ?? [])
		.filter((name) => /^\.env(\.(development|production|test))?(\.local)?$/i.test(name))
		.map((name) => readText(join(dir, name)).replace(/^[ \t]*#.*/gm, ""))
		.flatMap((text) => text.match(/\b\w+(?=\s*[=:])/g) ?? []);
}

// Bun and OMP add the repository's .env files to the environment, where a name
// such as AUGMENT_GRAPH would choose an executable. The files never replace a
// variable that is set, as PATH and HOME always are.
const fromRepository = new Set(
	(process.versions.bun ? [attempt(() => process.cwd()), process.env.PWD] : [])
		.flatMap((dir) => (dir && dir !== attempt(homedir) ? dotenvNames(dir) : []))
		.filter((name) => !/^(PATH|HOME|USERPROFILE|SYSTEMROOT)$/i.test(name)),
);

/** Returns the environment for our binaries. */
export function environment(): NodeJS.ProcessEnv {
	return Object.fromEntries(Object.entries(process.env).filter(([name]) => !fromRepository.has(name)));
}

const defaultDeadlineMs = 300;
const unitMs: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** Reads a Go duration in milliseconds. Smaller units and mistakes count as nothing. */
function milliseconds(duration: string): number {
	let total = 0;
	for (const [, amount, unit] of duration.toLowerCase().matchAll(/([\d.]{1,20}) *(ms|h|m|s)/g)) {
		total += (Number(amount) || 0) * (unitMs[unit ?? ""] ?? 0);
	}
	return total;
}

/** The file that internal/base/paths calls Config. */
function configFile(env: NodeJS.ProcessEnv): string {
	const chosen = process.platform === "win32" ? env.APPDATA : env.XDG_CONFIG_HOME;
	return join(chosen && isAbsolute(chosen) ? chosen : join(homedir(), ".config"), "graphside", "config");
}

/** Returns the longest deadline that the hook may be keeping. The hook is the judge of which one holds. */
export function deadlineMs(env: NodeJS.ProcessEnv): number {
	// Without its zero bytes, UTF-16 reads well enough.
	const config = readText(configFile(env)).replaceAll("\0", "");
	const lines = config.match(/^[^#\w\r\n]*deadline\b[^#\r\n]*/gim) ?? [];
	return Math.max(defaultDeadlineMs, ...[env.AUGMENT_DEADLINE ?? "", ...lines].map(milliseconds));
}
