package e2e_test

import (
	"path/filepath"
	"slices"
	"testing"
)

// searchThenBreak is the shortest conversation that shows both kinds of block.
func searchThenBreak(r *rig, h harness) []step {
	steps := []step{shellSearch(h)}
	if readsBeforeEditing(h) {
		steps = append(steps, step{move: h.read(filepath.Join(r.repo, "store", "store.go"))})
	}
	breaking := rename(r, h)
	breaking.block = []string{"checkOrder", "store/store.go:14", "store/store.go:23"}
	return append(steps, breaking)
}

// In code mode the model has one tool, which runs a script that calls the others.
func TestHarnessGetsBlockInCodexCodeMode(t *testing.T) {
	t.Parallel()
	scripted := func(tool string, argument any) move {
		return move{"exec", object{freeform: "text(await tools." + tool + "(" + jsonText(argument) + "))"}}
	}
	h := codex
	h.shell = func(command string) move { return scripted("exec_command", codex.shell(command).args) }
	h.edit = func(file, line, with string) move {
		return scripted("apply_patch", codex.edit(file, line, with).args[freeform])
	}
	r := newRig(t)
	argv := append(h.configure(r), "--enable", "code_mode_only")
	uninstall := r.installUndoably(h)
	r.warmSample()
	r.converse(argv, searchThenBreak(r, h)...)
	uninstall()
}

// For GPT models, Copilot and Droid have a patch tool in place of their edit tools.
func TestHarnessGetsBlockAfterAPatch(t *testing.T) {
	for _, c := range []struct {
		harness
		tool   string
		useGPT func(r *rig)
	}{
		{copilot, "apply_patch", func(r *rig) {
			r.env.Set("COPILOT_MODEL", "gpt-5.5")
			r.env.Set("COPILOT_PROVIDER_WIRE_API", "responses")
		}},
		{droid, "ApplyPatch", func(r *rig) {
			r.write(".factory/settings.json", jsonText(object{"customModels": []object{{
				"model": "gpt-5.5", "displayName": "m", "baseUrl": r.url + "/v1", "apiKey": dummyKey, "provider": "openai",
			}}}))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.edit = func(file, line, with string) move { return move{c.tool, codex.edit(file, line, with).args} }
			r := newRig(t)
			argv := c.configure(r)
			c.useGPT(r)
			r.augment("install", c.name)
			r.warmSample()
			r.converse(argv, searchThenBreak(r, c.harness)...)
		})
	}
}

func TestHarnessThatRunsClaudesHookGetsEachBlockOnce(t *testing.T) {
	for name, installs := range map[string][][]string{
		"alone":          {{"install", "--project", "claude"}},
		"beside its own": {{"install", "--project", "claude"}, {"install", "copilot"}, {"install", "--project", "copilot"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			argv := copilot.configure(r)
			for _, args := range installs {
				r.augment(args...)
			}
			r.warmSample()
			r.converse(argv, slices.Insert(searchThenBreak(r, copilot), 1, grepSearch(copilot), brokenRead(r, copilot))...)
			if n := r.countLogged(copilot, "", "appended"); n != 4 {
				t.Errorf("the log has %d blocks for Copilot, want 4", n)
			}
		})
	}
}
