package docx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

func withBody(t testing.TB, body string) []byte {
	t.Helper()
	var file bytes.Buffer
	main := &part{Tail: "<w:document" + namespaces + "><w:body>" + body + "</w:body></w:document>"}
	if err := NewWriter(&file).pack([]*part{main}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func read(file []byte) (record.Record, error) {
	source := bytes.NewReader(file)
	r, err := NewReader(source, source, func(cell string) bool { return slices.Contains([]string{"氏名", "検査日", "担当医"}, cell) })
	if err != nil {
		return record.Record{}, err
	}
	return r.Next()
}

func mustRead(t testing.TB, file []byte) record.Record {
	t.Helper()
	r, err := read(file)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// write returns the file and its main part, which must be well-formed.
func write(t testing.TB, r record.Record) (file []byte, main string) {
	t.Helper()
	var out bytes.Buffer
	if err := NewWriter(&out).Write(r); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	content, err := archive.Open("word/document.xml")
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(content)
	if err := errors.Join(err, xml.Unmarshal(text, new(struct{}))); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), string(text)
}

func TestTheExampleReadsAsTextAndItsFrameHoldsNone(t *testing.T) {
	file, err := os.ReadFile("../../../examples/referral.docx")
	if err != nil {
		t.Fatal(err)
	}
	r := mustRead(t, file)
	texts := map[string]string{}
	for _, f := range r.Fields {
		texts[f.Column] += f.Text
	}
	for _, want := range [][2]string{
		{"Body", "氏名: 真壁 千景\t"}, {"Body", "\n真壁 千景さんは2型"}, {"Body", "真壁さんの喫煙歴 ☒あり"}, {"Body", "担当医: 柏木 誠"},
		{"Body", "長女の梶浦楓さん"}, {"Before tracked changes", "長女の梶浦葵さん"}, {"Author", "鵜飼 澪"}, {"Numbering", "真壁様"},
		{"Headers", "真壁"}, {"Footers", "TEL"}, {"Notes", "eGFR"}, {"Comments", "再確認"}, {"Readings", "じょくそう"},
	} {
		if !strings.Contains(texts[want[0]], want[1]) {
			t.Errorf("%s = %q, lacks %q", want[0], texts[want[0]], want[1])
		}
	}
	if n := strings.Count(texts["Text boxes"], "至急"); n != 1 {
		t.Errorf("the text box is read %d times", n)
	}
	for _, hidden := range []string{"真", "鵜", "akabe", "2025", "00482913", "example.jp"} {
		if bytes.Contains(r.Frame, []byte(hidden)) {
			t.Errorf("the frame holds %q", hidden)
		}
	}
	if want := []string{"custom XML", "image", "link target"}; !slices.Equal(r.Omitted, want) {
		t.Errorf("omitted %q, want %q", r.Omitted, want)
	}
}

func TestAReplacementTakesTheFormattingOfItsFirstCharacter(t *testing.T) {
	r := mustRead(t, withBody(t, `<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>と真</w:t></w:r><w:r><w:rPr><w:i/></w:rPr><w:t>壁さん</w:t></w:r></w:p>`))
	r.Fields[0].Text = "と<A>さん"
	if err := NewWriter(io.Discard).Write(r); !errors.Is(err, layout.ErrFrame) {
		t.Errorf("without edits: %v", err)
	}
	r.Edits = [][]record.Edit{{{Start: 1, End: 3, NewStart: 1, NewEnd: 4}}}
	_, main := write(t, r)
	for _, want := range []string{`</w:b></w:rPr><w:t xml:space="preserve">と&lt;A&gt;<`, `</w:i></w:rPr><w:t xml:space="preserve">さん<`} {
		if !strings.Contains(main, want) {
			t.Errorf("%s lacks %s", main, want)
		}
	}
}

func TestEditedTextSurvivesAnySplitIntoRuns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // A seeded test.
	letters := []rune(`a 𠮷真<&"`)
	word := func(n int) (s string) {
		for range n {
			s += string(letters[random.IntN(len(letters))])
		}
		return s
	}
	for range 200 {
		body := ""
		for range 1 + random.IntN(8) {
			body += "<w:r><w:t>" + escape(word(random.IntN(5))) + "</w:t></w:r>"
		}
		r := mustRead(t, withBody(t, "<w:p>"+body+"</w:p>"))
		var edited []rune
		var edits []record.Edit
		for original, at := []rune(r.Fields[0].Text), 0; at < len(original); {
			end, start := min(len(original), at+1+random.IntN(6)), len(edited)
			if random.IntN(2) == 0 {
				edited = append(edited, original[at:end]...)
			} else {
				edited = append(edited, []rune(word(random.IntN(4)))...)
				edits = append(edits, record.Edit{Start: at, End: end, NewStart: start, NewEnd: len(edited)})
			}
			at = end
		}
		r.Fields[0].Text, r.Edits = string(edited), [][]record.Edit{edits}
		file, _ := write(t, r)
		if got := mustRead(t, file).Fields[0].Text; got != string(edited) {
			t.Fatalf("%s with %v: got %q, want %q", body, edits, got, string(edited))
		}
	}
}

func TestFieldsWithoutAResultShowWhatWordShowed(t *testing.T) {
	for code, want := range map[string]string{
		`SYMBOL 109 \f "Symbol" \s 9`: `<w:sym w:font="Symbol" w:char="F06D">`,
		`SYMBOL 0xB1`:                 ">±<",
		`eq \o\ac(□,無)`:               ">□無<",
		`MACROBUTTON None 所見 なし`:      ">所見 なし<",
	} {
		_, main := write(t, mustRead(t, withBody(t, `<w:p><w:r><w:t>5</w:t></w:r><w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>`+
			escape(code)+`</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>`)))
		if !strings.Contains(main, want) {
			t.Errorf("%s: got %s", code, main)
		}
	}
}

func TestLimits(t *testing.T) {
	for body, want := range map[string]error{
		strings.Repeat("<w:p>", MaxDepth): errTooDeep,
		strings.Repeat(" ", MaxXMLBytes):  errTooLarge,
	} {
		if _, err := read(withBody(t, body)); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func FuzzBody(f *testing.F) {
	f.Add(`<w:p><w:del w:author="a"><w:r><w:delText>b</w:delText><w:tab/></w:r></w:del><w:r><w:t>c</w:t></w:r></w:p>`)
	f.Add(`<w:tbl><w:tr><w:tc><w:p><w:ruby><w:rt><w:t>a</w:t></w:rt><w:rubyBase><w:t>b</w:t></w:rubyBase></w:ruby></w:p></w:tc></w:tr></w:tbl>`)
	f.Add(`<w:fldChar w:fldCharType="begin"/><w:instrText>PAGE</w:instrText><w:fldChar w:fldCharType="end"/><w:pict><w:txbxContent><w:t>a</w:t></w:txbxContent></w:pict>`)
	f.Fuzz(func(t *testing.T, body string) {
		r, err := read(withBody(t, body))
		if err != nil {
			return
		}
		if bytes.Contains(r.Frame, []byte("真")) {
			t.Errorf("text in the frame: %s", r.Frame)
		}
		write(t, r)
	})
}
