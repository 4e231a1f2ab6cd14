package termlist

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// These match folded text.
var (
	makerTag = regexp.MustCompile(`「([^」]*)」`)
	aside    = regexp.MustCompile(`「[^」]*」|\([^)]*\)|〈[^〉]*〉|※`)
	dose     = regexp.MustCompile(`(?i)\d ?(?:m?g|mcg|μg|ml|%|単位|units?)(?:[^a-z]|$)`)
	strength = regexp.MustCompile(`([^A-Za-z\d-])[\d.]+.*`)
	form     = regexp.MustCompile(`(?:OD|CR|SR|LA|配合|徐放|腸溶|口腔|舌下|チュアブル|エキス|内服|内用|外用|経口|点滴|静注|筋注|皮下注|点眼|点鼻|吸入|` +
		`錠|カプセル|細粒|顆粒|散|ドライシロップ|シロップ|注|液|眼?軟膏|クリーム|ローション|ゲル|テープ|パップ|パッチ|坐剤|坐薬).*`)
	salt = regexp.MustCompile(`(?:(?:塩|硫|酢|硝|臭化水素|酒石|リン|クエン|コハク|フマル|マレイン|メシル|ベシル|トシル)酸(?:塩|エステル)|ナトリウム|カリウム|カルシウム|Na|水和物)+$`)
)

// withStems adds the names that notes use: アムロジピン for アムロジピンOD錠5mg「サワイ」
// and for アムロジピンベシル酸塩. Many makers are surnames, so none stands alone.
func withStems(drugs collection) ([]lexicon.Entry, error) {
	const shortest = 3
	var stems []string
	makers := map[string]bool{}
	for _, e := range drugs.entries {
		name := text.FoldString(e.Term)
		if e.Label != record.Drug && !dose.MatchString(name) {
			continue
		}
		for _, tag := range makerTag.FindAllStringSubmatch(name, -1) {
			makers[tag[1]] = true
		}
		stem := strength.ReplaceAllString(aside.ReplaceAllString(name, ""), "$1")
		stem = strings.Trim(form.ReplaceAllString(stem, ""), " ・-")
		stems = append(stems, stem, salt.ReplaceAllString(stem, ""))
	}
	for _, stem := range stems {
		if makers[stem] || utf8.RuneCountInString(stem) < shortest {
			continue
		}
		if err := drugs.add(record.Drug, stem); err != nil {
			return nil, err
		}
	}
	return drugs.entries, nil
}
