package fakegraph

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"graphside/generated"
)

type arguments struct {
	Project, Name string
	RepoPath      string `json:"repo_path"`
	NamePattern   string `json:"name_pattern"`
	FilePattern   string `json:"file_pattern"`
	MinDegree     int    `json:"min_degree"`
	Limit, Offset int
	Paths         []string
}

func (s Script) result(name string, raw json.RawMessage) any {
	if reply, ok := s.Replies[name]; ok {
		return reply
	}
	var args arguments
	_ = json.Unmarshal(raw, &args) // a method has none
	switch name {
	case "initialize":
		return object{
			"protocolVersion": "2025-06-18", "capabilities": object{"tools": object{}},
			"serverInfo": object{"name": "fakegraph", "version": cmp.Or(s.Version, generated.CBMVersion)},
		}
	case "tools/list":
		var tools []object
		for _, tool := range []string{generated.ToolListProjects, generated.ToolSearchGraph, generated.ToolCheckIndexCoverage, generated.ToolQueryGraph} {
			tools = append(tools, object{"name": tool, "inputSchema": object{"type": "object", "properties": object{"project": object{}}}})
		}
		return object{"tools": tools}
	case generated.ToolIndexRepository:
		return toolResult(s.index(args))
	case generated.ToolListProjects:
		projects := []object{}
		for _, p := range page(s.Projects, args.Offset, 50) {
			projects = append(projects, object{"name": p.Name, "root_path": p.Root})
		}
		return toolResult(object{"projects": projects, "limit": 50, "has_more": args.Offset+50 < len(s.Projects)})
	}
	i := slices.IndexFunc(s.Projects, func(p Project) bool { return p.Name == args.Project })
	switch {
	case i < 0:
		return refusal("no such project")
	case name == generated.ToolSearchGraph:
		return toolResult(s.Projects[i].search(args))
	case name == generated.ToolCheckIndexCoverage:
		return toolResult(s.Projects[i].coverage(args))
	}
	return refusal("this server has no Cypher")
}

func (p Project) search(args arguments) object {
	name := regexp.MustCompile("(?i)" + args.NamePattern)
	file := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(cmp.Or(args.FilePattern, "*")), `\*`, "(?s:.*)") + "$")
	nodes := slices.DeleteFunc(p.Nodes, func(n Node) bool {
		return !name.MatchString(n.Name) || !file.MatchString(n.File) || n.In+n.Out < args.MinDegree
	})
	slices.SortStableFunc(nodes, func(a, b Node) int { return strings.Compare(a.Name, b.Name) })
	rows := page(nodes, args.Offset, min(cmp.Or(args.Limit, 50), 500))
	groups := []object{}
	for _, n := range rows {
		groups = append(groups, object{"qn_prefix": p.Name, "file": n.File, "rows": [][]any{{n.Name, cmp.Or(n.Label, "Function"), n.Lines, n.In, n.Out}}})
	}
	return object{
		"total": len(nodes), "has_more": args.Offset+len(rows) < len(nodes),
		"cols": []string{"name", "label", "lines", "in", "out"}, "groups": groups,
	}
}

func (p Project) coverage(args arguments) object {
	var paths []object
	for _, path := range args.Paths {
		c := p.Coverage[path]
		entry := object{"path": path, "detail": c.Detail}
		if c.Line > 0 {
			entry["ranges"] = []object{{"start": c.Line, "end": c.Line}}
		}
		paths = append(paths, object{
			"requested_path": path, "status": cmp.Or(c.Status, "no_recorded_issue"), "freshness": cmp.Or(c.Freshness, "metadata_match"),
			"coverage": []object{entry},
		})
	}
	metadata := object{"generation": p.Generation, "recorded_at": p.Recorded, "index_mode": cmp.Or(p.Mode, "unknown")}
	if p.Store != "" {
		metadata["store_generation"] = p.Store
	}
	return object{"metadata": metadata, "paths": paths}
}

func page[T any](all []T, offset, limit int) []T {
	all = all[min(offset, len(all)):]
	return all[:min(limit, len(all))]
}

func toolResult(payload object) object {
	text, err := json.Marshal(payload)
	check(err)
	return object{"content": []object{{"type": "text", "text": string(text)}}, "structuredContent": payload}
}

func refusal(message string) object {
	result := toolResult(object{"error": message})
	result["isError"] = true
	return result
}
