//go:build !unix

package install

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do where a file takes its directory's access list.
func keepOwner(*os.File, fs.FileInfo) {}
