// Says which declarations are definitions, from the syntax alone.
import { relative, sep } from "node:path";
import ts from "typescript";
import {
	holdsImport,
	innermost,
	isAssignment,
	isDottedName,
	isExports,
	isFunctionValue,
	isImportValue,
	wrappers,
} from "./syntax.ts";

export interface Place {
	file: string;
	line: number;
	name: string;
}

export interface Definition extends Place {
	/** The line of the name in each declaration, such as each overload. */
	lines: number[];
	field: boolean;
}

export const pathOf = (source: ts.SourceFile): string => relative(".", source.fileName).split(sep).join("/");

export const lineOf = (node: ts.Node): number =>
	node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;

const isModuleLevel = (statement: ts.Node): boolean =>
	ts.isSourceFile(statement.parent) || ts.isModuleBlock(statement.parent);

function isModuleVariable(node: ts.Node): boolean {
	const root = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
	return (
		ts.isVariableDeclaration(root) && ts.isVariableStatement(root.parent.parent) && isModuleLevel(root.parent.parent)
	);
}

/** Recognises the value of a module-level variable, an export or a return. */
function isKept(literal: ts.Node): boolean {
	return wrappers(literal).some(({ parent }) => {
		if (!isAssignment(parent)) {
			return (
				isModuleVariable(parent) ||
				ts.isExportAssignment(parent) ||
				ts.isReturnStatement(parent) ||
				ts.isArrowFunction(parent)
			);
		}
		return isExports(parent.left) || (ts.isPropertyAccessExpression(parent.left) && isExports(parent.left.expression));
	});
}

function isFunctionProperty(node: ts.PropertySignature): boolean {
	let type = node.type;
	while (type !== undefined && ts.isParenthesizedTypeNode(type)) type = type.type;
	const owner = ts.findAncestor(node, (n) => ts.isInterfaceDeclaration(n) || ts.isTypeAliasDeclaration(n));
	return type !== undefined && ts.isFunctionTypeNode(type) && owner !== undefined && isModuleLevel(owner);
}

function assignmentDefines({ left, right }: ts.BinaryExpression): boolean {
	if (!ts.isPropertyAccessExpression(left)) return false;
	if (isFunctionValue(right)) return true;
	// `exports.f = g` only passes g on.
	return isExports(left.expression) && !isImportValue(right) && !isDottedName(innermost(right));
}

function isDefinition(node: ts.Node): boolean {
	if (ts.isVariableDeclaration(node) || ts.isBindingElement(node)) {
		if (!ts.isIdentifier(node.name) || holdsImport(node)) return false;
		return isModuleVariable(node) || (ts.isVariableDeclaration(node) && isFunctionValue(node.initializer));
	}
	if (ts.isMethodDeclaration(node) || ts.isAccessor(node)) {
		return !ts.isObjectLiteralExpression(node.parent) || isKept(node.parent);
	}
	if (ts.isPropertyAssignment(node)) return isFunctionValue(node.initializer) && isKept(node.parent);
	if (ts.isPropertyDeclaration(node)) return isFunctionValue(node.initializer);
	if (ts.isPropertySignature(node)) return isFunctionProperty(node);
	if (ts.isExportAssignment(node)) return isFunctionValue(node.expression);
	if (isAssignment(node)) return assignmentDefines(node);
	return (
		ts.isFunctionDeclaration(node) ||
		ts.isClassDeclaration(node) ||
		ts.isInterfaceDeclaration(node) ||
		ts.isTypeAliasDeclaration(node) ||
		ts.isEnumDeclaration(node) ||
		ts.isMethodSignature(node) ||
		ts.isConstructorDeclaration(node)
	);
}

/** Is asked of what is no other definition. */
function isField(node: ts.Node): boolean {
	if (ts.isPropertySignature(node)) {
		return ts.findAncestor(node, (n) => ts.isInterfaceDeclaration(n) || ts.isTypeAliasDeclaration(n)) !== undefined;
	}
	return (
		ts.isPropertyDeclaration(node) || ts.isEnumMember(node) || ts.isParameterPropertyDeclaration(node, node.parent)
	);
}

/** Returns a definition's name, and the node that stands on its line. A module's nameless value is `default`. */
function nameOf(node: ts.Node): [string, ts.Node] {
	if (ts.isConstructorDeclaration(node)) return ["constructor", node];
	let name: ts.Node | undefined;
	if (ts.isExportAssignment(node)) name = undefined;
	else if (!isAssignment(node)) name = (node as ts.NamedDeclaration).name;
	else if (!isExports(node.left) && ts.isPropertyAccessExpression(node.left)) name = node.left.name;
	if (name === undefined) return ["default", node];
	return [ts.isStringLiteralLike(name) ? name.text : name.getText(), name];
}

/** The declarations of one definition, such as overloads or a getter and its setter, have the same key. */
function keyOf(node: ts.Node, name: string): string {
	if (isAssignment(node)) return `${node.pos}=`;
	const scope = ts.isVariableDeclaration(node) ? node.parent.parent.parent : node.parent;
	const isStatic = ts.getCombinedModifierFlags(node as ts.Declaration) & ts.ModifierFlags.Static;
	return [scope.kind, scope.pos, ts.isAccessor(node) ? "accessor" : node.kind, isStatic, name].join(" ");
}

const known = new WeakMap<ts.SourceFile, Map<ts.Node, Definition>>();

/** Returns the definitions of a file, by each of their declarations. */
export function definitionsIn(source: ts.SourceFile): Map<ts.Node, Definition> {
	const earlier = known.get(source);
	if (earlier !== undefined) return earlier;
	const found = new Map<ts.Node, Definition>();
	const byKey = new Map<string, Definition>();
	const visit = (node: ts.Node): void => {
		const field = !isDefinition(node);
		if (!field || isField(node)) {
			const [name, at] = nameOf(node);
			const key = keyOf(node, name);
			const definition = byKey.get(key) ?? { file: pathOf(source), line: lineOf(at), name, lines: [], field };
			definition.lines.push(lineOf(at));
			byKey.set(key, definition);
			found.set(node, definition);
		}
		node.forEachChild(visit);
	};
	visit(source);
	known.set(source, found);
	return found;
}
