package fakegraph

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// polls counts this session's calls of index_repository.
var polls int

// index makes a project for a new directory, which all sessions then see. It changes no other.
func (s Script) index(args arguments) object {
	name := cmp.Or(args.Name, filepath.Base(args.RepoPath))
	if !slices.ContainsFunc(s.Projects, func(p Project) bool { return p.Name == name }) {
		line, err := json.Marshal(Project{Name: name, Root: args.RepoPath, Generation: "1"})
		check(err)
		appendLine(".indexed", string(line))
	}
	if len(s.Job) == 0 {
		return object{"project": name, "status": "indexed"}
	}
	polls++
	return object{"project": name, "state": s.Job[min(polls, len(s.Job))-1]}
}

func indexedProjects() (projects []Project) {
	data, _ := os.ReadFile(os.Getenv(Variable) + ".indexed") // there is none before the first
	for line := range strings.Lines(string(data)) {
		var p Project
		check(json.Unmarshal([]byte(line), &p))
		projects = append(projects, p)
	}
	return projects
}
