package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"

	"graphside/internal/base/paths"
)

// ChooseCBM returns the CBM executable to run. Only one build of CBM can be live, so the one that
// the user's own MCP entry runs comes before any that we would find, though not before one that
// they named or pinned. declaredIn is that entry's file, if it made a difference.
//
// A project's entries are never read, since a cloned repository could name any program.
func ChooseCBM() (path, declaredIn string, err error) {
	path, err = paths.CBM()
	if paths.Graph() != paths.Auto || path == paths.ManagedCBM() && exists(paths.Pin()) {
		return path, "", err
	}
	var first, firstFile string
	for _, file := range MCPFiles() {
		for _, program := range declaredCBMs(file) {
			if sameFile(program, path) {
				return path, "", nil
			}
			if first == "" {
				first, firstFile = program, file
			}
		}
	}
	if first == "" {
		return path, "", err
	}
	return first, firstFile, nil
}

// MCPFiles lists the files that ChooseCBM may read.
func MCPFiles() (files []string) {
	for _, h := range allHosts() {
		if at, err := h.site(""); err == nil {
			for _, name := range h.MCPFiles {
				files = append(files, filepath.Join(at.dir, name))
			}
		}
	}
	return files
}

// declaredCBMs returns the executables of a file's enabled CBM entries. It leaves out an entry that
// we added, which follows our choice, and one that goes through a launcher such as npx or a wrapper.
func declaredCBMs(file string) (programs []string) {
	c, _ := open(file)
	if !bytes.Contains(c.before.data, []byte(cbmServer)) {
		return nil
	}
	var added string
	if rec, err := loadRecord(); err == nil {
		added = rec.Files[c.path].Server
	}
	for _, entry := range serverEntries(decodeSettings(file, c.before.data)) {
		program := cbmOf(entry)
		if program == "" || program == added || entry["enabled"] == false || entry["disabled"] == true {
			continue
		}
		if filepath.Base(program) == program {
			program = paths.OnPath(program)
		}
		if filepath.IsAbs(program) && runnable(program) {
			programs = append(programs, program)
		}
	}
	return programs
}

// cbmOf returns an entry's program if that is CBM itself, which serves without any argument but flags.
func cbmOf(entry map[string]any) string {
	command := entry["command"]
	arguments, _ := entry["args"].([]any)
	if words, ok := command.([]any); ok && len(words) > 0 {
		command, arguments = words[0], words[1:]
	}
	program, _ := command.(string)
	isOperand := func(argument any) bool { return !strings.HasPrefix(fmt.Sprint(argument), "-") }
	if strings.TrimSuffix(filepath.Base(program), ".exe") != cbmServer || slices.ContainsFunc(arguments, isOperand) {
		return ""
	}
	return program
}

// decodeSettings returns nothing for a damaged file, from which its harness runs nothing either.
func decodeSettings(file string, data []byte) (settings map[string]any) {
	if filepath.Ext(file) == ".toml" {
		_ = toml.Unmarshal(data, &settings)
	} else if strict, err := hujson.Standardize(bytes.TrimPrefix(data, []byte("\ufeff"))); err == nil {
		_ = json.Unmarshal(strict, &settings)
	}
	return settings
}

// serverEntries returns the MCP servers under any harness's name for them. Claude Code also keeps
// those that the user added for one project in the user's own file.
func serverEntries(settings map[string]any) (entries []map[string]any) {
	for _, key := range []string{mcpServers, "mcp_servers", "mcp"} {
		entries = append(entries, objectsIn(settings[key])...)
	}
	for _, project := range objectsIn(settings["projects"]) {
		entries = append(entries, objectsIn(project[mcpServers])...)
	}
	return entries
}

// objectsIn returns the members of an object that are objects themselves, in order of name.
func objectsIn(value any) (objects []map[string]any) {
	members, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if object, ok := members[name].(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}
