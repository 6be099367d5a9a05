package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"graphside/graphclient"
	"graphside/internal/mirror"
)

// A server is a session to a CBM instance that has indexed one corpus.
type server struct {
	client  *graphclient.Client
	project mirror.Project
	// indexing is zero for an instance that had the corpus already.
	indexing time.Duration
	close    func()
}

// serveIndexed finds a corpus in the instance that the environment names.
func serveIndexed(ctx context.Context, binary, root string, env []string) (*server, error) {
	client := graphclient.Open(graphclient.Options{Command: binary, Env: env})
	err := client.Ready(ctx)
	var projects []graphclient.Project
	if err == nil {
		projects, err = client.Projects(ctx)
	}
	for _, p := range projects {
		if filepath.Clean(p.Root) == root {
			return &server{client: client, project: mirror.Project{Graph: "cbm", Name: p.Name, Root: root}, close: func() { client.Close() }}, nil
		}
	}
	client.Close()
	return nil, errors.Join(fmt.Errorf("CBM has no project at %s", root), err)
}

// serveScratch indexes a corpus in an instance of its own.
func serveScratch(ctx context.Context, binary, root string) (s *server, err error) {
	dir, err := os.MkdirTemp("", "cbm")
	if err != nil {
		return nil, err
	}
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "CBM_CACHE_DIR=" + filepath.Join(dir, "cache"), "CBM_RUNTIME_DIR=" + dir}
	run := func(ctx context.Context, args ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, binary, args...)
		cmd.Env, cmd.Dir = env, dir
		return cmd.CombinedOutput()
	}
	if _, err := run(ctx, "daemon", "status"); err == nil {
		os.RemoveAll(dir)
		return nil, errors.New("this CBM ignores CBM_RUNTIME_DIR and sees a running daemon: stop that first")
	}
	cleanUp := func() {
		_, _ = run(context.Background(), "daemon", "stop") // it may have ended by itself
		os.RemoveAll(dir)
	}
	defer func() {
		if err != nil {
			cleanUp()
		}
	}()

	args, err := json.Marshal(map[string]string{"repo_path": root})
	if err != nil {
		return nil, err
	}
	start := time.Now()
	if out, err := run(ctx, "cli", "index_repository", string(args)); err != nil {
		return nil, fmt.Errorf("indexing %s: %w\n%s", root, err, out)
	}
	indexing := time.Since(start)
	if s, err = serveIndexed(ctx, binary, root, env); err != nil {
		return nil, err
	}
	s.indexing, s.close = indexing, func() {
		s.client.Close()
		cleanUp()
	}
	return s, nil
}
