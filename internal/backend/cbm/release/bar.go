package release

import (
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	barWidth = 30
	megabyte = 1e6
)

// Bar shows a download's progress: redrawn in place on a terminal, and as one
// line per quarter in a log or pipe. A nil Bar shows nothing.
type Bar struct {
	w        io.Writer
	terminal bool
	step     int64 // the last one shown
}

// NewBar returns a Bar that draws on w.
func NewBar(w io.Writer) *Bar {
	b := &Bar{w: w}
	if f, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		info, err := f.Stat()
		b.terminal = err == nil && info.Mode()&os.ModeCharDevice != 0
	}
	return b
}

// update takes a total of -1 when the server did not announce one.
func (b *Bar) update(done, total int64) {
	if b == nil {
		return
	}
	step := done / megabyte
	if total > 0 {
		step = done * 100 / total
	}
	start, end := "\r", ""
	if !b.terminal {
		step, start, end = step/25, "", "\n"
	}
	if step == b.step {
		return
	}
	b.step = step
	text := fmt.Sprintf("%.1f MB", float64(done)/megabyte)
	if total > 0 {
		filled := strings.Repeat("#", int(done*barWidth/total))
		text = fmt.Sprintf("[%-*s] %3d%% of %.1f MB", barWidth, filled, done*100/total, float64(total)/megabyte)
	}
	fmt.Fprint(b.w, start, "downloading CBM ", text, end)
}

func (b *Bar) finish() {
	if b == nil {
		return
	}
	if b.terminal && b.step > 0 {
		fmt.Fprintln(b.w)
	}
	b.step = 0
}
