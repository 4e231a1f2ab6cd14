package surrogate

import (
	"slices"
	"strings"
)

var (
	womansEnding = pattern(`[子美江枝代恵香奈菜花華乃穂織絵音葉紗沙里莉梨衣愛]$`)
	mansEnding   = pattern(`[夫男雄郎朗彦介輔助太平也哉樹之司志史一二三治次吉蔵造作人斗弘博宏浩明昭行則信隆義正雅俊英康孝大吾悟衛門]$`)
	womansSound  = pattern(`(?:[^i]ko|[^h]iko|mi|[^k]e|ka|na|yo|ri|ho)$`)
	mansSound    = pattern(`(?:[aiu]o|ro|ta|hiko|suke|hei|[aiu]ya|zi|iti|si|to|zo|go|yuki|nobu|hisa|masa)$`)

	womanBefore = pattern(`(?i)(?:[長次二三]女|妻|嫁|母親?|娘|姉|妹|姪|\b(?:mrs|ms|miss|wife|mother|mom|daughter|sister|aunt|niece))(?:さん|様)?[の・:(,. ]*$`)
	manBefore   = pattern(`(?i)(?:[長次二三]男|夫|主人|婿|父親?|息子|兄|弟|甥|\b(?:mr|husband|father|dad|son|brother|uncle|nephew))(?:さん|様)?[の・:(,. ]*$`)
)

func sexByEnding(spelling string) kind {
	return sexBy(spelling, womansEnding().MatchString, mansEnding().MatchString)
}

// sexBefore reads a word of kinship or a title before a name.
func sexBefore(before string) kind {
	return sexBy(before, womanBefore().MatchString, manBefore().MatchString)
}

func sexBy(s string, isWoman, isMan func(string) bool) kind {
	switch {
	case isMan(s):
		return men
	case isWoman(s):
		return women
	}
	return either
}

// apparentSex returns the pool of given names that reads as the part does.
func (p *part) apparentSex() kind {
	if p.sex == women || p.sex == men {
		return p.sex
	}
	lists := common().japanese
	if p.foreign {
		lists = common().foreign
	}
	kinds := slices.DeleteFunc(slices.Clone(lists[p.listKey()]), func(k kind) bool { return k == surnames })
	switch {
	case len(slices.Compact(kinds)) == 1:
		return kinds[0]
	case len(kinds) > 0:
		return either
	case p.foreign && (strings.HasSuffix(p.sound(), "a") || strings.HasSuffix(p.sound(), "ine")):
		return women
	case p.foreign:
		return either
	case p.script == kanji:
		return sexByEnding(p.text)
	}
	return sexBy(p.sound(), womansSound().MatchString, mansSound().MatchString)
}
