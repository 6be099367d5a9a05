package release_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"graphside/internal/backend/cbm/release"
	"graphside/internal/backend/cbm/release/releasetest"
)

func failsWith(err error, want string) bool {
	return err != nil && strings.Contains(err.Error(), want)
}

func TestFetch(t *testing.T) {
	server := releasetest.Serve(t)
	for fault, want := range map[releasetest.Fault]string{
		releasetest.Sound:         "",
		releasetest.WrongChecksum: "checksums.txt lists",
		releasetest.CutDownload:   "cut short",
		releasetest.Truncated:     "truncated",
	} {
		server.Publish("1.2.3", []byte("the program"), fault)
		for _, version := range []string{"1.2.3", "v1.2.3", release.Latest} {
			asset, err := release.Find(t.Context(), version)
			if err != nil {
				t.Fatal(err)
			}
			var bar strings.Builder
			dir := t.TempDir()
			path, err := asset.Fetch(t.Context(), dir, release.NewBar(&bar))
			left, _ := os.ReadDir(dir)
			if fault != releasetest.Sound {
				if !failsWith(err, want) || len(left) > 0 || errors.Is(err, release.ErrChecksum) != (fault == releasetest.WrongChecksum) {
					t.Errorf("got %v and the files %v; want an error with %q and none", err, left, want)
				}
				continue
			}
			if got, _ := os.ReadFile(path); err != nil || string(got) != "the program" || len(left) != 1 {
				t.Errorf("%s: got %q, %v and the files %v", version, got, err, left)
			}
			if !strings.Contains(bar.String(), "##] 100%") || strings.Contains(bar.String(), "\r") {
				t.Errorf("progress in a pipe is %q", bar.String())
			}
		}
	}
}

func TestDownloadsAreBounded(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"limit of 100 bytes": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 101)) },
		"larger than":        func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<16)) }, // chunked
		"sent nothing":       func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"503":                func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"too many redirects": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) },
		"neither https":      func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "ftp://"+r.Host, http.StatusFound) },
	} {
		t.Run(want, func(t *testing.T) {
			if want == "sent nothing" {
				defer func(old time.Duration) { *release.StallLimit = old }(*release.StallLimit)
				*release.StallLimit = 20 * time.Millisecond
			}
			server := httptest.NewServer(handler)
			defer server.Close()
			u, _ := url.Parse(server.URL)
			if err := release.Get(t.Context(), u, io.Discard, 100, nil); !failsWith(err, want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestReleaseURL(t *testing.T) {
	for _, c := range []struct{ base, version, want string }{
		{"", "latest", "https://github.com/DeusData/codebase-memory-mcp/releases/latest/download"},
		{"https://mirror.example/cbm/", "0.11.0-rc.1", "https://mirror.example/cbm/download/v0.11.0-rc.1"},
		{"http://[::1]:80", "v1.2.3", "http://[::1]:80/download/v1.2.3"},
		{"http://mirror.example", "1.2.3", "neither https nor http on loopback"},
		{"mirror.example", "1.2.3", "neither https nor http on loopback"},
		{"", "1.2.3/../../x", "not a version of the form 1.2.3"},
	} {
		u, err := release.ReleaseURL(c.base, c.version)
		if !failsWith(err, c.want) && (err != nil || u.String() != c.want) {
			t.Errorf("%q, %q: got %v, %v; want %s", c.base, c.version, u, err, c.want)
		}
	}
}

func TestArchiveName(t *testing.T) {
	for goos, want := range map[string]string{"linux": "-portable.tar.gz", "darwin": ".tar.gz", "windows": ".zip"} {
		if got := release.ArchiveName(goos, "arm64"); got != "codebase-memory-mcp-"+goos+"-arm64"+want {
			t.Errorf("%s: got %s", goos, got)
		}
	}
}

var sum = strings.Repeat("ab", 32)

func TestChecksumOf(t *testing.T) {
	other := strings.Repeat("cd", 32)
	for sums, want := range map[string]string{
		other + "  ui-a.zip\n" + sum + "  a.zip":        sum,
		"\ufeff" + strings.ToUpper(sum) + " *a.zip\r\n": sum,
		sum + "  a.zip\n" + other + "  a.zip\n":         "two different",
		"abc  a.zip\n":                                  "not a SHA-256",
		"<html>Sign in</html>":                          "no checksum for a.zip",
	} {
		if got, err := release.ChecksumOf(sums, "a.zip"); got != want && !failsWith(err, want) {
			t.Errorf("%q: got %q, %v; want %s", sums, got, err, want)
		}
	}
}

func FuzzChecksums(f *testing.F) {
	f.Add(sum + "  a.zip\n")
	f.Fuzz(func(t *testing.T, sums string) {
		if got, err := release.ChecksumOf(sums, "a.zip"); err == nil && (len(got) != 64 || !strings.Contains(strings.ToLower(sums), got)) {
			t.Fatalf("made up the checksum %q", got)
		}
	})
}

func TestReportedVersion(t *testing.T) {
	for output, want := range map[string]string{
		"codebase-memory-mcp 0.10.8\n":                        "0.10.8",
		"a warning\r\ncodebase-memory-mcp v1.0.0-pre (x)\r\n": "1.0.0-pre",
		"codebase-memory-mcp dev":                             "dev",
		"grep 3.11":                                           "",
	} {
		if _, got, err := release.ReportedVersion(output); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", output, got, err, want)
		}
	}
}
