package harvest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/diff"

	"graphside/internal/backend/cbm/release"
)

const command = "go run ./cmd/harvest"

// Drift is one file that is not what harvest would write.
type Drift struct {
	Path    string // slash-separated, under the root
	Problem string
	Diff    string // empty unless both sides are at hand
	Fix     string // the command that repairs it
}

// String gives the file, the problem, any diff and the fix.
func (d Drift) String() string {
	return fmt.Sprintf("%s: %s\n%sfix: %s", d.Path, d.Problem, d.Diff, d.Fix)
}

// Verify checks root against its harvest.json, and runs nothing. CBM's Markdown
// may be absent, and CRLF line ends are not drift. An error means that it could not check.
func Verify(root string) ([]Drift, error) {
	t, err := checkableTree(root)
	if err != nil {
		return nil, err
	}
	return t.drift(t.lock, nil), nil
}

// Compare checks the root as Verify does, but against o instead of the lock alone.
func (o *Outputs) Compare() ([]Drift, error) {
	t, err := checkableTree(o.root)
	if err != nil {
		return nil, err
	}
	drift := t.drift(o.lock(t.lock), o.files)
	for i, d := range drift {
		switch {
		case o.CBMVersion != "" && d.Fix != command:
			// The locked release would undo the drift, where the caller wants to adopt it.
			drift[i].Fix = command + " --graph " + quoted(o.binary)
		case d.Path == lockPath && d.Diff != "":
			drift[i].Fix = command // only augment's entries can have moved
		}
	}
	return drift, nil
}

// quoted makes a path safe to paste into a shell.
func quoted(path string) string {
	if strings.ContainsAny(path, " \t\n'\"$`&|;<>()*?[]{}#!") {
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	}
	return path
}

// drift lists how t differs from the lock that it should have. fresh holds the
// right contents of those files that were regenerated.
func (t tree) drift(want lock, fresh map[string][]byte) []Drift {
	var all []Drift
	add := func(path, problem, delta string) {
		fix := command + " --pinned"
		if slices.Contains(pathsOf(augmentOutputs), path) {
			fix = command
		}
		all = append(all, Drift{path, problem, delta, fix})
	}
	anyOrder := cmpopts.SortSlices(strings.Compare)
	if !cmp.Equal(t.lock, want, anyOrder, cmpopts.EquateEmpty()) {
		add(lockPath, t.lock.describeChange(want), unified(lockPath, t.lock.encode(), want.encode()))
	} else if problem := t.inconsistency(); problem != "" {
		add(lockPath, problem, "")
	}
	for _, path := range slices.Sorted(maps.Keys(want.SHA256)) {
		data, present := t.files[path]
		right, regenerated := fresh[path]
		switch {
		case !present && gitIgnored(path):
		case !present:
			add(path, "is missing", "")
		case strings.HasPrefix(path, "rules/") && alwaysApplies(data):
			add(path, "sets alwaysApply, which would inject it into every turn", "")
		case digest(data) == want.SHA256[path]:
		case regenerated:
			add(path, "differs from a fresh harvest", unified(path, withLF(data), right))
		default:
			add(path, "does not match its SHA-256 in "+lockPath+": it was edited, or harvested from another version", "")
		}
	}
	return all
}

func (l lock) describeChange(want lock) string {
	if l.CBMVersion != want.CBMVersion {
		return fmt.Sprintf("locks CBM %q, but the binary is %s", l.CBMVersion, want.CBMVersion)
	}
	return "differs from a fresh harvest"
}

// inconsistency catches a hand edit of the lock itself, which no digest covers.
func (t tree) inconsistency() string {
	for _, path := range knownPaths() {
		_, present := t.files[path]
		required := t.lock.CBMVersion != "" && slices.Contains(cbmPaths(), path)
		if (present || required) && t.lock.SHA256[path] == "" {
			return "does not list " + path
		}
	}
	constants, present := t.files[constantsPath]
	if !present || digest(constants) != t.lock.SHA256[constantsPath] {
		return ""
	}
	_, reported, _ := release.ReportedVersion(t.lock.ReportedVersion)
	switch {
	case !strings.Contains(string(constants), "CBMVersion = "+strconv.Quote(t.lock.CBMVersion)):
		return "its cbmVersion is not the one in " + constantsPath
	case reported != t.lock.CBMVersion:
		return "its reportedVersion and cbmVersion disagree"
	case !slices.Equal(t.lock.SourceClients, sourceClients):
		return "its sourceClients are not " + strings.Join(sourceClients, " and ")
	}
	return ""
}

func alwaysApplies(rule []byte) bool {
	doc, err := parseDocument(string(rule))
	return err == nil && doc.has("alwaysapply")
}

func unified(path string, have, want []byte) string {
	// The first line would only repeat the two names.
	_, text, _ := strings.Cut(string(diff.Diff(path, have, path+" (harvested)", want)), "\n")
	return text
}
