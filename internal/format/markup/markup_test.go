package markup_test

import (
	"errors"
	"fmt"
	"html"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/detect"
	"nanashi/internal/format"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
)

func read(name, source string) (records []record.Record, l format.Layout, err error) {
	reader, err := format.Open(name, strings.NewReader(source), format.Options{})
	for err == nil {
		var r record.Record
		if r, err = reader.Next(); err == nil {
			records, l = append(records, r), reader.Layout()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return records, l, err
}

func written(t *testing.T, l format.Layout, records []record.Record) string {
	t.Helper()
	var out strings.Builder
	writer, err := format.NewWriter(&out, l)
	for _, r := range records {
		err = errors.Join(err, writer.Write(r))
	}
	if err = errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func anonymize(t *testing.T, tableName, path string, out pipeline.Output) string {
	t.Helper()
	source, _ := replace.Source(tableName)
	table, err := replace.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	summary, err := pipeline.Anonymize(t.Context(), pipeline.NewTools(detect.Options{}, table), pipeline.Input{Paths: []string{path}, Jobs: 1}, out)
	content, readErr := os.ReadFile(out.Path)
	if err != nil || readErr != nil || len(summary.Failures) > 0 || len(summary.Omitted) == 0 {
		t.Fatalf("%s: summary = %+v, error = %v", path, summary, err)
	}
	return string(content)
}

func TestSamplesLoseTheirIdentifiersAndKeepTheirMeaning(t *testing.T) {
	const identifiers = `真壁 壁 千景 まかべ ちかげ マカベ チカゲ makabe 鵜飼 宗一郎 梶浦 柏木 留島 澪 Odile Thack eray chikage shiomidai 汐見台
		235-0022 555-0172 5555-0148 48201937 5530812 06139990 1419990027 D77031 7c1e52aa 19581123 19710609 iVBOR JVBER <script onload "97"`
	for name, kept := range map[string]string{
		"referral.html": `橋本病 メトホルミン500mg 7.2% じょくそう 5.6×10<sup>3</sup> eGFR&nbsp;58 &lt;20 color:#333 #999 "mailto: "tel:`,
		"patients.xml":  `橋本病 <Name>メトホルミン</Name> >500< <HbA1c>7.2< 6.4 <![CDATA[<p> &lt;`,
		"summary.xml": `橋本病 メトホルミン500mg "4548-4" "2.16.840.1.113883.6.1" "7.2" "201904" "/uL" POCD_HD000040 <td>58< 神奈川県
			"1.2.392.200119.6.102. "2.16.840.1.113883.2.2.1.5.1" nullFlavor="MSK"`,
	} {
		for _, table := range replace.Names() {
			out := anonymize(t, table, "testdata/"+name, pipeline.Output{Path: filepath.Join(t.TempDir(), name)})
			decoded, _ := url.PathUnescape(strings.NewReplacer(`%"`, "", "%\n", "", "%<", "").Replace(html.UnescapeString(out)))
			for word := range strings.FieldsSeq(identifiers) {
				if strings.Contains(out+decoded, word) {
					t.Errorf("%s, %s: %s is in the output", name, table, word)
				}
			}
			for word := range strings.FieldsSeq(kept) {
				if !strings.Contains(out, word) {
					t.Errorf("%s, %s: %s is lost", name, table, word)
				}
			}
		}
	}
}

func TestRevealPutsOriginalsBackAsText(t *testing.T) {
	for name, back := range map[string]string{
		"referral.html": `真壁 48201937 tel:045-555-0172 mailto:chikage@example.jp chart?name=%E7%9C%9F%E5%A3%81&amp;id=48201937`,
		"patients.xml":  `久留島 id="5530812" xmlns="http://shiomidai.example/export"`,
		"summary.xml":   `<family>真壁< "48201937" "1.2.392.200119.6.102.11419990027" "7c1e52aa-90b1-4c3e-8f55-0a1b2c3d4e5f" "19581123"`,
	} {
		folder := t.TempDir()
		hidden, shown, kept := filepath.Join(folder, name), filepath.Join(folder, "back-"+name), filepath.Join(t.TempDir(), "mapping.csv")
		anonymize(t, "surrogate", "testdata/"+name, pipeline.Output{Path: hidden, Mapping: mapping.InFile(kept)})
		summary, err := pipeline.Reveal(t.Context(), pipeline.Input{Paths: []string{hidden}}, pipeline.Output{Path: shown, Mapping: mapping.InFile(kept)}, "")
		content, _ := os.ReadFile(shown)
		for word := range strings.FieldsSeq(back) {
			if err != nil || !strings.Contains(string(content), word) {
				t.Errorf("%s: %s is not back: %v %+v\n%s", name, word, err, summary, content)
				break
			}
		}
	}
}

func TestUntouchedMarkupComesBackAsItWas(t *testing.T) {
	page, _ := japanese.ShiftJIS.NewEncoder().String("<META http-equiv=\"Content-Type\" content=\"text/html; charset=Shift_JIS\">\r\n<P>高い&#134071;</P>")
	for name, source := range map[string]string{
		"a.html": "<!doctype html>\r\n<P ALIGN='center'  class=\"MsoNormal\">a\r\n  b&nbsp;&#x5C71;&#23665;&amp; <b><i>c</b>d</i><br/><o:p></o:p>\n<pre>  x\n</pre><!-- 注 -->",
		"b.html": page,
		"a.xml":  "<?xml version='1.0'?>\n<a b = 'c &amp; d'>\n <患者ＩＤ > 1 </患者ＩＤ ><e/><f><![CDATA[1 < 2]]></f><?g h?></a>\n",
	} {
		records, l, err := read(name, source)
		if err != nil {
			t.Fatal(err)
		}
		if got := written(t, l, records); got != source {
			t.Errorf("%s:\n got %q\nwant %q", name, got, source)
		}
	}
}

func TestTextIsReadAsItIsShown(t *testing.T) {
	for source, want := range map[string]string{
		"<p>山<b>田</b>\n<!-- x -->太郎</p><p>John\n  Smith<br>10<sup>3</sup>":                                   "山田太郎\nJohn Smith\n10^3",
		"<table><tr><th>病棟<th>氏名<th>年齢<tr><td rowspan=2>7<td><p>森</p><td>45<tr><td>原<td>50</table>":          "氏名: 原\t年齢: 50",
		"<table><tr><td><p>患者番号</p></td>\n<td><p>1</p><td>0<td>4<td>2<td>7<td>7</table><dl><dt>氏名<dd>森</dl>": "患者番号: 104277\n氏名: 森",
	} {
		records, _, err := read("a.html", source)
		if err != nil || !strings.HasSuffix(records[0].Fields[0].Text, want) {
			t.Errorf("%s: %+v, %v", source, records[0].Fields, err)
		}
	}
}

func TestAnExportIsReadARowAtATime(t *testing.T) {
	row := func(i int) string {
		return fmt.Sprintf("\n<Patient><MRN>%d</MRN><Visit><Note>%s</Note></Visit><Visit/></Patient>", 100000+i, strings.Repeat("no change. ", 200))
	}
	for _, rows := range []int{2, 2500} {
		var source strings.Builder
		for i := range rows {
			source.WriteString(row(i))
		}
		const head, tail = "<Export><Site>East</Site><List n='1'>", "\n</List></Export>\n"
		records, l, err := read("a.xml", head+source.String()+tail)
		if err != nil || len(records) != rows+6 || written(t, l, records) != head+source.String()+tail {
			t.Fatalf("%d rows gave %d records, %v", rows, len(records), err)
		}
		second := slices.DeleteFunc(records, func(r record.Record) bool { return !r.Heading && r.Line != 3 })
		if got := written(t, l, second); got != "<Export><List n='1'>"+row(1)+tail {
			t.Errorf("the second row alone = %s", got)
		}
	}
	records, _, err := read("a.xml", "<Chart><MRN>100001</MRN><Visit><Doctor>A</Doctor></Visit><Visit><Doctor>B</Doctor></Visit></Chart>")
	if err != nil || len(records) != 1 {
		t.Errorf("one patient's chart gave %d records, %v", len(records), err)
	}
	summary, _ := os.ReadFile("testdata/summary.xml")
	if records, _, err = read("a.xml", string(summary)); err != nil || len(records) != 1 || records[0].Subject != "48201937" {
		t.Errorf("a CDA document gave %d records, %v", len(records), err)
	}
}

func TestRefusals(t *testing.T) {
	laughs := `<!ENTITY a0 "` + strings.Repeat("ha", 5000) + `">`
	for i := 1; i < 8; i++ {
		laughs += fmt.Sprintf(`<!ENTITY a%d "%s">`, i, strings.Repeat(fmt.Sprintf("&a%d;", i-1), 50))
	}
	for _, c := range []struct{ name, source, want string }{
		{"a.xml", "<!DOCTYPE a [" + laughs + "]><a>&a7;</a>", "entities expand"},
		{"a.xml", `<!DOCTYPE a [<!ENTITY a "&a;">]><a>&a;</a>`, "entities expand"},
		{"a.xml", "<a>\n<真壁></a>", "line 2: not well-formed"},
		{"a.xml", "<a><b>", "not well-formed"},
		{"a.xml", strings.Repeat("<a>", 201), "200 levels"},
		{"a.html", strings.Repeat("<div>", 513), "512 levels"},
		{"a.html", "<a " + strings.Repeat("b ", 1001) + ">", "1000 attributes"},
		{"a.html", `<meta charset="Shift_JIS">真壁さん`, "declares that encoding"},
		{"a.html", `<meta charset="gb2312">`, "declares an encoding"},
		{"a.html", "<p>\x90\x5e\x95\xc7", "--encoding cp932"},
		{"a.xml", `<Patient xmlns="http://hl7.org/fhir"/>`, "as JSON"},
		{"a.xml", `<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"/>`, ".xlsx"},
	} {
		if _, _, err := read(c.name, c.source); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "真壁") {
			t.Errorf("%.40s: error = %v, want %s", c.source, err, c.want)
		}
	}
}
