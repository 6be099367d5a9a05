package harness

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"graphside/internal/harness/shell"
	"graphside/internal/lookup"
)

type ompReadDetails struct {
	IsDirectory bool     `json:"isDirectory"`
	TotalLines  int      `json:"totalLines"`
	Targets     []string `json:"displayReadTargets"`
	Links       []string `json:"displayReadTargetLinks"`
	Meta        struct {
		Source struct {
			Type  string `json:"type"`
			Value string `json:"value"`
		} `json:"source"`
		Truncation struct {
			Shown struct {
				End int `json:"end"`
			} `json:"shownRange"`
		} `json:"truncation"`
	} `json:"meta"`
}

// ompRead takes the files from the details, since OMP corrects a wrong path by matching its suffix.
func ompRead(e *extensionEvent, dir string) ([]lookup.Lookup, error) {
	var in ompInput
	var d ompReadDetails
	if err := errors.Join(decode(e.Input, &in), decode(e.Details, &d)); err != nil || d.IsDirectory {
		return nil, err
	}
	if d.Meta.Source.Type == "path" {
		d.Targets, d.Links = []string{in.Path}, []string{d.Meta.Source.Value}
	}
	// OMP folds the bodies in a long file, and only a note tells that it cut one of several files.
	elided := bytes.Contains(e.Content, []byte(" elided")) || len(d.Targets) > 1 && bytes.Contains(e.Content, []byte("[Showing "))
	var lookups []lookup.Lookup
	for i, target := range d.Targets[:min(len(d.Targets), len(d.Links))] {
		if strings.Contains(target, "://") {
			continue
		}
		_, selector := cutSelector(target)
		for chunk := range strings.SplitSeq(selector, ",") {
			if len(lookups) == shell.MaxLookups {
				return lookups, nil
			}
			from, to, _ := lineRange(chunk, d.TotalLines)
			end := d.Meta.Truncation.Shown.End
			if end > 0 && end >= from && (to == 0 || end < to) {
				to = end
			}
			inexact := elided || end > 0 && end < from || strings.HasPrefix(chunk, "-") && d.TotalLines == 0
			for _, l := range inexactIf(inexact, readLookup(dir, d.Links[i], from, to)) {
				l.Replaceable = true
				lookups = append(lookups, l)
			}
		}
	}
	return lookups, nil
}

// cutSelector splits a.go:raw:10-20 into the path and its list of line ranges.
func cutSelector(arg string) (path, ranges string) {
	for range 2 {
		colon := strings.LastIndexByte(arg, ':')
		if colon <= 0 {
			break
		}
		selector := arg[colon+1:]
		first, _, _ := strings.Cut(selector, ",")
		if _, _, ok := lineRange(first, 0); ok {
			ranges = selector
		} else if !strings.EqualFold(selector, "raw") {
			break
		}
		arg = arg[:colon]
	}
	return arg, ranges
}

// lineRange reads 10, 10-, 10-20, L10..L20, 10+3, or -4 for the last lines of total.
func lineRange(chunk string, total int) (from, to int, ok bool) {
	chunk = strings.Replace(strings.ReplaceAll(strings.ToUpper(chunk), "L", ""), "..", "-", 1)
	first, last, counted := strings.Cut(chunk, "+")
	if !counted {
		first, last, _ = strings.Cut(chunk, "-")
	}
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(last)
	switch {
	case first == "" && toErr == nil:
		return max(total-to+1, 0), 0, true
	case fromErr != nil || toErr != nil && last != "":
		return 0, 0, false
	case counted:
		to += from - 1
	}
	return from, to, true
}
