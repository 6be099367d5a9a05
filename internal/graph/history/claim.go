package history

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"graphside/internal/graph"
	"graphside/internal/graph/mirror"
)

// A Claim is a change that one agent made.
type Claim struct {
	graph.Edit
	// Was is the graph before it, or nil.
	Was *mirror.Overlay
}

// A Span says which of a file's changes were a tool call's.
type Span struct {
	Since time.Time
	// Once says that the tool writes once. A formatter may have followed it.
	Once bool
	// Original and Result are the texts before and after, where the tool tells them.
	Original, Result string
}

// HasNews reports whether Unclaimed could return a file, once the log has followed a graph.
func (l *Log) HasNews(g *mirror.Overlay, since time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.last != g || len(l.changes) > 0 && !l.latest.Before(since)
}

// Unclaimed returns the files with such a change since some time, in order.
func (l *Log) Unclaimed(since time.Time) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.changes)), func(file string) bool {
		return l.changes[file][len(l.changes[file])-1].at.Before(since)
	})
}

// Claim hands over a file's latest changes, which nobody else can then claim. g is the present graph, or nil.
func (l *Log) Claim(file string, s Span, g *mirror.Overlay) (c Claim, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.note(file, g, l.last)
	c = Claim{Edit: graph.Edit{Path: file, After: l.texts[file].content()}}
	c.Before = c.After
	var last time.Time
	for _, change := range slices.Backward(l.changes[file]) {
		// A write empties its file first, and the file may have been seen at that moment.
		goesOn := (words(c.Before.Text) == words(c.After.Text) || c.Before.Exists && c.Before.Text == "") && last.Sub(change.at) < formatterTakes
		if change.at.Before(s.Since) || s.Once && (s.Original != "" && c.Before.Text == s.Original || s.Original == "" && !goesOn) {
			break
		}
		c.Before, c.Was, last = change.before.content(), change.was, change.at
	}
	if s.Original != "" && c.After.Exists {
		c.Before = graph.Content{Text: s.Original, Exists: true}
		// Another has changed the file since, and may yet claim that.
		if s.Result != "" && words(s.Result) != words(c.After.Text) {
			c.After.Text = s.Result
			return c, c.Before != c.After
		}
	}
	delete(l.changes, file)
	return c, c.Before != c.After
}

const formatterTakes = 2 * time.Second

// words leaves out what a formatter changes.
func words(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || strings.ContainsRune("'\"(),;\ufeff", c) {
			return -1
		}
		return c
	}, text)
}

// Until returns the claim as it stands now that others have changed the file too: its Before lacks
// just what the claim did. It is false if they have changed the same lines, and not only formatted them.
func (c Claim) Until(now graph.Content) (Claim, bool) {
	if now == c.After {
		return c, true
	} else if !c.Before.Exists || !c.After.Exists || !now.Exists {
		return c, false
	}
	if words(now.Text) == words(c.After.Text) {
		c.After = now
		return c, true
	}
	both, ok := udiff.Merge(udiff.Lines(c.After.Text, c.Before.Text), udiff.Lines(c.After.Text, now.Text))
	before, err := udiff.Apply(c.After.Text, both)
	c.Before.Text, c.After = before, now
	return c, ok && err == nil
}

// Then returns the claim together with the same agent's next one on its file.
func (c Claim) Then(next Claim) Claim {
	joined, ok := c.Until(next.Before)
	if !ok {
		return next
	}
	joined.After = next.After
	return joined
}
