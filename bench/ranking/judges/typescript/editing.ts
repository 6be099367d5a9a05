// Answers the requests of ../../../breaks/judge/script.go, one on each line. It runs in the corpus's root.
// Its argument is the configuration that references are found under.
import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { createInterface } from "node:readline";
import ts from "typescript";
import { editablesIn } from "./editable.ts";

type Request = { ask: "outline"; file: string } | { ask: "references"; file: string; offset: number };

let service: ts.LanguageService | undefined;

/** References are asked for only between edits, so no file ever has a second version. */
function newService(path: string): ts.LanguageService {
	const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} };
	const config = ts.getParsedCommandLineOfConfigFile(resolve(path), undefined, host);
	if (config === undefined) throw new Error(`cannot read ${path}`);
	return ts.createLanguageService({
		...ts.sys,
		useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
		getCompilationSettings: () => config.options,
		getDefaultLibFileName: ts.getDefaultLibFilePath,
		getScriptFileNames: () => config.fileNames,
		getScriptVersion: () => "1",
		getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
	});
}

function references(file: string, offset: number): { file: string; line: number }[] {
	service ??= newService(process.argv[2] ?? "tsconfig.json");
	const program = service.getProgram();
	const position = readFileSync(file).subarray(0, offset).toString().length;
	return (service.getReferencesAtPosition(resolve(file), position) ?? []).flatMap(({ fileName, textSpan }) => {
		const at = program?.getSourceFile(fileName)?.getLineAndCharacterOfPosition(textSpan.start);
		return at ? [{ file: relative(".", fileName).replaceAll("\\", "/"), line: at.line + 1 }] : [];
	});
}

for await (const line of createInterface({ input: process.stdin })) {
	const request: Request = JSON.parse(line);
	const answer =
		request.ask === "outline"
			? editablesIn(request.file, readFileSync(request.file, "utf8"))
			: references(request.file, request.offset);
	console.log(JSON.stringify(answer ?? null));
}
