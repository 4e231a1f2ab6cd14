package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/record"
)

const transfer = "佐藤一さんは山田病院から西川会病院へ転院。連絡先は03-1234-5678。主治医は鈴木先生。山田病院には報告済み。"

func TestReviewSelectionReplacesAShorterSpan(t *testing.T) {
	s := newScreen(t, note{"佐藤一さんが来院。明日も佐藤一さんを診る。", "佐藤/NAME"})
	s.drag("original", "佐藤一")
	s.wantMarks("佐藤一/NAME 佐藤一/NAME")
	s.wantOutput("[氏名1]さんが来院。明日も[氏名1]さんを診る。")

	s.press("z", chromedp.ModifierCtrl)
	s.wantMarks("佐藤/NAME")
	s.press("y", chromedp.ModifierCtrl)
	s.confirm()
	s.wantStored("confirmed", "佐藤一/NAME 佐藤一/NAME")
}

func TestReviewLabelThenSelection(t *testing.T) {
	s := newScreen(t, note{transfer, "佐藤一/NAME 山田病院/FACILITY 西川会病院/FACILITY 03-1234-5678/PHONE 山田病院/FACILITY"})
	s.useTable("letters")
	s.press("2")
	s.want(`document.querySelector(".review-labels [aria-pressed=true]")?.name`, "NAME")
	s.drag("original", "鈴木")
	s.wantOutput("AさんはB病院からC病院へ転院。連絡先は03-xxxx-xxxx。主治医はD先生。B病院には報告済み。")
}

func TestReviewRemovesANameAndProtectsADrug(t *testing.T) {
	s := newScreen(t, note{"アムロジピンとフェンタニルを継続。", "アムロ/NAME"})
	s.clickText("original", "アムロ")
	s.click(`[data-side=original] .mark-remove`)
	s.wantMarks("")
	s.drag("original", "アムロジピン")
	s.click(`.review-labels [name=DRUG]`)
	s.wantMarks("アムロジピン/DRUG")
	s.wantOutput("アムロジピンとフェンタニルを継続。")
	s.confirm()
	s.wantStored("confirmed", "アムロジピン/DRUG")
}

func TestReviewRelabelsInEitherOrder(t *testing.T) {
	s := newScreen(t, note{"東京都千代田区在住、患者ID 11223344。", "11223344/PHONE"})
	s.press("4")
	s.clickText("original", "11223344")
	s.wantOutput("東京都千代田区在住、患者ID [ID1]。")
	s.clickText("original", "11223344")
	s.wantMarks("11223344/ID")
	s.press("6")
	s.wantMarks("11223344/PHONE")
}

func TestReviewNeverUnmasksOtherOccurrences(t *testing.T) {
	s := newScreen(t, note{"ツムラの漢方をツムラさんに処方。", "ツムラ/NAME ツムラ/NAME"})
	s.clickText("original", "ツムラ")
	s.press("q")
	s.confirm()
	s.wantStored("confirmed", "ツムラ/DRUG ツムラ/NAME")
}

func TestReviewEditsInThePreview(t *testing.T) {
	s := newScreen(t, note{"😀佐藤一さんは山田病院へ。電話は03-1234-5678。主治医は鈴木先生。", "佐藤一/NAME 山田病院/NAME 03-1234-5678/PHONE"})
	s.drag("output", "鈴木")
	s.press("2")
	s.wantOutput("😀[氏名1]さんは[氏名2]へ。電話は[電話1]。主治医は[氏名3]先生。")
	s.clickText("output", "[氏名2]")
	s.want(`document.querySelector(".review-quote")?.textContent`, "山田病院")
	s.press("1")
	s.wantOutput("😀[氏名1]さんは[施設1]へ。電話は[電話1]。主治医は[氏名2]先生。")

	s.clickText("output", "[氏名1]")
	s.press("c")
	s.insert("佐藤一氏")
	s.press("\r")
	s.want(`!!document.querySelector(".review-replacement [role=alert]")`, "true")
	s.press("a", chromedp.ModifierCtrl)
	s.insert("患者")
	s.press("\r")
	s.wantOutput("😀患者さんは[施設1]へ。電話は[電話1]。主治医は[氏名2]先生。")

	// This table deletes phone numbers, which leaves only a caption to click.
	s.useTable("symbols")
	s.wantOutput("😀患者さんはO1へ。電話は。主治医はN2先生。")
	s.click(`[data-side=output] .is-deleted`)
	s.press(kb.Delete)
	s.wantOutput("😀患者さんはO1へ。電話は03-1234-5678。主治医はN2先生。")
}

func TestReviewTriesATable(t *testing.T) {
	s := newScreen(t, note{"佐藤一さんが来院。", "佐藤一/NAME"})
	s.press("p")
	s.click(`[name=toml-tab]`)
	s.click(`.table-editor textarea`)
	s.press("a", chromedp.ModifierCtrl)
	s.insert("[strings]\n\"佐藤一\" = \"某\"\n")
	s.wantOutput("某さんが来院。")
	s.click(`.review-table [name=close]`)
	s.wantOutput("[氏名1]さんが来院。")
}

func TestReviewTellsAnOlderTabOfTheConflict(t *testing.T) {
	older := newScreen(t, note{"鈴木先生と田中先生。", ""})
	newer := older.secondTab()
	newer.drag("original", "鈴木")
	newer.press("2")
	newer.confirm()

	older.drag("original", "田中")
	older.press("2")
	older.want(saveState, "conflict")
	older.wantStored("confirmed", "鈴木/NAME")
	older.click(`.notice [name=reload]`)
	older.wantMarks("鈴木/NAME")
}

func TestReviewMarksTheLastOfManySpansTwice(t *testing.T) {
	var text, spans strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, "検体 K%04d を提出。\n", i)
		fmt.Fprintf(&spans, "K%04d/ID ", i)
	}
	s := newScreen(t, note{text.String(), strings.TrimSuffix(spans.String(), "K0299/ID ")})
	for range 2 {
		s.press("4")
		s.drag("original", "K0299")
	}
	s.wantMarks(strings.TrimSpace(spans.String()))
	s.want(saveState, "saved")
	s.wantStored("pending", strings.TrimSpace(spans.String()))
}

func TestReviewWithAnIME(t *testing.T) {
	s := newScreen(t, note{"鈴木先生が橋本病と診断。", ""})
	s.drag("original", "鈴木")
	s.pressThroughIME("Digit2")
	s.wantMarks("鈴木/NAME")

	s.clickText("original", "鈴木")
	s.press("c")
	s.compose("はしもとびょう")
	s.pressThroughIME("Digit2")
	s.pressThroughIME("Digit3")
	s.pressThroughIME("Enter")
	s.insert("橋本病")
	s.want(`document.activeElement.value`, "橋本病")
	s.wantMarks("鈴木/NAME")
	s.wantOutput("[氏名1]先生が橋本病と診断。")
	s.want(saveState, "saved")
	s.wantStored("pending", "鈴木/NAME")
}

func TestReviewTrimsASelectionFromABlankLine(t *testing.T) {
	s := newScreen(t, note{"所見なし。\n\n  鈴木先生より。", ""})
	s.press("2")
	s.dragBetween(s.centre(`[data-side=original] .text-block:nth-child(2)`), s.edges("original", "鈴木")[1])
	s.wantMarks("鈴木/NAME")
	s.clickText("original", "鈴木")
	s.press(kb.Delete)
	s.wantMarks("")
}

func TestReviewCountsCodePoints(t *testing.T) {
	s := newScreen(t, note{"👨‍👩‍👧😀 家族\r\n𠮷野さん、𠮷田さん😀と高橋さん", "𠮷野/NAME"})
	for _, name := range []string{"𠮷田", "高橋"} {
		s.drag("original", name)
		s.press("2")
	}
	s.confirm()
	s.wantStored("confirmed", "𠮷野/NAME 𠮷田/NAME 高橋/NAME")
}

func TestReviewShowsMarkupAsText(t *testing.T) {
	const text = `<img src=x onerror=console.error(1)> &amp; <b>鈴木</b>`
	s := newScreen(t, note{text, "<b>鈴木</b>/NAME"})
	s.clickText("original", "鈴木")
	s.want(`document.querySelector(".review-quote")?.textContent`, "<b>鈴木</b>")
	s.want(`document.querySelector("[data-side=original]").textContent`, text)
	s.want(`document.querySelectorAll(".review img, .review-text b").length`, "0")
}

func TestReviewByKeyboardAlone(t *testing.T) {
	s := newScreen(t, note{"佐藤一さんは本日、鈴木先生を受診。", "藤/NAME 本日/DATE"})
	s.press(kb.ArrowRight)
	s.press(kb.ArrowRight, chromedp.ModifierShift)
	s.press(kb.ArrowLeft, chromedp.ModifierCtrl)
	s.press(kb.ArrowRight + kb.Delete + "f")
	s.insert("鈴木")
	s.press("\r")

	// Enter must not confirm a selection that was never labelled.
	s.press("\r")
	s.want(`!!document.querySelector(".review-status p")`, "true")
	s.press("2?")
	s.want(`!!document.querySelector("dialog[open] .review-help")`, "true")
	s.press(kb.Escape)
	s.want(`!document.querySelector("dialog")`, "true")
	s.confirm()
	s.wantStored("confirmed", "佐藤一/NAME 鈴木/NAME")
}

func TestReviewEnterConfirmsOnlyWhatWasShown(t *testing.T) {
	s := newScreen(t, note{"鈴木先生より。\n" + strings.Repeat("経過は良好。\n", 40), "鈴木/NAME"})
	const scrolled = `document.querySelector(".review-text").scrollTop > 0`
	s.repeatEnter()
	s.press("l\r")
	s.want(`document.querySelectorAll(".review-tally [aria-pressed=true]").length`, "0")
	s.want(scrolled, "false")
	s.press("\r")
	s.want(scrolled, "true")
	for s.value(`document.querySelector("[name=confirm]").matches(".primary")`) != "true" {
		s.press("\r")
		s.settle()
	}
	s.wantStored("pending", "鈴木/NAME")
	s.confirm()
	s.wantStored("confirmed", "鈴木/NAME")
}

func TestReviewOutlastsALostConnection(t *testing.T) {
	s := newScreen(t, note{"鈴木先生より。鈴木先生へ返信。", ""})
	s.line.set(lineCut)
	s.drag("original", "鈴木")
	s.press("2\r")
	s.want(saveState, "offline")
	s.want(`document.querySelector(".review-text").dataset.current`, "false")
	s.want(`dispatchEvent(new Event("beforeunload", {cancelable: true}))`, "false")
	s.want(`JSON.stringify([localStorage, sessionStorage]).includes("鈴木")`, "false")

	s.line.set(lineUp)
	s.want(saveState, "saved")
	s.wantOutput("[氏名1]先生より。[氏名1]先生へ返信。")
	s.wantStored("pending", "鈴木/NAME 鈴木/NAME")
}

func TestReviewHoldsSkipsGoesBackAndReopens(t *testing.T) {
	s := newScreen(t, note{"鈴木先生より。", "鈴木/NAME"}, note{"経過は良好。", ""})
	s.press("h")
	s.want(`document.activeElement.name`, "reason")
	s.insert("<i>要相談</i>")
	s.press("\r")
	s.wantOutput("経過は良好。")
	s.wantStored("held", "鈴木/NAME")

	s.press("b")
	s.want(`document.querySelector(".review-card .notice")?.textContent.endsWith("<i>要相談</i>")`, "true")
	s.press(kb.ArrowRight + kb.Delete)
	s.wantMarks("鈴木/NAME")
	s.press("o")
	s.want(`document.querySelector(".review").dataset.editable`, "true")
	s.press("s")
	s.wantOutput("経過は良好。")
	s.press("\r")
	s.want(queueState, "skipped")
	s.wantStored("pending", "鈴木/NAME")
}

func TestReviewCanExplainEveryRule(t *testing.T) {
	messages, err := os.ReadFile("../web/src/review/messages.ts")
	check(t, err)
	for _, name := range pattern.Names {
		if !strings.Contains(string(messages), js(record.Rule(name))) {
			t.Errorf("the rule %s has no text", name)
		}
	}
}

const visits = `患者ID,氏名,生年月日,診療科,経過記録
20418833,佐藤 一,1951/03/14,循環器内科,"【紹介】佐藤一さんは山田病院から西川会病院へ転院。山田病院には報告済み。
【現病歴】2024年4月12日、自宅で胸痛が出現し救急要請。川崎病の既往あり。
【処方】アムロジピン 5mg とフェンタニルを継続。
【生活】東京都千代田区在住。母（94歳）と二人暮らし。
【連絡先】長女の佐藤美咲さん 03-1234-5678
【方針】主治医は鈴木先生。5月7日に心エコーを予定し、退院後はさくら訪問看護ステーションが週2回訪問する。"
20418901,高橋 花,1968/11/02,内分泌内科,橋本病で通院中。著変なし。
`

// The record of the README's picture, with the detector's own candidates.
func TestReviewShowsColumnsAndBothLanguages(t *testing.T) {
	site := newSite(t)
	s := &screen{site: site, user: site.addUser("admin", true), project: site.addProject("循環器内科 2024", "経過記録.csv", visits)}
	s.open()
	s.waitText(".review-context", "佐藤 一[氏名1]")
	for language, confirm := range map[string]string{"en": "Confirm", "ja": "確定"} {
		s.speak(language)
		s.waitText("[name=confirm]", confirm)
		s.clickText("original", "西川会病院")
		s.screenshot("review-" + language)
		for name, keys := range map[string][2]string{"help": {"?", kb.Escape}, "hold": {"h", kb.Escape}, "table": {"p", "p"}, "armed": {kb.Escape + "l2", kb.Escape}} {
			s.press(keys[0])
			s.settle()
			s.screenshot("review-" + name + "-" + language)
			s.press(keys[1])
			s.waitGone("dialog, .review-table")
		}
	}

	// A selection that crosses fields keeps to the one where it began.
	s.dragBetween(s.edges("original", "内科")[0], s.edges("original", "紹介")[1])
	s.want(`document.querySelector(".review-quote")?.textContent`, "内科")
	s.wait(".review-status p")
}
