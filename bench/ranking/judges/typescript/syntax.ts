// Small questions about the shape of an expression.
import ts from "typescript";

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
	return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

/** Returns the part of a node that has the node's own value, as x has in `(x)`, `x as T` and `a = x`. */
function passedOn(node: ts.Node): ts.Expression | undefined {
	if (isAssignment(node)) return node.right;
	const wraps =
		ts.isParenthesizedExpression(node) ||
		ts.isAssertionExpression(node) ||
		ts.isSatisfiesExpression(node) ||
		ts.isNonNullExpression(node);
	return wraps ? node.expression : undefined;
}

export function innermost(node: ts.Expression): ts.Expression {
	const inner = passedOn(node);
	return inner === undefined ? node : innermost(inner);
}

/** Returns a node and all the expressions around it that have its value, from the inside out. */
export function wrappers(node: ts.Node): ts.Node[] {
	return passedOn(node.parent) === node ? [node, ...wrappers(node.parent)] : [node];
}

export function isFunctionValue(value: ts.Expression | undefined): boolean {
	const node = value && innermost(value);
	return (
		node !== undefined && (ts.isFunctionExpression(node) || ts.isArrowFunction(node) || ts.isClassExpression(node))
	);
}

/** Recognises `require("m")` and `await import("m")`, and a member of either. */
export function isImportValue(value: ts.Expression | undefined): boolean {
	const node = value && innermost(value);
	if (node === undefined) return false;
	if (ts.isPropertyAccessExpression(node) || ts.isAwaitExpression(node)) return isImportValue(node.expression);
	if (!ts.isCallExpression(node)) return false;
	const callee = node.expression;
	return callee.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(callee) && callee.text === "require");
}

/** Recognises a variable, or a name in a pattern, that only holds an import. */
export function holdsImport(node: ts.VariableDeclaration | ts.BindingElement): boolean {
	const root = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
	return ts.isVariableDeclaration(root) && isImportValue(root.initializer);
}

/** Recognises `exports` and `module.exports`. */
export function isExports(node: ts.Node): boolean {
	if (ts.isIdentifier(node)) return node.text === "exports";
	if (!ts.isPropertyAccessExpression(node)) return false;
	return node.name.text === "exports" && ts.isIdentifier(node.expression) && node.expression.text === "module";
}

/** Recognises a name, or several with dots between them. */
export function isDottedName(node: ts.Node): boolean {
	return ts.isIdentifier(node) || (ts.isPropertyAccessExpression(node) && isDottedName(node.expression));
}
