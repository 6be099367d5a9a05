package proc

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// members is a job object. We hold its only handle, and Windows kills the job when that closes.
type members struct{ job windows.Handle }

func start(cmd *exec.Cmd) (*members, error) {
	job, err := newJob()
	if err != nil {
		return nil, fmt.Errorf("create a job object: %w", err)
	}
	m := &members{job}
	// The child is suspended until it is in the job, so that it starts nothing outside.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED}
	if err := cmd.Start(); err != nil {
		m.kill()
		return nil, err
	}
	pid := uint32(cmd.Process.Pid)
	if err = m.add(pid); err == nil {
		err = resume(pid)
	}
	if err != nil {
		_ = cmd.Process.Kill()
		m.kill()
		go func() { _ = cmd.Wait() }() // it may wait for cmd.Cancel, which waits for Start
		return nil, fmt.Errorf("put %s in a job object: %w", cmd.Path, err)
	}
	return m, nil
}

// newJob returns a job that a daemon can leave, by asking for CREATE_BREAKAWAY_FROM_JOB.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	var pinner runtime.Pinner // the call takes the address as a plain number
	pinner.Pin(&limits)
	defer pinner.Unpin()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

func (m *members) add(pid uint32) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, pid)
	if err != nil {
		return err
	}
	return errors.Join(windows.AssignProcessToJobObject(m.job, process), windows.CloseHandle(process))
}

// resume lets a suspended process run. Go does not keep the handle of its thread, so that
// has to be looked up among all threads.
func resume(pid uint32) error {
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(threads) }()
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(threads, &entry); err == nil; err = windows.Thread32Next(threads, &entry) {
		if entry.OwnerProcessID != pid {
			continue
		}
		thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
		if err != nil {
			return err
		}
		_, err = windows.ResumeThread(thread)
		return errors.Join(err, windows.CloseHandle(thread))
	}
	return err
}

func (m *members) terminate() { _ = windows.TerminateJobObject(m.job, 1) }

func (m *members) kill() {
	m.terminate()
	_ = windows.CloseHandle(m.job)
}
