package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	pq "github.com/parquet-go/parquet-go"
	"github.com/rogpeppe/go-internal/testscript"

	"nanashi/internal/format"
)

// pack is `pack OUT FILE...`, which makes a zip of files, a .gz of one, or a .parquet of a CSV of ID, name and note.
func pack(ts *testscript.TestScript, _ bool, args []string) {
	var out bytes.Buffer
	switch content := ts.ReadFile(args[1]); filepath.Ext(args[0]) {
	case ".zip":
		archive := zip.NewWriter(&out)
		for _, name := range args[1:] {
			entry, err := archive.Create(name)
			ts.Check(err)
			_, err = io.WriteString(entry, ts.ReadFile(name))
			ts.Check(err)
		}
		ts.Check(archive.Close())
	case ".gz":
		packed := gzip.NewWriter(&out)
		_, err := io.WriteString(packed, content)
		ts.Check(errors.Join(err, packed.Close()))
	default:
		type visit struct {
			ID   int64  `parquet:"patient_id"`
			Name string `parquet:"name"`
			Note string `parquet:"note"`
		}
		rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
		ts.Check(err)
		var visits []visit
		for _, row := range rows[1:] {
			id, err := strconv.ParseInt(row[0], 10, 64)
			ts.Check(err)
			visits = append(visits, visit{id, row[1], row[2]})
		}
		ts.Check(pq.Write(&out, visits))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), out.Bytes(), 0o600))
}

// printRows is `rows FILE`, which prints each record's fields with commas between them. A .gz must be gzipped.
func printRows(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if format.IsGzip(args[0]) && !strings.HasPrefix(content, "\x1F\x8B") {
		ts.Fatalf("%s is not gzipped", args[0])
	}
	reader, err := format.Open(args[0], strings.NewReader(content), format.Options{})
	ts.Check(err)
	defer reader.Close() //nolint:errcheck // Only read.
	for {
		rec, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		ts.Check(err)
		var cells []string
		for _, f := range rec.Fields {
			cells = append(cells, f.Text)
		}
		_, err = fmt.Fprintln(ts.Stdout(), strings.Join(cells, ","))
		ts.Check(err)
	}
}
