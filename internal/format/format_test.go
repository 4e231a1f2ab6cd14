package format_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"nanashi/internal/format"
	"nanashi/internal/record"
)

func TestFormatFollowsExtensionOrOption(t *testing.T) {
	for _, c := range []struct{ name, option, want string }{
		{"a.TXT", "", "text"}, {"", "", "text"}, {"a.Csv", "", "csv"}, {"a.tsv", "", "tsv"},
		{"a.ndjson", "", "jsonl"}, {"a.XLSX", "", "xlsx"}, {"a.txt", "TSV", "tsv"}, {"a.json", "jsonl", "jsonl"},
	} {
		got, err := format.Of(c.name, c.option)
		must(t, err)
		equal(t, got, c.want)
	}
	_, err := format.Of("a.txt", "avro")
	refused(t, err, "unknown format")
}

func TestUnsupportedKindsSayWhatToDo(t *testing.T) {
	for _, c := range []struct{ name, content, advice string }{
		{"a.xls", "", ".xlsx"}, {"a.DOC", "", "plain text"}, {"a.rtf", "", "plain text"}, {"T.真壁", "x", "--format"},
		{"a.txt", "%PDF-1.7\n", "--format pdf"}, {"a.xlsx", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "password"},
		{"a.csv", "PK\x03\x04", "--format xlsx"}, {"a.xlsx", "a,b\n", "--format"},
	} {
		_, err := format.Open(c.name, strings.NewReader(c.content), format.Options{})
		refused(t, err, c.advice)
		equal(t, errors.Is(err, format.ErrUnsupported), true)
	}
}

func TestOneRowInEveryEncoding(t *testing.T) {
	const row = "1,\"髙梨様①\r\n予定表\"\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(row)
	must(t, err)
	for _, c := range []struct{ encoding, content string }{
		{"Shift_JIS", "1,\"\xFB\xFC\x97\x9C\x97\x6C\x87\x40\r\n\x97\x5C\x92\xE8\x95\x5C\"\r\n"},
		{"", utf16}, {"cp932", utf16}, {"utf-16", utf16[2:]}, {"", "\uFEFF" + row}, {"cp932", "\uFEFF" + row},
	} {
		f, err := tryRead("a.csv", iotest.OneByteReader(strings.NewReader(c.content)), format.Options{Encoding: c.encoding})
		must(t, err)
		equal(t, f.data(), "#1=1 #2=髙梨様①\r\n予定表")
		equal(t, f.write(t), c.content)
	}
}

func TestPlainTextIsOneRecord(t *testing.T) {
	const note = "氏名\t真壁\r\n\n=1+1\r既往:なし"
	f := read(t, "a.txt", note)
	equal(t, f.data(), "="+note)
	equal(t, f.write(t), note)
	equal(t, read(t, "a.txt", "").write(t), "")
}

// endless repeats a byte for ever, so a test that ends shows that reading stopped.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		name, start string
		rest        endless
		want        string
	}{
		{"a.txt", "", 'a', "64 MiB"},
		{"a.csv", "a,b\n\"真壁", '\n', "line 2: the row is longer than the limit of 16 MiB"},
		{"a.csv", "a,b\n", ',', "line 2: the row has more than the limit of 16384 columns"},
		{"a.jsonl", "{}\n\"", 'a', "line 2: the line is longer than the limit of 16 MiB"},
		{"a.jsonl", strings.Repeat("[", 201) + strings.Repeat("]", 201) + "\n", '\n', "line 1: JSON is nested deeper"},
		{"a.jsonl", strings.Repeat("[", 20000) + "\n", '\n', "line 1: JSON is nested deeper"},
		{"a.jsonl", `{"` + strings.Repeat("k", 1<<20) + `":{` + strings.Repeat(`"a":1,`, 99) + "\"a\":1}}\n", '\n', "key paths"},
	} {
		_, err := tryRead(c.name, io.MultiReader(strings.NewReader(c.start), c.rest), format.Options{})
		refused(t, err, c.want)
	}
}

func TestFailedReadIsNotTheEnd(t *testing.T) {
	for _, name := range []string{"a.txt", "a.csv", "a.jsonl"} {
		source := io.MultiReader(strings.NewReader("1234567\n89"), iotest.ErrReader(io.ErrUnexpectedEOF))
		_, err := tryRead(name, source, format.Options{})
		equal(t, errors.Is(err, io.ErrUnexpectedEOF), true)
	}
}

func TestRecordsInAnotherOrderStayOnTheirOwnLines(t *testing.T) {
	for name, content := range map[string]string{"a.csv": "1\r\n2", "a.jsonl": "1\r\n2"} {
		f := read(t, name, content)
		f.records[0], f.records[1] = f.records[1], f.records[0]
		equal(t, f.write(t), "2\r\n1\r\n")
	}
}

func TestWriterRefusesFieldsThatDoNotMatchTheFrame(t *testing.T) {
	for _, name := range []string{"a.txt", "a.csv", "a.jsonl"} {
		f := read(t, name, "[1,2]\n")
		w, err := format.NewWriter(io.Discard, f.layout)
		must(t, err)
		for _, fields := range [][]record.Field{nil, make([]record.Field, 3)} {
			refused(t, w.Write(record.Record{Fields: fields, Frame: f.records[0].Frame}), "frame")
		}
	}
}

func BenchmarkReadAndWrite(b *testing.B) {
	note := strings.Repeat("発熱あり、経過観察とする。", 10)
	rows := "患者ID,記録\n" + strings.Repeat("00123,\""+note+"\"\n", 10000)
	workbook := make([][]any, 10000)
	for i := range workbook {
		workbook[i] = []any{i, note}
	}
	for name, content := range map[string]string{
		"a.txt": rows, "a.csv": rows, "a.xlsx": saved(b, bookOf(b, workbook...)),
		"a.jsonl": strings.Repeat(`{"id":123,"text":"`+note+"\"}\n", 10000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(rows)))
			for b.Loop() {
				f := read(b, name, content)
				w, err := format.NewWriter(io.Discard, f.layout)
				must(b, err)
				for _, r := range f.records {
					must(b, w.Write(r))
				}
				must(b, w.Close())
			}
		})
	}
}
