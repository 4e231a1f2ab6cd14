package column

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/lang/wordclass"
	"nanashi/internal/text"
)

// grades are surnames too, but a column of them holds a side, a size or a shift.
const grades = "東西南北上中下大小高低左右前後内外男女良可正負陽陰朝昼夕夜日月火水木金土春夏秋冬甲乙丙白黒赤青黄緑強弱軽重新旧"

// areNames reports whether the distinct values are mostly people's names.
func (v values) areNames() bool {
	const mostTried = 200
	distinct := values(slices.Compact(slices.Sorted(slices.Values(v[:min(len(v), mostTried)]))))
	if len(distinct) == 1 && text.IsJapanese([]rune(distinct[0])[0]) && text.Kinds(distinct[0])&text.Ordinary != 0 {
		return false
	}
	isGrade := func(value string) bool { return utf8.RuneCountInString(value) == 1 && strings.Contains(grades, value) }
	// Places share many names with people, but not nearly all.
	return distinct.share(IsPersonName) >= 0.7 && !distinct.half(isGrade) && !distinct.half(isTerm) && !distinct.most(isPrefecture)
}

// isPrefecture takes a name without its 県, which many surnames equal.
func isPrefecture(value string) bool {
	return slices.ContainsFunc([]string{"県", "府", "都"}, func(kind string) bool { return slices.Contains(prefectures, value+kind) }) || value == "北海道"
}

var prefectures = lang.Words("prefectures")

// IsPersonName reports whether folded text is a name by the dictionaries alone: a surname, or a full name.
func IsPersonName(value string) bool {
	const longest = 60
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" ,.・", r) })
	if len(value) > longest || len(parts) == 0 || len(parts) > 4 || strings.ContainsFunc(value, unicode.IsDigit) {
		return false
	}
	if !strings.ContainsFunc(value, text.IsJapanese) {
		return isLatinName(parts)
	}
	is := func(word string, kind text.WordKind) bool { return text.KindsWithReadings(word)&kind != 0 }
	if len(parts) == 2 {
		return is(parts[0], text.Surname) || is(parts[1], text.GivenName)
	}
	for at := range value {
		if at > 0 && is(value[:at], text.Surname) && is(value[at:], text.GivenName) && text.Kinds(value)&text.Ordinary == 0 {
			return true
		}
	}
	// A word in kana or a given name alone is too often something else as well.
	first, _ := utf8.DecodeRuneInString(value)
	return is(value, text.Surname) && text.IsKanji(first) || is(value, text.Surname|text.GivenName) && text.Kinds(value)&text.Ordinary == 0
}

// classesOf returns the classes of words that are used as these are.
func classesOf(words string) func() map[uint32]bool {
	return sync.OnceValue(func() map[uint32]bool {
		classes := map[uint32]bool{}
		for word := range strings.FieldsSeq(words) {
			classes[wordclass.Lookup([]rune(word)).Medium()] = true
		}
		delete(classes, 0)
		return classes
	})
}

var (
	nameClasses = classesOf(`robert susan kevin linda derek priya ahmed carlos maria yuki giovanni tanya agnes herbert latoya
		wilson thompson gonzalez nguyen patel kowalski schmidt mcdonald tanaka rossi cohen petersen whitaker blevins hutchins gallagher
		smith johnson martinez kim chen singh murphy sullivan becker hoffman jenkins sutton mercer romano kaplan okafor dubois larsen`)
	drugClasses = classesOf(`midazolam vancomycin prednisolone`)
)

// areDrugs reports whether many values are used as drugs' names are, and none is a person's. Few drugs have a class or are built-in terms.
func (v values) areDrugs() bool {
	isLikeDrug := func(value string) bool {
		class := wordclass.Lookup([]rune(strings.ToLower(value)))
		return drugClasses()[class.Medium()]
	}
	return v.share(isLikeDrug) >= 0.25 && v.share(IsPersonName) == 0
}

// isLatinName takes words of a name's class, with initials and words that the lists lack beside them.
func isLatinName(parts []string) bool {
	var named int
	for _, part := range parts {
		switch class := wordclass.Lookup([]rune(strings.ToLower(part))); {
		case len(part) > 2 && nameClasses()[class.Medium()]:
			named++
		case len(part) > 2 && class.Everyday():
			named--
		}
	}
	return named > 0
}

// areNoNames reports whether many values are in kanji, and the dictionary finds a name in hardly any.
func (v values) areNoNames() bool {
	const enough = 20
	return len(v) >= enough && v.most(func(value string) bool { return strings.ContainsFunc(value, text.IsKanji) }) && v.share(IsPersonName) < 0.05 &&
		v.half(func(value string) bool { return utf8.RuneCountInString(value) > 5 })
}
