package hits

import (
	"iter"
	"strings"
)

// cutGutter takes off the number that nl or cat -n puts before a line. They may give a blank line none.
func cutGutter(line string) (n int, text string, ok bool) {
	line = strings.TrimLeft(line, " ")
	n, text, ok = Number(line, '\t')
	return n, text, ok || line == ""
}

// Runs yields the first and last line of each unbroken stretch that text shows, by the numbers in its gutter.
func (f Format) Runs(text string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from, to := 0, 0
		for line := range Lines(text) {
			n, _, _ := cutGutter(line)
			if n = f.GutterOrigin.line(n); n == 0 || IsNote(line) {
				continue
			}
			if from > 0 && n != to+1 {
				if !yield(from, to) {
					return
				}
				from = 0
			}
			if to = n; from == 0 {
				from = n
			}
		}
		if from > 0 {
			yield(from, to)
		}
	}
}
