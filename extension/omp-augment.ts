// The OMP plugin's `augment` feature: graph context under searches and reads.

import { fields } from "./safe.ts";
import { augment, type ExtensionAPI } from "./session.ts";

export default function graphsideAugment(api: ExtensionAPI): void {
	augment(api, {
		host: "omp",
		tools: ["grep", "glob", "read", "bash"],
		resets: ["session_switch", "session_compact", "session_branch", "session_tree"],
		isScripted: (event) => /^(js|prelude)-/.test(event.toolCallId ?? ""),
		exitCode: (event) => fields(event.details).exitCode,
	});
}
