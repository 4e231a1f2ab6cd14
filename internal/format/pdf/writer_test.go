package pdf

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"testing"

	"nanashi/internal/format/layout"
)

func TestNothingTellsHowWideAnOriginalWas(t *testing.T) {
	var outputs [][]byte
	for _, name := range []string{"原", "久留米川静江"} {
		width := 10 * len([]rune(name))
		underline := "50 297 " + strconv.Itoa(width) + " 0.5 re f\n"
		page := readAll(t, sourceOf(t, draft{content: ja(20, 300, "長女の"+name+"さんが同席") + underline}))[0]
		_, runs, err := fit(pageOf(t, page), replaced(t, page, name, "[NAME]"))
		if err != nil || len(runs) != 1 || string(runs[0].text) != "長女の[NAME]さんが同席" {
			t.Fatalf("got %v, %v", runs, err)
		}
		outputs = append(outputs, write(t, replaced(t, page, name, "[NAME]")))
	}
	if !bytes.Equal(outputs[0], outputs[1]) {
		t.Error("names of different lengths gave different files")
	}
}

func TestALongReplacementStaysInItsCell(t *testing.T) {
	page := readAll(t, sourceOf(t, draft{content: "15 295 45 16 re S " + ja(20, 300, "原") + en(64, 300, "7.2")}))[0]
	const replacement = `[NAME] ) Tj \ (𠮷`
	again := readAll(t, write(t, replaced(t, page, "原", replacement)))[0]
	if got := textOf(again); got != replacement+"\t7.2\n" {
		t.Errorf("got %q", got)
	}
	if run := pageOf(t, again).Runs[0]; run.X+run.Width > 64 {
		t.Errorf("it runs into the next cell: %+v", run)
	}
}

func TestAReadingGoesWithItsName(t *testing.T) {
	ruby := func(x, y int, text string) string { return strings.Replace(ja(x, y, text), " 10 Tf", " 5 Tf", 1) }
	page := readAll(t, sourceOf(t, draft{content: ja(20, 300, "真壁") + ruby(22, 310, "まかべ") + ja(40, 300, "さん") + ja(20, 280, "褥瘡") + ruby(18, 290, "じょくそう")}))[0]
	if got := textOf(readAll(t, write(t, replaced(t, page, "真壁", "某")))...); got != "某さん\n褥瘡\nじょくそう\n" {
		t.Errorf("got %q", got)
	}
}

func TestANameCutByThePagesEndIsReadOnBoth(t *testing.T) {
	header := ja(20, 380, "退院時要約")
	pages := readAll(t, sourceOf(t,
		draft{content: header + ja(20, 40, "本日の説明には患者の長女である柏") + en(200, 10, "1")},
		draft{content: header + ja(20, 350, "木美和さんが同席されました。") + en(200, 10, "2")}))
	for i, want := range []string{"退院時要約\n本日の説明には患者の長女である某\n1\n", "退院時要約\n某さんが同席されました。\n2\n"} {
		if got := textOf(readAll(t, write(t, replaced(t, pages[i], "柏木美和", "某")))...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextThatDoesNotMatchItsFrameIsRefused(t *testing.T) {
	page := replaced(t, readAll(t, sourceOf(t, draft{content: ja(20, 300, "真壁さん")}))[0], "真壁", "[NAME]")
	page.Edits = nil
	if err := NewWriter(new(bytes.Buffer)).Write(page); !errors.Is(err, layout.ErrFrame) {
		t.Errorf("got %v", err)
	}
	if pages := readAll(t, write(t)); len(pages) != 1 || textOf(pages...) != "" {
		t.Errorf("a file without records has %v", pages)
	}
}
