package e2e

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"

	"nanashi/internal/workbench/review"
)

func cp932(t *testing.T, text string) []byte {
	t.Helper()
	encoded, err := japanese.ShiftJIS.NewEncoder().Bytes([]byte(text))
	check(t, err)
	return encoded
}

// treatmentOf selects the treatment of the nth column, counted from 1, within a section.
func treatmentOf(section string, n int) string {
	return fmt.Sprintf("%s tbody tr:nth-child(%d) [name=treatment]", section, n)
}

func TestFromSetUpToDownloadedExport(t *testing.T) {
	s := newSite(t)
	link, err := s.Store.SetUpLink(t.Context())
	check(t, err)
	b := s.newTab("/set-up/" + link)
	b.fill("[name=name]", "kanri")
	b.fill("[name=password]", password)
	b.fill("[name=again]", password)
	b.click(".gate [type=submit]")
	b.click("[name=new-project]")
	b.fill("dialog [name=name]", "退院サマリー")
	b.click("dialog [type=submit]")

	b.wait("#new-import")
	b.upload("#new-import [type=file]", "notes.csv", cp932(t, "患者ID,氏名,病棟メモ,本文\r\n"+
		"20481,髙梨 一郎,窓側,\"髙梨 一郎さんは山田病院から転院。\r\n①連絡先は03-1234-5678。\"\r\n"+
		"20482,真壁 千景,個室,真壁 千景さんは発熱のため受診した。\r\n"))
	b.waitText("#new-import [role=alert]", "encoding")
	b.wait("[name=import]:disabled")
	b.choose("[name=encoding]", "cp932")
	b.waitText(".samples", "髙梨 一郎")
	b.choose(treatmentOf("#new-import", 3), "drop")
	b.settle()
	b.click("[name=import]")
	b.waitText("#imports .states", "To review 2")

	b.click(`nav [href$="/export"]`)
	b.waitText("[data-tally=pending]", "2")
	b.wait("[name=download]:disabled")

	b.click(`nav [href$="/review"]`)
	b.waitText(".review", "髙梨")
	b.click("[name=confirm].primary")
	b.waitText(".review", "真壁")

	b.click(`nav [href$="/export"]`)
	b.waitText("[data-tally=confirmed]", "1")
	b.waitText("[data-tally=pending]", "1")
	name, got := b.release("[name=download]:enabled")
	confirmed := "患者ID,氏名,本文\r\n[ID-000001],[氏名1],\"[氏名1]さんは[施設1]から転院。\r\n①連絡先は[電話1]。\"\r\n"
	if want := cp932(t, confirmed); !strings.HasSuffix(name, ".csv") || string(got) != string(want) {
		decoded, _ := japanese.ShiftJIS.NewDecoder().Bytes(got)
		t.Errorf("the export is %s:\n%q, read as CP932\nwant %q", name, decoded, confirmed)
	}

	b.click("[name=unreviewed]")
	b.waitText(".notice.warning", "misses")
	b.waitText("[name=download]", "2 records")
	_, got = b.release("[name=download]:enabled")
	if want := cp932(t, confirmed+"[ID-000002],[氏名1],[氏名1]さんは発熱のため受診した。\r\n"); string(got) != string(want) {
		decoded, _ := japanese.ShiftJIS.NewDecoder().Bytes(got)
		t.Errorf("the unreviewed export is %q, read as CP932", decoded)
	}

	if _, labels := b.download("[name=labels]"); !strings.Contains(string(labels), `"FACILITY"`) {
		t.Errorf("the labels lack the hospital: %s", labels)
	}
}

func TestColumnChangeAndUndoOfAnImport(t *testing.T) {
	s := newSite(t)
	project := s.addProject("notes", "notes.csv", "note,remarks\nSeen by Dr. Okafor today.,Wife will call back later.\n")
	b := s.signIn(s.addUser("kanri", true))
	b.visit(projectPage(project, "review"))
	b.click("[name=confirm].primary")
	b.wait("[data-queue=done]")
	b.wait(".review-empty [data-next=release]")

	b.visit(projectPage(project, "import"))
	b.choose(treatmentOf("#columns", 2), "keep")
	b.waitText("dialog #effect", "Nothing becomes readable")
	b.click("dialog [type=button]")
	// The close event comes a moment later, and would discard a choice made before it.
	b.until("!" + element("dialog"))
	b.until(element(treatmentOf("#columns", 2)) + `.value === "text"`)
	b.choose(treatmentOf("#columns", 2), "drop")
	b.wait("#effect")
	b.click("dialog [type=submit]")
	b.waitText("#columns [role=status]", "was changed")
	b.waitText("#columns tbody tr:nth-child(2)", "Chosen by a person")

	b.choose(treatmentOf("#columns", 1), "keep")
	b.waitText("dialog .warning", "becomes readable in 1 record")
	b.screenshot("column-change")
	b.click("dialog [type=button]")
	b.until("!" + element("dialog"))

	b.click("[name=undo]")
	b.waitText("dialog", "1 record will be deleted")
	b.wait("[name=discard]")
	b.click("dialog [type=submit]")
	b.settle()
	if n := s.count(project, review.Confirmed); n != 1 {
		t.Fatalf("%d confirmed records are left before consent to discard them, want 1", n)
	}
	b.click("[name=discard]")
	b.click("dialog [type=submit]")
	b.waitGone("#imports")
	if n := s.count(project, review.Confirmed); n != 0 {
		t.Errorf("%d records are left after the undo", n)
	}
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `<img src=x class=planted onerror=alert(1)>`
	s := newSite(t)
	b := s.signIn(s.addUser("kanri", true))
	showsText := func(selector string) {
		t.Helper()
		b.waitText(selector, markup)
		if eval[bool](b, "!!"+element(".planted")) {
			t.Errorf("markup in %s became an element", selector)
		}
	}
	b.click("[name=new-project]")
	b.fill("dialog [name=name]", markup)
	b.click("dialog [type=submit]")
	showsText(".project-name")

	// Dropping also makes a file that no disk would let have this name.
	b.wait("#new-import")
	b.until(fmt.Sprintf(`(dataTransfer => {
		dataTransfer.items.add(new File([%s], %s));
		dataTransfer.items.add(new File(["%%PDF-1.7"], "letter.pdf"));
		%s.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
		return true;
	})(new DataTransfer())`, js("Pasted from a page: "+markup), js(markup+".txt"), element(".drop-zone")))
	showsText(".staged")
	showsText(".text-start")
	b.click("[name=import]")
	showsText("#imports")
	b.waitText("#imports p.danger", "letter.pdf")
	b.waitText("#imports .states", "To review 1")

	b.click(`nav [href$="/review"]`)
	showsText(".review-source")
	b.click("[name=hold]")
	b.fill("dialog :is(input, textarea)", markup)
	b.click("dialog .primary")
	b.wait("[data-queue=done]")
	b.click(`nav [href$="/records"]`)
	b.click(`.tabs [href$="/held"]`)
	showsText(".hold-reason")
	showsText(".excerpt")
	showsText("td.wide small")
}
