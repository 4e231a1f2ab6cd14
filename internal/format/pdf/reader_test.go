package pdf

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

type readCase struct {
	name, want string
	draft
}

// checkPages reads the cases as the pages of one file, with blank pages between them.
func checkPages(t *testing.T, cases []readCase, check func(c readCase, omitted []string)) {
	t.Helper()
	var drafts []draft
	for _, c := range cases {
		drafts = append(drafts, c.draft, draft{})
	}
	pages := readAll(t, sourceOf(t, drafts...))
	for i, c := range cases {
		if got := strings.TrimSpace(textOf(pages[2*i])); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		check(c, pages[2*i].Omitted)
	}
}

func TestNamesAreReadWhole(t *testing.T) {
	const first, second = "本日の説明には患者の長女である柏", "木美和さんが同席されました。"
	wrapped := ja(20, 300, first) + ja(20, 285, second)
	on := func(content string) draft { return draft{content: content} }
	checkPages(t, []readCase{
		{"wrapped", first + second, on(wrapped)},
		{"painted from the bottom", first + second, on(ja(20, 285, second) + ja(20, 300, first))},
		{"rotated page", first + second, draft{"0 1 -1 0 400 0 cm " + wrapped, "/Rotate 90"}},
		{"upside down", first + second, draft{wrapped, "/Rotate 180"}},
		{"cropped", first + second, draft{wrapped, "/CropBox[10 200 300 350]"}},
		{"vertical", first + second, on(show(vertical, 300, 380, first) + show(vertical, 285, 380, second))},
		{"columns painted row by row", first + second + "\t" + first + second, on(ja(20, 300, first) + ja(220, 300, first) + ja(20, 285, second) + ja(220, 285, second))},
		{"letter-spaced", "真壁千景", on("25 Tc " + ja(20, 300, "真壁千景"))},
		{"letter-spaced Latin", "Mary Jones", on("3 Tc " + en(20, 300, "Mary Jones"))},
		{"spaces painted alone", "血圧は 128 で", on(ja(20, 300, "血圧は") + en(50, 300, " ") + en(53, 300, "128") + en(70, 300, " ") + ja(72, 300, "で"))},
		{"a gap that is no space", "令和6年", on(ja(20, 300, "令和") + en(42, 300, "6") + ja(50, 300, "年"))},
		{"letters in any order", "真壁千景", on(ja(50, 300, "景") + ja(20, 300, "真") + ja(40, 300, "千") + ja(30, 300, "壁"))},
		{"bold by overprinting", "真壁千景", on(ja(20, 300, "真壁千景") + ja(21, 300, "真壁") + ja(41, 300, "千景"))},
		{"captions before values", "氏名: 真壁千景\n住所: 月見町", on(ja(20, 300, "氏名") + ja(20, 280, "住所") + ja(90, 300, "真壁千景") + ja(90, 280, "月見町"))},
		{"filled blanks", "令和6年3月5日", on(ja(20, 300, "令和　年　月　日") + en(42, 300, "6") + en(62, 300, "3") + en(82, 300, "5"))},
		{"a list is no paragraph", "真壁千景\n梶浦宗一", on(ja(20, 300, "真壁千景") + ja(20, 285, "梶浦宗一"))},
		{"a column of values", "Na\t138\nK\t4.1", on(en(20, 300, "Na") + en(20, 285, "K") + en(60, 300, "138") + en(60, 285, "4.1"))},
		{"radicals", "西山長一", on(ja(20, 300, "⻄⼭⻑⼀"))},
	}, func(c readCase, omitted []string) {
		if omitted != nil {
			t.Errorf("%s: left out %q", c.name, omitted)
		}
	})
}

func TestWhatWasHiddenStaysHidden(t *testing.T) {
	shown, secret := en(20, 350, "shown"), en(20, 300, "secret")
	const cover, annotation = " 15 295 60 18 re f\n", "/Annots[<</Type/Annot/F 4/Rect[15 295 75 313]/QuadPoints[15 313 75 313 15 295 75 295]/Subtype"
	hidden := func(name, content, entries string) readCase {
		return readCase{name, "shown", draft{shown + content, entries}}
	}
	seen := func(name, content, entries string) readCase {
		return readCase{name, "shown\nsecret", draft{shown + content, entries}}
	}
	checkPages(t, []readCase{
		hidden("under a black box", secret+cover, ""),
		hidden("under a white box", secret+"1 g"+cover, ""),
		hidden("black on black", cover+secret, ""),
		hidden("white on white", "1 g "+secret, ""),
		hidden("under a marker pen", secret+"14 w 15 303 m 40 305 50 302 80 304 c S", ""),
		hidden("under a picture", secret+picture(15, 295, 60, 18), ""),
		hidden("invisible", "3 Tr "+secret, ""),
		hidden("off the page", en(500, 300, "secret"), ""),
		hidden("outside the crop", secret, "/CropBox[0 320 400 400]"),
		hidden("clipped", "0 0 5 5 re W n "+secret, ""),
		hidden("minute", "0.05 0 0 0.05 0 0 cm "+secret, ""),
		hidden("in a layer that is off", "/OC /Off BDC "+secret+"EMC", ""),
		hidden("under a filled annotation", secret, annotation+"/Square/IC[0 0 0]>>]"),
		hidden("under a black highlight", secret, annotation+"/Highlight/C[0 0 0]>>]"),
		hidden("marked for redaction", secret, annotation+"/Redact>>]"),
		seen("white on black", cover+"1 g "+secret, ""),
		seen("under a tint", secret+"/Half gs"+cover, ""),
		seen("under a highlighter", secret+"/Mul gs 1 1 0 rg"+cover, ""),
		seen("under a yellow highlight", secret, annotation+"/Highlight/C[1 1 0]/Contents(note)>>]"),
		seen("in a frame", secret+"15 295 60 18 re S", ""),
		seen("beside a form's value", secret, "/Annots[<</Type/Annot/Subtype/Widget/FT/Tx/T(name)/V(Makabe)/Rect[100 100 200 120]>>]"),
	}, func(c readCase, omitted []string) {
		if slices.Contains(omitted, omittedHidden) != (c.want == "shown") {
			t.Errorf("%s: left out %q", c.name, omitted)
		}
	})
}

func TestScannedAndGarbledPagesAreRefusedByNumber(t *testing.T) {
	good, scan := en(20, 350, "Sodium was 138 mmol/L on the day of admission, and is now normal."), picture(0, 0, 400, 400)
	pages, refused := read(t, sourceOf(t,
		draft{content: good + picture(20, 20, 50, 50)},
		draft{content: scan},
		draft{content: scan + "3 Tr " + good}, // OCR's text is not what the reader sees.
		draft{content: good + scan},
		draft{content: picture(0, 0, 400, 380) + en(20, 390, "FAX p.1")},
		draft{content: "20 20 m 30 40 50 40 60 20 c f"},
		draft{content: good + show("G", 20, 300, "ABCD")},
		draft{content: en(20, 300, `\216R\223c\221\276\230Y\202\263\202\361`)}, // Shift_JIS.
		draft{content: strings.Repeat("q 1 0 0 1 0 -1 cm "+en(0, 400, strings.Repeat("ab", 500))+"1 0 0 1 0 -20 cm\n", maxGlyphs/1000+1)},
		draft{},
		draft{content: good + show("G", 20, 300, "A")},
	))
	var got []string
	for _, err := range refused {
		got = append(got, strings.Join(strings.Fields(err.Error())[:6], " "))
	}
	want := []string{
		"page 2: it is a scan", "page 3: it is a scan", "page 4: it is a scan", "page 5: it is a scan", "page 6: it is a scan",
		"page 7: its text is garbled,", "page 8: its text is garbled,", "page 9: it has more than",
	}
	if !slices.Equal(got, want) || len(pages) != 3 {
		t.Fatalf("read %d pages, and refused %q", len(pages), got)
	}
	if !slices.Equal(pages[0].Omitted, []string{omittedImage}) || pages[1].Line != 10 {
		t.Errorf("left out %q; the blank page is %d", pages[0].Omitted, pages[1].Line)
	}
	if last := pages[2]; !strings.HasSuffix(textOf(last), "〓\n") || !slices.Equal(last.Omitted, []string{omittedCharacter}) {
		t.Errorf("one unnamed character gave %q, and left out %q", textOf(last), last.Omitted)
	}
}

func TestBadFilesAreRefusedWithTheirCause(t *testing.T) {
	good := sourceOf(t, draft{content: en(20, 300, "text")})
	key := strings.Repeat("ab", 32)
	lock := fmt.Sprintf("trailer\n<</ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%[1]s>>>", key)
	for code, contents := range map[string][][]byte{
		"pdf-damaged":   {nil, good[:len(good)/2], []byte("%PDF-1.7\nnothing\n%%EOF")},
		"pdf-locked":    {bytes.Replace(good, []byte("trailer\n<<"), []byte(lock), 1)},
		"pdf-too-large": {bytes.Replace(good, []byte("/Count 1/Kids["), []byte("/Count 2001/Kids["+strings.Repeat("10 0 R ", maxPages)), 1)},
	} {
		for _, content := range contents {
			if _, err := NewReader(bytes.NewReader(content), nil); err == nil || fault.Of(err).Code != code {
				t.Errorf("got %v, want %s", err, code)
			}
		}
	}
}

func TestPdfiumIsStoppedWhenTimeRunsOut(t *testing.T) {
	l, err := newLibrary()
	if err != nil {
		t.Fatal(err)
	}
	defer l.close()
	d := document{library: l}
	if err := d.open(sourceOf(t, draft{content: strings.Repeat("q Q ", 1<<20)})); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := d.readPages(ctx); err == nil || fault.Of(err).Code != "pdf-too-slow" || l.err == nil {
		t.Errorf("got %v, and from pdfium %v", err, l.err)
	}
}

func TestFilesOfChromiumAndLibreOffice(t *testing.T) {
	for name, want := range map[string][]string{
		"letter": {
			"患者氏名：真壁千景\n", "梶浦宗一郎 先生、褥瘡", "氏名: 鵜飼千代子\t続柄: 長女\t電話番号: 090-0000-1234\n", "西青", "患者ID: 00482913\n", "長女の柏木美和さん", "HbA1c 7.2%",
			"with Margaret Whitfield, her", "説明しました。血圧は 128/76 mmHg で", "患者の久留米川静江さんをご紹介します。12月からCRPは低く、「アムロジピン」", "樋口医師", "蛍光ペン",
		},
		"referral": {"氏名: 真壁 千景\t患者ID: 00482913\n", "HbA1c: 7.2%\t担当医: 柏木 誠\n", "月見町3-4-5\n"},
	} {
		content, err := os.ReadFile("testdata/" + name + ".pdf")
		if err != nil {
			t.Fatal(err)
		}
		pages := readAll(t, content)
		text := textOf(pages...)
		for _, words := range want {
			if !strings.Contains(text, words) {
				t.Errorf("%s: no %q in %q", name, words, text)
			}
		}
		if strings.Contains(text, "秘密") || strings.Contains(text, "インスリン") || !slices.Contains(pages[0].Omitted, omittedStruck) {
			t.Errorf("%s: hidden or struck-out text is in %q, or not in %q", name, text, pages[0].Omitted)
		}
		letters := func(text string) []rune {
			return slices.DeleteFunc(slices.Sorted(slices.Values([]rune(text))), func(r rune) bool { return strings.ContainsRune(" \t\n:", r) })
		}
		if again := textOf(readAll(t, write(t, pages...))...); !slices.Equal(letters(again), letters(text)) {
			t.Errorf("%s: written and read again, it is %q", name, again)
		}
	}
}

func TestCodesAreNotDrawnAgainAndTicksAre(t *testing.T) {
	codes := en(20, 380, "text")
	for i := range 30 {
		codes += fmt.Sprintf("%d 200 %d 40 re f\n", 20+4*i, 1+i%2)
		codes += fmt.Sprintf("%d %d %d 3 re f\n", 200+i%7*9, 100+3*i, 3+3*(i%3))
	}
	const square = "20 20 10 10 re S "
	pages := readAll(t, sourceOf(t, draft{content: codes}, draft{content: en(40, 20, "smoker") + square}, draft{content: en(40, 20, "smoker") + square + "21 25 m 24 21 l 30 30 l S"},
		draft{content: ja(20, 21, "■有□無") + ja(20, 51, "□有□無") + "21 55 m 24 51 l 30 60 l S"}))
	if got := textOf(pages[3]); got != "■有□無\n■有□無\n" {
		t.Errorf("a tick over a character gave %q", got)
	}
	if rules := pageOf(t, pages[0]).Rules; len(rules) > 0 || !slices.Contains(pages[0].Omitted, omittedDrawing) {
		t.Errorf("kept %v, and left out %q", rules, pages[0].Omitted)
	}
	if empty, ticked := pageOf(t, pages[1]).Rules, pageOf(t, pages[2]).Rules; len(empty) != 4 || len(ticked) != 5 {
		t.Errorf("an empty box is %v, and a ticked one %v", empty, ticked)
	}
}

func TestPagesShareASubjectThatAPathOutranks(t *testing.T) {
	pages := readAll(t, sourceOf(t, draft{content: en(20, 300, "one")}, draft{content: en(20, 300, "two")}))
	other := readAll(t, sourceOf(t, draft{content: en(20, 300, "one")}))[0]
	if pages[0].Subject == "" || pages[0].Subject != pages[1].Subject || other.Subject == pages[0].Subject {
		t.Errorf("the subjects are %q and %q, and another file's %q", pages[0].Subject, pages[1].Subject, other.Subject)
	}
	var got []string
	planner := column.Planner{Subject: "1001", Emit: func(r record.Record) error { got = append(got, r.Subject); return nil }}
	r := Reader{[]result{{record: pages[0]}, {record: pages[1]}}}
	if err := planner.Read(r.Next); err != nil || !slices.Equal(got, []string{"1001", "1001"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
