// Package releasetest stands in for CBM's releases in tests: a loopback server
// that publishes archives, and a small script that answers as CBM does.
package releasetest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"graphside/internal/backend/cbm/release"
)

// Fault is a way for a release to be broken.
type Fault int

// The faults that a Server can show.
const (
	Sound         Fault = iota
	WrongChecksum       // checksums.txt lists another archive
	CutDownload         // the connection drops half way
	Truncated           // half an archive was published, with a checksum to match
)

// Server publishes releases for this platform on loopback.
type Server struct {
	URL string

	mu        sync.Mutex
	files     map[string]file
	downloads int
}

type file struct {
	body []byte
	sent int // how much of body arrives
}

// Serve starts a server, and points this process's downloads at it.
func Serve(t *testing.T) *Server {
	t.Helper()
	s := &Server{files: map[string]file{}}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	t.Setenv(release.EnvURL, s.URL)
	return s
}

// Publish makes executable the newest release, under version.
func (s *Server) Publish(version string, executable []byte, fault Fault) {
	archive := Tar(
		Member{Name: "LICENSE", Body: []byte("terms")},
		Member{Name: release.ExecutableName(runtime.GOOS), Body: executable},
	)
	if fault == Truncated {
		archive = archive[:len(archive)/2]
	}
	sum, sent := sha256.Sum256(archive), len(archive)
	switch fault {
	case WrongChecksum:
		sum[0]++
	case CutDownload:
		sent /= 2
	}
	name := release.ArchiveName(runtime.GOOS, runtime.GOARCH)
	sums := fmt.Appendf(nil, "%x  other.zip\n%x  %s\n", sha256.Sum256(nil), sum, name)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, dir := range []string{"/latest/download/", "/download/v" + version + "/"} {
		s.files[dir+name] = file{archive, sent}
		s.files[dir+"checksums.txt"] = file{sums, len(sums)}
	}
}

// Downloads counts the archives that were asked for.
func (s *Server) Downloads() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.downloads
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	f, ok := s.files[r.URL.Path]
	if ok && !strings.HasSuffix(r.URL.Path, ".txt") {
		s.downloads++
	}
	s.mu.Unlock()
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(f.body)))
	_, _ = w.Write(f.body[:f.sent])
}

// Member is a file in an archive, or with Link a symbolic link.
type Member struct {
	Name, Link string
	Body       []byte
}

// Tar returns a .tar.gz archive.
func Tar(members ...Member) []byte {
	var out bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	w := tar.NewWriter(zipped)
	for _, m := range members {
		h := &tar.Header{Name: m.Name, Mode: 0o755, Size: int64(len(m.Body))}
		if m.Link != "" {
			h.Typeflag, h.Linkname = tar.TypeSymlink, m.Link
		}
		if err := w.WriteHeader(h); err != nil {
			panic(err)
		}
		_, _ = w.Write(m.Body)
	}
	w.Close()
	zipped.Close()
	return out.Bytes()
}
