package replace

import (
	"strings"

	"nanashi/internal/text"
)

// Type words say what kind of place a facility is, and no more: 病院, not
// 大学病院 or 市民病院, of which a city has one. The first that fits is taken.
var (
	japaneseTypes = strings.Fields(`病院 医院 クリニック 診療所 歯科 薬局 助産院 接骨院 整骨院 訪問看護ステーション
		地域包括支援センター 医療センター 保健センター 保健所 特別養護老人ホーム 介護老人保健施設 老人ホーム グループホーム
		デイサービス 特養 老健 事業所 研究所 市役所 区役所 役場 警察署 消防署 大学 高等学校 高校 中学校 小学校 学校
		幼稚園 保育園 保育所 こども園 銀行 信用金庫 ホテル 工場 センター 株式会社 有限会社 合同会社 商事 商会 商店 店`)
	englishTypes = strings.Split("Hospital,Medical Center,Medical Centre,Health Center,Clinic,Pharmacy,Nursing Home,"+
		"Care Home,Assisted Living,Hospice,Infirmary,Urgent Care,Surgery,Practice,Laboratory,High School,School,"+
		"University,College,Institute,Bank,Hotel,Church,Center,Centre,Corporation,Company,Inc,LLC,Ltd", ",")
	companyMarks = strings.NewReplacer("(株)", "株式会社", "(有)", "有限会社")
)

// typeWord returns what follows a facility's letter: "病院", " Hospital" or nothing.
func typeWord(name string) string {
	key := companyMarks.Replace(text.Key(name))
	// At the end a word names the facility itself, elsewhere often its owner.
	for _, fits := range []func(string, string) bool{strings.HasSuffix, strings.HasPrefix, containsLongWord} {
		for _, word := range japaneseTypes {
			if key != word && fits(key, word) {
				return word
			}
		}
	}
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !text.IsLatin(r) }), " ") + " "
	for _, word := range englishTypes {
		if spaced := " " + strings.ToLower(word) + " "; words != spaced && strings.Contains(words, spaced) {
			return " " + word
		}
	}
	return ""
}

// containsLongWord passes over one character, which may be part of any name.
func containsLongWord(key, word string) bool {
	return len(word) > len("店") && strings.Contains(key, word)
}
