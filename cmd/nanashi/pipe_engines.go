package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"nanashi"
)

// pipeOptions are the flags of anonymize that make an engine. Files have absolute paths.
type pipeOptions struct {
	detectorFlags
	keyFlags
	// KeyContent stands in for the key file, on a machine that has none.
	KeyContent []byte
	Scope      nanashi.Scope
	Encoding   string
}

type pipeEngine struct {
	engine   *nanashi.Engine
	standard string
}

// pipeEngines keeps an engine for as long as its options and their files stay the same.
type pipeEngines map[string]pipeEngine

func (engines pipeEngines) get(o pipeOptions) (pipeEngine, error) {
	const most = 4
	id := fmt.Sprintf("%#v", o)
	for _, path := range append(o.files(), o.Key) {
		if !filepath.IsAbs(path) {
			continue
		}
		info, err := os.Stat(path)
		if err == nil {
			id += fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano())
		} else if unread, ok := errors.AsType[*fs.PathError](err); ok && slices.Contains(slices.Concat(o.Identifiers, o.Protect), path) {
			// The value is not repeated: it may be a name, given in place of a file of names.
			return pipeEngine{}, fmt.Errorf("identifiers and protect name files, and one cannot be read: %w", unread.Err)
		}
	}
	if prepared, ok := engines[id]; ok {
		return prepared, nil
	}
	prepared, err := o.prepare()
	if err == nil {
		if len(engines) == most {
			clear(engines)
		}
		engines[id] = prepared
	}
	return prepared, err
}

func (o pipeOptions) prepare() (pipeEngine, error) {
	o.Table = cmp.Or(o.Table, "tags")
	options, err := o.options(o.Encoding)
	if err != nil {
		return pipeEngine{}, err
	}
	if options.Scope = o.Scope; o.KeyContent != nil {
		options.Key, err = nanashi.ParseKey(o.KeyContent)
	} else {
		options.Key, err = loadKey(o.keyFlags, nanashi.ReadKey)
	}
	if err != nil {
		return pipeEngine{}, err
	}
	engine, err := nanashi.New(options)
	return pipeEngine{engine, options.Table.Standard()}, err
}
