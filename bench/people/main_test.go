package main

import "testing"

func TestWhoIsWhoHoldsItsFloor(t *testing.T) {
	t.Chdir("../..")
	s, err := score("bench/people/development.jsonl", "bench/accuracy/notes/*-long.jsonl", false)
	if err != nil || s.people.precision() < 0.98 || s.people.recall() < 0.86 || s.roles.precision() < 0.96 {
		t.Errorf("people: %s; roles: %s; %v", s.people, s.roles, err)
	}
}
