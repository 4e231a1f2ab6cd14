package jsonl

import "bytes"

// Literals returns, for each field of a record, the true, false and null that
// follow it in the frame. They are content, though no field holds them.
func Literals(frame []byte) []string {
	shape, _, _ := bytes.Cut(frame, []byte{endOfShape})
	var literals []string
	var letters []byte
	started := false
	for _, b := range shape {
		switch {
		case b == stringMark || b == numberMark || b == numbersMark || b == keyMark || b == repeatedKeyMark:
			if started {
				literals, letters = append(literals, string(letters)), letters[:0]
			}
			started = true
		case b >= 'a' && b <= 'z':
			letters = append(letters, b)
		}
	}
	return append(literals, string(letters))
}
