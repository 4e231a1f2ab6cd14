// Command slow compares the slowest kinds of input with plain text, for each character.
// From the repository's root:
//
//	go run ./bench/slow
//
// It uses --fast, since the encoder's time would hide the difference, and takes off the start-up.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"nanashi/bench/fiction"
	"nanashi/bench/rig"
)

func main() {
	count := flag.Int("notes", 3000, "notes of about 70 characters")
	flag.Parse()
	log.SetFlags(0)
	if err := rig.InNewWorkspace(false, func(w rig.Workspace) error { return measure(w, *count) }); err != nil {
		log.Fatal(err)
	}
}

func measure(w rig.Workspace, count int) error {
	var table strings.Builder
	if err := fiction.Notes(&table, count); err != nil {
		return err
	}
	var notes []string
	for _, row := range strings.SplitAfter(table.String(), "\n")[1 : count+1] {
		notes = append(notes, row[strings.LastIndex(row, ",")+1:])
	}
	if err := writeInputs(w.Folder, notes); err != nil {
		return err
	}
	var failed error
	cpu := func(line string) time.Duration {
		usage, err := w.Run(line + " --fast")
		failed = errors.Join(failed, err)
		return usage.CPU
	}
	anonymize := func(name string) time.Duration { return cpu("anonymize " + name + " -o out-" + name) }
	startUp := anonymize("one.txt")
	plain := anonymize("plain.txt") - startUp
	report := func(name string, spent time.Duration) {
		fmt.Printf("%-26s %5.2f s of CPU, %.1f times plain text\n", name, (spent - startUp).Seconds(), float64(spent-startUp)/float64(plain))
	}
	report("a sheet with a far column", anonymize("far.xlsx"))
	cpu("import tiny --project bench")
	report("the export of tiny files", cpu("export --unreviewed -o exported"))
	report("a run of katakana", anonymize("katakana.txt"))
	return failed
}

// writeInputs makes each kind of input with the same number of characters.
func writeInputs(folder string, notes []string) error {
	all := strings.Join(notes, "")
	files := map[string]string{
		"one.txt":      notes[0],
		"plain.txt":    all,
		"katakana.txt": string([]rune(strings.Repeat("アムロジピンメトホルミン", len(all)/12))[:utf8.RuneCountInString(all)]),
	}
	book := excelize.NewFile()
	err := os.Mkdir(filepath.Join(folder, "tiny"), 0o700)
	for i, note := range notes {
		files[fmt.Sprintf("tiny/note-%d.txt", i)] = note
		near, far, _ := strings.Cut(note, "。")
		err = errors.Join(err, book.SetCellStr("Sheet1", fmt.Sprint("A", i+1), near+"。"), book.SetCellStr("Sheet1", fmt.Sprint("ALL", i+1), far))
	}
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return errors.Join(err, book.SaveAs(filepath.Join(folder, "far.xlsx")))
}
