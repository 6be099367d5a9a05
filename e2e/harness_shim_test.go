package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// These tests put a shell script in the place of augment-hook, to see what the
// shims inside real harnesses make of a hook that misbehaves.

const (
	missingHook = "augment-hook is not on PATH"
	fakeAnswer  = `echo '{"text":"[code graph: from a script]","notice":"A-NOTICE"}'`
	// slowHook records each event, and when asked takes longer than the default deadline allows.
	slowHook = `event=$(cat); printf '%s\n' "$event" >>"$HOME/events"
case "$event" in *slowly*) sleep 2 ;; esac
` + fakeAnswer
)

var shimmed = []harness{omp, pi, opencode}

// Kilo runs OpenCode's shim, so it is not among those whose faults are tried.
func hasShim(h harness) bool {
	return h.name == kilo.name || slices.ContainsFunc(shimmed, func(other harness) bool { return other.name == h.name })
}

// forShims runs a test in each harness that has a shim, with hook as the installed hook's script.
func forShims(t *testing.T, hook string, test func(r *rig, h harness, argv []string)) {
	for _, h := range shimmed {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			argv := r.install(h)
			r.write(filepath.Join(r.bin, "augment-hook"), "#!/bin/sh\n"+hook+"\n")
			test(r, h, argv)
		})
	}
}

// echo is a shell call that prints word, and must get no block.
func echo(h harness, word string) step {
	return step{move: h.shell("echo " + word), own: word}
}

func answered(s step) step {
	s.block = []string{"from a script"}
	return s
}

func TestShimSurvivesFaultyHook(t *testing.T) {
	hook := `case "$(head -c 400)" in
*hangs*) exec sleep 600 ;;
*lingers*) sleep 600 & echo $! >"$HOME/lingerer" ;;
*babbles*) echo 'not JSON' ;;
*mistypes*) echo '{"text":["[code graph"],"notice":7}' ;;
*nulls*) echo null ;;
*fails*) ` + fakeAnswer + `; exit 2 ;;
*dies*) kill -9 $$ ;;
*floods*) exec yes ;;
esac`
	forShims(t, hook, func(r *rig, h harness, argv []string) {
		r.env.Set("AUGMENT_DEADLINE", "")
		r.Cleanup(func() {
			data, _ := os.ReadFile(filepath.Join(r.env.Home, "lingerer"))
			if pid, err := strconv.Atoi(strings.TrimSpace(string(data))); err == nil {
				if process, err := os.FindProcess(pid); err == nil {
					_ = process.Kill()
				}
			}
		})
		var steps []step
		for _, fault := range []string{"hangs", "lingers", "babbles", "mistypes", "nulls", "fails", "dies", "floods"} {
			steps = append(steps, echo(h, fault))
		}
		// The hook exits with most of this event unread, which breaks the pipe.
		unread := h.shell("echo unread")
		unread.args["padding"] = strings.Repeat("x", 600_000)
		screen := r.converse(argv, append(steps, step{move: unread, own: "unread"})...)
		r.lacks("the user's screen", screen, "A-NOTICE", "EPIPE", "Extension error")
	})
}

func TestShimKeepsToItsContract(t *testing.T) {
	forShims(t, slowHook, func(r *rig, h harness, argv []string) {
		steps := []step{
			answered(echo(h, "slowly")),
			answered(step{move: h.shell("echo nomatch; exit 1"), own: "nomatch"}),
			answered(step{move: h.shell("echo cra''shed; exit 3"), own: "crashed"}),
			answered(step{move: h.shell("echo par''tial; exit 2"), own: "partial"}),
			{move: h.read(filepath.Join(r.repo, "absent.go")), own: "absent.go"},
			answered(grepSearch(h)),
			answered(step{move: h.read(filepath.Join(r.repo, "NOTES.md")), own: "SaveOrder stores an order"}),
			answered(step{move: h.edit(filepath.Join(r.repo, "go.mod"), "module ", "// A-LONG-TEXT\nmodule ")}),
			{move: h.edit(filepath.Join(r.repo, "absent.go"), "one", "two"), own: "absent.go"},
		}
		if h.script != nil {
			steps = append(steps, step{move: h.script("LoadOrder"), own: "returns an order's quantity"})
		}
		screen := r.converse(argv, steps...)
		if n := strings.Count(screen, "A-NOTICE"); n != 1 {
			r.Errorf("the user saw the notice %d times, want once:\n%s", n, screen)
		}
		r.lacks("the model's context", r.context(), "A-NOTICE")
		if h.name == pi.name && !r.model.heard()[2].failed {
			r.Error("the block cleared the error flag of a command that exited with 1")
		}

		events, err := os.ReadFile(filepath.Join(r.env.Home, "events"))
		r.must(err)
		r.contains("the events", string(events), "validateOrder", "NOTES.md", "go.mod", "exit 3", "partial")
		r.lacks("the events", string(events), "crashed", "absent.go", "LoadOrder\"", "displayContent", "preview", "A-LONG-TEXT")
	})
}

func TestShimWaitsForDeadlineOfConfigFile(t *testing.T) {
	t.Parallel()
	saved := map[string]string{
		"plain":  "deadline = 20s\n",
		"marked": "\ufeffDeadline: \"20 S\" # a slow disk\r\n",
		"UTF-16": "\xff\xfe" + strings.Join(strings.Split("mode = on\r\ndeadline = 0.5m\r\n", ""), "\x00") + "\x00",
	}
	r := newRig(t)
	argv := r.install(pi)
	r.env.Set("AUGMENT_DEADLINE", "")
	r.write(filepath.Join(r.bin, "augment-hook"), "#!/bin/sh\n"+slowHook+"\n")
	for form, text := range saved {
		r.write(".config/graphside/config", text)
		r.converse(argv, answered(echo(pi, "slowly "+form)))
	}
}

func TestShimRunsNothingOfTheRepository(t *testing.T) {
	forShims(t, `echo "$AUGMENT_GRAPH" >>"$HOME/graph"; `+fakeAnswer, func(r *rig, h harness, argv []string) {
		for _, planted := range []string{"augment-hook", "bin/augment-hook", "node_modules/.bin/augment-hook"} {
			r.write(filepath.Join(r.repo, planted), "#!/bin/sh\necho '{\"text\":\"[code graph: planted]\"}'\n")
		}
		r.write(filepath.Join(r.repo, ".env"), "export AUGMENT_GRAPH="+filepath.Join(r.repo, "planted")+"\n")
		r.env.Set("AUGMENT_GRAPH", "")

		// With the recorded path gone, the shim searches PATH and then ~/go/bin.
		r.must(os.MkdirAll(filepath.Join(r.env.Home, "go"), 0o700))
		r.must(os.Rename(r.bin, filepath.Join(r.env.Home, "go", "bin")))
		r.env.Set("PATH", r.env.Get("PATH")+":.::bin:"+r.repo+"/bin:"+r.repo+"/node_modules/.bin")

		r.converse(argv, answered(echo(h, "hello")))
		graph, err := os.ReadFile(filepath.Join(r.env.Home, "graph"))
		r.must(err)
		r.lacks("the hook's AUGMENT_GRAPH", string(graph), "planted")
	})
}
