package worktree

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// blobs returns the contents of some of a commit's objects, apart from the large and the missing ones.
func (g git) blobs(ctx context.Context, commit string, objects []string) (map[string][]byte, error) {
	blobs, err := g.catFile(ctx, objects)
	if !isRefusal(err) {
		return blobs, err
	}
	// Some versions of git give up at the first object that a partial clone lacks.
	listed, listErr := g.line(ctx, "rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", commit, "--")
	if listErr != nil {
		return nil, err
	}
	missing := map[string]bool{}
	for line := range strings.FieldsSeq(listed) {
		if object, ok := strings.CutPrefix(line, "?"); ok {
			missing[object] = true
		}
	}
	return g.catFile(ctx, slices.DeleteFunc(slices.Clone(objects), func(object string) bool { return missing[object] }))
}

func (g git) catFile(ctx context.Context, objects []string) (map[string][]byte, error) {
	blobs := map[string][]byte{}
	if len(objects) == 0 {
		return blobs, nil
	}
	r, w := io.Pipe()
	parsed := make(chan error, 1)
	go func() {
		err := readBatch(bufio.NewReader(r), blobs)
		r.CloseWithError(err)
		parsed <- err
	}()
	err := g.run(ctx, strings.Join(objects, "\n")+"\n", w, "cat-file", "--batch", "--buffer")
	w.Close()
	return blobs, cmp.Or(err, <-parsed)
}

// readBatch reads records of the forms "OBJECT TYPE SIZE\nCONTENT\n" and "OBJECT missing\n".
func readBatch(r *bufio.Reader, blobs map[string][]byte) error {
	for {
		line, err := r.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		head := strings.Fields(line)
		if len(head) != 3 {
			continue
		}
		size, err := strconv.Atoi(head[2])
		if err == nil && size > maxBytes {
			_, err = r.Discard(size + 1)
		} else if err == nil {
			content := make([]byte, size+1)
			_, err = io.ReadFull(r, content)
			blobs[head[0]] = content[:size:size]
		}
		if err != nil {
			return fmt.Errorf("git cat-file: %w", err)
		}
	}
}
