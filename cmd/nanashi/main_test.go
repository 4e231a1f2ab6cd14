package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"nanashi": main}) }

func TestScripts(t *testing.T) {
	t.Parallel()
	examples, err := filepath.Abs(filepath.Join("..", "..", "examples"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"encode": encodeFile, "files": listFiles, "private": checkPrivate, "workbook": makeWorkbook, "cells": printCells,
			"pack": pack, "rows": printRows,
		},
	})
}

// encodeFile is `encode ENCODING FROM TO`, which also makes the line ends CRLF.
func encodeFile(ts *testscript.TestScript, _ bool, args []string) {
	encoder := map[string]encoding.Encoding{
		"cp932": japanese.ShiftJIS, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "utf-8-bom": unicode.UTF8BOM,
	}[args[0]].NewEncoder()
	encoded, err := encoder.String(strings.ReplaceAll(ts.ReadFile(args[1]), "\n", "\r\n"))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(encoded), 0o600))
}

// listFiles is `files FOLDER`, which prints the path of each file, hidden or not.
func listFiles(ts *testscript.TestScript, _ bool, args []string) {
	root, out := ts.MkAbs(args[0]), ts.Stdout()
	ts.Check(filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			_, err = out.Write([]byte(filepath.ToSlash(path[len(root)+1:]) + "\n"))
		}
		return err
	}))
}

// checkPrivate is `private PATH`, which fails if anybody but the owner has access.
func checkPrivate(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		ts.Fatalf("%s has mode %v", args[0], info.Mode())
	}
}

// makeWorkbook is `workbook TO SHEET.tsv...`, which names each sheet after its file.
func makeWorkbook(ts *testscript.TestScript, _ bool, args []string) {
	book := excelize.NewFile()
	for _, path := range args[1:] {
		sheet := strings.TrimSuffix(path, ".tsv")
		_, err := book.NewSheet(sheet)
		ts.Check(err)
		for i, line := range strings.Split(strings.TrimSpace(ts.ReadFile(path)), "\n") {
			cell, err := excelize.CoordinatesToCellName(1, i+1)
			ts.Check(err)
			ts.Check(book.SetSheetRow(sheet, cell, new(strings.Split(line, "\t"))))
		}
	}
	ts.Check(book.DeleteSheet("Sheet1"))
	ts.Check(book.SaveAs(ts.MkAbs(args[0])))
}

// printCells is `cells WORKBOOK`, which prints each sheet's name and rows.
func printCells(ts *testscript.TestScript, _ bool, args []string) {
	book, err := excelize.OpenFile(ts.MkAbs(args[0]))
	ts.Check(err)
	var lines []string
	for _, sheet := range book.GetSheetList() {
		rows, err := book.GetRows(sheet)
		ts.Check(err)
		lines = append(lines, "# "+sheet)
		for _, row := range rows {
			lines = append(lines, strings.Join(row, "|"))
		}
	}
	ts.Check(book.Close())
	_, err = ts.Stdout().Write([]byte(strings.Join(lines, "\n") + "\n"))
	ts.Check(err)
}
