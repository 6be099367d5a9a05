package lookup

import (
	"strings"
	"testing"
)

// show spells terms as ^Start, End$, /folded and ~shaped.
func show(terms []Term) string {
	var parts []string
	for _, t := range terms {
		mark := func(on bool, sign string) string {
			if on {
				return sign
			}
			return ""
		}
		parts = append(parts, mark(t.shape != nil, "~")+mark(t.Fold, "/")+mark(t.Start, "^")+t.Text+mark(t.End, "$"))
	}
	return strings.Join(parts, " ")
}

func TestTerms(t *testing.T) {
	for dialect, tests := range map[Dialect]map[string]string{
		Extended: {
			`SaveOrder`:                         `SaveOrder`,
			`\bSaveOrder\b`:                     `^SaveOrder$`,
			`func\s+SaveOrder\(`:                `^SaveOrder$`,
			`SaveOrder(`:                        `SaveOrder$`,
			`\<SaveOrder\>`:                     `^SaveOrder$`,
			`SaveOrder|LoadOrder`:               `SaveOrder LoadOrder`,
			`SaveOrder|SaveOrders`:              `SaveOrder SaveOrders`,
			`(Save|Load)Order\b`:                `SaveOrder$ LoadOrder$`,
			`getA|getB`:                         `getA getB`,
			`[Ss]aveOrder`:                      `SaveOrder saveOrder`,
			`größe`:                             `größe`,
			`(?i)SAVEorder`:                     `/saveorder`,
			`func \(s \*Store\) Save`:           `^Store$ ^Save`,
			`func.*SaveOrder`:                   `SaveOrder`,
			`s\.SaveOrder`:                      `^SaveOrder`,
			`fmt.Errorf`:                        `^Errorf`,
			`Promise\.resolve`:                  `^resolve`,
			`defaultStore\.Save`:                `defaultStore$ ^Save`,
			`func \(req Request\) Get`:          `^Request$ ^Get`,
			`this\.#parse\(`:                    `^parse$`,
			`mcp-schema`:                        ``,
			`store->save`:                       `store$ ^save`,
			`type Store struct`:                 `^Store$`,
			`export (async )?function render`:   `^render`,
			`class Queue extends Base`:          `^Queue$ ^Base`,
			`def\s+order_total`:                 `^order_total`,
			`handle\w+Request`:                  `~Request`,
			`(?<!\.)SaveOrder(?=\()`:            `SaveOrder`,
			`List\<Order`:                       `List$ ^Order`,
			`items[0`:                           `items$`,
			`Order SaveOrder(`:                  `^SaveOrder$`,
			`id`:                                `id`,
			`order id is empty`:                 ``,
			`failed\s+to\s+open`:                ``,
			`order id is empty|validateOrder\(`: `validateOrder$`,
			`func`:                              `^func$`,
			`^func `:                            ``,
			`\d+|^\s*$|.*|x`:                    ``,
			strings.Repeat("Order|", 1000):      ``,
		},
		Basic: {
			`SaveOrder\|LoadOrder`: `SaveOrder LoadOrder`,
			`SaveOrder(`:           `SaveOrder$`,
			`\<SaveOrder\>`:        `^SaveOrder$`,
			`\(Save\|Load\)Order`:  `SaveOrder LoadOrder`,
		},
		Fixed: {`\bSave(`: `^bSave$`},
	} {
		for pattern, want := range tests {
			if got := show(Lookup{Patterns: []string{pattern}, Dialect: dialect}.Terms()); got != want {
				t.Errorf("%.40q in dialect %d: got %q, want %q", pattern, dialect, got, want)
			}
		}
	}
}

func TestTermsKeepTheSearchsRules(t *testing.T) {
	for _, test := range []struct {
		l       Lookup
		yes, no string
	}{
		{Lookup{Patterns: []string{"Order"}}, "SaveOrders", "order_total"},
		{Lookup{Patterns: []string{"GRÖ"}, IgnoreCase: true}, "größe", "grosse"},
		{Lookup{Patterns: []string{"Order"}, Word: true}, "Order", "SaveOrder"},
		{Lookup{Patterns: []string{`\bhandle[A-Z]\w*Request`}}, "handleGetRequest", "rehandleGetRequest"},
	} {
		if terms := test.l.Terms(); !MatchAny(terms, test.yes) || MatchAny(terms, test.no) {
			t.Errorf("%v gives %s, which must match %s and not %s", test.l.Patterns, show(terms), test.yes, test.no)
		}
	}
}

func FuzzTerms(f *testing.F) {
	for _, seed := range []string{`func\s+Save\(`, `(a|bb)(cc|d)[e-g]\w*`, `\(x\|y\)\{2\}`, `(?<=a)größe[`, "\xff\\"} {
		f.Add(seed, uint8(0), false)
	}
	f.Fuzz(func(t *testing.T, pattern string, dialect uint8, fold bool) {
		terms := Lookup{Patterns: []string{pattern}, Dialect: Dialect(dialect % 3), IgnoreCase: fold}.Terms()
		if len(terms) > maxTerms {
			t.Errorf("%d terms", len(terms))
		}
		for _, term := range terms {
			if term.Text == "" || strings.ContainsFunc(term.Text, func(c rune) bool { return !inName(c) }) {
				t.Errorf("%q is no part of a name", term.Text)
			}
			if term.shape == nil && !term.Match(term.Text) {
				t.Errorf("%q does not match itself", term.Text)
			}
		}
	})
}
