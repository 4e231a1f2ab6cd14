package pattern

import "nanashi/internal/text"

var (
	services = newWords(`instagram insta ig twitter x tiktok facebook fb snapchat snap discord zoom skype telegram signal wechat kakao line youtube twitch
		reddit threads bluesky linkedin github slack teams venmo cashapp paypal steam psn xbox
		インスタ インスタグラム ツイッター ティックトック フェイスブック ディスコード ディスコ ズーム スカイプ ライン テレグラム カカオ`)
	// wordlikeServices are also a drip line, an immunoglobulin or a multiplication.
	wordlikeServices = newWords(`x ig line ライン signal snap threads teams slack steam zoom ズーム fb`)
	// accountWords name an account without its service.
	accountWords = newWords(`gamertag gamer_tag screen_name lineid ハンドルネーム 垢名 裏垢 本垢 サブ垢`)
	accountKinds = newWords(`id handle name username user account tag アカウント アカウント名 アカ 垢 名 ユーザー名`)
	accountLinks = newWords(`is as at under は なら も で が`)
)

// account reads the user name, written without an @, after the service that begins at i.
func (s *scan) account(i int) {
	if text.IsHiragana(s.at(i)) || text.IsKatakana(s.at(i)) && text.IsKatakana(s.at(i-1)) {
		return
	}
	caption := accountWords.end(s, i)
	named := caption > i
	if !named {
		if caption = services.end(s, i); caption == i {
			return
		}
	}
	wordlike := wordlikeServices.end(s, i) == caption
	if kind := s.over(caption, " の_("); accountKinds.end(s, kind) > kind {
		caption, named = accountKinds.end(s, kind), true
	}
	link := s.over(caption, " )")
	start := s.over(accountLinks.end(s, link), " :=、→「『\"'(")
	end := start
	for (isHostRune(s.at(end)) || s.continued(end, "#")) && end-start < window {
		end++
	}
	end = s.trimEnd(start, end)
	letters, digits := s.count(start, end, isLetter), s.count(start, end, text.IsDigit)
	if end-start < 4 || letters < 2 || s.is(end, "@/") || start == caption && isLetter(s.at(i)) || s.endsInUnit(start, end) || clinicalPrefixes.end(s, start) > start {
		return
	}
	joined := s.count(start, end, func(r rune) bool { return r == '_' || r == '#' }) > 0
	shaped := joined || letters > 2 && isLetter(s.at(start)) && (digits > 0 || s.count(start, end, isSlashOrDot) > 0)
	declared := s.is(link, ":=はな") || s.is(start-1, "「『\"")
	closed := !isLetter(s.at(s.over(end, " ")))
	if joined || (named || !wordlike) && (shaped || declared && (named || closed) || named && closed && start > link) {
		s.add(handleRule, start, end, certain)
	}
}

var (
	// hostCaptions go before a machine's name: server emr-db01.
	hostCaptions = newWords(`host hostname server ssh rdp vpn laptop workstation サーバ サーバー ホスト ホスト名 端末 端末名 pc名`)
	siteCaptions = newWords(`url website web_site homepage blog domain サイト ホームページ ブログ リンク ドメイン`)
)

// isNamedHost reports whether a caption makes a name of any ending a host's.
func (s *scan) isNamedHost(start, end int) bool {
	if end-start < 5 || !isLetter(s.at(start)) {
		return false
	}
	top := s.skipBack(end, 12, isLower)
	dotted := s.at(top-1) == '.' && top > start+3 && end-top > 1
	numbered := text.IsDigit(s.at(end-1)) && s.count(start, end, isLetter) > 1
	return (dotted || numbered) && hostCaptions.precedes(s, start) || dotted && siteCaptions.precedes(s, start)
}

// share reads the network path that begins at i: \\files01\ward\list.xlsx.
func (s *scan) share(i int) {
	if i < s.urlEnd || s.at(i+1) != '\\' || !isAlnum(s.at(i+2)) || !isAlnum(s.at(i+3)) {
		return
	}
	s.urlEnd = s.trimEnd(i, s.skip(i, func(r rune) bool {
		return isHostRune(r) || r == '\\' || r == '$' || text.IsKanji(r) || text.IsKatakana(r)
	}))
	s.add(urlRule, i, s.urlEnd, certain)
}
