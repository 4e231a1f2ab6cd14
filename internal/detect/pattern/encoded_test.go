package pattern

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestBase64IsMaskedWhole(t *testing.T) {
	for _, note := range []string{"山田太郎さんは川崎市在住。長女の花子さんが来院した。", "Nora Whitfield lives in Shreveport with her daughter Hope and her son."} {
		encoded := base64.StdEncoding.EncodeToString([]byte(note))
		for _, value := range []string{encoded, encoded[:76] + "\n" + encoded[76:]} {
			if spans := Find([]rune("data, " + value + "\n")); len(spans) != 1 || spans[0].Start != 6 || spans[0].End != 6+len(value) || spans[0].Score < masked {
				t.Errorf("%q: %+v", value, spans)
			}
		}
	}
	for _, plain := range []string{strings.Repeat("ACGT", 30), "acetaminophen/Caffeine/Dihydrocodeine/chlorpheniramine/methylephedrine20"} {
		if spans := Find([]rune(plain)); len(spans) > 0 && spans[0].Score >= masked {
			t.Errorf("%q: %+v", plain, spans)
		}
	}
}
