//go:build unix

package released

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graphside/internal/testenv/fakegraph"
	"graphside/internal/testenv/fixture"
)

func TestOldJSONFieldsKeepTheirTypes(t *testing.T) {
	m := newMachine(t)
	got := m.fields()
	for _, field := range m.readLines(fieldsFile) {
		if !slices.Contains(got, field) {
			t.Errorf("no longer printed: %s", field)
		}
	}
}

// fields runs the commands that print JSON, in states that bring out their optional fields.
// It returns a line for each field, such as "grep $.symbols[].name string".
func (m *machine) fields() []string {
	found := map[string]bool{}
	run := func(commands ...string) {
		for _, command := range commands {
			args := strings.Fields(command)
			var printed any
			m.decode(m.augment(append(args, "--json")...), &printed)
			addFields(found, args[0]+" $", printed)
		}
	}
	m.augment("install", "claude", "codex") // Codex has a problem until its hook is approved
	m.augment("warm")
	m.search("claude")
	m.search("claude")
	m.augment("stop") // so that the log is complete
	m.augment("warm")
	run("grep SaveOrder", "grep Broken tools", "glob store/*.go", "glob tools/*.go", "callers SaveOrder", "callers Sound",
		"read tools/broken.go", "read jobs/report.lua", "status")

	// Only a server has a version, reports a file as changed, or breaks off a long list.
	m.augment("stop")
	project := fakegraph.Project{
		Name: "shop", Root: m.shop, Generation: "1",
		Coverage: map[string]fakegraph.Coverage{"store/store.go": {Freshness: "metadata_changed"}},
	}
	var names string
	for i := range 600 {
		names += fmt.Sprintln("var Order"+fmt.Sprint(i), "int") // a changed file's rows stay only while it holds their names
		project.Nodes = append(project.Nodes, fakegraph.Node{Name: fmt.Sprint("Order", i), File: "store/store.go", Lines: "5-5", In: 1})
	}
	fixture.Write(m.t, filepath.Join(m.shop, "store", "store.go"), "package store\n"+names)
	m.wrapServer(m.UseFake(fakegraph.Script{Projects: []fakegraph.Project{project}}), refuseLaterPages)
	run("grep Order", "glob store/*.go", "status")
	return slices.Sorted(maps.Keys(found))
}

// refuseLaterPages has the server refuse every page but the first, by renaming the project.
const refuseLaterPages = `while IFS= read -r line; do printf '%s\n' "$line" | sed '/"offset":[1-9]/s/"shop"/"gone"/'; done |`

func addFields(found map[string]bool, path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		found[path+" object"] = true
		for name, member := range value {
			addFields(found, path+"."+name, member)
		}
	case []any:
		found[path+" array"] = true
		for _, element := range value {
			addFields(found, path+"[]", element)
		}
	case float64:
		found[path+" number"] = true
	case string, bool:
		found[fmt.Sprintf("%s %T", path, value)] = true
	}
}
