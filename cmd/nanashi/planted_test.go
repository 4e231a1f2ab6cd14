package main

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

// The files below have @ in each place that can hold text. The name is listed, so
// the test is of whether each place is read, and not of the model.
const plantedLab = "Hb 12.3"

func eachRune(format, s string) (spelled string) {
	for _, r := range s {
		spelled += fmt.Sprintf(format, r)
	}
	return spelled
}

// spellings returns the ways in which formats store a name, by the mark that stands for each.
func spellings(name string, encode func(string) string) []string {
	sjis, _ := japanese.ShiftJIS.NewEncoder().String(name)
	inBase64 := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	return []string{
		"@json", eachRune(`\u%04x`, name), "@xml", eachRune("&#x%X;", name), "@url", url.QueryEscape(name), "@mime", "=?UTF-8?B?" + inBase64(name) + "?=",
		"@hex", fmt.Sprintf(`\X%X\`, encode(name)), "@rtfu", eachRune(`\E\u%d?`, name), "@rtf", regexp.MustCompile("..").ReplaceAllString(fmt.Sprintf("%x", sjis), `\E\'$0`),
		"@b64html", inBase64("<p>" + eachRune("&#%d;", name) + "</p>"), "@b64own", inBase64(encode(name)), "@b64", inBase64(name), "@excel", eachRune("_x%04X_", name), "@", name,
	}
}

var plantedText = map[string]string{
	"@/@.txt":  "@ wrote @json and @xml to https://example.org/?q=@url\nFrom: @mime\n\x1b[1m@\x1b[0m " + plantedLab,
	"a.csv":    "List of @,,\nnote,@,value\n\"@\n@\",@,@\n" + plantedLab + ",,5\n",
	"a.tsv":    "note\t@\n@\t@\t@\n" + plantedLab + "\t\n",
	"a.jsonl":  `{"@":"@","@json":["@json",{"@":null}],"note":"{\"by\":\"@\"} ` + plantedLab + `"}` + "\n",
	"a.json":   `{"by":"@","@":1,"rows":[{"note":"@json","@":["@"]},{"note":"` + plantedLab + `"}]}`,
	"a.ndjson": plantedFHIR,
}

const plantedFHIR = `{"resourceType":"Patient","id":"p","meta":{"source":"https://example.org/@url","tag":[{"code":"a","display":"@"}]},"name":[{"text":"@json"}],` +
	`"text":{"status":"generated","div":"<div xmlns=\"http://www.w3.org/1999/xhtml\"><p title=\"@\">@xml<!--@--></p><a href=\"@url\">@</a><img alt=\"@\"/></div>"},` +
	`"extension":[{"url":"http://example.org/e","valueString":"@"}],"_gender":{"extension":[{"url":"http://example.org/e","valueMarkdown":"@"}]},"@":"@",` +
	`"identifier":[{"type":{"text":"@"},"value":"@","assigner":{"display":"@"}}],"contained":[{"resourceType":"Basic","id":"b","code":{"text":"@"}}]}
{"resourceType":"Observation","id":"o","subject":{"reference":"Patient/p","display":"@"},"code":{"coding":[{"system":"http://loinc.org","code":"718-7","display":"@"}],"text":"@"},` +
	`"valueString":"` + plantedLab + `","note":[{"authorString":"@","text":"@"}],"referenceRange":[{"text":"@"}],"performer":[{"reference":"Practitioner?name=@url"}],` +
	`"component":[{"code":{"text":"a"},"valueQuantity":{"value":1,"unit":"@"}}]}
{"resourceType":"DocumentReference","id":"d","description":"@","content":[{"attachment":{"contentType":"text/plain","data":"@b64","title":"@","url":"https://example.org/@url"}},` +
	`{"attachment":{"contentType":"text/html","data":"@b64html"}},{"attachment":{"contentType":"application/pdf","data":"@b64"}}]}
{"resourceType":"Binary","id":"x","contentType":"text/plain","data":"@b64"}
{"resourceType":"MolecularSequence","id":"m","repository":[{"type":"other","name":"@","url":"https://example.org/@url"},{"type":"directlink","url":"https://www.ncbi.nlm.nih.gov/biosample/SAMN47120385"}]}
`

const plantedHL7 = "FHS|^~\\&|@|@|||||@|@\rBHS|^~\\&|@||||||@|@\rMSH|^~\\&|@|@|@|@|20240315093000||ORU^R01|@|P|2.5\r" +
	"PID|1||47120385^^^@||@^@|@|19700402|F|||@^^@||||||||||||@\rNK1|1|@|SPO^@|@\rPV1|1|I|@^@||||1^@\rOBR|1|||1^@^L|||||||||@\r" +
	"OBX|1|TX|1^@^L||@ @hex\rOBX|2|FT|2^a^L||\\H\\@\\N\\\\.br\\" + plantedLab + "\rOBX|3|CWE|3^a^L||1^@^L^^^^^^@|@^@|@\rOBX|4|NM|4^a^L||@\r" +
	"OBX|5|ED|5^a^L||^TEXT^PLAIN^Base64^@b64own\rOBX|6|ED|6^a^L||^AP^PDF^Base64^@b64\rOBX|7|RP|7^a^L||https://example.org/@url^@\r" +
	"OBX|8|FT|8^a^L||{\\E\\rtf1\\E\\ansicpg932 @rtfu @rtf}\rNTE|1||@\rADD|@\rDG1|1||A1^@^I10|@\rAL1|1||1^@||@\rZXY|@^@&@~@\rBTS|1|@\rFTS|1|@\r"

const (
	relationships = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	officeLinks   = `http://schemas.openxmlformats.org/officeDocument/2006/relationships`
	wordSpaces    = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="` + officeLinks + `" xmlns:v="urn:schemas-microsoft-com:vml"`
	sheetSpaces   = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + officeLinks + `"`
	paragraph     = `<w:p><w:r><w:t>@</w:t></w:r></w:p>`
)

func links(targets ...string) string {
	all := relationships
	for _, target := range targets {
		kind, path, _ := strings.Cut(target, " ")
		all += fmt.Sprintf(`<Relationship Id="%s" Type="%s/%[1]s" Target="%[3]s"/>`, kind, officeLinks, path)
	}
	return all + `</Relationships>`
}

var plantedOffice = map[string]map[string]string{
	"a.docx": {
		"_rels/.rels":                  links("officeDocument word/document.xml"),
		"word/_rels/document.xml.rels": links("header header1.xml", "footer footer1.xml", "footnotes footnotes.xml", "comments comments.xml", "styles styles.xml", "hyperlink https://example.org/@url"),
		"word/document.xml": `<w:document` + wordSpaces + `><w:body><w:p><w:r><w:t>@xml ` + plantedLab + `</w:t></w:r><w:bookmarkStart w:id="1" w:name="@"/>` +
			`<w:ins w:author="@"><w:r><w:t>@</w:t></w:r></w:ins><w:del w:author="@"><w:r><w:delText>@</w:delText></w:r></w:del><w:r><w:rPr><w:vanish/></w:rPr><w:t> @</w:t></w:r>` +
			`<w:hyperlink r:id="hyperlink" w:tooltip="@"><w:r><w:t> @</w:t></w:r></w:hyperlink><w:fldSimple w:instr="AUTHOR @"><w:r><w:t> @</w:t></w:r></w:fldSimple>` +
			`<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>MACROBUTTON NoMacro @</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>` +
			`<w:r><w:ruby><w:rt><w:r><w:t>@</w:t></w:r></w:rt><w:rubyBase><w:r><w:t> @</w:t></w:r></w:rubyBase></w:ruby></w:r><w:r><w:footnoteReference w:id="1"/></w:r><w:r><w:commentReference w:id="1"/></w:r>` +
			`<w:r><w:pict><v:shape alt="@"><v:textbox><w:txbxContent>` + paragraph + `</w:txbxContent></v:textbox><v:textpath string="@"/></v:shape></w:pict></w:r></w:p>` +
			`<w:sdt><w:sdtPr><w:alias w:val="@"/><w:dropDownList><w:listItem w:displayText="@" w:value="@"/></w:dropDownList></w:sdtPr><w:sdtContent>` + paragraph + `</w:sdtContent></w:sdt>` +
			`<w:tbl><w:tblPr><w:tblCaption w:val="@"/></w:tblPr><w:tr><w:tc>` + paragraph + `</w:tc></w:tr></w:tbl>` +
			`<w:sectPr><w:headerReference w:type="default" r:id="header"/><w:footerReference w:type="default" r:id="footer"/></w:sectPr></w:body></w:document>`,
		"word/header1.xml":   `<w:hdr` + wordSpaces + `>` + paragraph + `</w:hdr>`,
		"word/footer1.xml":   `<w:ftr` + wordSpaces + `>` + paragraph + `</w:ftr>`,
		"word/footnotes.xml": `<w:footnotes` + wordSpaces + `><w:footnote w:id="1">` + paragraph + `</w:footnote></w:footnotes>`,
		"word/comments.xml":  `<w:comments` + wordSpaces + `><w:comment w:id="1" w:author="@">` + paragraph + `</w:comment></w:comments>`,
		"word/styles.xml":    `<w:styles` + wordSpaces + `><w:style w:type="paragraph" w:styleId="@"><w:name w:val="@"/><w:rPr><w:rFonts w:ascii="@"/></w:rPr></w:style></w:styles>`,
	},
	"a.xlsx": {
		"_rels/.rels":                links("officeDocument xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": links("worksheet sheet.xml", "sharedStrings strings.xml", "styles styles.xml"),
		"xl/workbook.xml":            `<workbook` + sheetSpaces + `><sheets><sheet name="@" sheetId="1" state="hidden" r:id="worksheet"/></sheets><definedNames><definedName name="@">"@"</definedName></definedNames></workbook>`,
		"xl/strings.xml":             `<sst` + sheetSpaces + `><si><r><t>@xml</t></r><rPh sb="0" eb="1"><t>@</t></rPh></si><si><t>@excel</t></si><si><t>unused @</t></si></sst>`,
		"xl/styles.xml":              `<styleSheet` + sheetSpaces + `><numFmts><numFmt numFmtId="164" formatCode="0&quot;@&quot;"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		"xl/comments1.xml":           `<comments` + sheetSpaces + `><authors><author>@</author></authors></comments>`,
		"xl/sheet.xml": `<worksheet` + sheetSpaces + `><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c></row><row r="2" hidden="1">` +
			`<c r="A2" t="str"><f>"@"</f><v>@</v></c><c r="B2" s="1"><v>5</v></c><c r="C2" t="inlineStr"><is><t>@ ` + plantedLab + `</t></is></c></row></sheetData>` +
			`<headerFooter><oddHeader>@</oddHeader></headerFooter></worksheet>`,
	},
}

func (s *office) zipped(parts map[string]string, plant *strings.Replacer) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	add := func(name, content string) {
		w, err := archive.Create(name)
		s.check(err)
		_, err = io.WriteString(w, plant.Replace(content))
		s.check(err)
	}
	add("[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/></Types>`)
	add("docProps/core.xml", `<coreProperties><creator>@</creator></coreProperties>`)
	for name, content := range parts {
		add(name, content)
	}
	s.check(archive.Close())
	return packed.String()
}

// textOf returns a file as text, with all parts of a zip and whatever it holds in Base64.
func (s *office) textOf(content []byte, in encoding.Encoding) string {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		text, err := in.NewDecoder().Bytes(content)
		s.check(err)
		for _, word := range regexp.MustCompile(`[A-Za-z\d+/]{8,}=*`).FindAll(text, -1) {
			data, _ := base64.StdEncoding.AppendDecode(nil, word)
			decoded, _ := in.NewDecoder().Bytes(data)
			text = append(append(text, data...), decoded...)
		}
		return string(text)
	}
	var text []byte
	for _, part := range archive.File {
		content, err := fs.ReadFile(archive, part.Name)
		s.check(err)
		text = append(text, content...)
	}
	return string(text)
}

func TestANamePlantedAnywhereIsGone(t *testing.T) {
	t.Parallel()
	for flag, in := range map[string]encoding.Encoding{
		"utf-8": unicode.UTF8, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "cp932": japanese.ShiftJIS,
		"euc-jp": japanese.EUCJP, "iso-2022-jp": japanese.ISO2022JP, "windows-1252": charmap.Windows1252,
	} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			s, name := &office{T: t, folder: t.TempDir()}, "雲母坂"
			if flag == "windows-1252" {
				name = "Quenévec"
			}
			encode := func(text string) string {
				encoded, err := in.NewEncoder().String(text)
				s.check(err)
				return encoded
			}
			inMessage := encode
			if flag == "utf-16" {
				inMessage = func(text string) string { return text }
			}
			forms := spellings(name, inMessage)
			plant := strings.NewReplacer(forms...)
			s.write("names.txt", "\ufeff"+name)
			for path, content := range plantedText {
				if flag == "iso-2022-jp" { // It has no room for other escapes than its own.
					content = strings.NewReplacer("\x1b[1m", "", "\x1b[0m", "").Replace(content)
				}
				s.write("in/"+plant.Replace(path), encode(plant.Replace(content)))
			}
			s.write("in/a.hl7", encode(plant.Replace(plantedHL7)))
			for path, parts := range plantedOffice {
				s.write("in/"+path, s.zipped(parts, plant))
			}
			if flag == "iso-2022-jp" {
				_, message, _ := strings.Cut(strings.Split(plantedHL7, "BTS")[0], "MSH")
				s.write("storage/471/203/47120385/20240315/OML-11/47120385_20240315_OML-11_1001_20240315093000123_01_1", encode(plant.Replace("MSH"+message)))
				s.nanashi("anonymize", "storage", "--format", "ssmix2", "-o", "out/storage", "--fast", "--encoding", flag, "--identifiers", "names.txt")
			}
			s.nanashi("anonymize", "in", "-o", "out/files", "--fast", "--encoding", flag, "--identifiers", "names.txt")
			s.flags = []string{"--workspace", "w", "--project", "p"}
			s.run("import in --fast --encoding " + flag)
			s.run("dict import identifiers names.txt")
			s.run("sweep mask --all --unreviewed")
			s.run("export --unreviewed -o out/release")
			files := 0
			s.check(filepath.WalkDir(filepath.Join(s.folder, "out"), func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				content, err := os.ReadFile(path) //nolint:gosec // The test's own.
				text := path + string(content)
				if !strings.HasPrefix(entry.Name(), "nanashi-release") {
					if text, files = path+s.textOf(content, in), files+1; !strings.Contains(text, plantedLab) {
						t.Errorf("%s has lost the lab value", path)
					}
				}
				if strings.Contains(text, "47120385") {
					t.Errorf("%s has the patient's number", path)
				}
				for i := 1; i < len(forms); i += 2 {
					if at := strings.Index(text, forms[i]); at >= 0 && forms[i] != "" {
						t.Errorf("%s has %s after %q", path, forms[i-1], text[max(at-60, 0):at])
					}
				}
				return err
			}))
			if want := 2 * (len(plantedText) + len(plantedOffice) + 1); files < want {
				t.Errorf("got %d files, want %d", files, want)
			}
		})
	}
}
