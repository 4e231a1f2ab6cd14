package markup

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

const (
	planted = "真壁"
	// hostile is what every field becomes. It would leave any place in which it was not escaped.
	hostile = `"'--> ?>]]></title></textarea><script>&x`
)

// replaceAll reads a file, and writes it with every field replaced. It reports false if the file is refused.
func replaceAll(t *testing.T, format string, source []byte) (string, bool) {
	t.Helper()
	reader, err := NewReader(bytes.NewReader(source), format, "")
	if err != nil {
		return "", false
	}
	var out strings.Builder
	writer := NewWriter(&out, reader.Layout())
	for {
		r, err := reader.Next()
		if err != nil {
			return out.String(), errors.Is(err, io.EOF)
		}
		r.Edits = make([][]record.Edit, len(r.Fields))
		for i, f := range r.Fields {
			r.Fields[i].Text, r.Edits[i] = hostile, []record.Edit{{End: utf8.RuneCountInString(f.Text), NewEnd: len(hostile)}}
		}
		if err := writer.Write(r); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(html.UnescapeString(out.String()), planted) {
			t.Fatalf("text got out past the fields: %s", out.String())
		}
	}
}

func seed(f *testing.F, names ...string) {
	for _, name := range names {
		source, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(source)
	}
}

// No text gets out but through a field, and a browser finds no script in the output.
func FuzzHTML(f *testing.F) {
	seed(f, "referral.html")
	f.Add([]byte(`<真壁 真壁=真壁><x-真壁 style="font:真壁" class=真壁 a=&#30495;><textarea>真壁</textarea><![CDATA[真壁]]><!真壁><?真壁><style>真壁{a:b}</style>`))
	f.Fuzz(func(t *testing.T, source []byte) {
		out, ok := replaceAll(t, layout.HTML, source)
		if !ok {
			return
		}
		page, err := html.Parse(strings.NewReader(out))
		if err != nil {
			return // It has a lower limit on nesting.
		}
		for n := range page.Descendants() {
			runs := n.Type == html.ElementNode && n.Data == "script"
			for _, a := range n.Attr {
				runs = runs || strings.HasPrefix(a.Key, "on") || a.Key == "src" || strings.HasPrefix(a.Val, "javascript:")
			}
			if runs {
				t.Fatalf("the output runs or fetches something: %s", out)
			}
		}
	})
}

// No text gets out but through a field, and the output is well-formed to another parser.
func FuzzXML(f *testing.F) {
	seed(f, "patients.xml", "summary.xml")
	f.Add([]byte(`<真壁:真壁 xmlns:真壁="真壁" 真壁='真壁'><?真壁 真壁?><a><![CDATA[真壁]]><!--真壁--></a><p xmlns="http://www.w3.org/1999/xhtml" title="真壁">真壁</p></真壁:真壁>`))
	f.Fuzz(func(t *testing.T, source []byte) {
		out, ok := replaceAll(t, layout.XML, source)
		if ok && wellFormed(string(source)) == nil {
			if err := wellFormed(out); err != nil {
				t.Fatalf("%v in %s", err, out)
			}
		}
	})
}

func wellFormed(text string) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = map[string]string{"doctor": "", "secret": ""}
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
