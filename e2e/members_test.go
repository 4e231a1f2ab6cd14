package e2e

import (
	"testing"

	"nanashi/internal/store"
)

func TestPeopleAreChosenAndRightsAreAskedAbout(t *testing.T) {
	const (
		offered = `[...document.querySelectorAll("form [name=name] option")].map(o => o.value).join()`
		roles   = `[...document.querySelectorAll("[name=member-role]")].map(s => s.closest("tr").dataset.user + ":" + s.value).join()`
		annsBox = "[data-user=ann] [type=checkbox]"
	)
	site := newSite(t)
	s := &screen{site: site, project: site.addProject("notes", "note.txt", "経過は良好。")}
	site.addUser("ann", false)
	site.addUser("bob", false)
	s.tab = site.signIn(site.addUser("kanri", true))

	// A colleague makes Ann a manager while this page still offers her.
	s.visit(projectPage(s.project, "members"))
	s.want(offered, ",ann,bob,kanri")
	check(t, site.Store.SetMember(t.Context(), store.Local, s.project, "ann", store.Manager))
	s.choose("form [name=name]", "ann")
	s.click("form [type=submit]")
	s.waitText("[role=alert]", "member already")
	s.want(roles, "ann:manager")
	s.want(offered, ",bob,kanri")
	s.choose("[name=member-role]", "admin")
	s.waitText("dialog", "from Manager to Admin")
	s.click("dialog [name=cancel]")
	s.want(roles, "ann:manager")

	s.visit(projectPage(s.project, "settings"))
	s.fill("[name=secondShare]", "10")
	s.click(".settings [type=submit]")
	s.waitText("[role=alert]", "need 2 members who can sign in, and this project has 1")
	s.fill("[name=reviewers]", "3")
	s.click(".settings [type=submit]")
	s.waitText("[role=alert]", "need 3 members")
	s.click(`a[href$="/members"]`)
	s.wait("#unsaved")
	s.click("dialog [type=submit]")
	s.choose("form [name=name]", "bob")
	s.click("form [type=submit]")
	s.want(roles, "ann:manager,bob:reviewer")
	s.visit(projectPage(s.project, "settings"))
	s.fill("[name=reviewers]", "2")
	s.click(".settings [type=submit]")
	s.waitText(".settings [role=status]", "Saved")

	s.visit("/users")
	s.doubleClick(s.middleOf(annsBox))
	s.waitText("dialog", "Make ann an administrator?")
	s.click("dialog [name=cancel]")
	s.waitGone("dialog")
	if ann, err := site.Store.UserNamed(t.Context(), store.Local, "ann"); err != nil || ann.Admin {
		t.Errorf("a click made an administrator (%v)", err)
	}
	s.wait(annsBox + ":not(:checked)")
	s.click(annsBox)
	s.click("dialog [type=submit]")
	s.wait(annsBox + ":checked")
	s.waitGone("dialog")
	s.click("[data-user=bob] [name=disable]")
	s.waitText("dialog", "API tokens")
	s.click("dialog [type=submit]")
	s.waitText("[data-user=bob] .badge", "Disabled")

	s.visit(projectPage(s.project, "members"))
	s.waitText("[data-user=bob] .badge", "Disabled")
	s.waitText("#too-few", "There is 1")
	s.screenshots("members-disabled")
}
