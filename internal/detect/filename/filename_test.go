package filename

import "testing"

func TestOnlyAKindOfFileIsTakenOffAName(t *testing.T) {
	for name, want := range map[string]string{"ohno_memo": "ohno", "Ohno Note": "Ohno", "jimmy_page": "jimmy_page", "taro_date": "taro_date"} {
		if got := name[:WithoutKind([]rune(name))]; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
