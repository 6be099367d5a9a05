// Package proc starts and ends child processes the same way on each operating system.
package proc
