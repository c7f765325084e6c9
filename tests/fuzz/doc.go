// Package fuzz has the fuzz targets that go through the whole engine. Those of a single parser are beside it.
//
// A target passes if its input gets an answer, or an error that blames the input. A panic, an INTERNAL_ERROR, a hang
// and memory that is still held at the end are findings. run.sh fuzzes every target of the project in the checked build.
// Go writes a finding to testdata/fuzz, where each later `go test` replays it.
package fuzz
