package compiler

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/microsoft/typescript-go/internal/ast"
)

// These are the compiler's numbers for the errors that stand for a family.
const (
	missingName     = 2304
	missingExport   = 2305
	missingModule   = 2307
	wrongType       = 2322
	missingMember   = 2339
	privateMember   = 2341
	wrongArgument   = 2345
	unknownKey      = 2353
	badExtension    = 2415
	badOverride     = 2416
	notImplemented  = 2420
	protectedMember = 2445
	wrongCount      = 2554
	overridesNone   = 4113
	implicitAny     = 7006
)

// families holds the errors that turn into one another when only a suggestion, a count or a detail changes.
var families = map[int32][]int32{
	missingName:    {2552, 2503, 2833, 2662, 2663, 2693, 2749, 18004},
	missingExport:  {2724, 2459, 2460, 2614, 2613, 1192, 2694},
	missingModule:  {2306, 2792, 2882},
	missingMember:  {2551, 2550, 2576, 2812},
	wrongType:      {2719, 2739, 2740, 2741, 2820, 2375, 2412},
	wrongArgument:  {2769, 2379},
	unknownKey:     {2561},
	notImplemented: {2720, 2515, 2654, 2655, 2653, 2656, 2650},
	wrongCount:     {2555, 2575},
	overridesNone:  {4112, 4117},
	implicitAny:    {7005, 7008, 7010, 7011, 7018, 7019, 7022, 7023, 7024, 7031, 7034, 7053},
}

var familyOf = func() map[int32]int32 {
	heads := map[int32]int32{}
	for head, codes := range families {
		for _, code := range codes {
			heads[code] = head
		}
	}
	return heads
}()

var phrases = map[int32]string{
	missingName: "is not defined", missingExport: "is not exported", missingModule: "the module is not found", missingMember: "is not a member",
	privateMember: "is private", protectedMember: "is protected", unknownKey: "is not a member", overridesNone: "overrides nothing",
}

func (c *partialChecker) explain(f *file, d *ast.Diagnostic) Diagnostic {
	code, at := cmp.Or(familyOf[d.Code()], d.Code()), nodeAt(f.syntax, d.Pos())
	found := Diagnostic{Path: f.path, Line: f.lineAt(d.Pos()), Code: code, Why: cmp.Or(phrases[code], firstSentence(d.String()))}
	switch code {
	case missingExport:
		if found.Name = textOf(at); ast.IsImportClause(at.Parent) {
			found.Name = "default"
		}
	case missingName, missingMember, privateMember, protectedMember, unknownKey, overridesNone:
		found.Name = textOf(at)
	case wrongCount:
		found.Name = c.calleeAround(at, d.Pos())
		if d.Code() != 2575 {
			found.Why = takes(d)
		}
	case wrongArgument:
		found.Name = c.calleeAround(at, d.Pos())
	case badOverride:
		found.Name, found.Why = textOf(at), shorten("does not fit the one in "+d.MessageArgs()[2])
	case notImplemented:
		if len(d.MessageChain()) > 0 {
			found.Why = firstSentence(d.MessageChain()[0].String())
		}
	}
	return found
}

func textOf(n *ast.Node) string {
	if ast.IsMemberName(n) || ast.IsStringLiteralLike(n) {
		return n.Text()
	}
	return ""
}

// takes words an error whose first argument is a count or a range of counts.
func takes(d *ast.Diagnostic) string {
	count := d.MessageArgs()[0]
	if d.Code() != wrongCount {
		count = "at least " + count
	}
	if count == "1" || count == "at least 1" {
		return "takes " + count + " argument"
	}
	return "takes " + strings.Replace(count, "-", " to ", 1) + " arguments"
}

// calleeAround returns the declared name of what is called by the call that an error is about. The
// error is on the callee or on the start of an argument.
func (c *partialChecker) calleeAround(at *ast.Node, offset int) string {
	var call *ast.Node
	for n := at; n != nil && !ast.IsStatement(n); n = n.Parent {
		if ast.IsCallExpression(n) || ast.IsNewExpression(n) {
			if call = n; c.hasFailed(n) || startOf(n) < offset {
				break
			}
		}
	}
	if call == nil {
		return ""
	}
	callee := call.Expression()
	if lastName(callee) != "" || callee.Kind == ast.KindSuperKeyword {
		if defs := c.meaningOf(c.checker.GetSymbolAtLocation(callee)).defs; len(defs) > 0 && defs[0].sure {
			return defs[0].def().Name
		}
	}
	return lastName(callee)
}

// hasFailed reports whether a call has too few arguments for the signature that it was resolved to.
func (c *partialChecker) hasFailed(call *ast.Node) bool {
	signature := c.checker.GetResolvedSignature(call)
	return signature != nil && len(call.Arguments()) < signature.MinArgumentCount()
}

var (
	sentenceEnd = regexp.MustCompile(`\.( [A-Z].*)?$`)
	longQuote   = regexp.MustCompile(`'[^' ][^']{24,}[^' ]'`)
)

func firstSentence(message string) string {
	sentence := sentenceEnd.ReplaceAllString(message, "")
	if len(sentence) > maxWhy {
		sentence = longQuote.ReplaceAllStringFunc(sentence, func(quote string) string { return strings.ToValidUTF8(quote[:18], "") + "…'" })
	}
	return shorten(strings.ToLower(sentence[:1]) + sentence[1:])
}

const maxWhy = 96

func shorten(why string) string {
	if len(why) > maxWhy {
		return strings.ToValidUTF8(why[:maxWhy], "") + "…"
	}
	return why
}
