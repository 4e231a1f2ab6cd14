// Package xlsx reads the cell values of a workbook and writes them to a new one,
// so that comments, furigana, properties and other hidden text stay behind.
//
// It streams the XML itself. Spreadsheet libraries give a cell's type and number
// format only by loading the whole sheet, and spill unexamined text to disk.
package xlsx

import (
	"encoding/xml"
	"strconv"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/format/opc"
)

const maxRows = 1 << 20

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

func openWorkbook(parts opc.Archive) (*workbook, error) {
	w := &workbook{archive: archive{parts}}
	root, err := w.Links("")
	main := opc.TargetOf(root, "officeDocument")
	if err != nil || !strings.HasSuffix(main, ".xml") || strings.HasPrefix(main, "word/") {
		return nil, fault.Errorf("xlsx-other-zip", "%w (a zip file, but no xlsx workbook): save it as .xlsx or CSV", layout.ErrUnsupported)
	}
	links, err := w.Links(main)
	if err != nil {
		return nil, err
	}
	if err := w.readSheetList(main, links); err != nil {
		return nil, err
	}
	if err := w.readFormats(opc.TargetOf(links, "styles")); err != nil {
		return nil, err
	}
	return w, w.readSharedStrings(opc.TargetOf(links, "sharedStrings"))
}

func (w *workbook) readSheetList(name string, links map[string]opc.Link) error {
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
			if !ok || listed[strings.ToLower(l.Target)] {
				return opc.ErrDamaged
			}
			if l.Kind == "worksheet" {
				listed[strings.ToLower(l.Target)] = true
				w.sheets = append(w.sheets, sheet{name: unescape(attribute(e, "name")), part: l.Target})
			}
			return nil
		})
	})
	if err == nil && len(w.sheets) == 0 {
		return fault.Errorf("xlsx-no-sheets", "%w (no worksheets): save the data as .xlsx or CSV", layout.ErrUnsupported)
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
	file, ok := w.Archive[strings.ToLower(name)]
	if !ok {
		return nil
	}
	if file.UncompressedSize64 > opc.MaxHeldBytes {
		return opc.ErrTooLargeToHold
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
		return "", opc.ErrDamaged
	}
	var start uint32
	if i > 0 {
		start = w.ends[i-1]
	}
	// A copy, so that a record that is kept does not keep all the strings.
	return strings.Clone(w.shared.String()[start:w.ends[i]]), nil
}
