// Asks the checker what a name refers to, and follows that to the original definitions.
import ts from "typescript";
import { type Definition, definitionsIn } from "./definitions.ts";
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
import { isKey, type Use } from "./uses.ts";

function memberTaken(checker: ts.TypeChecker, element: ts.BindingElement): ts.Symbol | undefined {
	const whole = checker.getApparentType(checker.getNonNullableType(checker.getTypeAtLocation(element.parent)));
	return checker.getPropertyOfType(whole, (element.propertyName ?? element.name).getText());
}

function symbolOf(checker: ts.TypeChecker, use: Use): ts.Symbol | undefined {
	const { parent } = use;
	if (ts.isShorthandPropertyAssignment(parent) && parent.name === use) {
		return checker.getShorthandAssignmentValueSymbol(parent);
	}
	if (ts.isBindingElement(parent) && parent.initializer !== use) return memberTaken(checker, parent);
	return checker.getSymbolAtLocation(use);
}

const isModuleValue = (literal: ts.Node): boolean =>
	wrappers(literal).some(({ parent }) => isAssignment(parent) && isExports(parent.left));

/** Returns what a declaration passes on, for the imports and exports that the checker has no alias for. */
function original(checker: ts.TypeChecker, node: ts.Node): ts.Symbol | undefined {
	if (ts.isBindingElement(node) && holdsImport(node)) return memberTaken(checker, node);
	if (ts.isShorthandPropertyAssignment(node) && isModuleValue(node.parent)) {
		return checker.getShorthandAssignmentValueSymbol(node);
	}
	if (ts.isVariableDeclaration(node) && node.initializer && holdsImport(node)) return named(checker, node.initializer);
	if (ts.isPropertyAssignment(node) && isModuleValue(node.parent)) return named(checker, node.initializer);
	const assignment = ts.isPropertyAccessExpression(node) ? node.parent : node;
	if (!isAssignment(assignment) || !ts.isPropertyAccessExpression(assignment.left)) return undefined;
	const isExport = isExports(assignment.left) || isExports(assignment.left.expression);
	return isExport ? named(checker, assignment.right) : undefined;
}

/** Returns what an expression stands for, if it is a name or a require. */
function named(checker: ts.TypeChecker, expression: ts.Expression): ts.Symbol | undefined {
	const node = innermost(expression);
	if (!isDottedName(node) && !isImportValue(node)) return undefined;
	if (!ts.isCallExpression(node)) return checker.getSymbolAtLocation(node);
	const module = node.arguments[0] && checker.getSymbolAtLocation(node.arguments[0]);
	return module?.exports?.get(ts.InternalSymbolName.ExportEquals);
}

/** Returns the definition that a declaration belongs to. The checker may give a part of it, such as its function. */
function definitionOf(node: ts.Node): Definition | undefined {
	const candidates = [node];
	if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) candidates.push(node.parent);
	if (ts.isExpression(node) && isFunctionValue(node)) {
		const holders = wrappers(node).map(({ parent }) => parent);
		candidates.push(...holders.filter((holder) => !ts.isFunctionLike(holder)));
	}
	const defined = definitionsIn(node.getSourceFile());
	return candidates.map((candidate) => defined.get(candidate)).find(Boolean);
}

/** Returns undefined if the chain ends at an import that is not resolved. */
function declarationsOf(checker: ts.TypeChecker, symbol: ts.Symbol, seen: Set<ts.Symbol>): ts.Node[] | undefined {
	const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
	if (checker.isUnknownSymbol(target)) return undefined;
	if (seen.has(target)) return [];
	seen.add(target);
	return (target.declarations ?? []).flatMap((node) => {
		const next = original(checker, node);
		return next === undefined ? [node] : (declarationsOf(checker, next, seen) ?? []);
	});
}

/** A type, a value and a namespace may share a name, and so a symbol. The place of the use says which is meant. */
function isMeant(use: Use, declaration: ts.Node): boolean {
	if (ts.isStringLiteralLike(use) || ts.isExportAssignment(use.parent) || ts.isEnumDeclaration(declaration))
		return true;
	const isType = ts.isInterfaceDeclaration(declaration) || ts.isTypeAliasDeclaration(declaration);
	if (ts.isPartOfTypeNode(use)) return isType || ts.isClassLike(declaration);
	const whole = ts.findAncestor(use.parent, (node) => !ts.isQualifiedName(node));
	const isNamespace = ts.isQualifiedName(use.parent) && whole !== undefined && ts.isTypeReferenceNode(whole);
	return !isType && !isNamespace;
}

/** Returns the field that a key sets, where one type is expected of its object. */
function fieldsSetBy(checker: ts.TypeChecker, key: Use): Definition[] {
	const expected = checker.getContextualType(key.parent.parent as ts.Expression);
	const member = expected && checker.getPropertyOfType(checker.getNonNullableType(expected), key.text);
	const declarations = member?.declarations ?? [];
	const field = declarations.length === 1 && declarations[0] ? definitionOf(declarations[0]) : undefined;
	return field?.field ? [field] : [];
}

/** Returns the definitions that a use refers to, or undefined if the compiler does not know what it means. */
export function targetsOf(checker: ts.TypeChecker, use: Use): Set<Definition> | undefined {
	const fields = isKey(use) ? fieldsSetBy(checker, use) : [];
	if (isKey(use) && !ts.isShorthandPropertyAssignment(use.parent)) return new Set(fields);
	const symbol = symbolOf(checker, use);
	const declarations = symbol && declarationsOf(checker, symbol, new Set());
	if (declarations === undefined) return undefined;
	return new Set([...fields, ...declarations.flatMap((node) => (isMeant(use, node) && definitionOf(node)) || [])]);
}
