package judge

import "strings"

// newFaults returns those after a change that no earlier one accounts for. An earlier one does
// if it has the same code, and its line has become that line. changed holds the new texts.
func newFaults(before map[string][]Fault, after []Fault, texts, changed map[string]string) (added []Fault) {
	type identity struct {
		Place
		code string
	}
	known := map[identity]int{}
	for file, faults := range before {
		follow := func(line int) int { return line }
		if text, ok := changed[file]; ok && text != texts[file] {
			follow = follower(texts[file], text)
		}
		for _, f := range faults {
			known[identity{Place{file, follow(f.Line)}, f.Code}]++
		}
	}
	for _, f := range after {
		id := identity{f.Place, f.Code}
		if known[id]--; known[id] < 0 {
			added = append(added, f)
		}
	}
	return added
}

// follower returns a function that says where a line went. Between the texts' common start and end,
// a line goes to the next unclaimed one that reads the same. A line that was rewritten stays where it was.
func follower(before, after string) func(line int) int {
	a, b := strings.Split(before, "\n"), strings.Split(after, "\n")
	shortest, head, tail := min(len(a), len(b)), 0, 0
	for head < shortest && a[head] == b[head] {
		head++
	}
	for head+tail < shortest && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	unclaimed, moved := map[string][]int{}, map[int]int{}
	for i := head; i < len(b)-tail; i++ {
		unclaimed[b[i]] = append(unclaimed[b[i]], i+1)
	}
	for i := head; i < len(a)-tail; i++ {
		if same := unclaimed[a[i]]; len(same) > 0 {
			moved[i+1], unclaimed[a[i]] = same[0], same[1:]
		}
	}
	return func(line int) int {
		if line > len(a)-tail {
			return line + len(b) - len(a)
		} else if to, ok := moved[line]; ok {
			return to
		}
		return line
	}
}
