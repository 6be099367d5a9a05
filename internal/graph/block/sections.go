package block

import (
	"slices"
	"strconv"
	"strings"
)

// linesPerRow keeps a row short enough that a budget can be spent to its end.
const linesPerRow = 24

// A section is a title and the rows below it. Each text starts with a line feed.
type section struct {
	title string
	rows  []entry
	// unresolved says that its lines are mentions, and no references.
	unresolved bool
}

// An entry is a row that gives some lines of source.
type entry struct {
	text  string
	lines int
}

func (s section) bytes() int {
	n := len(s.title)
	for _, r := range s.rows {
		n += len(r.text)
	}
	return n
}

// fitSections writes what fits in some room, and says what does not. Each section gets an equal
// share, and the short ones pass on what they do not need. It is false if not even that can be said.
func fitSections(sections []section, room int) (text string, ok bool) {
	sections = slices.DeleteFunc(slices.Clone(sections), func(s section) bool { return len(s.rows) == 0 })
	kept, total := make([]int, len(sections)), 0
	for i, s := range sections {
		kept[i], total = len(s.rows), total+s.bytes()
	}
	if total > room {
		clear(kept)
		if room -= len(cutNotice(sections, kept)); room < 0 {
			return "", false
		}
		order := make([]int, len(sections))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return sections[a].bytes() - sections[b].bytes() })
		for n, i := range order {
			used := len(sections[i].title)
			for _, r := range sections[i].rows {
				if used+len(r.text) > room/(len(order)-n) {
					break
				}
				used, kept[i] = used+len(r.text), kept[i]+1
			}
			if kept[i] > 0 {
				room -= used
			}
		}
	}
	var out strings.Builder
	for i, s := range sections {
		if kept[i] > 0 {
			out.WriteString(s.title)
		}
		for _, r := range s.rows[:kept[i]] {
			out.WriteString(r.text)
		}
	}
	return out.String() + cutNotice(sections, kept), true
}

func cutNotice(sections []section, kept []int) string {
	var sites, mentions int
	for i, s := range sections {
		for _, r := range s.rows[kept[i]:] {
			if s.unresolved {
				mentions += r.lines
			} else {
				sites += r.lines
			}
		}
	}
	var cut []string
	if sites > 0 {
		cut = append(cut, count(sites, "more site"))
	}
	if mentions > 0 {
		cut = append(cut, countUnresolved(mentions))
	}
	if cut == nil {
		return ""
	}
	return "\ncut: " + strings.Join(cut, " and ") + "; use --all or --json"
}

// entries writes a file's lines as path:4,9, between two texts.
func (o Options) entries(before, file string, lines []int, stale bool, after string) (rows []entry) {
	if stale || len(lines) == 0 {
		return []entry{{"\n  " + before + o.place(file, 0, 0, stale) + after, max(len(lines), 1)}}
	}
	for some := range slices.Chunk(lines, linesPerRow) {
		text := "\n  " + before + o.place(file, some[0], 0, false)
		for _, line := range some[1:] {
			text += "," + strconv.Itoa(line)
		}
		rows = append(rows, entry{text + after, len(some)})
	}
	return rows
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
