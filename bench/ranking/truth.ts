// Prints, as JSON, every reference that the TypeScript compiler finds among the files below a directory.
import { readdirSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { type Node, ScriptTarget, type SourceFile, SyntaxKind } from "typescript/ast";
import { API, JsxEmit, ModuleKind, ModuleResolutionKind, SymbolFlags, type Symbol as TsSymbol } from "typescript/sync";

interface Place {
	file: string;
	line: number;
	name: string;
}

interface Reference {
	/** Names the referring definition. */
	from: string;
	file: string;
	line: number;
	call: boolean;
	to: Place;
}

type Parts = Partial<Record<"name" | "expression" | "initializer" | "propertyName", Node>>;

const definitions = new Set([
	SyntaxKind.FunctionDeclaration,
	SyntaxKind.MethodDeclaration,
	SyntaxKind.Constructor,
	SyntaxKind.GetAccessor,
	SyntaxKind.SetAccessor,
	SyntaxKind.ClassDeclaration,
	SyntaxKind.InterfaceDeclaration,
	SyntaxKind.TypeAliasDeclaration,
	SyntaxKind.EnumDeclaration,
]);
const holders = new Set([
	SyntaxKind.VariableDeclaration,
	SyntaxKind.PropertyDeclaration,
	SyntaxKind.PropertyAssignment,
]);
const functions = new Set([SyntaxKind.ArrowFunction, SyntaxKind.FunctionExpression]);
const passing = new Set([SyntaxKind.ImportDeclaration, SyntaxKind.ExportDeclaration]);

const parts = (node: Node): Parts => node as Parts;

/** A definition is a declaration, a top-level variable, or a named holder of a function. */
function isDefinition(node: Node): boolean {
	if (!holders.has(node.kind)) return definitions.has(node.kind);
	const value = parts(node).initializer;
	const topLevel =
		node.kind === SyntaxKind.VariableDeclaration && node.parent.parent.parent.kind === SyntaxKind.SourceFile;
	return topLevel || (value !== undefined && functions.has(value.kind));
}

function isCalled(name: Node): boolean {
	let callee = name;
	if (callee.parent.kind === SyntaxKind.PropertyAccessExpression && parts(callee.parent).name === callee) {
		callee = callee.parent;
	}
	while (callee.parent.kind === SyntaxKind.NonNullExpression) callee = callee.parent;
	const call = callee.parent;
	return (
		(call.kind === SyntaxKind.CallExpression || call.kind === SyntaxKind.NewExpression) &&
		parts(call).expression === callee
	);
}

/** Says that a name declares something, and so refers to nothing. */
function declares(name: Node): boolean {
	const { kind } = name.parent;
	const uses = kind === SyntaxKind.PropertyAccessExpression || kind === SyntaxKind.ShorthandPropertyAssignment;
	return !uses && parts(name.parent).name === name;
}

const root = resolve(process.argv[2] ?? ".");
const files = readdirSync(root, { recursive: true, encoding: "utf8" })
	.filter((file) => /\.[cm]?tsx?$/.test(file) && !file.split(sep).includes("node_modules"))
	.sort();
const api = new API({ cwd: root });
const program = api.createProgram(
	files.map((file) => join(root, file)),
	{
		target: ScriptTarget.ESNext,
		module: ModuleKind.Preserve,
		moduleResolution: ModuleResolutionKind.Bundler,
		jsx: JsxEmit.Preserve,
		strict: true,
		allowImportingTsExtensions: true,
		noEmit: true,
	},
);
const { checker } = program.getProject();

const slashed = (file: string): string => relative(root, file).split(sep).join("/");
const lineOf = (source: SourceFile, node: Node): number =>
	source.getLineAndCharacterOfPosition(node.getStart(source)).line + 1;

const known = new Map<TsSymbol, Place[]>();

/** Returns where a symbol is declared in the corpus: in several places if it is overloaded or of a union. */
function placesOf(symbol: TsSymbol): Place[] {
	let places = known.get(symbol);
	if (places !== undefined) return places;
	places = [];
	known.set(symbol, places);
	const target = symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
	for (const handle of target.declarations) {
		if (
			handle.kind === SyntaxKind.Parameter ||
			!handle.path.toLowerCase().startsWith(root.toLowerCase().split(sep).join("/"))
		)
			continue;
		const declaration = handle.resolve();
		const name = declaration && parts(declaration).name;
		if (declaration === undefined || name === undefined) continue;
		const source = declaration.getSourceFile();
		const value = isImported(declaration) ? checker.getTypeAtLocation(name).getSymbol() : undefined;
		if (value !== undefined) places.push(...placesOf(value));
		else places.push({ file: slashed(source.fileName), line: lineOf(source, name), name: name.getText(source) });
	}
	return places;
}

/** Recognises a name in `const { a } = await import("m")`, which stands for the module's own. */
function isImported(declaration: Node): boolean {
	if (declaration.kind !== SyntaxKind.BindingElement) return false;
	const value = parts(declaration.parent.parent).initializer;
	return value !== undefined && /^await import\(/.test(value.getText(value.getSourceFile()));
}

const references: Reference[] = [];
for (const file of files) {
	const source = program.getSourceFile(join(root, file));
	if (source === undefined) throw new Error(`the compiler did not read ${file}`);
	const found: { name: Node; from: string }[] = [];
	const visit = (node: Node, from: string): void => {
		if (passing.has(node.kind)) return;
		if (node.kind === SyntaxKind.Identifier || node.kind === SyntaxKind.PrivateIdentifier) {
			if (!declares(node)) found.push({ name: node, from });
			return;
		}
		const inner = isDefinition(node) ? `${lineOf(source, parts(node).name ?? node)}:${node.pos}` : from;
		node.forEachChild((child) => visit(child, inner));
	};
	visit(source, "0:top");

	const symbols = checker.getSymbolAtLocation(found.map(({ name }) => name));
	found.forEach(({ name, from }, i) => {
		const shorthand = name.parent.kind === SyntaxKind.ShorthandPropertyAssignment;
		const symbol = shorthand ? checker.getShorthandAssignmentValueSymbol(name.parent) : symbols[i];
		const here = slashed(source.fileName);
		for (const to of symbol === undefined ? [] : placesOf(symbol)) {
			if (to.file === here && from.startsWith(`${to.line}:`)) continue; // to itself
			references.push({ from: `${here}:${from}`, file: here, line: lineOf(source, name), call: isCalled(name), to });
		}
	});
}
api.close();
process.stdout.write(JSON.stringify({ files: files.map((file) => slashed(join(root, file))), references }));
