// Command floor does nothing: no hook that is a Go program can be quicker.
package main

func main() {}
