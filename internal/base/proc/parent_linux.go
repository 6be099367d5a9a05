package proc

import "syscall"

// A wedged child would not notice its closed input, were we killed.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
