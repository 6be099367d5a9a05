// The OMP plugin's `augment` feature: graph context under searches and reads.

import { fields, only } from "./safe.ts";
import { augment, type ExtensionAPI } from "./session.ts";

/** The actions of the lsp tool that may change files. */
const refactorings: unknown[] = ["rename", "rename_file", "code_actions"];

/** A write to xd://resolve applies what ast_edit has staged, and lists the files below these fields. */
const resolution = ["xdev", "tool", "inner", "sourceResultDetails", "applied", "files"];

export default function graphsideAugment(api: ExtensionAPI): void {
	augment(api, {
		host: "omp",
		tools: ["grep", "glob", "read", "bash"],
		editTools: {
			edit: ({ details }) => ({ details: only(details, "path", "sourcePath", "perFileResults") }),
			write: ({ details }) => ({ details: only(details, "resolvedPath", ...resolution) }),
			lsp: ({ details, content = [] }) =>
				refactorings.includes(fields(details).action) ? { content: content.slice(0, 1) } : undefined,
		},
		resets: ["session_switch", "session_compact", "session_branch", "session_tree"],
		isScripted: (event) => /^(js|prelude)-/.test(event.toolCallId ?? ""),
		exitCode: (event) => fields(event.details).exitCode,
	});
}
