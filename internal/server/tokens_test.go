package server

import (
	"net/http"
	"testing"
	"time"

	"nanashi/internal/store"
)

func TestTokensExpire(t *testing.T) {
	const day = 24 * time.Hour
	s := newSite(t, Options{})
	s.addUser("aoi", false)
	cookie := s.signIn("aoi")
	token := func(body string) string {
		return "Authorization: Bearer " + decodeReply[store.Token](s.call("POST /api/me/tokens", body, cookie).want(http.StatusOK)).Secret
	}
	usual, short := token(`{"name":"etl"}`), token(`{"name":"trial","days":2}`)
	s.call("POST /api/me/tokens", `{"name":"forever","days":367}`, cookie).want(http.StatusUnprocessableEntity)
	s.wait(day)
	s.call("GET /api/me", "", short).want(http.StatusOK)
	s.wait(88 * day)
	s.call("GET /api/me", "", short).want(http.StatusUnauthorized)
	s.call("GET /api/me", "", usual).want(http.StatusOK)
	s.wait(2 * day)
	s.call("GET /api/me", "", usual).want(http.StatusUnauthorized)
}
