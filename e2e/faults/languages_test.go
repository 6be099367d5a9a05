//go:build linux

package faults_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"graphside/internal/testenv"
)

// A language has a search in the sample, and a function whose renaming breaks a second file.
type language struct {
	name                    string
	search, hit, row        string
	edited, editedText      string
	user, userText, useLine string
}

var languages = [...]language{
	{
		"go", "grep -rn SaveOrder store", "store/store.go:13:func (s *Store) SaveOrder(id string, n int) error {\n", "store/store.go:13-19",
		"store/fee.go", "package store\n\nfunc %s() int { return 1 }\n",
		"store/bill.go", "package store\n\nfunc bill() int { return lateFee() }\n", "store/bill.go:3",
	},
	{
		"typescript", "grep -rn 'function orderSize' web", "web/cart.ts:6:export function orderSize(order: Order): number {\n", "web/cart.ts:6-8",
		"web/fee.ts", "export function %s(): number {\n  return 1;\n}\n",
		"web/bill.ts", "import * as fee from './fee';\n\nexport const bill = () => fee.lateFee();\n", "web/bill.ts:3",
	},
	{
		"python", "grep -rn 'def order_total' jobs", "jobs/report.py:1:def order_total(rows):\n", "jobs/report.py:1-2",
		"jobs/fee.py", "def %s():\n    return 1\n",
		"jobs/bill.py", "from fee import lateFee\n\n\ndef bill():\n    return lateFee()\n", "jobs/bill.py:",
	},
}

func (l language) text(broken bool) string {
	if broken {
		return fmt.Sprintf(l.editedText, "overdueFee")
	}
	return fmt.Sprintf(l.editedText, "lateFee")
}

// useAllLanguages puts augment-ts on PATH, and the files that edit needs into a copy of the sample.
func (r *rig) useAllLanguages(root string) {
	r.Helper()
	if dir := filepath.Dir(testenv.BuildApart(r, "./cmd/augment-ts")); !strings.Contains(r.Get("PATH"), dir) {
		r.Set("PATH", r.Get("PATH")+":"+dir)
	}
	for _, l := range languages {
		r.write(filepath.Join(root, l.edited), l.text(false))
		r.write(filepath.Join(root, l.user), l.userText)
	}
}

// finds reports whether the language's search gets its row.
func (r *rig) finds(root string, l language) bool {
	r.Helper()
	return strings.Contains(r.hook(r.shellEvent(root, l.search, l.hit)), l.row)
}

// edit renames the function or gives it its name back, as Claude Code's tool does, and reports whether
// a warning came. A warning may be missing, but never false. Each file has an agent of its own.
func (r *rig) edit(root string, l language, breaking bool) (warned bool) {
	r.Helper()
	file := filepath.Join(root, l.edited)
	before, err := os.ReadFile(file)
	r.must(err)
	r.write(file, l.text(breaking))
	event := r.event(file, root, "Write", map[string]string{"file_path": file, "content": l.text(breaking)}, map[string]string{"originalFile": string(before)})
	block := r.hook(event, "AUGMENT_DEADLINE="+cmp.Or(r.editDeadline, r.Get("AUGMENT_DEADLINE")))
	if block != "" && (!breaking || !strings.Contains(block, l.useLine)) {
		r.Errorf("after %s became %q, the hook said:\n%s", l.edited, l.text(breaking), block)
	}
	return block != ""
}

// servesFully waits for a search's block and for an edit's, with nothing but hooks to bring them about.
func (r *rig) servesFully(l language) {
	r.Helper()
	r.Eventually("a block in "+l.name, func() bool { return r.finds(r.repo, l) })
	r.Eventually("a warning in "+l.name, func() bool {
		r.edit(r.repo, l, false)
		return r.edit(r.repo, l, true)
	})
}
