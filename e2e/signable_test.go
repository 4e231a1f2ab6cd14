package e2e

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

// clinicNotes has two groups of six patients, one patient who fits neither, and one rare disease.
func clinicNotes() string {
	rows := "患者ID,年齢,住所,所見\n"
	for i := range 13 {
		age, place, finding := 41+i, "東京都港区", "高血圧症で通院中。"
		switch {
		case i == 12:
			age, place = 23, "沖縄県那覇市"
		case i >= 6:
			age, place = 55+i, "大阪府大阪市"
		case i == 2:
			finding += "ファブリー病の既往がある。"
		}
		rows += fmt.Sprintf("P%05d,%d,%s,%s真壁医師が説明した。\n", 70000+i, age, place, finding)
	}
	return rows
}

// addClinic makes a project of clinicNotes, all confirmed, one of them with the doctor's name left readable.
func (s *site) addClinic(admin store.User) int64 {
	project := s.addProject("ward", "clinic.csv", clinicNotes())
	actor := store.Actor{UserID: admin.ID, Admin: true}
	for id := int64(1); id <= 13; id++ {
		r, err := s.Desk.Open(s.t.Context(), actor, project, id)
		check(s.t, err)
		if id == 5 { // The reviewer takes the doctor's name off.
			r.Result.Spans[3] = []record.Span{}
		}
		check(s.t, s.Store.Confirm(s.t.Context(), actor, project, id, review.Draft{Version: r.Version, Result: r.Result}))
	}
	return project
}

func TestFromConfirmedRecordsThroughRarityToARelease(t *testing.T) {
	s := newSite(t)
	root := s.addUser("root", true)
	project := s.addClinic(root)
	check(t, s.Tables.Use(t.Context(), store.Local, project, "tokumei"))
	b := s.signIn(root)
	look := func(page string) {
		for _, language := range []string{"ja", "en"} {
			b.speak(language)
			b.screenshot("signable-" + page + "-" + language)
		}
	}

	b.visit(projectPage(project, "groups"))
	b.choose("[name=add-column]", "年齢")
	b.wait("[name=level-0]")
	b.choose("[name=add-column]", "住所")
	b.wait("[name=level-1]")
	// The table has cut the addresses to the prefecture already, so neither that step nor the one before changes a cell.
	b.until(`[...document.querySelector("[name=level-1]").options].map(o => o.value).join() === "exact,region,hidden"`)
	b.choose("[name=level-1]", "exact")
	b.waitText("[name=suppressed-subjects]", "1")
	b.click("[name=apply]:enabled")
	b.waitText("[name=status]", "Applied")
	look("groups")

	b.click(`.sub-bar [href$="/export"]`)
	b.wait("[data-step=rarity].blocks")
	b.waitText("[data-step=groups]", "1 person left out")
	b.wait("[name=download]:disabled")
	b.click(`.sub-bar [href$="/rarity"]`)
	b.click("[name=count]")
	b.wait(`[data-term="ファブリー病"]`)
	look("rarity")
	b.click(`[data-term="ファブリー病"] [name=accept]`)
	b.waitGone(`[data-term="ファブリー病"] [name=accept]`)

	b.click(`.sub-bar [href$="/export"]`)
	b.waitText(".sweep", "真壁")
	b.waitText("#release-reason", "open match")
	b.wait("[name=download]:disabled")
	look("blocked")
	b.click("[name=mask-matches]")
	b.waitText(".sweep [role=status]", "0 open")
	_, released := b.release("[name=download]:enabled")
	_, report := b.download("dialog [type=submit]")
	look("released")

	for _, secret := range []string{"ファブリー", "真壁", "P700", "沖縄", "港区"} {
		if strings.Contains(string(released)+string(report), secret) {
			t.Errorf("%s was released", secret)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(string(released))).ReadAll()
	check(t, err)
	groups := map[string]int{}
	for _, row := range rows[1:] {
		groups[row[1]+" "+row[2]]++
	}
	if len(rows) != 13 || len(groups) != 2 || strings.Count(string(released), "高血圧症") != 12 {
		t.Errorf("the groups are %v in\n%s", groups, released)
	}
}
