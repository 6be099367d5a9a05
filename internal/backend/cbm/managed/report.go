package managed

import (
	"fmt"
	"strings"

	"graphside/internal/base/paths"
)

// Report says what changed since Open, and whether augment will run the managed copy. used is the
// CBM that it runs, if any, and declaredIn the file whose MCP entry decided that, if one did.
func (s *Store) Report(used, declaredIn string) string {
	var b strings.Builder
	before, now := s.before, s.active.CBMVersion
	switch {
	case before == "" && now == "":
		b.WriteString("There is no managed copy of CBM.\n")
	case now == "":
		fmt.Fprintf(&b, "Removed the managed CBM %s. Its indexes are kept.\n", before)
	case before == "":
		fmt.Fprintf(&b, "Installed CBM %s at %s.\n", now, s.path)
	case before != now:
		fmt.Fprintf(&b, "Replaced CBM %s with %s at %s.\n", before, now, s.path)
		fmt.Fprintf(&b, "Restart any harness that still runs %s: CBM allows one live build at a time.\n", before)
	case pinned() != s.wasPinned:
		fmt.Fprintf(&b, "The managed CBM is %s, at %s.\n", now, s.path)
	default:
		fmt.Fprintf(&b, "CBM %s is already installed at %s.\n", now, s.path)
	}
	if pinned() {
		b.WriteString("It is pinned: it wins over PATH and ~/.local/bin, and `augment cbm update` leaves it alone.\n")
	} else if s.wasPinned && now != "" {
		b.WriteString("It is no longer pinned.\n")
	}
	switch graph := paths.Graph(); {
	case graph != paths.Auto && graph != s.path:
		fmt.Fprintf(&b, "AUGMENT_GRAPH is set, so augment uses %s.\n", graph)
	case used == "":
	case declaredIn != "":
		fmt.Fprintf(&b, "augment uses %s, as your MCP entry in %s does; `augment cbm pin` makes the managed copy win.\n", used, declaredIn)
	case now == "":
		fmt.Fprintf(&b, "augment uses %s, which it does not manage.\n", used)
	case used != s.path:
		fmt.Fprintf(&b, "augment uses %s, which comes first; `augment cbm pin` makes the managed copy win.\n", used)
	}
	return b.String()
}
