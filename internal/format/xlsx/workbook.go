// Package xlsx reads the cell values of a workbook and writes them to a new one,
// so that comments, furigana, properties and other hidden text stay behind.
//
// It streams the XML itself. Spreadsheet libraries give a cell's type and number
// format only by loading the whole sheet, and spill unexamined text to disk.
package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"nanashi/internal/format/layout"
)

const (
	// MaxUnzippedBytes bounds a workbook's parts together, and also its cells,
	// which can repeat a shared string any number of times.
	MaxUnzippedBytes int64 = 2 << 30
	// MaxHeldBytes bounds what is held in memory: the shared strings, and a
	// workbook that comes through a pipe.
	MaxHeldBytes = 512 << 20
	maxRows      = 1 << 20
)

var errTooLarge = fmt.Errorf("the workbook unzips to more than the limit of %d GiB: split it, or save it as CSV", MaxUnzippedBytes>>30)

var errTooLargeToHold = fmt.Errorf("the workbook needs more than the limit of %d MiB in memory: split it, or save it as CSV", MaxHeldBytes>>20)

// A workbook is all that must be known before a sheet can be read.
type workbook struct {
	archive
	epoch
	sheets []sheet
	// formats is indexed by a cell's style.
	formats []numberFormat
	// shared holds the shared strings end to end, and ends where each stops.
	shared strings.Builder
	ends   []uint32
}

type sheet struct{ name, part string }

func openWorkbook(source io.ReaderAt, size int64) (*workbook, error) {
	zipped, err := zip.NewReader(source, size)
	if err != nil {
		return nil, errDamaged
	}
	w := &workbook{archive: archive{}}
	// The zip reader fails on a part that outgrows its declared size.
	left := uint64(MaxUnzippedBytes)
	for _, file := range zipped.File {
		if file.UncompressedSize64 > left {
			return nil, errTooLarge
		}
		left -= file.UncompressedSize64
		w.archive[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	root, err := w.links("")
	main := targetOf(root, "officeDocument")
	if err != nil || !strings.HasSuffix(main, ".xml") || strings.HasPrefix(main, "word/") {
		return nil, fmt.Errorf("%w (a zip file, but no xlsx workbook): save it as .xlsx or CSV", layout.ErrUnsupported)
	}
	links, err := w.links(main)
	if err != nil {
		return nil, err
	}
	if err := w.readSheetList(main, links); err != nil {
		return nil, err
	}
	if err := w.readFormats(targetOf(links, "styles")); err != nil {
		return nil, err
	}
	return w, w.readSharedStrings(targetOf(links, "sharedStrings"))
}

func (w *workbook) readSheetList(name string, links map[string]link) error {
	listed := map[string]bool{}
	err := w.walk(name, func(p *part, e xml.StartElement) error {
		if e.Name.Local == "workbookPr" {
			w.from1904, _ = strconv.ParseBool(attribute(e, "date1904")) // absent means 1900
		}
		if e.Name.Local != "sheets" {
			return nil
		}
		return p.children(func(e xml.StartElement) error {
			l, ok := links[attribute(e, "id")]
			if !ok || listed[strings.ToLower(l.target)] {
				return errDamaged
			}
			if l.kind == "worksheet" {
				listed[strings.ToLower(l.target)] = true
				w.sheets = append(w.sheets, sheet{name: unescape(attribute(e, "name")), part: l.target})
			}
			return nil
		})
	})
	if err == nil && len(w.sheets) == 0 {
		return fmt.Errorf("%w (no worksheets): save the data as .xlsx or CSV", layout.ErrUnsupported)
	}
	return err
}

func (w *workbook) readFormats(name string) error {
	if name == "" {
		return nil
	}
	custom := map[int]numberFormat{}
	var ids []int
	err := w.walk(name, func(p *part, list xml.StartElement) error {
		return p.children(func(e xml.StartElement) error {
			id, _ := strconv.Atoi(attribute(e, "numFmtId")) // absent means General
			switch list.Name.Local {
			case "numFmts":
				custom[id] = parseFormat(attribute(e, "formatCode"))
			case "cellXfs":
				ids = append(ids, id)
			default:
				p.renew()
			}
			return nil
		})
	})
	for _, id := range ids {
		f, ok := custom[id]
		if !ok {
			f = builtinFormat(id)
		}
		w.formats = append(w.formats, f)
	}
	return err
}

func (w *workbook) readSharedStrings(name string) error {
	file, ok := w.archive[strings.ToLower(name)]
	if !ok {
		return nil
	}
	if file.UncompressedSize64 > MaxHeldBytes {
		return errTooLargeToHold
	}
	return w.walk(name, func(p *part, e xml.StartElement) error {
		if e.Name.Local != "si" {
			return nil
		}
		p.renew()
		text, err := p.richText()
		w.shared.WriteString(text)
		w.ends = append(w.ends, uint32(w.shared.Len()))
		return err
	})
}

func (w *workbook) sharedString(index string) (string, error) {
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(w.ends) {
		return "", errDamaged
	}
	var start uint32
	if i > 0 {
		start = w.ends[i-1]
	}
	// A copy, so that a record that is kept does not keep all the strings.
	return strings.Clone(w.shared.String()[start:w.ends[i]]), nil
}
