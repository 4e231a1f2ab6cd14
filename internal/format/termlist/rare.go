package termlist

import (
	"bytes"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// ReadRare returns the terms of a list of rare diseases or other terms: the
// 指定難病 table, NANDO's JSON, or a term a line. Its errors quote nothing of the file.
func ReadRare(file []byte, encoding string) ([]lexicon.Entry, error) {
	names, err := rareNames(file, encoding)
	if err != nil {
		return nil, err
	}
	var c collection
	for _, name := range names {
		if err := c.add(record.Rare, namesIn(name)...); err != nil {
			return nil, err
		}
	}
	if len(c.entries) == 0 {
		return nil, fault.Errorf("no-terms", "the file holds no term")
	}
	return c.entries, nil
}

var opensJSON = regexp.MustCompile(`^\s*\[\s*\{`)

func rareNames(file []byte, encoding string) ([]string, error) {
	if bytes.HasPrefix(file, zipSignature) {
		names, err := tableNames(file, encoding)
		if err == nil && len(names) == 0 {
			err = fault.Errorf("no-disease-column", "no column has a header such as 病名 or name, and no names follow numbers")
		}
		return names, err
	}
	decoder, err := charset.NewReader(bytes.NewReader(file), encoding)
	if err != nil {
		return nil, err
	}
	decoded, err := io.ReadAll(decoder)
	if err != nil {
		return nil, err
	}
	if opensJSON.Match(decoded) {
		return nandoNames(decoded)
	}
	if names, err := tableNames(decoded, ""); len(names) > 0 {
		return names, err
	}
	entries, err := lexicon.ReadList(bytes.NewReader(decoded), record.Rare)
	var names []string
	numbered := 0
	for _, e := range entries {
		names = append(names, e.Term)
		if numberedLine.MatchString(e.Term) {
			numbered++
		}
	}
	// Among lines without numbers, "18 トリソミー" is a name.
	if numbered > 1 && 2*numbered > len(names) {
		for i, name := range names {
			names[i] = numberedLine.ReplaceAllString(name, "$1")
		}
	}
	return names, err
}

func nandoNames(file []byte) (names []string, err error) {
	var diseases []struct {
		Japanese         string   `json:"name_ja"`
		English          string   `json:"name_en"`
		JapaneseSynonyms []string `json:"synonyms_ja"`
		EnglishSynonyms  []string `json:"synonyms_en"`
	}
	if json.Unmarshal(file, &diseases) != nil {
		return nil, fault.Errorf("not-nando", "this is not NANDO's JSON, an array of objects with name_ja, name_en, synonyms_ja and synonyms_en")
	}
	for _, d := range diseases {
		names = append(append(append(names, d.Japanese, d.English), d.JapaneseSynonyms...), d.EnglishSynonyms...)
	}
	return names, nil
}

var (
	nameHeader = regexp.MustCompile(`^(告示|指定難病)?(病名|疾病名|疾患名|難病名|名称)(\(.*\))?$|^指定難病名?$|^(disease_?)?name$|^diseases?$|^terms?$`)
	listNumber = regexp.MustCompile(`^[0-9]{1,4}(-[0-9]+|\.0*)?$`)
	// numberedLine is a line copied from a web page or a PDF, as in "19 ライソゾーム病".
	numberedLine = regexp.MustCompile(`^[0-9０-９]{1,3}(?:[.．)）]\s*|[ 　]+)(.+)$`)
)

// tableNames returns the cells under a header of names or, without one, those that
// follow a number. Printed lists set several such pairs of columns side by side.
func tableNames(file []byte, encoding string) ([]string, error) {
	var headed, numbered []string
	var columns []int
	sheet, rows := 0, 0
	isHeader := func(s string) bool { return nameHeader.MatchString(text.Key(s)) }
	err := eachRow(file, encoding, isHeader, func(row record.Record) error {
		if row.Sheet != sheet {
			sheet, columns = row.Sheet, nil
		}
		if cell(row, 1) != "" {
			rows++
		}
		var headers []int
		for n := 1; n <= len(row.Fields); n++ {
			if isHeader(cell(row, n)) {
				headers = append(headers, n)
			}
			if listNumber.MatchString(text.Key(cell(row, n-1))) && !listNumber.MatchString(text.Key(cell(row, n))) && cell(row, n) != "" {
				numbered = append(numbered, cell(row, n))
			}
		}
		if len(headers) > 0 {
			// The empty name marks a table as read, even if it has no rows.
			columns, headed = headers, append(headed, "")
			return nil
		}
		for _, n := range columns {
			if name := cell(row, n); !strings.HasPrefix(name, "※") && !strings.HasPrefix(name, "#") {
				headed = append(headed, name)
			}
		}
		return nil
	})
	// In a plain list, a stray "1,25-ジヒドロキシ…" is no number and name.
	if headed != nil || 2*len(numbered) <= rows {
		return headed, err
	}
	return numbered, err
}

var (
	bracketed = regexp.MustCompile(`[（(]([^（()）]*)[）)]`)
	footnote  = regexp.MustCompile(`[※＊].*`)
	// otherName is a note that gives one: （爪膝蓋骨症候群）, （カルタゲナー症候群を含む。）.
	otherName = regexp.MustCompile(`^(.+[病症群])(を含む。?)?$`)
	// slash parts Japanese names, and is left alone in "1/2" and "Lennox/Gastaut".
	slash = regexp.MustCompile(`／|([病症炎群腫])\s*/`)
)

// namesIn returns the names that an entry stands for, as a note would write them.
// 多発性硬化症／視神経脊髄炎 is two, and 膿疱性乾癬（汎発型） is 膿疱性乾癬.
func namesIn(entry string) []string {
	if !strings.ContainsFunc(text.Key(entry), text.IsJapanese) {
		return []string{entry}
	}
	var others []string
	entry = bracketed.ReplaceAllStringFunc(footnote.ReplaceAllString(entry, ""), func(note string) string {
		if name := otherName.FindStringSubmatch(bracketed.FindStringSubmatch(note)[1]); name != nil {
			others = append(others, name[1])
		}
		return ""
	})
	names := append(strings.Split(slash.ReplaceAllString(entry, "${1}／"), "／"), others...)
	return slices.DeleteFunc(names, func(name string) bool { return utf8.RuneCountInString(text.Key(name)) < 2 })
}
