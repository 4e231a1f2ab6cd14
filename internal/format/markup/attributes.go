package markup

import (
	"cmp"
	"net/url"
	"strings"

	"nanashi/internal/format/fhir"
	"nanashi/internal/record"
)

// attributes writes those of an element. s is the running text around it, or nil.
func (b *builder) attributes(n *node, s *story) {
	met := map[string]bool{}
	for _, a := range n.attributes {
		name, value := strings.ToLower(localName(a.name)), b.decode(a.value)
		if met[a.name] {
			continue
		}
		switch met[a.name] = true; {
		case !isName(a.name) || strings.Count(a.name, ":") > 1:
			b.omit("unknown content")
		case a.name == "xmlns" || strings.HasPrefix(a.name, "xmlns:"):
			b.namespace(a, value)
		case isHandler(name) || b.dialect == htmlDialect && strings.HasPrefix(name, "on"), isScriptLink(value):
			b.omit("script")
		case name == "lang" && isLanguage(value):
			b.keep(a, value)
		case b.dialect == htmlDialect:
			b.htmlAttribute(n, a, name, value, s)
		case b.dialect == cdaDialect:
			b.cdaAttribute(n, a, value)
		default:
			b.xmlAttribute(n, a, value)
		}
	}
}

var (
	isHandler = matches(`on(?:(?:dbl)?click|(?:un)?load|error|focus\w*|blur|change|submit|toggle|begin|(?:mouse|key|pointer|touch|drag|animation)[a-z]*)`)
	// isPublicNamespace adds to the names that FHIR knows.
	isPublicNamespace = matches(`|urn:(?:hl7-org|ihe|oasis|schemas-microsoft-com)(?::[a-zA-Z][\w.-]*)+|` +
		`https?://(?:schemas\.(?:microsoft\.com|xmlsoap\.org|openxmlformats\.org)|purl\.org|www\.medxml\.net|www\.cdisc\.org|tempuri\.org)/[\w./-]*`)
	isMetaName = words(`author description keywords generator viewport progid originator created changed changedby robots subject title
		date creator copyright format-detection color-scheme og:title og:description`)
	isViewport = matches(`(?:(?:width|initial-scale|maximum-scale|minimum-scale|user-scalable)=(?:device-width|yes|no|[\d.]{1,4})[,; ]*)+`)
	// holdsEscapes finds values made for a script, in which a name can be spelled past the detector.
	holdsEscapes = pattern(`\\u[\da-fA-F]{4}|(?:%[\da-fA-F]{2}){2}|%40|%20|&#\w+;|<[a-zA-Z/]|^[\w+/=.-]{40,}$`)
	isNumbered   = matches(`(?i).*(?:id|no|number|key)`)
)

// attribute writes an attribute around its value.
func (b *builder) attribute(a attribute, value func()) {
	b.write(cmp.Or(a.space, " "))
	if prefix, declares := strings.CutPrefix(a.name, "xmlns:"); declares {
		b.write("xmlns:", b.prefix(prefix))
	} else {
		b.name(a.name, isHTMLAttribute(strings.ToLower(a.name)))
	}
	if a.equals != "" {
		quote := cmp.Or(a.quote, `"`)
		b.write(a.equals, quote)
		value()
		b.write(quote)
	}
}

// keep writes an attribute whose value is of a known vocabulary.
func (b *builder) keep(a attribute, value string) {
	if strings.Contains(value, "'") && a.quote == "'" {
		a.quote = `"`
	} else if strings.Contains(value, `"`) {
		a.quote = "'"
	}
	if strings.Contains(value, "'") && a.quote == "'" {
		value = strings.ReplaceAll(value, "'", "&#39;")
	}
	b.attribute(a, func() { b.write(value) })
}

// valued writes an attribute whose value is a field.
func (b *builder) valued(a attribute, f record.Field, as form) {
	b.attribute(a, func() {
		if as == asAttribute {
			b.spell(&story{template: f}, a.value, as)
		} else {
			b.whole(f, as)
		}
	})
}

// namespace keeps a public name. A site's own holds its host, and gets a token.
func (b *builder) namespace(a attribute, uri string) {
	if isPublicNamespace(uri) || fhir.IsPublic(uri) {
		b.keep(a, uri)
	} else {
		b.valued(a, typed("xmlns", uri, record.ID, record.KindToken), asHost)
	}
}

func (b *builder) htmlAttribute(n *node, a attribute, name, value string, s *story) {
	switch {
	case isSource(name):
		b.omit("image")
	case value == "":
		b.keep(a, "")
	case n.local == "meta":
		b.meta(n, a, name, value)
	case isLink(name):
		b.link(a, value)
	case name == "style":
		if style := b.declarations(value); !isBlank(style) {
			b.keep(a, style)
		}
	case among("class", "id", "name", "for", "headers")(name):
		b.keep(a, b.aliasAll(value))
	case name == "value" && n.local == "input" && among("hidden", "password")(strings.ToLower(n.get("type"))):
		b.omit("hidden form value")
	case name == "value" && n.local == "input" && s != nil:
		// It is read where it is shown, after its label.
		s.separate(" ")
		b.attribute(a, func() { b.spell(s, a.value, asAttribute) })
		s.separate(" ")
		b.seekAnswer(cmp.Or(n.get("name"), n.get("id")), value)
	case isHTMLAttribute(name) && !holdsText(name):
		if isStyleValue(value, name == "face") || len(value) == 1 && isLetter(value[0]) {
			b.keep(a, value)
		} else {
			b.omit("style")
		}
	case name == "sdval" || name == "sdnum" || name == "num" || name == "fmla" || name == "data-sheets-value":
		b.omit("metadata") // A spreadsheet's copy of the cell, with a date as a count of days.
	default:
		b.described(a, strings.TrimPrefix(name, "data-"), value)
	}
}

func (b *builder) aliasAll(names string) string {
	all := strings.Fields(names)
	for i, name := range all {
		all[i] = b.alias(name)
	}
	return strings.Join(all, " ")
}

// described writes an attribute that is examined under a caption.
func (b *builder) described(a attribute, caption, value string) {
	label := answer(caption, value)
	switch {
	case holdsEscapes().MatchString(value) || isBase64(value):
		b.omit("binary")
	case label != "":
		b.valued(a, typed(caption, "", label, ""), asAttribute)
	case isNumbered(caption) && strings.ContainsAny(value, "0123456789") && len(value) > 3:
		b.valued(a, typed(caption, "", record.ID, ""), asAttribute)
	default:
		s := b.story("Attributes")
		s.separate("\n")
		b.attribute(a, func() { b.spell(s, a.value, asAttribute) })
	}
}

func (b *builder) meta(n *node, a attribute, name, value string) {
	key := strings.ToLower(cmp.Or(n.get("name"), n.get("property"), n.get("itemprop")))
	switch {
	case name == "charset":
		b.keep(a, b.encodingAs(value))
	case name == "content" && n.get("http-equiv") != "":
		b.keep(a, "text/html; charset="+b.encodingAs(declaredIn(value)))
	case name == "http-equiv" && strings.EqualFold(value, "content-type"), name != "content" && isMetaName(strings.ToLower(value)), isViewport(value):
		b.keep(a, value)
	case name != "content":
		b.valued(a, typed("", "", record.FreeText, record.KindKey), asAttribute)
	case among("author", "changedby", "creator")(key[strings.LastIndexAny(key, ".:")+1:]):
		b.valued(a, typed("author", "", record.Name, ""), asAttribute)
	default:
		b.described(a, key, value)
	}
}

// schemeOf returns a link's scheme as a browser reads it, or "".
func schemeOf(link string) string {
	scheme, _, ok := strings.Cut(link, ":")
	if !ok {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if r <= ' ' {
			return -1
		}
		return r
	}, strings.ToLower(scheme))
}

func isScriptLink(link string) bool { return among("javascript", "vbscript")(schemeOf(link)) }

func unescapeLink(part string) string {
	if plain, err := url.PathUnescape(part); err == nil && strings.ToValidUTF8(plain, "") == plain && !strings.Contains(plain, "\x00") {
		return plain
	}
	return part
}

// link writes an attribute that leads somewhere. Any part of a web address may tell who, so it is replaced whole.
func (b *builder) link(a attribute, link string) {
	link = strings.Trim(link, spaces)
	_, rest, _ := strings.Cut(link, ":")
	switch scheme := schemeOf(link); {
	case link == "#":
		b.keep(a, link)
	case strings.HasPrefix(link, "#"):
		b.keep(a, "#"+b.alias(unescapeLink(link[1:])))
	case scheme == "data" || scheme == "cid" || scheme == "blob":
		b.omit("embedded object")
	case scheme == "mailto":
		b.attribute(a, func() { b.write("mailto:"); b.mailto(rest) })
	case among("tel", "fax", "sms", "callto")(scheme):
		b.attribute(a, func() { b.write(scheme, ":"); b.whole(typed("Link", unescapeLink(rest), record.Phone, ""), asLinkPart) })
	default:
		b.valued(a, typed("Link", link, record.URL, ""), asLink)
	}
}

func (b *builder) mailto(link string) {
	addresses := func(list string) {
		for i, address := range strings.Split(unescapeLink(list), ",") {
			if i > 0 {
				b.write(",")
			}
			b.whole(typed("Link", address, record.Email, ""), asLinkPart)
		}
	}
	to, query, _ := strings.Cut(link, "?")
	addresses(to)
	separator := "?"
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		key, value, _ := strings.Cut(parameter, "=")
		switch key, text := strings.ToLower(key), unescapeLink(value); {
		case key == "to" || key == "cc" || key == "bcc":
			b.write(separator, key, "=")
			addresses(value)
		case (key == "subject" || key == "body") && !holdsEscapes().MatchString(text):
			b.write(separator, key, "=")
			b.whole(typed("Link", text, record.FreeText, ""), asLinkPart)
		default:
			b.omit("link target")
			continue
		}
		separator = "&amp;"
	}
}
