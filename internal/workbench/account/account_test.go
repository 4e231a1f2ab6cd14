package account

import (
	"testing"

	"github.com/alexedwards/argon2id"
)

func TestPasswordHashedAtAnotherCostStillMatches(t *testing.T) {
	stored, err := argon2id.CreateHash("old", &argon2id.Params{Memory: 64, Iterations: 1, Parallelism: 2, SaltLength: 17, KeyLength: 32})
	if err != nil {
		t.Fatal(err)
	}
	for password, want := range map[string]bool{"old": true, "new": false} {
		if got, err := PasswordMatches(t.Context(), password, stored); got != want || err != nil {
			t.Errorf("%s: %t, %v", password, got, err)
		}
	}
}
