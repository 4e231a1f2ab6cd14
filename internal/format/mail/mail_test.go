package mail_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	netmail "net/mail"
	"os"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/record"
)

// readAll returns the messages that can be read, and the code of the last problem.
func readAll(source, encoding string) (records []record.Record, l format.Layout, problem string) {
	reader, err := format.Open("a.mbox", strings.NewReader(source), format.Options{Encoding: encoding})
	if err != nil {
		return nil, l, fault.Of(err).Code
	}
	for {
		rec, err := reader.Next()
		if bad, ok := errors.AsType[*format.RecordError](err); ok {
			problem = fault.Of(bad.Cause).Code
		} else if err != nil {
			return records, reader.Layout(), problem
		} else {
			records = append(records, rec)
		}
	}
}

func writeAll(t *testing.T, l format.Layout, records []record.Record) string {
	t.Helper()
	var out strings.Builder
	writer, err := format.NewWriter(&out, l)
	for i := 0; i < len(records) && err == nil; i++ {
		err = writer.Write(records[i])
	}
	if err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

// described joins the texts of records, and then what they leave out.
func described(records []record.Record) string {
	var words []string
	for _, r := range records {
		for _, f := range r.Fields {
			words = append(words, f.Text)
		}
		for _, kind := range r.Omitted {
			words = append(words, "-"+kind)
		}
	}
	return strings.Join(words, "|")
}

func body(parameters, content string) string {
	return "Content-Type: text/plain" + parameters + "\n\n" + content
}

func attached(headers, content string) string {
	return "Content-Type: multipart/mixed; boundary=b\n\n--b\n" + headers + "\n\n" + content + "\n--b--\n"
}

var (
	encodedNote = base64.StdEncoding.EncodeToString([]byte("Seen with Odile Thackeray today, and with her son."))
	readings    = [][2]string{
		{"To: Doe, Jane <j@a.jp>, \"山田 (内科)\" <y@a.jp>; k..@a.jp (Ken)\n", "Doe, Jane|j@a.jp|山田|内科|y@a.jp|Ken|k..@a.jp"},
		{"Cc: Ward 7: a@a.jp, b@a.jp;, 森様 <m@a.jp>\n", "Ward 7|a@a.jp|b@a.jp|森|m@a.jp"},
		{"From: \x1b$B$\"$,\x1b(B <a@a.jp>\n", "あが|a@a.jp"},
		{"From: =?utf-8?q?Doe,_J?= <a@a.jp>\n", "Doe, J|a@a.jp"},
		{"Subject: =?utf-8?b?5bE=?=\n =?UTF-8?Q?=B1?=田 a\n", "山田 a"},
		{"Subject: \x8eR\x93c\n" + body("; charset=Shift_JIS", ""), "山田|"},
		{"Date: Mon, 13 May 24 09:12 JST\nReceived: by h\nX-Id: 1\n", "2024-05-13T09:12:00+09:00||-header|-header"},
		{"Subject: a\nDate: 13/5\n", "a||-header"},
		{body("; charset=iso-2022-jp", "\x1b$B-!|b\x1b(I1\x1b(B"), "①髙ｱ"},
		{body("; charset=CP50220", "\x1b$B;3\x96\x7e\x7f!\x1b(B\x0e1\x0f\xb2"), "山髙〓ｱｲ"},
		{body("; charset=gb2312", "\xd5\xc5\xce\xb0"), "张伟"},
		{body("; charset=iso-8859-1", "\xe9t\xe9\xa0\xbb Gru\xdf\xab IRM\xc3\xbb"), "été\u00a0» Gruß« IRMÃ»"},
		{body("; charset=koi8-r", "\xe9\xd7\xc1\xce"), "Иван"},
		{body("; charset=iso-8859-1", "g\xe9n\xe9r\xe9e"), "générée"},
		{body("; charset=utf-8; format=flowed; delsp=yes", "> 山 \n> 田 \n>> a\n b \nc\n-- \nd"), "> 山田\n>> a\nbc\n-- \nd"},
		{body("\nContent-Transfer-Encoding: Quoted-Printable", "=E5=B1=\n=b1 a=b \n"), "山 a=b\n"},
		{body("\nContent-Transfer-Encoding: base64", "YQ==\nYg"), "ab"},
		{body("\nContent-Transfer-Encoding: x-uuencode", "begin 644 a\n#0V%T\n`\nend\n"), "Cat"},
		{body("", "a\n> "+encodedNote+"\n> YQ==\nb c\n"), "a\nb c\n|-binary"},
		{body("", "a\n-----BEGIN PGP SIGNATURE-----\nVersion: 1\n\niQ==\n-----END PGP SIGNATURE-----\nb"), "a\nb|-signature"},
		{body("", "> To: =?utf-8?b?5bGx?=\n> =?utf-8?b?55Sw?= x"), "> To: 山田 x"},
		{attached("Content-Disposition: attachment; filename*0*=shift_jis'ja'%8ER; filename*1=a.TXT", "b"), "山a|b"},
		{attached(`Content-Type: text/plain; name="=?utf-8?b?5bGx?=.txt"`, "\xff"), "-unreadable attachment"},
		{attached("Content-Type: application/zip; name=a.zip", "PK"), "-attachment"},
		{attached("Content-Type: application/pkcs7-mime", "a"), "-encrypted part"},
		{attached("Content-Type: application/octet-stream; name=a.eml", "Subject: b\n\nc"), "a|b|c"},
		{"From a Mon May 13 09:12:00 2024\nSubject: a\n\n>From b\nFrom c\n\nFrom - Mon May 13 09:12:00 2024\nSubject: d\n\n>>From e\n\n", "a|From b\nFrom c\n|d|>From e\n"},
	}
)

func TestReading(t *testing.T) {
	for _, c := range readings {
		for _, source := range []string{c[0], "\uFEFF\r\n" + strings.ReplaceAll(c[0], "\n", "\r\n")} {
			records, _, problem := readAll(source, "")
			if got := described(records); got != c[1] && got != c[1]+"|" || problem != "" {
				t.Errorf("%q: got %q %s", source, got, problem)
			}
		}
	}
}

func TestWhatCannotBeReadIsRefusedAndTheRestGoesOn(t *testing.T) {
	const separator = "From a Mon May 13 09:12:00 2024\n"
	for _, c := range [][2]string{
		{body("", "\x8eR\x93c"), "mail-garbled"},
		{body("; charset=iso-8859-1", "\x8eR\x93c\x91\xbe\x98Y"), "mail-garbled"},
		{body("; charset=iso-8859-1", "caf\xe9 咲斎"), "mail-garbled"},
		{body("; charset=iso-8859-1", "caf\xe9 Renée"), "mail-garbled"},
		{body("; charset=iso-8859-15", "caf\xe9 Müller"), "mail-garbled"},
		{body("; charset=iso-2022-jp", "山田"), "mail-garbled"},
		{body("; charset=shift_jis", "山田さん"), "mail-garbled"},
		{body("; charset=iso-2022-jp", "$B;3ED(B"), "mail-garbled"},
		{body("; charset=utf-7", "+XHF1MA-"), "mail-unknown-charset"},
		{"Subject: =?utf-8?b?5bGx\n", "mail-damaged"},
		{"Subject: a\nb c\nContent-Transfer-Encoding: base64\n\nYQ==", "mail-damaged"},
		{body("\nContent-Transfer-Encoding: x-gzip", "a"), "mail-damaged"},
		{"Content-Type: multipart/mixed; boundary=b\n\na", "mail-damaged"},
		{"Content-Type: multipart/encrypted; boundary=b\n\n--b\n", "mail-encrypted"},
		{attached("", strings.Repeat("\n--b\n", 1001)), "mail-too-large"},
		{"Subject: a" + strings.Repeat("\n b", 400_000), "mail-too-large"},
		{"Dear Jane", "not-mail"},
	} {
		records, _, problem := readAll(separator+c[0]+"\n\n"+separator+"Subject: a\n\nb", "")
		if got := described(records); got != "a|b" || problem != c[1] {
			t.Errorf("%.80q: got %q %s", c[0], got, problem)
		}
	}
	if _, err := format.Open("a.eml", strings.NewReader("Subject: Hello\r\rDear Jane\r"), format.Options{}); err == nil || !strings.Contains(err.Error(), "CR alone") {
		t.Errorf("lines that end in CR give %v", err)
	}
	if records, _, _ := readAll(body("", "\x8eR\x93c"), "cp932"); described(records) != "山田" {
		t.Errorf("the named encoding gives %q", described(records))
	}
	if records, _, _ := readAll(strings.Repeat("Content-Type: message/rfc822\n\n", 100)+"Subject: a\n", ""); described(records) != "-unreadable attachment" {
		t.Errorf("deep nesting gives %q", described(records))
	}
}

func TestNoReplacementLeavesItsPlace(t *testing.T) {
	source := "From: A <a@a.jp>\nTo: G: b@a.jp;\nSubject: s\nMessage-ID: <i@a>\nDate: 1 May 2024 00:00 +0000\n" + attached("Content-Type: text/plain; name=a.txt", "a\n--b\n\nb")
	for _, replacement := range []string{"", "[メール1]", `"),<a@b>;\`, "=?utf-8?q?=0A?=", "a\r\nBcc: x@y\n\nFrom a Mon May 13 09:12:00 2024\n--=_nanashi_1_--\n", strings.Repeat("長", 999)} {
		records, l, _ := readAll(source, "")
		for i := range records[0].Fields {
			records[0].Fields[i].Text = replacement
		}
		out := writeAll(t, l, records)
		message, err := netmail.ReadMessage(strings.NewReader(out))
		if err != nil || message.Header.Get("Bcc") != "" || strings.Contains(out, "\nFrom ") || strings.Count(out, "\n--=_nanashi_1_") != 3 {
			t.Fatalf("%v: %s", err, out)
		}
		if from, err := message.Header.AddressList("From"); err != nil || len(from) != 1 {
			t.Errorf("%v: %s", err, out)
		}
		subject, _ := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
		if !slices.Equal(strings.Fields(subject), strings.Fields(replacement)) {
			t.Errorf("the subject %q became %q", replacement, subject)
		}
	}
}

// FuzzMessages holds that whatever can be read is written as mail that the standard library takes,
// with ASCII headers and one separator a message, and that the examples' host never enters a frame.
func FuzzMessages(f *testing.F) {
	for _, c := range readings {
		f.Add(c[0])
	}
	for _, name := range []string{"referral.eml", "replies.mbox"} {
		content, err := os.ReadFile(examples + "/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(content))
	}
	f.Fuzz(func(t *testing.T, source string) {
		records, l, _ := readAll(source, "")
		for _, rec := range records {
			if bytes.Contains(rec.Frame, []byte("shiomidai")) {
				t.Fatalf("the frame holds source text: %s", rec.Frame)
			}
			out := writeAll(t, format.Layout{Format: format.EML}, []record.Record{rec})
			message, err := netmail.ReadMessage(strings.NewReader(out))
			if err != nil {
				t.Fatalf("%v: %q", err, out)
			}
			content, _ := io.ReadAll(message.Body)
			if strings.ContainsFunc(out[:len(out)-len(content)], func(r rune) bool { return r > '~' || r < ' ' && r != '\r' && r != '\n' }) {
				t.Fatalf("the headers are not ASCII: %q", out)
			}
		}
		if len(records) == 0 || l.Format != format.MBOX {
			return
		}
		if out := writeAll(t, l, records); strings.Count("\n"+out, "\nFrom ") != len(records) {
			t.Fatalf("%d messages became %q", len(records), out)
		}
	})
}
