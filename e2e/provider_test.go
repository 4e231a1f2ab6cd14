package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"nanashi/internal/server"
	"nanashi/internal/server/openid"
	"nanashi/internal/testkit/openidtest"
)

// answerByForm makes the provider offer and use form_post, as the large ones do.
func answerByForm(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		plain := httptest.NewRecorder()
		switch {
		case r.URL.Path == mockoidc.DiscoveryEndpoint:
			next.ServeHTTP(plain, r)
			metadata := map[string]any{"response_modes_supported": []string{"form_post"}}
			_ = json.Unmarshal(plain.Body.Bytes(), &metadata)
			_ = json.NewEncoder(w).Encode(metadata)
		case r.URL.Path != mockoidc.AuthorizationEndpoint:
			next.ServeHTTP(w, r)
		case r.FormValue("response_mode") == "form_post":
			next.ServeHTTP(plain, r)
			back, _ := url.Parse(plain.Header().Get("Location"))
			_, _ = fmt.Fprintf(w, `<!doctype html><link rel=icon href="data:,"><form method=post action=%q><input name=code value=%q><input name=state value=%q></form><script>document.forms[0].submit()</script>`,
				r.FormValue("redirect_uri"), back.Query().Get("code"), back.Query().Get("state"))
		}
	})
}

func TestProviderSignsInAndAgainWithoutLosingWork(t *testing.T) {
	s := newSite(t)
	project := s.addProject("notes", "note.txt", "経過は良好。")
	s.addUser("kanri", true)
	mock, config := openidtest.Start(t, "administrators = ['it']\n[projects.notes]\nmanager = ['leads']", answerByForm)
	// To the browser, localhost and the provider's 127.0.0.1 are two sites.
	listening := httptest.NewUnstartedServer(nil)
	t.Cleanup(listening.Close)
	s.url = "http://" + strings.Replace(listening.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	config.Site = s.url
	provider, err := openid.New(config)
	check(t, err)
	listening.Config.Handler = server.New(s.Store, server.Options{Provider: provider})
	listening.Start()

	b := s.newTab(projectPage(project, "dictionaries"))
	b.wait(".gate [name=password]")
	b.screenshot("provider-sign-in")
	mock.QueueUser(openidtest.Member("1", "stranger", "kitchen"))
	b.click("#provider")
	b.waitText(".gate", "of your groups gives access")
	b.screenshot("provider-refused")
	aoi := openidtest.Member("2", "aoi@example.org", "it", "leads")
	mock.QueueUser(aoi)
	b.click(".gate [name=retry]")
	b.wait(".empty-state")

	b.fill("[name=term]", "川崎病")
	b.api("POST", "/sign-out", nil, nil)
	b.click("main [type=submit]")
	b.wait("#provider")
	b.speak("ja")
	b.screenshot("provider-again")
	mock.QueueUser(aoi)
	b.click("#provider")
	b.waitGone(".gate")
	b.click("main [type=submit]")
	b.waitText("tbody", "川崎病")

	b.visit(projectPage(project, "members"))
	b.waitText("tbody .badge", "ID プロバイダー")
	b.waitGone("[name=remove]")
	b.screenshot("provider-members")
	b.visit("/users")
	b.waitText("tbody", "kanri")
	b.waitText("tbody .badge", "ID プロバイダー")
	b.screenshot("provider-users")
}
