package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"nanashi/internal/server/openid"
	"nanashi/internal/store"
	"nanashi/internal/testkit/openidtest"
)

const hospitalRoles = `administrators = ['it']
[every-project]
reviewer = ['auditors']
[projects.study]
reviewer = ['nurses']
manager = ['leads']`

// A hospital has two servers on one workspace, and a provider. Sign-ins start on one server and finish on the other.
type hospital struct {
	t             *testing.T
	first, second *site
	mock          *mockoidc.MockOIDC
	study         int64
	// statusOf makes the provider fail at a path.
	statusOf sync.Map
}

func newHospital(t *testing.T) *hospital {
	h := &hospital{t: t}
	mock, config := openidtest.Start(t, hospitalRoles, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if status, failing := h.statusOf.Load(r.URL.Path); failing {
				http.Error(w, "MARKER", status.(int))
				return
			}
			next.ServeHTTP(w, r)
		})
	})
	config.Site = "https://review.example"
	options := func() Options {
		provider, err := openid.New(config)
		h.must(err)
		return Options{Provider: provider}
	}
	h.mock, h.first = mock, newSite(t, options())
	h.second = openSite(t, h.first.place, options())
	h.second.Store.Now = h.first.Store.Now
	study, err := h.first.Store.CreateProject(t.Context(), store.Local, "study")
	h.must(err)
	h.study = study.ID
	return h
}

func (h *hospital) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// visit takes a person to the provider and back, and returns their browser's cookie and the answer.
func (h *hospital) visit(person openidtest.Person) (cookie string, answer openid.Answer) {
	h.t.Helper()
	h.mock.QueueUser(person)
	started := h.first.call("POST /api/sign-in/start", "").want(http.StatusOK)
	request, err := http.NewRequestWithContext(h.t.Context(), http.MethodGet, decodeReply[providerPage](started).URL, nil)
	h.must(err)
	if q := request.URL.Query(); q.Get("code_challenge_method") != "S256" || q.Get("prompt") != "login" || q.Get("redirect_uri") != "https://review.example/oidc/callback" {
		h.t.Errorf("the provider is asked %v", q)
	}
	redirect, err := http.DefaultTransport.RoundTrip(request)
	h.must(err)
	h.must(redirect.Body.Close())
	back, err := redirect.Location()
	h.must(err)
	passed := h.second.call("GET "+back.RequestURI(), "", "Sec-Fetch-Site: cross-site").want(http.StatusSeeOther)
	values, err := url.ParseQuery(strings.TrimPrefix(passed.Header().Get("Location"), "/#/provider/answer/"))
	h.must(err)
	return started.cookie(), openid.Answer{State: values.Get("state"), Code: values.Get("code")}
}

func (h *hospital) finish(cookie string, answer openid.Answer) reply {
	body, _ := json.Marshal(answer)
	return h.second.call("POST /api/sign-in/finish", string(body), cookie)
}

func (h *hospital) try(person openidtest.Person) reply { return h.finish(h.visit(person)) }

func (h *hospital) signIn(subject, name string, groups ...string) (user store.User, cookie string) {
	h.t.Helper()
	r := h.try(openidtest.Member(subject, name, groups...)).want(http.StatusOK)
	session := r.Result().Cookies()[1]
	return decodeReply[store.User](r), "Cookie: " + session.Name + "=" + session.Value
}

func (h *hospital) token(cookie string) string {
	return "Authorization: Bearer " + decodeReply[store.Token](h.first.call("POST /api/me/tokens", `{"name":"etl"}`, cookie).want(http.StatusOK)).Secret
}

// wantMe asks both servers whether they accept credentials.
func (h *hospital) wantMe(status int, credentials ...string) {
	h.t.Helper()
	for _, credential := range credentials {
		h.first.call("GET /api/me", "", credential).want(status)
		h.second.call("GET /api/me", "", credential).want(status)
	}
}

func (h *hospital) wantRoles(credential, want string) {
	h.t.Helper()
	var got []string
	for _, project := range decodeReply[[]store.Project](h.first.call("GET /api/projects", "", credential).want(http.StatusOK)) {
		got = append(got, project.Name+":"+string(project.Role))
	}
	if strings.Join(got, " ") != want {
		h.t.Fatalf("got %v, want %s", got, want)
	}
}

func TestProviderAnswerWorksOnceInTimeAndInItsOwnBrowser(t *testing.T) {
	h := newHospital(t)
	aoi := openidtest.Member("1", "aoi", "nurses")
	stale := func(r reply) { t.Helper(); r.wantProblem(http.StatusUnprocessableEntity, "provider-stale") }
	cookie, answer := h.visit(aoi)
	otherCookie, other := h.visit(aoi)
	stale(h.finish("", answer))
	stale(h.finish(otherCookie, answer))
	name, _, _ := strings.Cut(cookie, "=")
	_, otherSecret, _ := strings.Cut(otherCookie, "=")
	stale(h.finish(name+"="+otherSecret, answer))
	h.finish(cookie, answer).want(http.StatusOK)
	h.mock.SessionStore.Store[answer.Code].Granted = false // Even if the provider would take its code twice.
	stale(h.finish(cookie, answer))

	cookie, answer = h.visit(aoi)
	stale(h.finish(cookie, openid.Answer{State: answer.State, Code: other.Code})) // PKCE ties a code to its flow.

	cookie, answer = h.visit(aoi)
	h.first.wait(store.ProviderFlowLifetime + time.Second)
	stale(h.finish(cookie, answer))

	const crossSite = "Sec-Fetch-Site: cross-site"
	posted := h.first.call("POST /oidc/callback", "state=a&code=b%2Fc&error_description=MARKER", crossSite, "Content-Type: application/x-www-form-urlencoded").want(http.StatusSeeOther)
	if got := posted.Header().Get("Location"); got != "/#/provider/answer/code=b%2Fc&error=&state=a" {
		t.Error(got)
	}
	h.first.call("POST /api/sign-in/start", "", crossSite).wantProblem(http.StatusForbidden, "cross-origin")
	h.first.call("POST /api/sign-in/finish", `{"state":"a"}`, crossSite).wantProblem(http.StatusForbidden, "cross-origin")
}

func TestProviderClaimsAreReadOrRefusedByCode(t *testing.T) {
	h := newHospital(t)
	type claims = openidtest.Claims
	var refusals []string
	refused := func(r reply, code string) {
		t.Helper()
		refusals = append(refusals, code)
		if got := decodeReply[Problem](r); got.Code != code || strings.Contains(got.Message, "MARKER") {
			t.Errorf("got %s, want %s", r.Body, code)
		}
	}
	for i, c := range []struct {
		token, info claims
		code        string
	}{
		{claims{"groups": "nurses"}, nil, ""},
		{claims{"groups": nil, "preferred_username": nil}, claims{"groups": []string{"nurses"}, "preferred_username": "ren"}, ""},
		{claims{"auth_time": time.Now().Unix(), "preferred_username": strings.Repeat("長\x00", 50)}, nil, ""},
		{claims{"groups": []string{"MARKER"}, "preferred_username": nil}, claims{"groups": "it", "preferred_username": "MARKER"}, "no-access"},
		{claims{"groups": nil}, nil, "no-access"},
		{claims{"groups": nil}, claims{"groups": "nurses", "sub": "MARKER"}, "provider-token"},
		{claims{"groups": nil, "_claim_names": claims{"groups": "src1"}, "_claim_sources": claims{"src1": claims{"endpoint": h.mock.Addr()}}}, nil, "provider-too-many-groups"},
		{claims{"groups": nil, "hasgroups": true}, nil, "provider-too-many-groups"},
		{claims{"groups": []any{claims{"name": "nurses"}}}, nil, "provider-groups"},
		{claims{"preferred_username": nil}, nil, "provider-no-name"},
		{claims{"nonce": "MARKER"}, nil, "provider-token"},
		{claims{"aud": "MARKER"}, nil, "provider-token"},
		{claims{"azp": "MARKER"}, nil, "provider-token"},
		{claims{"iss": "MARKER"}, nil, "provider-token"},
		{claims{"sub": ""}, nil, "provider-token"},
		{claims{"exp": 1}, nil, "provider-clock"},
		{claims{"auth_time": nil}, nil, "provider-not-asked"},
		{claims{"auth_time": time.Now().Add(-time.Hour).Unix()}, nil, "provider-not-asked"},
	} {
		person := openidtest.Member(fmt.Sprint(i), "aoi", "nurses")
		maps.Copy(person.Token, c.token)
		if person.Info = c.info; c.code == "" {
			h.try(person).want(http.StatusOK)
		} else {
			refused(h.try(person), c.code)
		}
	}
	cookie, answer := h.visit(openidtest.Member("x", "x"))
	refused(h.finish(cookie, openid.Answer{State: answer.State, Error: "MARKER"}), "provider-denied")
	for _, c := range []struct {
		path   string
		status int
		code   string
	}{
		{mockoidc.UserinfoEndpoint, http.StatusUnauthorized, "no-access"},
		{mockoidc.UserinfoEndpoint, http.StatusBadGateway, "provider-unreachable"},
		{mockoidc.TokenEndpoint, http.StatusUnauthorized, "provider-client"},
		{mockoidc.TokenEndpoint, http.StatusBadGateway, "provider-unreachable"},
	} {
		h.statusOf.Store(c.path, c.status)
		refused(h.try(openidtest.Member("x", "x")), c.code)
	}

	h.first.addUser("root", true)
	root := h.first.signIn("root")
	if users := decodeReply[[]store.User](h.first.call("GET /api/users", "", root)); len(users) != 4 {
		t.Errorf("someone who was refused has an account: %v", users)
	}
	for _, record := range []string{h.first.call("GET /api/audit", "", root).want(http.StatusOK).Body.String(), h.second.logged.String()} {
		missing := func(code string) bool { return !strings.Contains(record, "reason="+code) }
		if strings.Count(record, "reason=") != len(refusals) || slices.ContainsFunc(refusals, missing) || strings.Contains(record, "MARKER") || strings.Contains(record, "eyJ") {
			t.Errorf("want the codes %v alone in %s", refusals, record)
		}
	}
}

func TestProviderMayBeDownAtFirst(t *testing.T) {
	h := newHospital(t)
	h.statusOf.Store(mockoidc.DiscoveryEndpoint, http.StatusServiceUnavailable)
	h.first.CheckProvider(t.Context())
	if !strings.Contains(h.first.logged.String(), "provider-unreachable") {
		t.Error("no warning")
	}
	h.first.call("POST /api/sign-in/start", "").wantProblem(http.StatusConflict, "provider-unreachable")
	h.statusOf.Clear()
	h.signIn("1", "aoi", "nurses")
}

func TestProviderAccountIsItsSubjectAndHasNoPassword(t *testing.T) {
	h := newHospital(t)
	local := h.first.addUser("aoi", true)
	user, cookie := h.signIn("1", "Aoi", "nurses")
	renamed, _ := h.signIn("1", "married", "nurses")
	namesake, _ := h.signIn("2", "aoi", "nurses")
	if user.ID == local.ID || user.Admin || !user.FromProvider || user.Name != "aoi (2)" || renamed != user || namesake.Name != "aoi (3)" {
		t.Errorf("%+v, %+v, %+v", user, renamed, namesake)
	}
	elsewhere, err := h.first.Store.SignInIdentity(t.Context(), store.Identity{Issuer: "https://other.example", Subject: "1", Name: "aoi", Grants: store.Grants{Admin: true}})
	if err != nil || elsewhere.User.ID == user.ID {
		t.Errorf("another issuer's subject: %+v, %v", elsewhere.User, err)
	}
	root := h.first.signIn("aoi")
	for _, change := range []string{`{"password":"` + sitePassword + `"}`, `{"admin":true}`} {
		h.first.call(fmt.Sprint("PATCH /api/users/", user.ID), change, root).wantProblem(http.StatusConflict, "from-provider")
	}
	h.first.call("PUT /api/me/password", `{"current":"","password":"`+sitePassword+`"}`, cookie).wantProblem(http.StatusConflict, "from-provider")
	for _, password := range []string{"", sitePassword} {
		h.first.call("POST /api/sign-in", signInBody(user.Name, password)).wantProblem(http.StatusUnprocessableEntity, "wrong-password")
	}
}

func TestProviderGroupsGiveAndTakeButLeaveWhatAPersonGranted(t *testing.T) {
	h := newHospital(t)
	other, err := h.first.Store.CreateProject(t.Context(), store.Local, "other")
	h.must(err)
	_, root := h.signIn("0", "root", "it")
	user, cookie := h.signIn("1", "aoi", "it")
	token := h.token(cookie)
	then := func(want string, groups ...string) {
		t.Helper()
		h.signIn("1", "aoi", groups...)
		h.wantRoles(token, want)
	}
	members := fmt.Sprintf("/api/projects/%d/members", h.study)
	removal := fmt.Sprint("DELETE ", members, "/", user.ID)
	h.wantRoles(token, "study:admin other:admin")
	then("study:manager other:reviewer", "auditors", "leads")
	h.first.call(removal, "", root).wantProblem(http.StatusConflict, "from-provider")
	h.first.call("PUT "+members, `{"name":"aoi","role":"reviewer"}`, root).wantProblem(http.StatusConflict, "from-provider")
	then("study:reviewer", "nurses")
	h.first.call("PUT "+members, `{"name":"aoi","role":"admin"}`, root).want(http.StatusNoContent)
	if got := decodeReply[[]store.Member](h.first.call("GET "+members, "", root)); len(got) != 1 || got[0].GrantedRole != store.Admin || got[0].GroupRole != store.Reviewer {
		t.Errorf("%+v", got)
	}
	then("study:admin", "leads")
	h.first.call(removal, "", root).want(http.StatusNoContent)
	h.wantRoles(token, "study:manager")

	h.must(h.first.Store.SetMember(t.Context(), store.Local, other.ID, "aoi", store.Reviewer))
	then("study:reviewer other:reviewer", "auditors")
	then("other:reviewer")
	then("study:reviewer other:reviewer", "nurses")
	h.must(h.first.Store.RemoveMember(t.Context(), store.Local, other.ID, user.ID))
	h.try(openidtest.Member("1", "aoi")).wantProblem(http.StatusForbidden, "no-access")
	h.wantMe(http.StatusUnauthorized, cookie, token)
	if got := decodeReply[[]store.Member](h.first.call("GET "+members, "", root)); len(got) != 0 {
		t.Errorf("the refusal left %+v", got)
	}
}

func TestProviderTokensLapseWithoutASignIn(t *testing.T) {
	h := newHospital(t)
	_, cookie := h.signIn("1", "aoi", "nurses")
	token := h.token(cookie)
	wait := func(d time.Duration) { h.first.wait(d); h.mock.FastForward(d) }
	wait(store.ProviderTokenLapse - time.Hour)
	h.signIn("1", "aoi", "nurses")
	wait(store.ProviderTokenLapse - time.Hour)
	h.wantMe(http.StatusOK, token)
	younger := h.token(token)
	wait(2 * time.Hour)
	h.wantMe(http.StatusUnauthorized, token, younger)
	_, cookie = h.signIn("1", "aoi", "nurses")
	h.wantMe(http.StatusUnauthorized, token, younger)
	h.wantMe(http.StatusOK, cookie)
}

func TestDisablingEndsEverythingOnEveryServer(t *testing.T) {
	h := newHospital(t)
	_, root := h.signIn("0", "root", "it")
	local := h.first.addUser("ren", false)
	remote, remoteCookie := h.signIn("1", "aoi", "nurses")
	for user, cookie := range map[store.User]string{local: h.second.signIn("ren"), remote: remoteCookie} {
		token, change := h.token(cookie), fmt.Sprint("PATCH /api/users/", user.ID)
		h.wantMe(http.StatusOK, cookie, token)
		h.first.call(change, `{"disabled":true}`, root).want(http.StatusOK)
		h.wantMe(http.StatusUnauthorized, cookie, token)
		if _, err := h.second.Store.AddToken(t.Context(), user.Actor(), "under way", 0); err == nil {
			t.Error("a request admitted before the disabling made a token")
		}
		if user == remote {
			h.try(openidtest.Member("1", "aoi", "it")).wantProblem(http.StatusForbidden, "account-disabled")
		}
		h.second.call(change, `{"disabled":false}`, root).want(http.StatusOK)
		h.wantMe(http.StatusUnauthorized, cookie, token)
	}
	h.signIn("1", "aoi", "nurses")
}

func TestProviderAloneWithPasswordsOff(t *testing.T) {
	h := newHospital(t)
	s := h.first
	link, err := s.Store.SetUpLink(t.Context())
	h.must(err)
	setUp := `{"token":"` + link + `","name":"new","password":"` + sitePassword + `"}`
	h.signIn("1", "aoi", "it")
	h.signIn("1", "aoi", "nurses") // The provider may demote the last administrator, which revives no link.
	s.call("POST /api/set-up", setUp).wantProblem(http.StatusUnprocessableEntity, "bad-link")

	s.addUser("local", true)
	s.Store.PasswordsOff = true
	if link, err := s.Store.SetUpLink(t.Context()); link != "" || err != nil {
		t.Errorf("a set-up link is offered (%v)", err)
	}
	if ways := decodeReply[signInWays](s.call("GET /api/sign-in", "")); ways != (signInWays{false, "https://review.example"}) {
		t.Errorf("%+v", ways)
	}
	admin, root := h.signIn("1", "aoi", "it")
	s.call("POST /api/sign-in", signInBody("local", sitePassword)).wantProblem(http.StatusForbidden, "passwords-off")
	s.call("POST /api/set-up", setUp).wantProblem(http.StatusForbidden, "passwords-off")
	s.call("POST /api/users", signInBody("new", sitePassword), root).wantProblem(http.StatusForbidden, "passwords-off")
	s.call(fmt.Sprint("PATCH /api/users/", admin.ID), `{"disabled":true}`, root).wantProblem(http.StatusConflict, "last-admin")
}

func TestGuessesAreLimitedAcrossServers(t *testing.T) {
	h := newHospital(t)
	var checked, limited atomic.Int64
	var guesses sync.WaitGroup
	for i := range 4 * failuresByName {
		guesses.Go(func() {
			switch []*site{h.first, h.second}[i%2].call("POST /api/sign-in", signInBody("aoi", "wrong")).Code {
			case http.StatusUnprocessableEntity:
				checked.Add(1)
			case http.StatusTooManyRequests:
				limited.Add(1)
			}
		})
	}
	guesses.Wait()
	if checked.Load() != failuresByName || limited.Load() != 3*failuresByName {
		t.Errorf("%d guesses were checked, and %d refused", checked.Load(), limited.Load())
	}
}
