package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"

	"graphside/internal/harness"
)

const pluginName = harness.PluginName

// shim installs into the hosts that load TypeScript from a directory.
type shim struct {
	harness.Shim
	host  string
	setup harness.Setup
}

func (s shim) items(j *job, at site) ([]item, error) {
	files, err := j.modules(pluginName, s.Module)
	if err != nil {
		return nil, err
	}
	files[s.Entry] = fmt.Appendf(nil, "// Written by `augment install %s`, which replaces any edit.\nexport %s;\n", s.host, s.Exports)
	root := filepath.Join(at.dir, s.Dir)
	return append(j.skill(at), bundle{root, filepath.Join(root, pluginName), files}), nil
}

func (s shim) inspect(at site) State {
	root := filepath.Join(at.dir, s.Dir)
	state := State{File: filepath.Join(root, s.Entry)}
	if state.Registered = exists(state.File); !state.Registered {
		return state
	}
	module := filepath.Join(root, pluginName, s.Module)
	if !exists(module) {
		return state.with(module+" is missing", reinstallAdvice(s.host, at))
	}
	if !forwardsEdits(module) {
		state.Note = lacksEdits(reinstallAdvice(s.host, at))
	}
	if state = state.withRecordedHook(filepath.Join(root, pluginName), reinstallAdvice(s.host, at)); state.Problem != "" {
		return state
	}
	return state.with(s.repeatedByCBM(at))
}

// repeatedByCBM looks in the user's settings too, which apply in every project.
func (s shim) repeatedByCBM(at site) (problem, fix string) {
	user, _ := userSite(s.setup)
	for _, dir := range []string{at.dir, user.dir} {
		if path := filepath.Join(dir, s.Dir, s.CBMEntry); s.CBMEntry != "" && bytes.Contains(readThrough(path), []byte("hook-augment")) {
			return repeatedByCBM, "to keep only ours, remove " + tilde(path)
		}
	}
	return "", ""
}

// forwardsEdits looks in a harness's module for its table of edit tools. The code is all that
// there is to go by in a plugin that OMP installed.
func forwardsEdits(module string) bool {
	return bytes.Contains(readThrough(module), []byte("editTools"))
}

var siblingImport = regexp.MustCompile(`(?:from|import) "\./([\w.-]+\.ts)"`)

// modules returns the named extension modules, those that they import and the
// location of our binaries, all under dir.
func (j *job) modules(dir string, names ...string) (map[string][]byte, error) {
	location, err := encode(j.binaries)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{path.Join(dir, binariesFile): location}
	for ; len(names) > 0; names = names[1:] {
		if files[path.Join(dir, names[0])] != nil {
			continue
		}
		code, err := fs.ReadFile(j.Plugin, path.Join("extension", names[0]))
		if err != nil {
			return nil, err
		}
		files[path.Join(dir, names[0])] = code
		for _, m := range siblingImport.FindAllSubmatch(code, -1) {
			names = append(names, string(m[1]))
		}
	}
	return files, nil
}

// withRecordedHook checks the binary that the modules in dir were told of, if any.
func (s State) withRecordedHook(dir, fix string) State {
	var b binaries
	if json.Unmarshal(readThrough(filepath.Join(dir, binariesFile)), &b) == nil && !runnable(b.Hook) && !runnable("augment-hook") {
		return s.with(missingBinary(b.Hook), fix)
	}
	return s
}
