package releasetest

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

//go:embed cbm.sh
var script string

// CBM is a script that answers the calls of harvest, and of a managed install, as CBM does.
type CBM struct {
	Path   string
	Script []byte
}

// NewCBM writes the script. overrides is shell code that may redefine the
// functions of cbm.sh; "$calls" names the log of calls, beside which it may keep files.
func NewCBM(t *testing.T, version, overrides string) CBM {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for CBM is a POSIX shell script")
	}
	c := CBM{Path: filepath.Join(t.TempDir(), "codebase-memory-mcp")}
	c.Script = fmt.Appendf(nil, "#!/bin/sh\nversion=%q calls=%q\n%s%s\nmain \"$@\"\n", version, c.Path+".calls", script, overrides)
	if err := os.WriteFile(c.Path, c.Script, 0o755); err != nil {
		t.Fatal(err)
	}
	return c
}

// Calls returns the arguments of each run so far.
func (c CBM) Calls() []string {
	data, _ := os.ReadFile(c.Path + ".calls")
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
}
