package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"graphside/internal/hook/journal"
	"graphside/internal/testenv"
)

const blockStart = "[code graph"

// step is one tool call, and what the model must be told after it.
type step struct {
	move  move
	own   string   // part of the tool's own result
	block []string // parts of the block; with none there must be no block
}

// silent returns the steps with no block expected.
func silent(steps ...step) []step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].block = nil
	}
	return steps
}

func moves(steps []step) []move {
	script := make([]move, len(steps))
	for i, s := range steps {
		script[i] = s.move
	}
	return script
}

// converse runs a harness through the steps and returns what the user saw.
func (r *rig) converse(argv []string, steps ...step) string {
	r.Helper()
	r.model.play(moves(steps)...)
	screen := r.run(argv...)
	r.contains("the harness's output", screen, closingWords)
	r.checkSteps(steps)
	return screen
}

func (r *rig) checkSteps(steps []step) {
	r.Helper()
	heard := r.model.heard()
	if len(heard) != len(steps)+1 {
		r.Fatalf("the model got %d requests, want %d", len(heard), len(steps)+1)
	}
	for i, s := range steps {
		what, news := s.move.tool+" "+jsonText(s.move.args), heard[i+1].news
		r.contains("the result of "+what, news, s.own)
		if len(s.block) == 0 {
			r.lacks("the result of "+what, news, blockStart)
			continue
		}
		if n := strings.Count(news, blockStart); n != 1 {
			r.Errorf("the result of %s has %d blocks, want 1:\n%.3000s", what, n, news)
			continue
		}
		_, block, _ := strings.Cut(news, blockStart)
		r.contains("the block after "+what, block, s.block...)
	}
}

// context returns all that the model was given in the last request.
func (r *rig) context() string {
	heard := r.model.heard()
	return heard[len(heard)-1].all
}

// install points a harness at the model, registers the hook, and returns the harness's command.
func (r *rig) install(h harness) []string {
	r.Helper()
	argv := h.configure(r)
	r.augment("install", h.name)
	return argv
}

// Each step looks for other symbols, since a session hears of a symbol once.
// What is expected of a block is never in the tool's own result.

func shellSearch(h harness) step {
	return step{h.shell("rg -n SaveOrder"), "SaveOrder records an order", []string{"store/store.go:13-19", "checkout"}}
}

func grepSearch(h harness) step {
	return step{h.grep("validateOrder"), "func validateOrder(id string) error", []string{"store/store.go:29-34"}}
}

func globSearch(h harness) step {
	return step{h.glob("billing/*.go"), "invoice.go", []string{"IssueInvoice"}}
}

func brokenRead(r *rig, h harness) step {
	return step{h.read(filepath.Join(r.repo, "draft", "draft.go")), "func Unfinished(", []string{"gap", "draft/draft.go:5"}}
}

// warmSample adds the files that the steps need to the sample, and waits for its graph.
func (r *rig) warmSample() {
	r.Helper()
	r.write(filepath.Join(r.repo, "billing", "invoice.go"), "package billing\n\nfunc IssueInvoice() {}\n\nfunc closeMonth() { IssueInvoice() }\n")
	r.write(filepath.Join(r.repo, "draft", "draft.go"), "package draft\n\nfunc Finished() {}\n\nfunc Unfinished(]] {}\n")
	r.augment("warm")
}

// canGlob reports whether the harness's glob tool has what it needs. Pi's runs fd.
func (r *rig) canGlob(h harness) bool {
	fd, _ := filepath.Glob(filepath.Join(r.tools, "fd*"))
	if h.name == pi.name && len(fd) == 0 {
		r.Log("Pi's find tool is left out: it needs fd on PATH")
		return false
	}
	return h.glob != nil
}

func TestHarnessGetsBlock(t *testing.T) {
	for _, h := range harnesses {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			argv := h.configure(r)
			uninstall := r.installUndoably(h)
			r.warmSample()

			steps := []step{
				{h.shell("echo LoadOrder works | grep LoadOrder"), "LoadOrder works", nil},
				shellSearch(h),
				silent(shellSearch(h))[0],
			}
			if h.grep != nil {
				steps = append(steps, grepSearch(h), brokenRead(r, h))
			}
			if r.canGlob(h) {
				steps = append(steps, globSearch(h))
			}
			steps = append(append(steps, editThenSearch(r, h)...), rename(r, h))
			if h.name != droid.name { // which calls no hook after a failure
				steps = append(steps, renameThenFail(h))
			}
			r.converse(argv, steps...)
			if n := r.countLogged(h, "edit", journal.Noted); n != 1 {
				t.Errorf("the log has %d harmless edits, want 1", n)
			}
			r.contains("the model's context", r.context(), "code-graph")
			if h.name == omp.name || h.name == claude.name {
				r.checkGuidance()
			}

			uninstall()
			r.converse(argv, silent(shellSearch(h))...)
			r.lacks("the model's context after uninstall", r.context(), "code-graph")
		})
	}
}

func TestHarnessGetsBlockFromTheRootOfTwoModules(t *testing.T) {
	for _, h := range harnesses {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			argv := r.install(h)
			r.must(os.Remove(filepath.Join(r.repo, "go.mod")))
			for module, function := range map[string]string{"api": "ShipParcel", "jobs": "ShipLater"} {
				r.write(filepath.Join(r.repo, module, "go.mod"), "module "+module+"\n\ngo 1.22\n")
				r.write(filepath.Join(r.repo, module, "ship.go"), "package "+module+"\n\nfunc "+function+"() {\n}\n")
			}
			r.augment("warm")
			r.converse(argv, step{h.shell("rg -n Ship"), "func ShipLater", []string{"api/ship.go:3-4", "jobs/ship.go:3-4"}})
		})
	}
}

// Nothing is warmed or indexed here, and there is no CBM.
func TestFirstSearchesInPythonAndTypeScriptGetTheirBlocks(t *testing.T) {
	r := newRig(t)
	r.must(os.Link(testenv.BuildApart(t, "./cmd/augment-ts"), filepath.Join(r.bin, "augment-ts")))
	r.env.Set("AUGMENT_GRAPH", "")
	r.converse(r.install(claude),
		step{claude.shell("rg -n 'def order_total'"), "def order_total(rows)", []string{"jobs/report.py:1-2", "größe"}},
		step{claude.grep("function orderSize"), "export function orderSize", []string{":6-8", "renderOrder"}})
}

// checkGuidance checks that the model was offered our skill and our agent.
func (r *rig) checkGuidance() {
	r.Helper()
	root := testenv.Module()
	r.contains("the model's context", r.context(),
		r.description(filepath.Join(root, "skills", "code-graph", "SKILL.md")),
		r.description(filepath.Join(root, "agents", "code-graph.md")))
}

// readMarkdown returns a skill's, rule's or agent's description and body.
func (r *rig) readMarkdown(path string) (description, body string) {
	r.Helper()
	data, err := os.ReadFile(path)
	r.must(err)
	front, body, _ := strings.Cut(strings.TrimPrefix(string(data), "---"), "\n---")
	var fields struct{ Description string }
	r.must(yaml.Unmarshal([]byte(front), &fields))
	if fields.Description == "" {
		r.Fatalf("%s has no description", path)
	}
	return strings.TrimSpace(fields.Description), strings.TrimSpace(body)
}

func (r *rig) description(path string) string {
	r.Helper()
	description, _ := r.readMarkdown(path)
	return description
}

// A hook that exits with 2 or 127 replaces the tool's result in Codex and Gemini.
func TestHarnessSurvivesRemovedBinary(t *testing.T) {
	for _, h := range harnesses {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			argv := r.install(h)
			r.removeBinaries()

			screen := r.converse(argv, silent(shellSearch(h), shellSearch(h))...)
			r.lacks("the model's context", r.context(), missingHook, filepath.Join(r.bin, "augment-hook"))
			if n := strings.Count(screen, missingHook); hasShim(h) && n != 1 {
				t.Errorf("the user was told of the missing binary %d times, want once:\n%s", n, screen)
			}
		})
	}
}
