package openid

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"nanashi/internal/store"
)

func TestGroupsGiveTheirHighestRole(t *testing.T) {
	roles, err := ParseRoles([]byte("\uFEFF" + `administrators = ['0A1B2C3D-0000-4000-8000-00000000000F']
		[every-project]
		reviewer = ['/staff']
		[projects.'治験 A']
		reviewer = ['/staff', 'HOSPITAL\trial']
		manager = ['CN=leads,OU=trial']`))
	if err != nil {
		t.Fatal(err)
	}
	for groups, want := range map[string]store.Grants{
		"0a1b2c3d-0000-4000-8000-00000000000f": {Admin: true, Projects: map[string]store.Role{}},
		"/staff CN=leads,OU=trial":             {EveryProject: store.Reviewer, Projects: map[string]store.Role{"治験 A": store.Manager}},
		`HOSPITAL\trial`:                       {Projects: map[string]store.Role{"治験 A": store.Reviewer}},
		"staff /Staff /staff/former":           {Projects: map[string]store.Role{}},
	} {
		if got := roles.grantsOf(strings.Fields(groups)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", groups, got, want)
		}
	}
}

func TestMistakesInRolesAreNamed(t *testing.T) {
	for source, want := range map[string]string{
		"":                                  "at least one group",
		"administrators = ['']":             "no empty one",
		"administrators = 'a'":              "as a list",
		"[projects.a]\nreviewers = ['a']":   "line 2: the keys are",
		"[every-project]\nreviewer = ['a',": "line 2",
	} {
		if _, err := ParseRoles([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestIssuerNeedsHTTPSButOnLoopback(t *testing.T) {
	for issuer, accepted := range map[string]bool{
		"https://id.example/realms/a": true, "http://localhost:8080/a": true, "http://[::1]:8080": true,
		"http://id.example": false, "http://localhost.example": false, "id.example": false, "https://a:b@id.example": false, "https://id.example?a": false,
	} {
		if _, err := New(Config{Issuer: issuer}); (err == nil) != accepted {
			t.Errorf("%s: %v", issuer, err)
		}
	}
}

func TestDiscoveryNamesWhatIsWrong(t *testing.T) {
	var issuer, page string
	discovery := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"issuer":%q,"authorization_endpoint":%q}`, issuer, page)
	})
	plain, untrusted := httptest.NewServer(discovery), httptest.NewTLSServer(discovery)
	defer plain.Close()
	defer untrusted.Close()
	for _, c := range []struct {
		given, issuer, page string
		want                error
	}{
		{plain.URL, plain.URL, plain.URL, nil},
		{plain.URL + "/", plain.URL, plain.URL, errIssuer},
		{plain.URL, plain.URL, "http://id.example/sign-in", errInsecure},
		{untrusted.URL, untrusted.URL, untrusted.URL, errCertificate},
	} {
		issuer, page = c.issuer, c.page
		provider, err := New(Config{Issuer: c.given})
		if err != nil {
			t.Fatal(err)
		}
		if err := provider.Check(t.Context()); !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
