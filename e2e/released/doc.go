// Package released checks that this build honours what the last release promised: it opens
// the files that the release stored, accepts its flags and variables, prints its JSON fields
// and keeps its Go API.
//
// The files in testdata/recorded were written by the release's own programs, as
// record_test.go describes. A failure here means that users would break, so fix the build
// and leave those files as they are.
package released
