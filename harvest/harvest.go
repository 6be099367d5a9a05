// Package harvest derives agent guidance from the programs that it describes,
// so that it cannot go stale unnoticed.
//
// It runs the installers of codebase-memory-mcp (CBM) and of augment in a
// scratch HOME, reshapes what they emit into this repository's plugins, and pins
// each output by digest in harvest.json.
//
// [Collect] gathers the outputs, [Outputs.Write] and
// [Outputs.Compare] apply them to a directory, and [Verify] checks a directory
// against its lock with no binary at all. [FromCBM] returns CBM's Markdown alone.
//
// The package imports neither generated nor graphclient, so that it still builds
// when an upstream rename has broken them.
package harvest

import (
	"context"
	"errors"
	"fmt"
	"maps"
)

// Causes that errors.Is can tell apart.
var (
	// ErrDaemon means that CBM's installer was not run, because it could have stopped live sessions.
	ErrDaemon = errors.New("refused to run CBM's installer")
	// ErrMissing means that an installer lacks a client or did not write a file.
	ErrMissing = errors.New("missing input")
	// ErrShape means that an installer wrote a file that cannot be reshaped safely.
	ErrShape = errors.New("unexpected shape")
	// ErrLock means that harvest.json is damaged or in another format.
	ErrLock = errors.New("cannot read " + lockPath)
)

// Harvest is the guidance of one CBM executable.
type Harvest struct {
	// Version is CBM's, such as "0.10.8".
	Version string
	// Files holds the skill, the rule and the three agents in OMP's shape, by
	// slash-separated path, such as "rules/codebase-memory.md".
	Files map[string][]byte
}

// FromCBM harvests the CBM executable at binary. It changes nothing outside a
// scratch directory, and fails with ErrDaemon rather than disturb a live session.
func FromCBM(ctx context.Context, binary string) (Harvest, error) {
	c, err := openCBM(ctx, binary)
	if err != nil {
		return Harvest{}, err
	}
	defer c.remove()
	files, err := c.guidance(ctx)
	if err != nil {
		return Harvest{}, err
	}
	return Harvest{Version: c.version, Files: files}, nil
}

// Outputs is everything that one run derived for a directory. What a skipped
// source contributed earlier stays as the lock has it.
type Outputs struct {
	// CBMVersion is empty when CBM was skipped.
	CBMVersion string
	// Augment is false when augment was skipped, for want of its source code.
	Augment bool

	root     string
	binary   string
	reported string
	files    map[string][]byte
}

// Collect derives the outputs for root without changing it. It harvests the CBM
// executable at binary unless that is empty, and augment if root holds its source.
func Collect(ctx context.Context, root, binary string) (*Outputs, error) {
	// A damaged lock should stop the run before the slow part.
	if _, err := openTree(root); err != nil {
		return nil, err
	}
	o := &Outputs{Augment: holdsAugment(root), root: root, files: map[string][]byte{}}
	if binary == "" && !o.Augment {
		return nil, fmt.Errorf("nothing to harvest: there is no CBM executable, and %s is not a graphside checkout", root)
	}
	if binary != "" {
		if err := o.addCBM(ctx, binary); err != nil {
			return nil, err
		}
	}
	if o.Augment {
		files, err := fromAugment(ctx, root, o.files[constantsPath])
		if err != nil {
			return nil, err
		}
		maps.Copy(o.files, files)
	}
	return o, nil
}

func (o *Outputs) addCBM(ctx context.Context, binary string) error {
	c, err := openCBM(ctx, binary)
	if err != nil {
		return err
	}
	defer c.remove()
	if o.files, err = c.guidance(ctx); err != nil {
		return err
	}
	tools, err := c.tools(ctx)
	if err != nil {
		return err
	}
	o.CBMVersion, o.reported, o.binary = c.version, c.reported, c.binary
	o.files[constantsPath], err = vocabulary{c.version, tools, c.clients}.constants()
	return err
}
