package naming

import (
	"strings"
	"testing"
)

func TestSubject(t *testing.T) {
	for path, want := range map[string]string{
		"ward/0048213/summary.txt":               "0048213",
		"0048213/20230612_7700415.txt":           "0048213",
		"export_553120/退院要約_００４８２１３.docx":        "0048213",
		"20230612/P48213-20230612.txt":           "p48213",
		"岩瀬花子_48213/a.txt":                       "48213",
		"patient-1042/note.txt":                  "1042",
		"20230612_48213.csv":                     "48213",
		"visits_48213.csv":                       "",
		"2023/202306/230612/note_2023-06-12.txt": "",
		"batch_000123/note1.txt":                 "",
	} {
		if got := Subject(strings.Split(path, "/"), !strings.HasSuffix(path, ".csv")); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
