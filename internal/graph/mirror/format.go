package mirror

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"unsafe"

	"graphside/internal/graph"
)

// A cache file is magic, version and then sections, each with its length and its checksum.
// They hold memory as it is, so that opening one is little more than reading it. Numbers are
// in the machine's byte order, and another machine takes the version for an unknown one.
const (
	magic = "graphside mirror"
	// version also changes with the rules of ranking, whose results are stored.
	version = 5
)

var (
	errDamaged = errors.New("it is damaged")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// A section is an array without pointers, seen as bytes.
type section struct {
	bytes func() []byte
	// make allocates the array for a number of bytes, and returns them.
	make func(n int) []byte
}

func arraySection[T any](array *[]T) section {
	size := int(unsafe.Sizeof(*new(T)))
	view := func() []byte {
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*array))), len(*array)*size)
	}
	return section{view, func(n int) []byte {
		*array = make([]T, n/size)
		return view()
	}}
}

func textSection(text *string) section {
	view := func() []byte { return unsafe.Slice(unsafe.StringData(*text), len(*text)) }
	return section{view, func(n int) []byte {
		// The bytes are filled in before anyone sees the string.
		b := make([]byte, n)
		*text = unsafe.String(unsafe.SliceData(b), n)
		return b
	}}
}

func (m *Mirror) sections() []section {
	return []section{
		textSection(&m.names.text), arraySection(&m.names.ends), textSection(&m.paths.text), arraySection(&m.paths.ends),
		arraySection(&m.stamps), arraySection(&m.texts), arraySection(&m.lines), arraySection(&m.nodes), arraySection(&m.ids),
		arraySection(&m.refs), arraySection(&m.suffixes), textSection(&m.mentioned.text), arraySection(&m.mentioned.ends),
		arraySection(&m.mentions), textSection(&m.vias.text), arraySection(&m.vias.ends), arraySection(&m.memo),
	}
}

// encode writes the project first, so that a listing need read no further.
func (m *Mirror) encode(w io.Writer) error {
	project, err := json.Marshal(m.Of)
	rest, restErr := json.Marshal(m.about)
	if err := errors.Join(err, restErr); err != nil {
		return err
	}
	parts := [][]byte{binary.NativeEndian.AppendUint32([]byte(magic), version)}
	for _, s := range append([]section{arraySection(&project), arraySection(&rest)}, m.sections()...) {
		body := s.bytes()
		head := binary.NativeEndian.AppendUint32(nil, uint32(len(body)))
		parts = append(parts, binary.NativeEndian.AppendUint32(head, crc32.Checksum(body, castagnoli)), body)
	}
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// A decoder never allocates more than is left of its file.
type decoder struct{ io.LimitedReader }

func (d *decoder) section(s section) error {
	var head [8]byte
	if _, err := io.ReadFull(d, head[:]); err != nil {
		return errDamaged
	}
	n := int64(binary.NativeEndian.Uint32(head[:]))
	if n > d.N {
		return errDamaged
	}
	body := s.make(int(n))
	if _, err := io.ReadFull(d, body); err != nil || int64(len(body)) != n || crc32.Checksum(body, castagnoli) != binary.NativeEndian.Uint32(head[4:]) {
		return errDamaged
	}
	return nil
}

func (d *decoder) json(v any) error {
	var text []byte
	if d.section(arraySection(&text)) != nil || json.Unmarshal(text, v) != nil {
		return errDamaged
	}
	return nil
}

func (d *decoder) project() (p graph.Project, err error) {
	head := make([]byte, len(magic)+4)
	if _, err := io.ReadFull(d, head); err != nil || !bytes.HasPrefix(head, []byte(magic)) {
		return p, errDamaged
	}
	if v := binary.NativeEndian.Uint32(head[len(magic):]); v != version {
		return p, fmt.Errorf("it has version %d, not %d", v, version)
	}
	return p, d.json(&p)
}

func (d *decoder) mirror() (*Mirror, error) {
	p, err := d.project()
	if err != nil {
		return nil, err
	}
	m := &Mirror{}
	err = d.json(&m.about)
	for _, s := range m.sections() {
		if err == nil {
			err = d.section(s)
		}
	}
	if err != nil || d.N != 0 || m.Of != p || !m.inBounds() {
		return nil, errDamaged
	}
	m.derive()
	return m, nil
}

// inBounds checks every number that is used as an index, since a checksum is easily forged.
func (m *Mirror) inBounds() bool {
	tiersFit := 0 <= m.Listed && m.Listed <= m.Targets && m.Targets <= len(m.nodes)
	if !m.names.inBounds() || !m.paths.inBounds() || !m.mentioned.inBounds() || !m.vias.inBounds() || len(m.stamps) != len(m.paths.ends) || !tiersFit {
		return false
	}
	inOrder := slices.IsSortedFunc(m.texts, func(a, b text) int { return cmp.Compare(a.linesEnd, b.linesEnd) })
	if n := len(m.texts); len(m.ids) != len(m.nodes) || n != len(m.stamps) || !inOrder || n > 0 && m.texts[n-1].linesEnd > uint64(len(m.lines)) {
		return false
	}
	names, end := uint32(len(m.names.ends)), uint32(0)
	for _, n := range m.nodes {
		if n.name >= names || n.owner >= names || n.label >= uint32(len(m.Labels)) || n.file >= uint32(len(m.stamps)) || n.callsEnd < end || n.refsEnd < n.callsEnd {
			return false
		}
		end = n.refsEnd
	}
	lengths := make([]uint16, m.Listed)
	for id := range lengths {
		lengths[id] = uint16(min(len(m.name(uint32(id))), maxSuffixed))
	}
	return end <= uint32(len(m.refs)) &&
		!slices.ContainsFunc(m.mentions, func(at mention) bool { return int(at.name) >= len(m.mentioned.ends) || int(at.file) >= len(m.stamps) }) &&
		!slices.ContainsFunc(m.refs, func(r reference) bool { return int(r.from) >= len(m.nodes) || int(r.via) > len(m.vias.ends) }) &&
		!slices.ContainsFunc(m.suffixes, func(s suffix) bool { return int(s.node()) >= m.Listed || s.offset() >= int(lengths[s.node()]) })
}

func (t *table) inBounds() bool {
	return slices.IsSorted(t.ends) && (len(t.ends) == 0 || t.ends[len(t.ends)-1] <= uint32(len(t.text)))
}
