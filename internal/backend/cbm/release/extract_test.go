package release_test

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"strings"
	"testing"

	"graphside/internal/backend/cbm/release"
	"graphside/internal/backend/cbm/release/releasetest"
)

const limit = 1000

type member = releasetest.Member

var tool = member{Name: "tool", Body: []byte("the program")}

func zipOf(members ...member) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, m := range members {
		h := &zip.FileHeader{Name: m.Name, Method: zip.Deflate}
		if m.Link != "" {
			h.SetMode(fs.ModeSymlink)
		}
		f, _ := w.CreateHeader(h)
		_, _ = f.Write(m.Body)
	}
	w.Close()
	return out.Bytes()
}

func extract(archive []byte) (string, error) {
	var out strings.Builder
	err := release.Extract(&out, io.NewSectionReader(bytes.NewReader(archive), 0, int64(len(archive))), "tool", limit)
	return out.String(), err
}

func TestExtract(t *testing.T) {
	for format, pack := range map[string]func(...member) []byte{"tar": releasetest.Tar, "zip": zipOf} {
		for _, c := range []struct {
			name, wantErr string
			members       []member
		}{
			{"among others", "", []member{{Name: "LICENSE"}, tool, {Name: "docs/tool", Body: []byte("no")}}},
			{"dot slash", "", []member{{Name: "./tool", Body: tool.Body}}},
			{"absent", "holds no tool", []member{{Name: "LICENSE"}}},
			{"twice", "twice", []member{tool, tool}},
			{"link", "not a regular file", []member{{Name: "tool", Link: "elsewhere"}}},
			{"parent", "outside", []member{{Name: "../x"}, tool}},
			{"backslash", "outside", []member{{Name: `..\x`}, tool}},
			{"absolute", "outside", []member{tool, {Name: "/x"}}},
			{"too large", "limit", []member{{Name: "tool", Body: make([]byte, limit+1)}}},
			{"too large together", "limit", []member{{Name: "pad", Body: make([]byte, limit)}, tool}},
		} {
			got, err := extract(pack(c.members...))
			if c.wantErr == "" && (err != nil || got != string(tool.Body)) || c.wantErr != "" && !failsWith(err, c.wantErr) {
				t.Errorf("%s, %s: got %q, %v; want error %q", format, c.name, got, err, c.wantErr)
			}
		}
		whole := pack(tool)
		for n := range len(whole) {
			if _, err := extract(whole[:n]); !failsWith(err, "truncated") {
				t.Errorf("%s cut to %d of %d bytes: got %v", format, n, len(whole), err)
			}
		}
	}
}

func FuzzExtract(f *testing.F) {
	f.Add(releasetest.Tar(member{Name: "a", Link: "b"}, tool))
	f.Add(zipOf(member{Name: "LICENSE"}, tool))
	f.Fuzz(func(t *testing.T, archive []byte) {
		if got, _ := extract(archive); len(got) > limit {
			t.Fatalf("unpacked %d bytes past a limit of %d", len(got), limit)
		}
	})
}
