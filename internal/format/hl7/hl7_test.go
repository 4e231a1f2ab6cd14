package hl7_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format/charset"
	"nanashi/internal/format/hl7"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

const header = "MSH|^~\\&|||||20240102||ORU^R01|1|P|2.5"

func declaring(set string) string { return header + "||||||" + set + "\r" }

func encoded(t testing.TB, text, encoding string) string {
	t.Helper()
	var out bytes.Buffer
	w, err := charset.NewWriter(&out, encoding, encoding == charset.UTF16LE)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.WriteString(text); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

type file struct {
	layout  layout.Layout
	records []record.Record
	bad     []*layout.RecordError
	err     error
}

func read(source, encoding string) (f file) {
	r, err := hl7.NewReader(strings.NewReader(source), encoding)
	if err != nil {
		return file{err: err}
	}
	for f.layout = r.Layout(); ; {
		rec, err := r.Next()
		var bad *layout.RecordError
		switch {
		case errors.Is(err, io.EOF):
			return f
		case errors.As(err, &bad):
			f.bad = append(f.bad, bad)
		case err != nil:
			f.err = err
			return f
		default:
			f.records = append(f.records, rec)
		}
	}
}

func (f file) write(t testing.TB) string {
	t.Helper()
	var out bytes.Buffer
	w, err := hl7.NewWriter(&out, f.layout)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range f.records {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// values lists the fields after the headers as treatment:text.
func (f file) values() string {
	var values []string
	for _, r := range f.records {
		for _, field := range r.Fields {
			if !strings.HasPrefix(field.Column, "MSH") {
				values = append(values, fmt.Sprintf("%s:%s", field.Treatment, field.Text))
			}
		}
	}
	return strings.Join(values, " | ")
}

func TestValuesAreTreatedByType(t *testing.T) {
	for segment, want := range map[string]string{
		"PID|||77100^4^M11^^MR||宮本^千景^^^^^L":                "ID:77100 | keep:M11 | keep:MR | NAME:宮本 千景 | keep:L",
		"PID|||||van Dyke^Ann":                              "NAME:van Dyke | NAME:Ann",
		"PID|||||||19580317 |Thackeray":                     "DATE:19580317 | text:Thackeray",
		"PID|||||||1958/3/17":                               "DATE:1958/3/17",
		"PID|||||LEE^ANN|||LEE":                             "NAME:LEE ANN | text:LEE",
		"OBX||NM|||宮本":                                      "keep:NM | text:宮本",
		"OBX||SN|||>^400":                                   "keep:SN | keep:> | keep:400",
		"OBX||ST|||1200000|/uL":                             "keep:ST | keep:1200000 | keep:/uL",
		"OBX||ST|||5×10^4|/uL|3.5~5.0":                      "keep:ST | keep:5×10^4 | keep:/uL | keep:3.5~5.0",
		"OBX||NM|1^Age at onset||93|a":                      "keep:NM | keep:1 | text:Age at onset | AGE:93 | keep:a",
		"OBX||SN|1^年齢||^45":                                 "keep:SN | keep:1 | text:年齢 | AGE:45",
		"OBX||NM|1^Gestational age||38|wk":                  "keep:NM | keep:1 | text:Gestational age | keep:38 | keep:wk",
		"OBX||NM|1^Pulse||93":                               "keep:NM | keep:1 | text:Pulse | keep:93",
		"OBX||NM|||20230714":                                "keep:NM | DATE:20230714",
		"OBX||ST|1^接種日||230714":                             "keep:ST | keep:1 | text:接種日 | DATE:230714",
		"OBX||ST|1^Organism ID||E. coli":                    "keep:ST | keep:1 | text:Organism ID | text:E. coli",
		"NTE|1||by Dr.\rNTE|2||Long\rOBX||TX|||a\rNTE|3||b": "keep:1 | text:by Dr.\nLong | keep:2 | keep:TX | text:a | keep:3 | text:b",
		"NTE|||Oda K\rADD|en is\rADD| well":                 "text:Oda Ken is well",
		"OBX||XPN|||Oda^Ken":                                "keep:XPN | NAME:Oda Ken",
		"OBX||CWE|||12^宮本^99Z":                              "keep:CWE | keep:12 | text:宮本 | keep:99Z",
		"OBX||TX|||one~two^three":                           "keep:TX | text:one\ntwo^three",
		"DG1|||E063^橋本病^I10":                                "keep:E063 | text:橋本病 | keep:I10",
		"DG1|||444^ODA^KEN^^^^MD":                           "ID:444 | NAME:ODA KEN | keep:MD",
		"DG1|||444^宮本^千景":                                   "keep:444 | text:宮本 | text:千景",
		"DG1|||9999999^宮本の件^MDCDX2":                         "keep:9999999 | text:宮本の件 | keep:MDCDX2",
		"RXE||12^宮本先生の処方^99Z":                               "keep:12 | text:宮本先生の処方 | keep:99Z",
		`NTE|||\X4F\\X64\\H\a\N\ \F\\.br\C:\dir`:            "text:Oda |\nC:\\dir",
		`NTE|||\XE5AE\\XAE\`:                                "text:宮",
		"NTE|||first\nOda Ken\rNTE|||next":                  "text:first\nOda Ken | text:next",
		"ZAB|20240102153000|8800123456|Oda|Y":               "DATE:20240102153000 | ID:8800123456 | text:Oda | keep:Y",
		"ZAB|1039811010101^アムロジピン^HOT13":                    "keep:1039811010101 | text:アムロジピン | keep:HOT13",
		"OBX||ED|||^TEXT^^Base64^" + inBase64("Oda Ken"):    "keep:ED | text:Oda Ken",
	} {
		if got := read(header+"\r"+segment, "").values(); got != want {
			t.Errorf("%q:\n got %q\nwant %q", segment, got, want)
		}
	}
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestWhatCannotBeExaminedIsLeftOut(t *testing.T) {
	for value, want := range map[string]string{
		"ED|||^AP^PDF^Base64^" + inBase64("%PDF-"):              "pdf",
		"ED|||^TEXT^^Base64^" + inBase64("<p>&#79;da</p>"):      "attachment",
		"ST|||^IM^JPEG^Base64^" + inBase64("Oda"):               "image",
		"TX|||" + inBase64(strings.Repeat("Oda Ken, 1958 ", 9)): "attachment",
		`FT|||{\E\rtf1 \E\'8b\E\'7b}`:                           "attachment",
		"RP|||https://pacs.example/7710":                        "link",
	} {
		f := read(header+"\rOBX||"+value, "")
		if got := f.write(t); !slices.Equal(f.records[0].Omitted, []string{want}) || !strings.HasSuffix(got, value[:5]) {
			t.Errorf("%s: omitted %v, wrote %q", want, f.records[0].Omitted, got)
		}
	}
}

func TestMessagesAreDecodedBeforeSplitting(t *testing.T) {
	const body, want = "PID|||||日本^宮五ポ表\r", "NAME:日本 宮五ポ表"
	kanjiHeader := strings.Replace(declaring("~ISO IR87"), "&|", "&|日日", 1)
	for name, c := range map[string]struct{ source, named string }{
		"JIS":                    {encoded(t, kanjiHeader+body, charset.ISO2022JP), ""},
		"declared over named":    {declaring("UNICODE UTF-8") + body, "cp932"},
		"named":                  {encoded(t, header+"\r"+body, charset.CP932), "sjis"},
		"named over mistaken":    {encoded(t, declaring("~ISO IR87")+body, charset.CP932), "sjis"},
		"saved again with a BOM": {"\uFEFF" + declaring("~ISO IR87") + body, ""},
		"UTF-16":                 {encoded(t, header+"\r"+body, charset.UTF16LE), ""},
	} {
		if f := read(c.source, c.named); f.values() != want || f.write(t) != c.source {
			t.Errorf("%s: read %q, %v, %v; wrote %q", name, f.values(), f.bad, f.err, f.write(t))
		}
	}
	latin := declaring("8859/1") + "PID|||||M\xFCller\r"
	if f := read(latin, ""); f.values() != "NAME:Müller" || f.write(t) != latin {
		t.Errorf("8859/1: read %q", f.values())
	}
}

func TestBadMessagesAreLeftOutAndTheCountFollows(t *testing.T) {
	good := header + "\nPID|||1\n"
	for cause, bad := range map[string]string{
		"several patients": header + "\nPID|||1\nPID|||2\nNTE|||seen 3/4\n",
		"--encoding":       header + "\nPID|||||\x8b\x7b\n",
		"delimiters":       "MSH|^^|Oda\n",
		"delimiter":        "MSH|\nPID|||2\n",
		`\M`:               header + "\nNTE|||\\M2442\\5\\E\\\n",
		"more values":      header + "\nZAB" + strings.Repeat("|", hl7.MaxValues) + "\n",
	} {
		f := read("FHS|^~\\&\nBHS|^~\\&\n"+good+bad+good+"BTS|3\nFTS|1\n", "")
		if len(f.bad) != 1 || f.bad[0].Line != 5 || !strings.Contains(f.bad[0].Cause.Error(), cause) {
			t.Errorf("%s: errors = %v", cause, f.bad)
		}
		if got := f.write(t); got != "FHS|^~\\&\nBHS|^~\\&\n"+good+good+"BTS|2\nFTS|1\n" {
			t.Errorf("%s: wrote %q", cause, got)
		}
	}
}

func TestJoinedFilesAreSeparateMessages(t *testing.T) {
	f := read(header+"\rPID|||A1~B2"+header+"\rPID|||C3\uFEFF"+header+"\rPID||D4", "")
	var subjects []string
	for _, r := range f.records {
		subjects = append(subjects, r.Subject)
	}
	if !slices.Equal(subjects, []string{"a1", "c3", "d4"}) || strings.Count(f.write(t), "\rMSH") != 2 {
		t.Errorf("subjects = %v, errors = %v", subjects, f.bad)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for cause, source := range map[string]string{
		"not HL7": "name,note\nOda,fine\n",
		"64 MiB":  header + "\rNTE|||" + strings.Repeat("a", hl7.MaxMessageBytes),
	} {
		if err := read(source, "").err; err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: error = %v", cause, err)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 7)) //nolint:gosec // A seeded test.
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	words := func() (s string) {
		for range 1 + random.IntN(4) {
			s += pick("日本", "宮", "ポ", "Oda", "12", "a b", `\F\`, `\S\`, `\T\`, `\R\`, `\E\`, `x\.br\y`, `\H\z\N\`, `x\.sp2\y`)
		}
		return s
	}
	for range 300 {
		encoding := pick(charset.UTF8, charset.ISO2022JP, charset.CP932)
		end, framed := pick("\r", "\n", "\r\n"), random.IntN(2) == 0
		var source string
		for range 1 + random.IntN(3) {
			message := header + end + "PID|||77100||宮本^千景~Oda&van^Ken||19580317||||||^^^^^45^5550142" + end +
				"NTE|1||" + words() + end + "PV1|1" + end + "NTE|2||日~~本" + end + "ZAB|" + words() + pick("^", "&", "~", "|") + words() + `|""| |` + end
			if framed {
				message = "\x0B" + message + "\x1C\r"
			}
			source += message
		}
		if random.IntN(2) == 0 {
			source = strings.NewReplacer("|", "!", "^", "@", "~", "*", `\`, "%", "&", "$").Replace(source)
		}
		source = encoded(t, source, encoding)
		f := read(source, encoding)
		if got := f.write(t); got != source {
			t.Fatalf("wrote %q\nwant  %q\nerrors %v", got, source, f.bad)
		}
		// Whatever replaces a text reads back as itself, and moves no other value.
		for _, r := range f.records {
			for i, field := range r.Fields {
				if field.Column == "NTE-3 Comment" {
					r.Fields[i].Text = "[名]" + pick("|", "^", "~", `\`, "&", "!@*%$", "\n", "\rPID|", "\x1C") + "."
				}
			}
		}
		if again := read(f.write(t), encoding); again.values() != f.values() {
			t.Fatalf("read %q\nwant %q", again.values(), f.values())
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, name := range []string{"batch.hl7", "result.hl7"} {
		example, err := os.ReadFile("../../../examples/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(example))
	}
	f.Add("\x0B" + header + "\nZAB|\\X41\\^\\H\\&a~b\x1C\rBTS")
	f.Fuzz(func(t *testing.T, source string) {
		file := read(source, "")
		file.write(t)
		// With its values taken out, a message holds no text.
		for _, r := range file.records {
			for i := range r.Fields {
				r.Fields[i].Text = ""
			}
		}
		if out := strings.TrimPrefix(file.write(t), "\uFEFF"); !file.layout.BOM && strings.ContainsFunc(out, func(r rune) bool { return r > '~' }) {
			t.Errorf("the frame holds text: %q", out)
		}
	})
}
