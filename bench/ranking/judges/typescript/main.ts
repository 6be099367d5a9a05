// Prints what tsc says of a corpus, as the JSON that ../../truth.go describes.
// It runs in the corpus's root, and reads the paths of the files to judge from stdin, one on each line.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { type Definition, definitionsIn, lineOf, type Place, pathOf } from "./definitions.ts";
import { programs } from "./programs.ts";
import { targetsOf } from "./targets.ts";
import { isCalled, usesIn } from "./uses.ts";

interface Reference {
	file: string;
	line: number;
	call: boolean;
	from: Place;
	to: Place;
}

const files = readFileSync(0, "utf8").split("\n").filter(Boolean);
const judged = new Set(files);
const definitions: Definition[] = [];
const references: Reference[] = [];
const unknown: Place[] = [];

const placeOf = ({ file, line, name }: Place): Place => ({ file, line, name });

function judge(checker: ts.TypeChecker, source: ts.SourceFile): void {
	const file = pathOf(source);
	const defined = definitionsIn(source);
	definitions.push(...new Set(defined.values()));
	for (const use of usesIn(source)) {
		const line = lineOf(use);
		const targets = targetsOf(checker, use);
		if (targets === undefined) unknown.push({ file, line, name: use.text });
		const holder = ts.findAncestor(use, (node) => defined.get(node)?.field === false);
		const from = placeOf((holder && defined.get(holder)) ?? { file, line: 0, name: "" });
		// The left side of `a.f = function` declares f, unless f is declared elsewhere.
		const declared = ts.isBinaryExpression(use.parent.parent) && use.parent.parent.left === use.parent;
		const itself = declared ? defined.get(use.parent.parent) : undefined;
		for (const to of targets ?? []) {
			if (judged.has(to.file) && to !== itself) {
				references.push({ file, line, call: isCalled(use), from, to: placeOf(to) });
			}
		}
	}
}

for (const { program, own } of programs(files.map((file) => resolve(file)))) {
	const checker = program.getTypeChecker();
	for (const file of own) {
		const source = program.getSourceFile(file);
		if (source === undefined) throw new Error(`the compiler did not read ${file}`);
		judge(checker, source);
	}
}
process.stdout.write(JSON.stringify({ files, definitions, references, unknown }));
