package charset

import (
	"bytes"
	"io"
	"os/exec"
	"strings"
	"testing"
)

func TestSupplementaryKanjiAreWrittenAsIconvReadsThem(t *testing.T) {
	// 瘙 and 囊 are in JIS X 0212 alone, and 鍈 is in Windows' rows too.
	const text = "瘙痒 a 胆囊炎、鍈\n"
	for name, iconvName := range map[string]string{ISO2022JP: "ISO-2022-JP-2", EUCJP: "EUC-JP"} {
		var out bytes.Buffer
		w, _ := NewWriter(&out, name, false)
		if _, err := io.WriteString(w, strings.Repeat(text, 9000)); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		iconv := exec.CommandContext(t.Context(), "iconv", "-f", iconvName, "-t", "UTF-8") //nolint:gosec // Fixed arguments.
		iconv.Stdin = &out
		if got, err := iconv.Output(); err != nil || string(got) != strings.Repeat(text, 9000) {
			t.Errorf("%s: %.40q, %v", name, got, err)
		}
	}
}

func TestJISX0213IsNamed(t *testing.T) {
	for _, name := range []string{UTF8, ISO2022JP} {
		r, _ := NewReader(strings.NewReader("a\x1b$(Q/~\x1b(B"), name)
		if _, err := io.ReadAll(r); err == nil || !strings.Contains(err.Error(), "JIS X 0213") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
