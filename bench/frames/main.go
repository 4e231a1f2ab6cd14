// Command frames measures the Python package: a warm call on a short text, and a frame of notes
// against the same notes in a CSV file. From the repository's root:
//
//	go run ./bench/frames -python PYTHON
//
// It measures those of pandas, Polars and pyarrow that PYTHON has.
package main

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"nanashi/bench/rig"
)

func main() {
	python := flag.String("python", "python3", "the interpreter")
	notes := flag.Int("notes", 100_000, "how many notes the frame has")
	fast := flag.Bool("fast", true, "measure frames with --fast; -fast=false measures the default model")
	flag.Parse()
	log.SetFlags(0)
	err := rig.InNewWorkspace(false, func(w rig.Workspace) error {
		if err := w.WriteNotes("notes.csv", 0, *notes); err != nil {
			return err
		}
		script := exec.Command(*python, "bench/frames/measure.py", filepath.Join(w.Folder, "notes.csv"), strconv.FormatBool(*fast)) //nolint:gosec // The user's own choice.
		script.Env = append(os.Environ(), "NANASHI_BINARY="+w.Binary, "PYTHONPATH=python")
		script.Stdout, script.Stderr = os.Stdout, os.Stderr
		return script.Run()
	})
	if err != nil {
		log.Fatal(err)
	}
}
