//go:build !linux

package graph

func awaitTruncation(string) {}
