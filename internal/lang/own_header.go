package lang

import (
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/text"
)

// ownHeader matches a header that says one of words of the subject and of nobody else.
func ownHeader(words string) *regexp.Regexp {
	const (
		owner = `(?:患者|利用者|入居者|入所者|受診者|被験者|対象者|顧客|お客|会員|本人|patient|pt|customer|client|member|resident|participant|subject|person)` +
			`(?:様|さま|さん)?(?:の|s)?`
		wrapper  = `(?:entry|resource|data|record|row|item|attribute|field)s?`
		modifier = `カナ|かな|フリガナ|ふりがな|ヨミ|よみ|漢字|ローマ字|英字|半角|全角|西暦|和暦|歳|才|区分|コード|必須|任意|` +
			`kana|kanji|romaji|text|value|code|inyears|years|yrs`
	)
	return regexp.MustCompile(`^(?:` + wrapper + `)*(?:pid|` + owner + `){0,2}(?:` + modifier + `)*[ごお]?(?:` + `(?:` + strings.Join(strings.Fields(words), "|") + `)` + `)(?:` + modifier + `)*$`)
}

func headerWords(header string) string { return notHeaderWord.ReplaceAllString(text.Key(header), "") }

var (
	nameHeader = ownHeader(`氏名 姓名 名前 名 姓 苗字 名字 セイ メイ フリガナ ふりがな カナ かな よみがな ヨミガナ ローマ字 furigana shimei
		(?:full|first|last|middle|given|family|sur|fore|f|l)?name(?:full|first|last|middle|given|family)?`)
	ageHeader       = ownHeader(`(?:満|入院時|受診時|初診時|登録時|診断時)?年[齢令] 年代 age(?:at[a-z]+|group)? nenrei`)
	birthDateHeader = ownHeader(`生年月?日? 誕生日 出生日 dob birth(?:date|day|year) (?:date|year)ofbirth yob seinengappi`)
	sexHeader       = ownHeader(`性別? 男女別? (?:administrative|birth|legal)?(?:sex|gender) seibetsu`)

	notHeaderWord = regexp.MustCompile(`[^\pL]`)
)

// An Own is something that a column says of the record's subject, and not of a doctor or a relative.
type Own int

// What a column may say of the subject.
const (
	NotOwn Own = iota
	OwnName
	OwnAge
	OwnSex
	OwnBirthDate
)

// OwnColumn says what the column with a header holds.
func OwnColumn(header string) Own {
	words := headerWords(header)
	return Own(1 + slices.IndexFunc([]*regexp.Regexp{nameHeader, ageHeader, sexHeader, birthDateHeader}, func(h *regexp.Regexp) bool { return h.MatchString(words) }))
}
