package release

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
)

// stallLimit bounds silence, not the whole transfer, which may be slow and still healthy.
var stallLimit = time.Minute

var client = &http.Client{CheckRedirect: func(req *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	if via[0].URL.Scheme == "https" && req.URL.Scheme != "https" {
		return errors.New("refused a redirect away from https")
	}
	return checkSecure(req.URL)
}}

// checkSecure insists on https off this machine: checksums.txt travels beside
// the archive, so whoever can alter one can alter both.
func checkSecure(u *url.URL) error {
	local := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	if u.Scheme == "https" && u.Host != "" || u.Scheme == "http" && local {
		return nil
	}
	return fmt.Errorf("%q is neither https nor http on loopback", u.Redacted())
}

// get copies the body at u to w, and fails unless all of it arrived and fit in limit.
func get(ctx context.Context, u *url.URL, w io.Writer, limit int64, bar *Bar) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := fmt.Errorf("the server sent nothing for %s", stallLimit)
	stall := time.AfterFunc(stallLimit, func() { cancel(stalled) })
	defer stall.Stop()
	defer func() {
		if err == nil {
			return
		}
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		err = fmt.Errorf("download %s: %w", u.Redacted(), err)
	}()

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return err
	}
	// The checksum is of the bytes as published, so net/http must not gunzip them.
	req.Header.Set("Accept-Encoding", "identity")
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	tooLarge := fmt.Errorf("larger than the limit of %d bytes", limit)
	if resp.ContentLength > limit {
		return tooLarge
	}
	defer bar.finish()
	var done int64
	_, err = io.Copy(writerFunc(func(p []byte) (int, error) {
		stall.Reset(stallLimit)
		if done += int64(len(p)); done > limit {
			return 0, tooLarge
		}
		bar.update(done, resp.ContentLength)
		return w.Write(p)
	}), resp.Body)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("cut short after %d bytes; try again", done)
	}
	return err
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
