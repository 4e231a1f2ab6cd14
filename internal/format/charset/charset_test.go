package charset_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"nanashi/internal/format/charset"
)

func decode(content, encoding string) (string, error) {
	r, err := charset.NewReader(iotest.OneByteReader(strings.NewReader(content)), encoding)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(r)
	return string(text), err
}

func encode(t *testing.T, text, encoding string) string {
	t.Helper()
	var out bytes.Buffer
	w, err := charset.NewWriter(&out, encoding, false)
	if err != nil {
		t.Fatal(err)
	}
	_, err = w.WriteString(text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestDecode(t *testing.T) {
	for _, c := range []struct{ encoding, content, want string }{
		{"SJIS", "\xF0\x40\x93\x63\x93\xF0\x40", "〓田汝@"},
		{"Windows-31J", "\xD4\xCF\xC0\xDE,\xC3\xBD", "ﾔﾏﾀﾞ,ﾃｽ"},
		{"EUC_JP", "\xBB\xB3\xC5\xC4", "山田"},
		{"jis", "\x1B$B;3ED\x1B(B", "山田"},
		{"latin1", "Jos\xE9", "José"},
		{"UTF8", "a\uFFFD", "a\uFFFD"},
		{"", "\xFE\xFF\x5C\x71", "山"},
	} {
		if got, err := decode(c.content, c.encoding); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.encoding, got, err, c.want)
		}
	}
	if _, err := decode("", "ebcdic"); err == nil {
		t.Error("an unknown encoding was accepted")
	}
}

func TestGarbledTextNeverPasses(t *testing.T) {
	const note = "a\r\n山田さんが来院"
	for _, c := range []struct {
		content, encoding, flag string
		line                    int
	}{
		{encode(t, note, "cp932"), "", "--encoding cp932", 2},
		{encode(t, note, "euc-jp"), "", "euc-jp", 2},
		{encode(t, note, "iso-2022-jp"), "", "--encoding iso-2022-jp", 2},
		{encode(t, note, "utf-16"), "", "--encoding utf-16", 1},
		{encode(t, note, "euc-jp"), "cp932", "--encoding euc-jp", 2},
		{encode(t, note, "cp932"), "euc-jp", "cp932", 2},
		{note, "cp932", "--encoding utf-8", 2},
		{strings.Repeat("a\n", 40000) + "山田", "cp932", "--encoding utf-8", 40001},
		{"José", "cp1252", "--encoding utf-8", 1},
		{"a\r\xE5\xB1", "", "--encoding", 2},
		{"\uFEFFa\n\x8E\x52", "", "damaged", 2},
	} {
		_, err := decode(c.content, c.encoding)
		if bad, ok := errors.AsType[*charset.Error](err); !ok || bad.Line != c.line || !strings.Contains(bad.Error(), c.flag) {
			t.Errorf("%.20q as %q: got %v, want line %d and %q", c.content, c.encoding, err, c.line, c.flag)
		}
	}
}

func TestCharactersThatAnEncodingLacks(t *testing.T) {
	for encoding, want := range map[string]string{
		"cp932": "1～2－〓田〓", "euc-jp": "1～2－〓田〓", "iso-2022-jp": "1～2－〓田〓", "cp1252": "1?2????",
	} {
		if got, err := decode(encode(t, "1〜2−𠮷田🎉", encoding), encoding); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", encoding, got, err, want)
		}
	}
}

func TestLongCP932TextIsWrittenAsWindowsWritesIt(t *testing.T) {
	want := strings.Repeat("a\xFB\xFC\xFA\xB1", 30000)
	text, err := decode(want, "cp932")
	if err != nil || text != strings.Repeat("a髙﨑", 30000) || encode(t, text, "cp932") != want {
		t.Errorf("the text did not round-trip: %v", err)
	}
}
