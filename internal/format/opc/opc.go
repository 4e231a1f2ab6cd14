// Package opc opens the zip packages of Office files, within limits on their size.
package opc

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"path"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
)

const (
	// MaxUnzippedBytes bounds the parts of a package together.
	MaxUnzippedBytes int64 = 2 << 30
	// MaxHeldBytes bounds a package that comes through a pipe.
	MaxHeldBytes = 512 << 20
)

var (
	// ErrDamaged stands in for the errors of the zip and XML libraries, which quote their input.
	ErrDamaged = fault.Errorf("office-damaged", "the file is damaged: open it in an office program and save it again")
	// ErrTooLarge refuses what passes MaxUnzippedBytes.
	ErrTooLarge = fault.Errorf("office-too-large", "the file unzips to more than the limit of %d GiB: split it, or save it as CSV or text", MaxUnzippedBytes>>30)
	// ErrTooLargeToHold refuses what passes MaxHeldBytes.
	ErrTooLargeToHold = fault.Errorf("office-too-large-to-hold", "the file needs more than the limit of %d MiB in memory: split it, or save it as CSV or text", MaxHeldBytes>>20)
)

// An Archive is a package's parts, by their names in lower case.
type Archive map[string]*zip.File

// Open opens the package in file, whose first bytes may have been read into
// stream already.
func Open(file, stream io.Reader) (Archive, error) {
	source, err := whole(file, stream)
	if err != nil {
		return nil, err
	}
	zipped, err := zip.NewReader(source, source.Size())
	if err != nil {
		return nil, ErrDamaged
	}
	a := Archive{}
	// The zip reader fails on a part that outgrows its declared size.
	left := uint64(MaxUnzippedBytes)
	for _, file := range zipped.File {
		if file.UncompressedSize64 > left {
			return nil, ErrTooLarge
		}
		left -= file.UncompressedSize64
		a[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a, nil
}

// whole gives the random access that a zip file needs: to file itself if it
// allows that, or else to all of stream, read into memory.
func whole(file, stream io.Reader) (*io.SectionReader, error) {
	if f, ok := file.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if size, err := f.Seek(0, io.SeekEnd); err == nil {
			return io.NewSectionReader(f, 0, size), nil
		}
	}
	all, err := io.ReadAll(io.LimitReader(stream, MaxHeldBytes+1))
	if len(all) > MaxHeldBytes {
		return nil, ErrTooLargeToHold
	}
	return io.NewSectionReader(bytes.NewReader(all), 0, int64(len(all))), err
}

// Part opens the part of that name.
func (a Archive) Part(name string) (io.ReadCloser, error) {
	file, ok := a[strings.ToLower(name)]
	if !ok {
		return nil, ErrDamaged
	}
	content, err := file.Open()
	if err != nil {
		return nil, ErrDamaged
	}
	return content, nil
}

// A Link points from one part to another, of a Kind such as "worksheet".
type Link struct{ Kind, Target string }

// Links returns the links of a part, or of the archive if name is empty, by their ids.
func (a Archive) Links(name string) (map[string]Link, error) {
	folder, file := path.Split(name)
	content, err := a.Part(folder + "_rels/" + file + ".rels")
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if xml.NewDecoder(io.LimitReader(content, layout.MaxRowBytes)).Decode(&list) != nil {
		return nil, ErrDamaged
	}
	links := map[string]Link{}
	for _, l := range list.Links {
		target, absolute := strings.CutPrefix(l.Target, "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		links[l.ID] = Link{Kind: path.Base(l.Type), Target: target}
	}
	return links, nil
}

// TargetOf returns the part of a kind that a package has one of, or "".
func TargetOf(links map[string]Link, kind string) (target string) {
	for _, l := range links {
		if l.Kind == kind {
			target = max(target, l.Target)
		}
	}
	return target
}
