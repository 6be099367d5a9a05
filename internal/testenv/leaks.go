package testenv

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// marker is inherited by every process of a scratch machine, and tells them from all others.
const marker = "GRAPHSIDE_TEST"

// Processes returns the command line of each process of the scratch machine, by id.
// It is empty where there is no /proc.
func (e *Env) Processes() map[int]string {
	found := map[int]string{}
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		environ, _ := os.ReadFile(file)
		if !bytes.Contains(environ, []byte(marker+"="+e.Root+"\x00")) {
			continue
		}
		dir := filepath.Dir(file)
		pid, _ := strconv.Atoi(filepath.Base(dir))
		cmdline, _ := os.ReadFile(filepath.Join(dir, "cmdline"))
		found[pid] = strings.TrimSpace(strings.ReplaceAll(string(cmdline), "\x00", " "))
	}
	return found
}

func (e *Env) cleanUp() {
	// Whatever these fail to end shows below.
	_ = e.Command("augment", "stop").Run()
	if e.cbm != "" {
		_ = e.Command(e.cbm, "daemon", "stop").Run()
	}
	left := e.Processes()
	for limit := time.Now().Add(20 * time.Second); len(left) > 0 && time.Now().Before(limit); left = e.Processes() {
		time.Sleep(20 * time.Millisecond)
	}
	for pid, cmdline := range left {
		e.t.Errorf("process %d was left behind: %s", pid, cmdline)
		if p, err := os.FindProcess(pid); err == nil {
			_ = p.Kill()
		}
	}
}
