package xlsx

import (
	"strings"
	"testing"
)

func TestBuiltinJapaneseDates(t *testing.T) {
	for _, id := range []int{27, 31, 55, 57, 58} {
		field, _, err := epoch{}.readNumber("45366", builtinFormat(id))
		if err != nil || field.Text != "2024-03-15" {
			t.Errorf("format %d: got %q, %v", id, field.Text, err)
		}
	}
}

func FuzzNumberFormat(f *testing.F) {
	f.Add(`[$-411]ggge"年"m"月";[Red]0.0\真_)`)
	f.Add(`"〒"000\-0000`)
	f.Fuzz(func(t *testing.T, code string) {
		format := parseFormat(code)
		if strings.ContainsAny(format.code, "\n真") || strings.HasPrefix(format.code, builtinPrefix) {
			t.Errorf("%q kept text: %q", code, format.code)
		}
		if _, _, err := (epoch{}).readNumber("45366", format); err != nil {
			t.Error(err)
		}
	})
}
