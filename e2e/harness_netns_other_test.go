//go:build !linux

package e2e_test

import (
	"errors"
	"net"
	"os/exec"
)

func startIsolated(*exec.Cmd) (net.Listener, error) {
	return nil, errors.New("network namespaces need Linux")
}
