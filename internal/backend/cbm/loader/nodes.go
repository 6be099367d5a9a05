package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unique"

	"graphside/graphclient"
	"graphside/internal/backend/cbm/evidence"
	"graphside/internal/backend/cbm/reply"
	"graphside/internal/graph"
)

// nodesPerReply stays well below what the servers send at once.
const nodesPerReply = 20_000

// excludedDir is the server's word for a directory that it did not enter.
const excludedDir = "not_indexed_dir"

// A serverNode is a node as the server gave it.
type serverNode struct {
	evidence.Def
	id   int64
	path string
}

// listFiles returns the paths of the File nodes, by id.
func (l *loader) listFiles(ctx context.Context) (map[int64]string, error) {
	rows, err := l.query(ctx, "MATCH (a:File) RETURN id(a), a.file_path", 2)
	if errors.Is(err, graphclient.ErrTruncated) || len(rows) > maxFiles {
		return nil, fmt.Errorf("%w: it has over %d files, or more than one reply lists", graph.ErrTooLarge, maxFiles)
	}
	files := make(map[int64]string, len(rows))
	for _, row := range rows {
		id, err := parseID(row[0])
		if err != nil {
			return nil, err
		}
		files[id] = row[1]
	}
	return files, err
}

var plainLabel = regexp.MustCompile(`^[A-Za-z]\w*$`)

// countLabels counts the nodes of each label that can refer to a definition.
func (l *loader) countLabels(ctx context.Context) (map[string]int, error) {
	rows, err := l.query(ctx, "MATCH (a) RETURN a.label, count(a)", 2)
	counts, total := map[string]int{}, 0
	for _, row := range rows {
		switch label := row[0]; label {
		case "Project", "Branch", "Folder", "Section", "Package", "Route", "EnvVar", "Channel":
		default:
			n, err := strconv.Atoi(row[1])
			if err != nil || n < 0 || !plainLabel.MatchString(label) {
				return nil, fmt.Errorf("%w: %.40q nodes labelled %.40q", errUnreadable, row[1], label)
			}
			counts[label] = n
			total += min(n, maxNodes+1)
		}
	}
	if total > maxNodes {
		return nil, errTooManyNodes
	}
	return counts, err
}

var errTooManyNodes = fmt.Errorf("%w: it has over %d nodes", graph.ErrTooLarge, maxNodes)

// readNodes reads CBM's nodes label by label, and checks their number.
func (l *loader) readNodes(ctx context.Context, paths []string) ([]serverNode, error) {
	var nodes []serverNode
	b := &batcher{l: l, columns: 7, target: nodesPerReply, returns: "id(a), a.label, a.name, a.file_path, a.start_line, a.end_line, a.parent_class"}
	b.take = func(rows [][]string) error {
		for _, row := range rows {
			n, err := parseNode(row)
			if err != nil {
				return err
			}
			if nodes = append(nodes, n); len(nodes) > maxNodes {
				return errTooManyNodes
			}
		}
		return nil
	}
	files := make([]item, len(paths))
	read := func(label string, count int) error {
		for i, file := range paths {
			files[i] = item{file, count/len(paths) + 1}
		}
		b.match = pattern(label)
		return b.byFile(ctx, files, false, nil)
	}
	counts, err := l.countLabels(ctx)
	if err != nil {
		return nil, err
	}
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		before := len(nodes)
		b.match, err = pattern(label), graphclient.ErrTruncated
		if counts[label] <= nodesPerReply {
			_, err = b.ask(ctx, "")
		}
		if errors.Is(err, graphclient.ErrTruncated) {
			// Some nodes, such as built-ins, are in no file of the project.
			if err = read(label, counts[label]); err == nil && len(nodes)-before < counts[label] {
				_, err = b.ask(ctx, " WHERE NOT a.file_path IN "+list(files))
			}
		}
		if got := len(nodes) - before; err == nil && got != counts[label] {
			err = fmt.Errorf("%w: it sent %d of %d labelled %s", errIncomplete, got, counts[label], label)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the definitions: %w", err)
		}
	}
	return nodes, nil
}

func parseNode(row []string) (serverNode, error) {
	id, err := parseID(row[0])
	owner := row[6][strings.LastIndexByte(row[6], '.')+1:]
	shared := func(s string) string { return unique.Make(s).Value() }
	def := evidence.Def{Label: shared(row[1]), Name: row[2], Owner: shared(owner), Start: parseLine(row[4]), End: parseLine(row[5])}
	return serverNode{def, id, shared(row[3])}, err
}

// arrange puts the files and their nodes in the order of loading. The files are those
// with nodes and those with a recorded gap.
func (l *loader) arrange(nodes []serverNode, recorded []graphclient.CoverageEntry) {
	nodes = slices.DeleteFunc(nodes, func(n serverNode) bool { return n.path == "" || n.path[0] == '<' || l.inWorktree(n.path) })
	slices.SortFunc(nodes, func(a, b serverNode) int {
		if a.path != b.path {
			return strings.Compare(a.path, b.path)
		}
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End),
			strings.Compare(a.Name, b.Name), strings.Compare(a.Label, b.Label), strings.Compare(a.Owner, b.Owner))
	})
	paths := map[string]bool{}
	for _, n := range nodes {
		paths[n.path] = true
	}
	for _, entry := range recorded {
		if entry.Kind == excludedDir {
			l.leftOut = append(l.leftOut, reply.Excluded(entry.Path, true, entry.Detail, l.rules))
		} else if entry.Path != "" && !l.inWorktree(entry.Path) {
			paths[entry.Path] = true
		}
	}
	l.paths = slices.Sorted(maps.Keys(paths))
	l.files, l.defs, l.ids = make([]file, len(paths)), make([]evidence.Def, 0, len(nodes)), make(map[int64]int32, len(nodes))
	l.prints = make([]fingerprint, len(paths))
	for i, path := range l.paths {
		first, digest := len(l.defs), fnv.New64a()
		var outer evidence.Def
		for ; len(nodes) > 0 && nodes[0].path == path; nodes = nodes[1:] {
			d := nodes[0].Def
			// CBM names no owner for the methods of an interface.
			if d.Label == "Interface" || d.Label == "Trait" {
				outer = d
			} else if d.Label == "Method" && d.Owner == "" && d.End <= outer.End {
				d.Owner = outer.Name
			}
			fmt.Fprintln(digest, d)
			d.File, l.ids[nodes[0].id] = int32(i), int32(len(l.defs))
			l.defs = append(l.defs, d)
		}
		l.files[i] = file{Digest: digest.Sum64(), First: int32(first), Count: int32(len(l.defs) - first)}
	}
}

// inWorktree is true for the files of a linked worktree inside the project, which CBM indexes
// as a second copy of each definition.
func (l *loader) inWorktree(file string) bool {
	return !l.checkouts.Reaches(l.project.Root, l.project.Abs(path.Dir(file)))
}

func (l *loader) defsOf(f int) []evidence.Def {
	return l.defs[l.files[f].First:][:l.files[f].Count]
}
