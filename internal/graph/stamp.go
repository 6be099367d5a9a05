package graph

// A Stamp is the quick check of whether a file may have changed. Only its Text tells whether it
// has. A missing file has the zero Stamp, and so do the Facts of a file whose changes do not
// matter, such as an excluded one.
type Stamp struct {
	Size, Modified, Mode int64
	// Changed is the time of the inode's last change, which no program can set back. Windows has none.
	Changed int64
}

// Outdated is the Stamp of Facts that are older than their file. No file has it.
var Outdated = Stamp{Size: -1}

// Exists reports whether there was a file.
func (s Stamp) Exists() bool { return s != Stamp{} }
