package graph

import "os"

// StampOf returns the present Stamp of a file or directory.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Mode: int64(info.Mode())}
}
