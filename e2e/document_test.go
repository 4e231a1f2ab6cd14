package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/server"
)

const letter = `診療情報提供書

患者 山田太郎 様（68歳）
山田さんは2024年3月5日に胸痛で当院を受診されました。
担当の鈴木一郎医師が妻の花子さんに説明しました。
ぽんぽこの会に通っています。ぽんぽこの仲間が付き添いました。
連絡先は090-0000-1234です。`

// warnsOnClosing is whether the page would ask before the tab closes.
const warnsOnClosing = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`

// openAlone returns a tab that has come in by the link of `nanashi open`.
func openAlone(t *testing.T) (s *screen, link string) {
	needBrowser(t)
	handler, token := server.NewAlone(server.Options{})
	listening := httptest.NewServer(handler)
	t.Cleanup(listening.Close)
	alone := &site{t: t, url: listening.URL}
	return &screen{site: alone, tab: alone.newTab("/enter/" + token)}, "/enter/" + token
}

func (s *screen) bothLanguages(name string) {
	s.t.Helper()
	for _, language := range []string{"ja", "en"} {
		s.speak(language)
		s.screenshot(name + "-" + language)
	}
}

// copied clicks a button, and returns what it has put on the clipboard.
func (s *screen) copied(button string) string {
	s.t.Helper()
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err := chromedp.CallBrowser(s.ctx, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted, BrowserContextID: chromedp.FromContext(s.ctx).BrowserContextID,
		})
		check(s.t, err)
	}
	s.click(button)
	s.wait(".is-done")
	return eval[string](s.tab, "navigator.clipboard.readText()")
}

func (s *screen) examine(text string) {
	s.t.Helper()
	s.fill("[name=document]", text)
	s.click("[name=examine]")
	s.wait("[data-current=true]")
}

func (s *screen) drop(name string, content []byte) {
	s.t.Helper()
	s.wait(".document-drop")
	s.until(fmt.Sprintf(`(data => (data.items.add(new File([Uint8Array.from(atob(%s), c => c.charCodeAt(0))], %s)),
		%s.dispatchEvent(new DragEvent("drop", {dataTransfer: data, bubbles: true, cancelable: true})), true))(new DataTransfer())`,
		js(base64.StdEncoding.EncodeToString(content)), js(name), element(".document-drop")))
}

// The two share the browser's clipboard, and so take turns.
func TestALetterIsPastedCorrectedCopiedAndItsAnswerRevealed(t *testing.T) {
	alone, link := openAlone(t)
	alone.pasteCorrectCopyAndReveal("alone")
	alone.site.newTab(link).waitText("main", "This link does not work any more")

	site := startSite(t)
	signedIn := &screen{site: site, tab: site.signIn(site.addUser("aoi", false))}
	signedIn.click(`.top-bar [href="#/document"]`)
	signedIn.pasteCorrectCopyAndReveal("signed-in")
}

func (s *screen) pasteCorrectCopyAndReveal(name string) {
	s.wait("[name=document]")
	s.bothLanguages("document-" + name + "-input")
	s.examine(letter)
	s.drag("original", "ぽんぽこ")
	s.press("1")
	s.until(`!document.querySelector("[data-current=true] [data-side=output]")?.textContent.includes("ぽんぽこ") && document.querySelector("[data-current=true]")`)
	s.clickText("original", "山田さん")
	s.click("[name=own-person]")
	s.waitText("[data-current=true] [data-side=output]", "[氏名1]さんは")
	s.clickText("original", "090")
	s.press(kb.Delete)
	s.waitText(".review-exposed", "090")
	s.press("zc")
	s.insert("（電話）")
	s.click(".review-replacement button")
	s.waitText("[data-current=true] [data-side=output]", "（電話）")
	s.waitText(".document-mapping", "empty")
	s.want(warnsOnClosing, "false")
	s.bothLanguages("document-" + name + "-check")

	shown := s.value(element("[data-side=output]") + ".textContent")
	if copied := s.copied("[name=copy]"); copied != shown || regexp.MustCompile("山田|鈴木|花子|ぽんぽこ|3月5日|1234").MatchString(copied) {
		s.t.Fatalf("shown:\n%s\ncopied:\n%s", shown, copied)
	}
	s.wantOutput(shown)
	s.want(warnsOnClosing, "true")
	s.bothLanguages("document-" + name + "-copied")

	s.click("[name=to-reveal]")
	date := regexp.MustCompile(`\d+年\d+月\d+日`).FindString(shown)
	s.fill("[name=answer]", "**[患者]**さんは"+date+"に受診し、【医師1】が説明しました。\n[看護師7]も同席。")
	s.want(element("[data-side=revealed]")+"?.textContent", "**山田太郎**さんは2024年3月5日に受診し、鈴木一郎が説明しました。\n[看護師7]も同席。")
	s.waitText("[data-side=revealed] mark", "鈴木一郎")
	s.waitText(".document-unplaced", "[看護師7]")
	s.bothLanguages("document-" + name + "-reveal")

	s.click("[name=step-input]")
	s.examine("鈴木先生に報告しました。")
	s.wantOutput("[医師1]先生に報告しました。")
	s.want(`[location.hash.replace("#/document", ""), location.search, ...Object.keys(localStorage), sessionStorage.length, document.cookie].join("")`, "nanashi-language0")

	_, saved := s.download("[name=save-mapping]")
	s.want(warnsOnClosing, "false")
	s.click("[name=afresh]")
	s.waitText(".document-mapping", "empty")
	s.upload(".document-mapping input[type=file]", "mapping.csv", saved)
	s.click("[name=step-reveal]")
	s.fill("[name=answer]", "[医師1]")
	s.waitText("[data-side=revealed] mark", "鈴木一郎")
}

func TestADroppedFileComesBackInItsOwnFormat(t *testing.T) {
	s, _ := openAlone(t)
	rows, err := japanese.ShiftJIS.NewEncoder().String("患者ID,氏名,所見\r\n1001,山田太郎,山田さんは胸痛で来院した。\r\n1002,鈴木花子,鈴木さんは頭痛で来院した。\r\n")
	check(t, err)
	s.drop("山田太郎.csv", []byte(rows))
	s.waitText(".notice.error", "encoding")
	s.choose("[name=encoding]", "cp932")
	s.wait("[data-current=true]")
	s.bothLanguages("document-table")
	name, content := s.download("[name=download]")
	decoded, err := japanese.ShiftJIS.NewDecoder().String(string(content))
	check(t, err)
	if name != "anonymized.csv" || strings.Count(decoded, ",[患者]さんは") != 2 || strings.Contains(decoded, "1001") {
		t.Errorf("%s:\n%s", name, decoded)
	}

	s.click("[name=to-reveal]")
	s.fill("[name=answer]", "[患者]さんは軽快。")
	s.fill("[name=subject]", "1002")
	s.waitText("[data-side=revealed] mark", "鈴木花子")

	s.click("[name=afresh]")
	s.wait("dialog")
	s.screenshot("document-afresh")
	s.click("dialog [type=submit]")
	word, err := os.ReadFile("../examples/referral.docx")
	check(t, err)
	s.drop("referral.docx", word)
	s.wait("[data-current=true]")
	s.bothLanguages("document-word")
	if name, content := s.download("[name=download]"); name != "anonymized.docx" || !strings.HasPrefix(string(content), "PK") {
		t.Errorf("got %s", name)
	}
}
