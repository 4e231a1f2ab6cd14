package pattern

import (
	"net/netip"
	"strings"

	"nanashi/internal/text"
)

func isHostRune(r rune) bool { return isAlnum(r) || r == '-' || r == '.' || r == '_' }
func isMailboxRune(r rune) bool {
	return isHostRune(r) || r == '+' || r == '%' || r == '\'' || r < 0x250 && text.IsLatin(r)
}
func isURLRune(r rune) bool { return r > ' ' && r < 0x7F && !strings.ContainsRune("<>\"`|\\^{}", r) }

// trimEnd drops the punctuation that ends a sentence rather than an address.
func (s *scan) trimEnd(start, end int) int {
	open := s.count(start, end, func(r rune) bool { return r == '(' }) - s.count(start, end, func(r rune) bool { return r == ')' })
	for ; end > start && (s.is(end-1, ".,;:!?'([]*") || s.at(end-1) == ')' && open < 0); end-- {
		if s.at(end-1) == ')' {
			open++
		}
	}
	return end
}

// email reads the address around the @ at i.
func (s *scan) email(i int) {
	const longestMailbox = 128
	start := s.over(s.skipBack(i, longestMailbox, isMailboxRune), ".'-")
	end := s.trimEnd(i, s.skip(i+1, isHostRune))
	host := s.slice(i+1, end)
	dot := strings.LastIndexByte(host, '.')
	switch {
	case start >= i || !strings.ContainsFunc(host, isLetter):
	case dot > 0 && len(host)-dot > 2 && isLetter(rune(host[dot+1])):
		s.add(emailRule, start, end, captioned)
	case mailHosts.end(s, i+1) == end || mailCaptions.precedes(s, start):
		s.add(emailRule, start, end, likely)
	}
}

var (
	mailHosts    = list("mail-hosts")
	mailCaptions = list("mail-captions")
	spokenHost   = anchored(`(at[ \])}>_]{1,2}[a-z0-9-]+(?:(?: dot | ?[\[(]dot[\])] ?|\.)[a-z0-9-]+)*(?: dot | ?[\[(]dot[\])] ?|\.)(?:com|org|net|edu|gov|jp|uk|au|ca|io))\b`)
	mailboxLinks = list("mailbox-links")
)

var (
	disguises     = list("disguises")
	disguisedHost = anchored(`([ )\]】」]{0,2}[a-z\d-]+(?:(?:\.| ?\(?(?:ドット|どっと)\)? ?)[a-z\d-]+)*(?:\.| ?\(?(?:ドット|どっと)\)? ?)(?:com|org|net|edu|gov|jp|uk|au|ca|io|info|biz))\b`)
)

// disguisedEmail reads the address whose @ is written as the sign or word at i.
func (s *scan) disguisedEmail(i int) {
	mailboxEnd := s.backOver(i, " ([【「")
	if !isAlnum(s.at(mailboxEnd - 1)) {
		return
	}
	sign := disguises.end(s, i)
	if sign == i {
		return
	}
	if end := s.match(disguisedHost, sign); end > sign {
		s.add(emailRule, s.skipBack(mailboxEnd, window, isMailboxRune), end, certain)
	}
}

// spokenEmail reads "gail dot f at example dot com" and "gail[at]example.com".
func (s *scan) spokenEmail(i int) {
	if s.slice(i, i+2) != "at" || isLetter(s.at(i+2)) {
		return
	}
	bracket := s.is(i-1, "[({<") || s.at(i-1) == '_' && s.at(i+2) == '_'
	// Capitals set the word apart as brackets do.
	bracket = bracket || s.at(i+1) == 'T' && s.at(i-1) == ' ' && isLower(s.at(i+3))
	if !bracket && !strings.Contains(s.slice(i, i+window), " dot ") {
		return
	}
	end := s.match(spokenHost, i)
	if end == i || !bracket && !strings.Contains(s.slice(i, end), " dot ") {
		return
	}
	start := s.skipBack(s.backOver(i, " [({<"), window, isMailboxRune)
	for n := 0; n < 4 && mailboxLinks.start(s, start) < start; n++ {
		start = s.skipBack(mailboxLinks.start(s, start), window, isMailboxRune)
	}
	s.add(emailRule, start, end, likely)
}

var (
	schemes    = list("schemes")
	topDomains = list("top-domains")
	pathDomain = list("path-domain")
)

// url reads a web address, with or without its scheme.
func (s *scan) url(start int) {
	if start < s.urlEnd {
		return
	}
	scheme := schemes.end(s, start)
	if name := s.skip(start, isAlnum); s.at(name) == ':' && s.slice(name, name+3) == "://" {
		scheme = name + 3
	}
	if scheme > start {
		end := s.skip(scheme, isURLRune)
		// A path may go on in Japanese, up to the particle that ends it.
		for s.is(end-1, "/=") && (text.IsKanji(s.at(end)) || text.IsKatakana(s.at(end))) {
			end = s.skip(end, func(r rune) bool { return isURLRune(r) || text.IsKanji(r) || text.IsKatakana(r) })
		}
		if s.urlEnd = s.trimEnd(start, end); s.urlEnd > scheme {
			s.add(urlRule, start, s.urlEnd, captioned)
		}
		return
	}
	if isHostRune(s.at(start-1)) && isAlnum(s.at(start-2)) || s.at(start-1) == '@' {
		return
	}
	end := start
	for isHostRune(s.at(end)) && end-start < 4*window {
		end++
	}
	for s.at(end-1) == '.' {
		end--
	}
	if s.at(end) != '@' && s.isNamedHost(start, end) {
		s.urlEnd = s.overPath(start, end)
		s.add(urlRule, start, s.urlEnd, likely)
		return
	}
	top := s.skipBack(end, 12, isLetter)
	if s.at(top-1) != '.' || top <= start || s.at(end) == '@' {
		return
	}
	// "stable.Info" lacks a space, and is no host.
	sentence := isUpper(s.at(top)) && isLower(s.at(top-2))
	if topDomains.end(s, top) == end && (top-start > 2 || s.at(end) == '/' && end-top > 2) && !sentence || pathDomain.end(s, top) == end && s.at(end) == '/' && isAlnum(s.at(end+1)) {
		s.urlEnd = s.overPath(start, end)
		s.add(urlRule, start, s.urlEnd, certain)
	}
}

// overPath steps over the port and path of a host that ends at end.
func (s *scan) overPath(start, end int) int {
	if s.is(end, "/?") || s.continued(end, ":") {
		return s.trimEnd(start, s.skip(end, isURLRune))
	}
	return end
}

var atPhrases = list("at-phrases")

// handle reads the social-media name that begins with the @ at i.
func (s *scan) handle(i int) {
	end := s.trimEnd(i, s.skip(i+1, isHostRune))
	if isAlnum(s.at(i-1)) || end-i < 3 || atPhrases.end(s, i+1) == end || s.count(i, end, isLetter) == 0 {
		return
	}
	if _, number := s.number(i + 1); number > i+1 && (s.count(i, end, isLetter) < 4 || s.unitAfter(number)) {
		return
	}
	s.add(handleRule, i, end, likely)
}

var dottedQuad = anchored(`\d+\.\d+\.\d+\.\d+`)

func (s *scan) ipv4(start int) {
	if start < s.urlEnd || s.continues(start, ".") || s.at(s.skip(start, text.IsDigit)) != '.' {
		return
	}
	end := s.match(dottedQuad, start)
	if end == start {
		return
	}
	// Four numbers of one digit are a version, or a public name server.
	if _, err := netip.ParseAddr(s.slice(start, end)); err != nil || end-start == len("1.0.2.3") || s.continued(end, ".") || s.unitAfter(end) || versions.precedes(s, start) || codeCaptions.precedes(s, start) {
		return
	}
	s.urlEnd = s.overPath(start, end)
	s.add(ipRule, start, s.urlEnd, certain)
}

func isHexOrColon(r rune) bool {
	return text.IsDigit(r) || r == ':' || between(int(toLower(r)), 'a', 'f')
}

// ipv6 reads the IPv6 or hardware address whose first colon is at i.
func (s *scan) ipv6(i int) {
	start := s.skipBack(i, 4, func(r rune) bool { return r != ':' && isHexOrColon(r) })
	if start == i || isAlnum(s.at(start-1)) || s.at(start-1) == ':' && isHexOrColon(s.at(start-2)) {
		return
	}
	end := i
	for isHexOrColon(s.at(end)) && end-start < window {
		end++
	}
	end = s.trimEnd(start, end)
	if end-start < 7 || isAlnum(s.at(end)) {
		return
	}
	if s.match(hardwareAddress, start) == end {
		s.add(codeRule, start, end, certain)
	} else if _, err := netip.ParseAddr(s.slice(start, end)); err == nil && s.count(start, end, text.IsDigit) > 1 {
		s.add(ipRule, start, end, certain)
	}
}

var hardwareAddress = anchored(`[0-9a-f]{2}(?::[0-9a-f]{2}){5}`)
