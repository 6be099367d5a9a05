// Puts each file under the configuration that an editor would open it with.
import { dirname, join, resolve } from "node:path";
import ts from "typescript";

const defaults: ts.CompilerOptions = {
	target: ts.ScriptTarget.ESNext,
	module: ts.ModuleKind.Preserve,
	moduleResolution: ts.ModuleResolutionKind.Bundler,
	jsx: ts.JsxEmit.Preserve,
	allowJs: true,
	allowImportingTsExtensions: true,
	strict: true,
	noEmit: true,
};

interface Config extends ts.ParsedCommandLine {
	included: Set<string>;
}

const configs = new Map<string, Config | undefined>();

function readConfig(path: string): Config | undefined {
	if (!configs.has(path)) {
		const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} };
		const parsed = ts.getParsedCommandLineOfConfigFile(path, undefined, host);
		configs.set(path, parsed && { ...parsed, included: new Set(parsed.fileNames.map((name) => resolve(name))) });
	}
	return configs.get(path);
}

/** Returns the configuration at path if it includes the file, or else the first of its references that does. */
function including(file: string, path: string, seen: Set<string>): Config | undefined {
	if (seen.has(path)) return undefined;
	seen.add(path);
	const config = readConfig(path);
	if (config === undefined || config.included.has(file)) return config;
	for (const reference of config.projectReferences ?? []) {
		const found = including(file, resolve(ts.resolveProjectReferencePath(reference)), seen);
		if (found !== undefined) return found;
	}
	return undefined;
}

function nearestConfig(file: string): Config | undefined {
	const seen = new Set<string>();
	for (let dir = dirname(file); ; dir = dirname(dir)) {
		const found =
			including(file, join(dir, "tsconfig.json"), seen) ?? including(file, join(dir, "jsconfig.json"), seen);
		if (found !== undefined || dir === process.cwd()) return found;
	}
}

/** Yields one program at a time, so that only one is in memory, with the files that it answers for. */
export function* programs(files: string[]): Generator<{ program: ts.Program; own: string[] }> {
	const owned = new Map<Config | undefined, string[]>();
	for (const file of files) {
		const config = nearestConfig(file);
		const own = owned.get(config) ?? [];
		own.push(file);
		owned.set(config, own);
	}
	for (const [config, own] of owned) {
		const options = config?.options ?? defaults;
		// As in an editor, a referenced project is read from its source, and need not be built.
		const host = { ...ts.createCompilerHost(options, true), useSourceOfProjectReferenceRedirect: () => true };
		const projectReferences = config?.projectReferences ?? [];
		yield { program: ts.createProgram({ rootNames: config?.fileNames ?? own, options, projectReferences, host }), own };
	}
}
