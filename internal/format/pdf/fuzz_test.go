package pdf

import (
	"slices"
	"strings"
	"testing"

	"nanashi/internal/format/column"
)

// However characters and rules are strewn over a page, each character is read once and written once.
func FuzzEveryCharacterIsWrittenOnce(f *testing.F) {
	f.Add([]byte("\x00\x05\x05\x00\x01\x00\x00\x00\x01\x00\x00\x00\x00\x05\x08\x01\x07\x09\x02\x30\x02\x00\x00\x00"))
	f.Add([]byte(strings.Repeat("\x01\x00\x00\x00", 14) + "\x00\x00\x03\x00" + strings.Repeat("\x01\x00\x00\x00", 14)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var glyphs []*glyph
		var rules []Rule
		var want []rune
		var at point
		for step := range slices.Chunk(data[:min(len(data)/4, 80)*4], 4) {
			place, size := point{4 * float64(step[1]), 4 * float64(step[2])}, []float64{10, 5, 10, 24}[step[3]%4]
			switch step[0] % 8 {
			case 7:
				rules = append(rules, Rule{X: place.x, Y: place.y, Width: 1, Height: float64(step[3])})
				continue
			case 6:
				rules = append(rules, Rule{X: place.x, Y: place.y, Width: float64(step[3]), Height: 1})
				continue
			case 0:
				at = place
			case 2:
				at.y += size
			default:
				at.x += size
			}
			// All differ, since a character that is printed over itself is read once.
			char := []rune{'一', 'ぁ', 'Ā'}[step[0]/8%3] + rune(len(glyphs))
			glyphs = append(glyphs, &glyph{char: char, at: at, size: size, advance: size, angle: []int{0, 0, 0, 90, 180, 45}[step[3]/4%6], spaced: step[3] > 200})
			want = append(want, char)
		}
		markVertical(glyphs)
		d := document{isHeader: column.IsHeader}
		read := d.finish(&sheet{page: Page{Width: 1024, Height: 1024, Rules: rules}, body: bodyOf(flowsOf(glyphs, rules, box{0, 0, 1024, 1024}))})
		_, runs, err := fit(pageOf(t, read.record), read.record)
		if read.err != nil || err != nil {
			t.Fatal(read.err, err)
		}
		var got []rune
		for _, run := range runs {
			got = append(got, []rune(strings.ReplaceAll(string(run.text), " ", ""))...)
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("wrote %q of %q", string(got), string(want))
		}
	})
}
