package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"graphside/graphclient"
)

type object = map[string]any

// An event is one of Claude Code's tool calls, with its real result.
type event struct {
	corpus          *corpus
	tool            string
	input, response object
	// query is the one call that a plugin would have to make for it, if any.
	query func(context.Context) error
}

// The kinds of event whose latency is measured.
var kinds = []struct {
	name string
	make func(*corpus, context.Context) (event, error)
}{
	{"grep", (*corpus).grep}, {"definition", (*corpus).definition}, {"glob", (*corpus).glob},
	{"read", (*corpus).read}, {"whole file", (*corpus).readAll}, {noSearch, (*corpus).command},
}

const noSearch = "no search"

// The results are cut where Claude Code cuts them: at 250 matches, 100 files and 2,000 lines.

func (c *corpus) grep(ctx context.Context) (event, error) {
	name := c.symbol().Name
	out, err := c.shell(ctx, "grep -rnI "+name+" * | head -n 250 | cut -c 1-500")
	return event{
		c, "Grep", object{"pattern": name, "output_mode": "content"}, object{"mode": "content", "content": out},
		c.search(graphclient.SearchRequest{NamePattern: name}),
	}, err
}

// definition searches one file for a declaration, whose text the block then quotes if it is short.
func (c *corpus) definition(ctx context.Context) (event, error) {
	s := c.symbol()
	out, err := c.shell(ctx, fmt.Sprintf("grep -nHwF %s %s | awk -F: '$2 >= %d' | head -n 1 | cut -c 1-500", quote(s.Name), quote(s.File), s.Start))
	return event{
		c, "Grep", object{"pattern": s.Name, "output_mode": "content"}, object{"mode": "content", "content": out},
		c.search(graphclient.SearchRequest{NamePattern: s.Name}),
	}, err
}

func (c *corpus) glob(ctx context.Context) (event, error) {
	file := c.symbol().File
	dir, leaf := path.Dir(file), "*"+path.Ext(file)
	out, err := c.shell(ctx, "find "+quote(dir)+" -type f -name "+quote(leaf)+" | head -n 100")
	return event{
		c, "Glob", object{"pattern": path.Join(dir, "**", leaf)}, object{"filenames": strings.Split(strings.TrimSpace(out), "\n")},
		c.search(graphclient.SearchRequest{FilePattern: path.Join(dir, leaf)}),
	}, err
}

// read takes the first lines of a definition and those before it, as an agent does after a search. It cuts that definition off, so there is a block.
func (c *corpus) read(ctx context.Context) (event, error) {
	s := c.symbol()
	for tries := 0; s.End-s.Start < 12; tries++ {
		if s = c.symbol(); tries == 10_000 {
			return event{}, fmt.Errorf("%s has no long definition", c.name)
		}
	}
	from, to := max(s.Start-5, 1), s.End-3
	out, err := c.shell(ctx, fmt.Sprintf("sed -n %d,%dp %s | head -c 100000", from, to, quote(s.File)))
	return c.readEvent(s.File, out, from, to-from+1), err
}

// readAll takes a whole file. It has a gap, since a clean one may rightly get no block.
func (c *corpus) readAll(ctx context.Context) (event, error) {
	if len(c.flawed) == 0 {
		return event{}, fmt.Errorf("%s has no file with a gap", c.name)
	}
	file := c.flawed[c.random.IntN(len(c.flawed))]
	out, err := c.shell(ctx, "head -n 2000 "+quote(file)+" | head -c 100000")
	// The range is left open, so that it holds the gap even where the text was cut.
	return c.readEvent(file, out, 1, 1<<20), err
}

func (c *corpus) readEvent(file, content string, from, lines int) event {
	abs := filepath.Join(c.root, file)
	return event{
		c, "Read", object{"file_path": abs},
		object{"type": "text", "file": object{"filePath": abs, "content": content, "startLine": from, "numLines": lines}},
		func(ctx context.Context) error {
			_, err := c.index.Coverage(ctx, graphclient.CoverageRequest{Project: c.index.Project, Paths: []string{file}})
			return err
		},
	}
}

func (c *corpus) command(ctx context.Context) (event, error) {
	file := quote(c.symbol().File)
	commands := []string{"wc -l " + file, "cksum " + file + " && date", "env LC_ALL=C uname -a | grep -c x", "ls -l $(dirname " + file + ")"}
	return c.bash(ctx, commands[c.random.IntN(len(commands))])
}

func (c *corpus) bash(ctx context.Context, command string) (event, error) {
	const maxOutput = 30_000
	out, err := c.shell(ctx, command)
	return event{c, "Bash", object{"command": command}, object{"stdout": out[:min(len(out), maxOutput)]}, nil}, err
}

func (c *corpus) search(req graphclient.SearchRequest) func(context.Context) error {
	req.Project = c.index.Project
	return func(ctx context.Context) error {
		_, err := c.index.Search(ctx, req)
		return err
	}
}

func quote(text string) string {
	word, err := syntax.Quote(text, syntax.LangPOSIX)
	if err != nil {
		return strconv.Quote(text)
	}
	return word
}

func (e event) payload(hookEvent, session string) []byte {
	data, _ := json.Marshal(object{ // of strings and numbers alone
		"hook_event_name": hookEvent, "session_id": session, "cwd": e.corpus.root,
		"tool_name": e.tool, "tool_input": e.input, "tool_response": e.response,
	})
	return data
}

func (b *bench) newSession() string {
	b.sessions++
	return fmt.Sprint(os.Getpid(), "-", b.sessions)
}

// hook gives an event to augment-hook.
func (b *bench) hook(e event, session string, env ...string) (string, time.Duration, error) {
	return b.spawn([]string{b.Path("augment-hook"), "claude"}, e.payload("PostToolUse", session), env...)
}

// spawn times a program from its start to its end, and returns the context that it added.
// It does without os/exec, whose goroutines would add to every time and so shrink the ratios.
func (b *bench) spawn(argv []string, payload []byte, env ...string) (string, time.Duration, error) {
	stdin, feed, err := os.Pipe()
	if err != nil {
		return "", 0, err
	}
	drain, stdout, err := os.Pipe()
	if err != nil {
		return "", 0, err
	}
	defer drain.Close()
	attr := &os.ProcAttr{Dir: b.Dir, Env: slices.Concat(b.Env, env), Files: []*os.File{stdin, stdout, stdout}}
	began := time.Now()
	p, err := os.StartProcess(argv[0], argv, attr)
	stdin.Close()
	stdout.Close()
	_, _ = feed.Write(payload) // the floor does not read it
	feed.Close()
	if err != nil {
		return "", 0, err
	}
	state, err := p.Wait() // a reply fits in the pipe
	took := time.Since(began)
	if err != nil || !state.Success() {
		return "", 0, fmt.Errorf("%s ended with %v: %w", argv[0], state, err)
	}
	out, err := io.ReadAll(drain)
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	for line := range strings.Lines(string(out)) {
		_ = json.Unmarshal([]byte(line), &reply) // CBM logs beside its reply
	}
	return reply.HookSpecificOutput.AdditionalContext, took, err
}
