package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"graphside/internal/hook/journal"
)

// readsBeforeEditing reports whether the harness edits only a file that it has read.
func readsBeforeEditing(h harness) bool { return h.name == claude.name || h.name == qwen.name }

// editThenSearch moves SaveOrder, which shellSearch has found, down by two lines, and looks for it again.
func editThenSearch(r *rig, h harness) (steps []step) {
	const line = "// SaveOrder records an order."
	file := filepath.Join(r.repo, "store", "store.go")
	if readsBeforeEditing(h) {
		steps = append(steps, step{move: h.read(file), own: line})
	}
	return append(steps,
		step{move: h.edit(file, line, line+"\n//\n// It keeps the last quantity.")},
		step{h.shell("rg -n SaveOrder"), "store/store.go:15:func", []string{"store/store.go:15-21"}},
	)
}

// rename leaves the two calls of validateOrder behind. It follows editThenSearch, which has moved them.
func rename(r *rig, h harness) step {
	return step{
		move:  h.edit(filepath.Join(r.repo, "store", "store.go"), "func validateOrder(id string) error {", "func checkOrder(id string) error {"),
		block: []string{"renamed validateOrder to checkOrder", "store/store.go:16 in Store.SaveOrder", "store/store.go:25 in Store.LoadOrder"},
	}
}

// renameThenFail does the like in a command that fails afterwards.
func renameThenFail(h harness) step {
	return step{h.shell("sed -i 's/func NewStore/func Open/' store/*.go && echo renamed && exit 3"), "renamed", []string{"renamed NewStore to Open", "cmd/shop/main.go:"}}
}

// countLogged counts a harness's entries in the log that have this outcome and, unless it is empty, this event.
func (r *rig) countLogged(h harness, event, outcome string) (n int) {
	r.Helper()
	log, err := os.ReadFile(journal.Files(r.env.State)[1])
	r.must(err)
	for line := range strings.Lines(string(log)) {
		var e journal.Entry
		r.must(json.Unmarshal([]byte(line), &e))
		if e.Host == h.name && (event == "" || e.Event == event) && e.Outcome == outcome {
			n++
		}
	}
	return n
}
