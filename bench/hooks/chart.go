package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"time"
)

// draw charts the greps' medians as SVG, on a logarithmic axis from 0.1 ms to 1 s.
func draw(all []*series) []byte {
	const width, left, decade, top, row = 760, 190, 125, 44, 18
	x := func(d time.Duration) float64 {
		return left + decade*max(0, math.Log10(float64(d)/float64(100*time.Microsecond)))
	}
	var bars, svg bytes.Buffer
	y, corpus := top, ""
	for _, s := range all {
		if s.kind != "grep" {
			continue
		}
		if s.corpus != corpus {
			y, corpus = y+row/2, s.corpus
			fmt.Fprintf(&bars, `<text x="12" y="%d" font-weight="bold">%s</text>`+"\n", y+11, html.EscapeString(corpus))
		}
		colour := "#9aa4af"
		if s.name == mirrored || s.name == live {
			colour = "#1f6feb"
		}
		end := x(s.at(50))
		fmt.Fprintf(&bars, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%.0f" height="13" fill="%s"/><text x="%.0f" y="%[2]d">%[9]s ms</text>`+"\n",
			left-8, y+11, s.name, left, y, end-left, colour, end+6, millis(s.at(50)))
		y += row
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" fill="#1f2328">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="12" y="24" font-size="14" font-weight="bold">Median time that a grep waits (logarithmic scale)</text>
`, width, y+2*row)
	for d := 100 * time.Microsecond; d <= time.Second; d *= 10 {
		fmt.Fprintf(&svg, `<path d="M%.0f %dV%d" stroke="#e1e4e8"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle">%s ms</text>`+"\n", x(d), top, y+4, y+row, millis(d))
	}
	return append(append(svg.Bytes(), bars.Bytes()...), "</svg>\n"...)
}
