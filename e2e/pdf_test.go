package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const printedLetter = `<style>body { font: 10.5pt "Noto Sans CJK JP"; } td { border: 1px solid; padding: 4px 12px; } table { border-collapse: collapse; }</style>
<h2>診療情報提供書</h2>
<table><tr><td>患者氏名<td>真壁 千景<tr><td>電話番号<td>090-0000-1234</table>
<p>真壁さんは糖尿病で通院中です。HbA1c 7.2%でした。次回は2024年3月5日です。</p>
<p>&lt;img src=x&gt; &amp;lt; Seen with Margaret Whitfield, her daughter.</p>
<canvas width=200 height=100></canvas>
<div style="break-before: page; writing-mode: vertical-rl; height: 20em">拝啓　当院の患者の久留米川静江さんをご紹介します。経過は良好です。</div>`

// printed returns the PDF that the browser makes of a page, with a picture in its canvas.
func (s *site) printed(html string) []byte {
	b := s.newTab("/")
	b.do(chromedp.Navigate("about:blank"))
	eval[bool](b, `(document.body.innerHTML = `+js(html)+`, document.querySelector("canvas").getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(80000).map((_, i) => i | 129), 200), 0, 0), true)`)
	printed, err := chromedp.Call(b.ctx, page.PrintToPDF, page.PrintToPDFParams{})
	check(s.t, err)
	return printed.Data
}

// clickOnPage presses the mouse on the drawn piece that has a text.
func (s *screen) clickOnPage(text string) {
	s.t.Helper()
	at := eval[point](s.tab, `(piece => (piece.scrollIntoView({block: "nearest"}), (b => [b.x + b.width / 2, b.y + b.height / 2])(piece.getBoundingClientRect())))(
		[...document.querySelectorAll(".pdf-piece")].find(piece => piece.textContent.includes(`+js(text)+`)))`)
	check(s.t, s.driver.mouse(clickAt(at, 1)...))
}

func TestAPDFIsReviewedBesideItsPage(t *testing.T) {
	site := newSite(t)
	letter := site.printed(printedLetter)
	s := &screen{site: site, user: site.addUser("admin", true), project: site.addProject("ward", "紹介状.pdf", string(letter))}
	s.open()
	s.speak("en")
	const marked = `[...document.querySelectorAll(".pdf-piece.is-marked")].map(piece => piece.textContent).join("|")`
	s.until(marked + `.includes("090-0000-1234")`)
	s.waitText(".review-source", "page 1")
	s.waitText(".pdf-pages figcaption", "1 image is left out")
	s.wait(".pdf-image")
	s.waitText(".pdf-pages svg", "<img src=x> &lt;")
	s.bothLanguages("review-pdf")
	newAuditor(s).check("a PDF's review", "document")
	if eval[bool](s.tab, `document.documentElement.scrollWidth > innerWidth || document.documentElement.scrollHeight > innerHeight`) {
		t.Error("the screen does not fit the window")
	}

	s.clickOnPage("090-0000-1234")
	s.waitText("[data-side=original] .is-chosen", "090-0000-1234")
	s.press(kb.Delete)
	s.until("!" + marked + `.includes("090-0000-1234")`)
	s.clickOnPage("診療情報提供書")
	s.waitText("[data-side=original] .is-pointed", "診療情報提供書")
	s.press(kb.ArrowLeft)
	s.wait(".pdf-piece.is-marked.is-current")
	s.click("[name=layout]")
	s.waitGone(".pdf-pages")
	s.screenshot("review-pdf-hidden")
	s.click("[name=layout]")

	s.visit("/document")
	s.drop("紹介状.pdf", letter)
	s.wait("[data-current=true]")
	s.clickOnPage("久留米川")
	s.waitText(".review-field:last-child .is-chosen", "久留米川")
	s.bothLanguages("document-pdf")
	if name, content := s.download("[name=download]"); name != "anonymized.pdf" || !strings.HasPrefix(string(content), "%PDF-") {
		t.Errorf("got %s", name)
	}
}
