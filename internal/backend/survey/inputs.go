package survey

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"graphside/internal/graph"
)

// Inputs are the files and directories outside a Tree's own list that a build depends on, by absolute path.
type Inputs map[string]graph.Stamp

// InputsOf reads a Memo. One that is missing or damaged has none, so that the generation differs.
func InputsOf(memo []byte) (inputs Inputs) {
	_ = gob.NewDecoder(bytes.NewReader(memo)).Decode(&inputs)
	return inputs
}

// Memo returns the inputs as the Memo of a graph.Summary.
func (inputs Inputs) Memo() []byte {
	var memo bytes.Buffer
	_ = gob.NewEncoder(&memo).Encode(inputs) // a buffer takes any map of plain values
	return memo.Bytes()
}

// Restamp returns the same inputs with their present stamps.
func (inputs Inputs) Restamp() Inputs {
	now := make(Inputs, len(inputs))
	for path := range inputs {
		now[path] = graph.StampOf(path)
	}
	return now
}

// Changed reports whether any input is no longer as it was.
func (inputs Inputs) Changed() bool { return !maps.Equal(inputs, inputs.Restamp()) }

// Generation is a digest of the inputs and of all else that a build reads.
func (inputs Inputs) Generation(rest ...any) string {
	digest := sha256.New()
	fmt.Fprintln(digest, rest...)
	for _, path := range slices.Sorted(maps.Keys(inputs)) {
		fmt.Fprintln(digest, path, inputs[path])
	}
	return hex.EncodeToString(digest.Sum(nil)[:12])
}
