// Command pdf times the anonymizing of a long PDF, which it has Chromium print from
// fictional notes. From the repository's root:
//
//	go run ./bench/pdf
package main

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"html"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/bench/fiction"
	"nanashi/bench/rig"
)

func main() {
	pages := flag.Int("pages", 100, "pages of the PDF")
	length := flag.Int("characters", 1000, "characters on a page, at least")
	keep := flag.Bool("keep", false, "keep the files")
	flag.Parse()
	log.SetFlags(0)
	err := rig.InNewWorkspace(*keep, func(w rig.Workspace) error {
		for _, n := range []int{1, *pages} { // A single page shows the start-up.
			if err := measure(w, n, *length); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
}

func measure(w rig.Workspace, pages, length int) error {
	document, characters, err := documentOf(pages, length)
	if err != nil {
		return err
	}
	source := filepath.Join(w.Folder, "notes.html")
	if err := os.WriteFile(source, []byte(document), 0o600); err != nil {
		return err
	}
	chromium := exec.Command("chromium", "--headless", "--no-pdf-header-footer", "--user-data-dir=profile", "--print-to-pdf=notes.pdf", source) //nolint:gosec // Our own path.
	if chromium.Dir = w.Folder; os.Geteuid() == 0 {
		chromium.Args = append(chromium.Args, "--no-sandbox")
	}
	if out, err := chromium.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	for _, flags := range []string{"", "--fast"} {
		usage, err := w.Run("anonymize notes.pdf -o out.pdf --force " + flags)
		if err != nil {
			return err
		}
		out, err := os.ReadFile(filepath.Join(w.Folder, "out.pdf"))
		if err != nil {
			return err
		}
		fmt.Printf("%4d pages, %7d characters %-6s: %5.1f s (CPU %.1f s), %d MB at the peak\n",
			bytes.Count(out, []byte("/Type/Page/")), characters, flags, usage.Wall.Seconds(), usage.CPU.Seconds(), usage.Peak/1_000_000)
	}
	return nil
}

// documentOf gives each page a small table, and then notes.
func documentOf(pages, length int) (document string, characters int, err error) {
	var table bytes.Buffer
	if err := fiction.Notes(&table, pages*length/10); err != nil {
		return "", 0, err
	}
	rows, err := csv.NewReader(&table).ReadAll()
	if err != nil {
		return "", 0, err
	}
	var out strings.Builder
	out.WriteString(`<html lang="ja"><meta charset="utf-8"><style>body{font-size:10pt} p{margin:0} td{border:1px solid} table{break-before:page;border-collapse:collapse}</style>`)
	rows = rows[1:]
	for page := 1; page <= pages; page++ {
		fmt.Fprintf(&out, "<table><tr><td>氏名<td>真壁 千景<td>患者ID<td>00482913<tr><td>HbA1c<td>7.2%%<td>頁<td>%d</table>", page)
		for ; characters < page*length; rows = rows[1:] {
			note := slices.MaxFunc(rows[0], func(a, b string) int { return len(a) - len(b) })
			characters += utf8.RuneCountInString(note)
			out.WriteString("<p>" + html.EscapeString(note))
		}
	}
	return out.String(), characters, nil
}
