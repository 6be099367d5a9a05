// Finds the names that use something, as opposed to declaring it or passing it on.
import ts from "typescript";
import { holdsImport, isAssignment, isExports, isImportValue, wrappers } from "./syntax.ts";

export type Use = ts.MemberName | ts.StringLiteralLike;

/** Recognises the left side of `exports.f = g`, which the checker takes for another name of g. */
function isExportName(node: ts.Node): boolean {
	const assigned = isAssignment(node.parent) && node.parent.left === node;
	return assigned && ts.isPropertyAccessExpression(node) && isExports(node.expression);
}

function isSkipped(node: ts.Node): boolean {
	return (
		isExports(node) ||
		isExportName(node) ||
		ts.isImportDeclaration(node) ||
		ts.isImportEqualsDeclaration(node) ||
		ts.isExportDeclaration(node) ||
		(ts.isVariableDeclaration(node) && node.type === undefined && isImportValue(node.initializer))
	);
}

/** Recognises a name that gives a value to a member, in an object or as an element's attribute. */
export function isKey(node: ts.Node): boolean {
	const { parent } = node;
	return (
		(ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent) || ts.isJsxAttribute(parent)) &&
		parent.name === node
	);
}

function isUse(node: ts.Node): node is Use {
	const { parent } = node;
	if (ts.isStringLiteralLike(node)) {
		if (ts.isElementAccessExpression(parent)) return parent.argumentExpression === node;
		return ts.isLiteralTypeNode(parent) && ts.isIndexedAccessTypeNode(parent.parent);
	}
	if (!ts.isMemberName(node)) return false;
	if (isKey(node)) return true;
	if (ts.isPropertyAccessExpression(parent) || ts.isShorthandPropertyAssignment(parent)) return true;
	if (ts.isBindingElement(parent) && parent.initializer !== node) {
		// `const { a } = b` uses b's member a.
		const member = ts.isObjectBindingPattern(parent.parent) && parent.dotDotDotToken === undefined;
		return member && (parent.propertyName ?? parent.name) === node && !holdsImport(parent);
	}
	return (parent as ts.NamedDeclaration).name !== node;
}

export function usesIn(source: ts.SourceFile): Use[] {
	const found: Use[] = [];
	const visit = (node: ts.Node): void => {
		if (isUse(node)) found.push(node);
		else if (!isSkipped(node)) node.forEachChild(visit);
	};
	source.forEachChild(visit);
	return found;
}

export function isCalled(use: Use): boolean {
	const { parent } = use;
	const isMember =
		(ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent)) && parent.expression !== use;
	return wrappers(isMember ? parent : use).some((callee) => {
		const call = callee.parent;
		if (ts.isCallExpression(call) || ts.isNewExpression(call)) return call.expression === callee;
		if (ts.isTaggedTemplateExpression(call)) return call.tag === callee;
		return ts.isJsxOpeningLikeElement(call) && call.tagName === callee;
	});
}
