package names

import (
	"slices"
	"strings"
)

var (
	womansEnding = Pattern(`[子美江枝代恵香奈菜花華乃穂織絵音葉紗沙里莉梨衣愛]$`)
	mansEnding   = Pattern(`[夫男雄郎朗彦介輔助太平也哉樹之司志史一二三治次吉蔵造作人斗弘博宏浩明昭行則信隆義正雅俊英康孝大吾悟衛門]$`)
	womansSound  = Pattern(`(?:[^i]ko|[^h]iko|mi|[^k]e|ka|na|yo|ri|ho)$`)
	mansSound    = Pattern(`(?:[aiu]o|ro|ta|hiko|suke|hei|[aiu]ya|zi|iti|si|to|zo|go|yuki|nobu|hisa|masa)$`)

	womanBefore = Pattern(`(?i)(?:[長次二三]女|妻|嫁|母親?|娘|姉|妹|姪|\b(?:mrs|ms|miss|wife|mother|mom|daughter|sister|aunt|niece))(?:さん|様)?[の・:(,. ]*$`)
	manBefore   = Pattern(`(?i)(?:[長次二三]男|夫|主人|婿|父親?|息子|兄|弟|甥|\b(?:mr|husband|father|dad|son|brother|uncle|nephew))(?:さん|様)?[の・:(,. ]*$`)
)

func SexByEnding(spelling string) Kind {
	return sexBy(spelling, womansEnding().MatchString, mansEnding().MatchString)
}

// SexBefore reads a word of kinship or a title before a name.
func SexBefore(before string) Kind {
	return sexBy(before, womanBefore().MatchString, manBefore().MatchString)
}

func sexBy(s string, isWoman, isMan func(string) bool) Kind {
	switch {
	case isMan(s):
		return Men
	case isWoman(s):
		return Women
	}
	return Either
}

// ListedSex returns Women or Men for a given name that the lists have for one sex alone.
func (p *Part) ListedSex() Kind {
	kinds := slices.DeleteFunc(slices.Concat(Common().Japanese[p.ListKey()], Common().Foreign[p.ListKey()]), func(k Kind) bool { return k == Surnames })
	if len(slices.Compact(kinds)) == 1 {
		return kinds[0]
	}
	return Either
}

// ApparentSex returns the pool of given names that reads as the part does.
func (p *Part) ApparentSex() Kind {
	if p.Sex == Women || p.Sex == Men {
		return p.Sex
	}
	lists := Common().Japanese
	if p.Foreign {
		lists = Common().Foreign
	}
	kinds := slices.DeleteFunc(slices.Clone(lists[p.ListKey()]), func(k Kind) bool { return k == Surnames })
	switch {
	case len(slices.Compact(kinds)) == 1:
		return kinds[0]
	case len(kinds) > 0:
		return Either
	case p.Foreign && (strings.HasSuffix(p.Sound(), "a") || strings.HasSuffix(p.Sound(), "ine")):
		return Women
	case p.Foreign:
		return Either
	case p.Script == Kanji:
		return SexByEnding(p.Text)
	}
	return sexBy(p.Sound(), womansSound().MatchString, mansSound().MatchString)
}
