package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"nanashi"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/format"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/column"
	"nanashi/internal/format/termlist"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

// detectorFlags are shared by the commands that detect.
type detectorFlags struct {
	Table string `env:"NANASHI_TABLE" default:"tags" placeholder:"NAME|FILE" help:"Replacement table: tags (the default), another that table list names, or a TOML file."`
	modelFlags
	Protect     []string `env:"NANASHI_PROTECT" sep:"none" placeholder:"FILE" help:"Terms that must survive: one a line, or a table of drugs or diseases. May be repeated."`
	Identifiers []string `env:"NANASHI_IDENTIFIERS" sep:"none" placeholder:"FILE" help:"Identifiers to replace wherever they occur: one a line, or a roster. May be repeated."`
	Jobs        uint16   `env:"NANASHI_JOBS" short:"j" placeholder:"N" help:"How many texts to examine at once. The default is one for each core."`
}

// files lists what options reads.
func (f detectorFlags) files() []string {
	return slices.Concat([]string{f.Table, f.Model}, f.Protect, f.Identifiers)
}

// options reads the files that the flags name, and tables among the lists in the encoding of the records.
func (f detectorFlags) options(encoding string) (o nanashi.Options, err error) {
	if o.Table, err = loadTable(f.Table); err != nil {
		return o, err
	}
	if o.Model, err = f.loadModel(); err != nil {
		return o, err
	}
	if o.Protected, err = loadLists(f.Protect, encoding, record.Disease); err != nil {
		return o, err
	}
	o.Jobs = int(f.Jobs)
	o.Identifiers, err = loadLists(f.Identifiers, encoding, record.Name)
	return o, err
}

func (f detectorFlags) engine(encoding string) (*nanashi.Engine, error) {
	options, err := f.options(encoding)
	if err != nil {
		return nil, err
	}
	return nanashi.New(options)
}

// modelFlags choose the model. In a workspace it is each project's version 0.
type modelFlags struct {
	Model string `env:"NANASHI_MODEL" placeholder:"FILE" help:"A model made by train, instead of the built-in one."`
	Fast  bool   `env:"NANASHI_FAST" help:"Use the CRF alone, without the encoder: several times faster, with more errors."`
}

// loadModel returns nil for the built-in model as it is, which loads on first use.
func (f modelFlags) loadModel() (model *tagger.Model, err error) {
	switch {
	case f.Model != "":
		model, err = parseFile(f.Model, tagger.Load)
	case f.Fast:
		model = tagger.Builtin()
	}
	if err == nil && f.Fast {
		model = model.Fast()
	}
	return model, err
}

func loadTable(name string) (*nanashi.Table, error) {
	if source, ok := replace.Source(strings.ToLower(name)); ok {
		return nanashi.ParseTable(source)
	}
	source, err := readTableFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--table %s is neither a file nor one of %s", name, strings.Join(replace.Names(), ", "))
	}
	if err != nil {
		return nil, err
	}
	table, err := nanashi.ParseTable(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return table, nil
}

func readTableFile(path string) (string, error) {
	return parseTextFile(path, func(r io.Reader) (string, error) {
		source, err := io.ReadAll(io.LimitReader(r, replace.MaxTableBytes+1))
		return string(source), err
	})
}

func loadLists(paths []string, encoding string, fallback record.Label) ([]lexicon.Entry, error) {
	var all []lexicon.Entry
	for _, path := range paths {
		read := func(encoding string) func(io.Reader) ([]lexicon.Entry, error) {
			return func(r io.Reader) ([]lexicon.Entry, error) {
				file, err := io.ReadAll(r)
				if err != nil {
					return nil, err
				}
				return termlist.ReadAny(file, encoding, fallback)
			}
		}
		var entries []lexicon.Entry
		var err error
		// A table comes from the same systems as the records.
		if kind, _ := format.Of(path, ""); kind == format.CSV || kind == format.TSV || kind == format.XLSX {
			entries, err = parseFile(path, read(encoding))
		} else {
			entries, err = parseTextFile(path, read(charset.UTF8))
		}
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// parseFile names the file in an error.
func parseFile[T any](path string, parse func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close() //nolint:errcheck // Only read.
	if value, err = parse(file); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return value, err
}

// parseTextFile reads a list, table or labelled file. These outlive any one
// input, so they are UTF-8 whatever --encoding says.
func parseTextFile[T any](path string, parse func(io.Reader) (T, error)) (T, error) {
	return parseFile(path, func(r io.Reader) (value T, err error) {
		decoded, err := charset.NewReader(r, charset.UTF8)
		if err == nil {
			value, err = parse(decoded)
		}
		if garbled, ok := errors.AsType[*charset.Error](err); ok {
			err = fmt.Errorf("line %d is not UTF-8: save the file as UTF-8", garbled.Line)
		}
		return value, err
	})
}

// inputFlags are shared by the commands that read records.
type inputFlags struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Files and folders. Without any, standard input."`
	readingFlags
}

// formatFlags say how files are read.
type formatFlags struct {
	Format   string   `env:"NANASHI_FORMAT" placeholder:"FORMAT" help:"text, csv, tsv, jsonl, json, parquet, xlsx, docx, hl7, fhir or ssmix2. The default follows the extension."`
	Encoding string   `env:"NANASHI_ENCODING" placeholder:"ENCODING" help:"utf-8 (the default), cp932, euc-jp, iso-2022-jp or windows-1252."`
	Column   []string `sep:"none" placeholder:"HEADER=HOW" help:"Treat a column as a label (NAME, ID, ...), text, keep or drop. May be repeated."`
}

// readingFlags also say whose each row is.
type readingFlags struct {
	formatFlags
	Subject string `placeholder:"HEADER" help:"The column that says whose record a row is. The default is the patient ID."`
}

// rules checks all the flags, and returns the choices among columns.
func (f readingFlags) rules() (column.Rules, error) {
	_, formatErr := format.Of("", f.Format)
	if formatErr != nil {
		formatErr = fmt.Errorf("--format %s: %w", f.Format, formatErr)
	}
	_, encodingErr := charset.Canonical(f.Encoding)
	if encodingErr != nil {
		encodingErr = fmt.Errorf("--encoding %s: %w", f.Encoding, encodingErr)
	}
	rules, rulesErr := column.ParseRules(f.Column, f.Subject)
	return rules, errors.Join(formatErr, encodingErr, rulesErr)
}

func (f inputFlags) input() (nanashi.Input, error) {
	_, err := f.rules()
	return nanashi.Input{Paths: f.Paths, Reader: os.Stdin, Format: f.Format, Encoding: f.Encoding, Columns: f.Column, Subject: f.Subject}, err
}

// interruptible returns a context that ends on Ctrl-C, so that a command can
// remove its unfinished files.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
