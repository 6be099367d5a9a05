// Finds the parts of definitions that an edit can change, as ../../../breaks/seed/definition.go describes them.
import ts from "typescript";

interface Parameter {
	start: number;
	end: number;
	required: boolean;
	variadic: boolean;
	local: string;
}

interface Editable {
	file: string;
	name: string;
	owner: string;
	kind: "function" | "method" | "constructor" | "type";
	start: number;
	end: number;
	nameAt: number;
	open: number;
	body: number;
	parameters: Parameter[];
}

/** Returns the functions, methods and types of a file, or undefined if it has a syntax error. */
export function editablesIn(file: string, text: string): Editable[] | undefined {
	const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
	if ((source as ts.SourceFile & { parseDiagnostics: unknown[] }).parseDiagnostics.length > 0) return undefined;
	const found: Editable[] = [];
	const bytes = (position: number) => Buffer.byteLength(text.slice(0, position));

	function parameterOf(p: ts.ParameterDeclaration): Parameter {
		const variadic = p.dotDotDotToken !== undefined;
		const required = !variadic && !p.questionToken && !p.initializer;
		const plain = required && ts.isIdentifier(p.name) && p.name.text !== "this" && !p.modifiers;
		const local = plain && p.type ? `let ${p.name.getText()} = undefined as unknown as (${p.type.getText()});` : "";
		return { start: bytes(p.getStart()), end: bytes(p.end), required, variadic, local };
	}

	function add(kind: Editable["kind"], node: ts.Node, name: ts.Node, owner: string, value?: ts.Node): void {
		const callable = value && ts.isFunctionLike(value) ? value : undefined;
		const body = callable && "body" in callable ? callable.body : undefined;
		const opensLine = body && ts.isBlock(body) && text[body.getStart() + 1] === "\n";
		found.push({
			file,
			name: name.getText(),
			owner,
			kind,
			start: bytes(node.getStart(source, true)),
			end: bytes(node.end),
			nameAt: bytes(name.getStart()),
			open: callable && text[callable.parameters.pos - 1] === "(" ? bytes(callable.parameters.pos) : 0,
			body: opensLine ? bytes(body.getStart() + 2) : 0,
			parameters: callable?.parameters.map(parameterOf) ?? [],
		});
	}

	function addMember(member: ts.ClassElement, owner: string): void {
		const value = ts.isPropertyDeclaration(member) ? member.initializer : member;
		if (ts.isConstructorDeclaration(member)) {
			const keyword = member.getChildren().find((child) => child.kind === ts.SyntaxKind.ConstructorKeyword);
			if (keyword) add("constructor", member, keyword, owner, member);
		} else if (member.name && ts.isMemberName(member.name) && value) {
			if (ts.isMethodDeclaration(value) || ts.isArrowFunction(value)) add("method", member, member.name, owner, value);
		}
	}

	for (const node of source.statements) {
		if (ts.isFunctionDeclaration(node) && node.name) {
			add("function", node, node.name, "", node);
		} else if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) {
			add("type", node, node.name, "");
		} else if (ts.isClassDeclaration(node) && node.name) {
			add("type", node, node.name, "");
			for (const member of node.members) addMember(member, node.name.text);
		} else if (ts.isVariableStatement(node)) {
			const [only, second] = node.declarationList.declarations;
			if (only?.initializer && !second && ts.isFunctionLike(only.initializer)) {
				add("function", node, only.name, "", only.initializer);
			}
		}
	}
	return found;
}
