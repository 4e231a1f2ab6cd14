package xlsx

import (
	"fmt"
	"strconv"
	"strings"

	"nanashi/internal/format/opc"
)

const mainNamespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"

// A style is all the formatting that a written cell can have.
type style struct {
	code string
	wrap bool
	// quotePrefix keeps text from becoming a formula when someone edits the cell.
	quotePrefix bool
}

// styles numbers the styles in order of first use.
type styles struct {
	index map[style]int
	list  []style
}

func (s *styles) id(look style) int {
	id, ok := s.index[look]
	if !ok {
		id = len(s.list)
		s.index[look], s.list = id, append(s.list, look)
	}
	return id
}

type file struct{ name, content string }

// skeleton returns every part of a workbook but its sheets.
func skeleton(sheetNames []string, from1904 bool, looks []style) []file {
	contentType := func(part, kind string) string { return opc.ContentType("xl/"+part, "spreadsheetml."+kind) }
	var types, links, sheets strings.Builder
	for i, name := range sheetNames {
		n := strconv.Itoa(i + 1)
		part := "worksheets/sheet" + n + ".xml"
		types.WriteString(contentType(part, "worksheet"))
		links.WriteString(opc.LinkTo("rId"+n, "worksheet", part))
		sheets.WriteString(`<sheet name="` + escape(name) + `" sheetId="` + n + `" r:id="rId` + n + `"/>`)
	}
	return []file{
		{"[Content_Types].xml", opc.ContentTypes(contentType("workbook.xml", "sheet.main") + contentType("styles.xml", "styles") + types.String())},
		{"_rels/.rels", opc.LinkList(opc.LinkTo("rId1", "officeDocument", "xl/workbook.xml"))},
		{"xl/_rels/workbook.xml.rels", opc.LinkList(links.String() + opc.LinkTo("rId0", "styles", "styles.xml"))},
		{"xl/workbook.xml", fmt.Sprintf(`<workbook xmlns="%s" xmlns:r="%s"><workbookPr date1904="%d"/><sheets>%s</sheets></workbook>`,
			mainNamespace, opc.LinkNamespace, bit(from1904), sheets.String())},
		{"xl/styles.xml", styleSheet(looks)},
	}
}

func styleSheet(looks []style) string {
	var formats, cells strings.Builder
	custom := 0
	for _, look := range looks {
		id, builtin := strings.CutPrefix(look.code, builtinPrefix)
		switch {
		case look.code == "":
			id = "0"
		case !builtin:
			id = strconv.Itoa(firstCustomFormat + custom)
			custom++
			fmt.Fprintf(&formats, `<numFmt numFmtId="%s" formatCode="%s"/>`, id, escape(look.code))
		}
		fmt.Fprintf(&cells, `<xf numFmtId="%s" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="%d" applyNumberFormat="1" applyAlignment="1">`+
			`<alignment vertical="top" wrapText="%d"/></xf>`, id, bit(look.quotePrefix), bit(look.wrap))
	}
	formatList := ""
	if custom > 0 {
		formatList = fmt.Sprintf(`<numFmts count="%d">%s</numFmts>`, custom, formats.String())
	}
	return `<styleSheet xmlns="` + mainNamespace + `">` + formatList +
		`<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		fmt.Sprintf(`<cellXfs count="%d">%s</cellXfs>`, len(looks), cells.String()) +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
