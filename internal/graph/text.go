package graph

import (
	"bufio"
	"bytes"
	"iter"
	"os"
	"sync"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Text is the fingerprint of a file's content. It is enough to tell whether the file has
// changed, and where each of its lines has gone.
type Text struct {
	// Sum is zero if the content is not known.
	Sum uint64
	// Lines holds a hash of each line. Two bytes are enough, since a line is known by its neighbours too.
	Lines []uint16
}

// SumOf returns the Sum of a content.
func SumOf(content []byte) uint64 { return xxhash.Sum64(content) | 1 }

// SplitLines returns a content's lines, without a byte order mark and without trailing space.
func SplitLines(content []byte) [][]byte {
	lines := make([][]byte, 0, bytes.Count(content, []byte("\n"))+1)
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		lines = append(lines, bytes.TrimRight(line, " \t\r\n"))
	}
	return lines
}

// Decode returns a content in UTF-8, if a byte order mark says that it is in another encoding.
func Decode(content []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what it cannot read
	return text
}

// HashLines returns the Lines of a Text.
func HashLines(lines [][]byte) []uint16 {
	hashes := make([]uint16, len(lines))
	for i, line := range lines {
		hashes[i] = uint16(xxhash.Sum64(line))
	}
	return hashes
}

// Fingerprint records that the facts, whose Defs are complete, are of this content.
func (f *Facts) Fingerprint(content []byte) {
	lines := SplitLines(content)
	f.Text = Text{Sum: SumOf(content), Lines: HashLines(lines)}
	for i := range f.Defs {
		// Decorators and annotations may come before the line with the name.
		d := &f.Defs[i]
		for line := max(d.Start, 1); d.Head == 0 && !d.Unlisted && line <= min(max(d.End, d.Start), int32(len(lines))); line++ {
			d.Head = HeadOf(lines[line-1], d.Name)
		}
	}
}

// HeadOf returns the Head that a line would give a definition, or zero if it does not hold the name.
func HeadOf(line []byte, name string) uint32 {
	at := IndexWord(line, name)
	if at < 0 {
		return 0
	}
	// A method may have the name of its receiver or its result, and those can come first.
	if next := IndexWord(line[at+len(name):], name); next >= 0 && line[at+len(name)] != '(' && bytes.HasPrefix(line[at+next+2*len(name):], []byte("(")) {
		at += len(name) + next
	}
	return uint32(xxhash.Sum64(line[:at+len(name)])) | 1
}

// IndexWord returns where a name first stands in text as a whole word, or -1.
func IndexWord(text []byte, name string) int {
	for from := 0; name != ""; from++ {
		at := bytes.Index(text[from:], []byte(name))
		if at < 0 {
			break
		}
		from += at
		if end := from + len(name); (from == 0 || !IsWordByte(text[from-1])) && (end == len(text) || !IsWordByte(text[end])) {
			return from
		}
	}
	return -1
}

// IsWordByte reports whether a byte can be part of a name in the common languages.
func IsWordByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// isText reports whether a path is a regular file of at most 8 MiB, so that no link is followed and no pipe can hang its reader.
func isText(path string) bool {
	const maxBytes = 8 << 20
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() <= maxBytes
}

// ReadText returns the content of a file that can be source.
func ReadText(path string) (content []byte, ok bool) {
	if !isText(path) {
		return nil, false
	}
	content, err := os.ReadFile(path)
	if err == nil && len(content) == 0 && Refills(path) && isText(path) {
		content, err = os.ReadFile(path)
	}
	return content, err == nil
}

var lineBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// Lines yields the numbered lines of such a file, without their ends and without a byte order mark. It reads no
// further than its caller goes, and each line is valid only until the next. It stops at a line of a megabyte.
func Lines(path string) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		if !isText(path) {
			return
		}
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		buffer, lines := lineBuffers.Get().(*[32 << 10]byte), bufio.NewScanner(file)
		defer lineBuffers.Put(buffer)
		lines.Buffer(buffer[:], 1<<20)
		for number := 1; lines.Scan(); number++ {
			line := lines.Bytes()
			if number == 1 {
				line = bytes.TrimPrefix(line, []byte("\ufeff"))
			}
			if !yield(number, line) {
				return
			}
		}
	}
}
