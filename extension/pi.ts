// The Pi extension: graph context under searches and reads.

import { fields, only } from "./safe.ts";
import { augment, type ExtensionAPI } from "./session.ts";

export default function graphside(api: ExtensionAPI): void {
	augment(api, {
		host: "pi",
		tools: ["grep", "find", "read", "bash", "powershell"],
		editTools: {
			edit: ({ input }) => ({ input: only(input, "path") }),
			write: ({ input }) => ({ input: only(input, "path") }),
		},
		resets: ["session_compact", "session_tree"],
		isScripted: (event) => event.parentToolCallId !== undefined,
		exitCode: (event) => fields(event.structuredContent).exit_code,
	});
}
