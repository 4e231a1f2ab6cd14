package markup

import (
	"regexp"
	"strings"
	"sync"
)

// words and pattern do their work on first use, so that a run without markup does none.
func words(list string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func matches(expression string) func(string) bool {
	whole := pattern(`^(?:` + expression + `)$`)
	return func(s string) bool { return whole().MatchString(s) }
}

const (
	blockNames = `address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption
		figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav noscript ol optgroup option p pre
		section summary table tbody td template textarea tfoot th thead title tr ul `
	inlineNames = `a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr o:p q rb rp rt rtc ruby s samp
		small span strike strong sub sup time tt u var wbr `
	otherNames = `area button col colgroup datalist img input label map meta meter output picture progress sdfield select style `

	attributeNames = `abbr align alink alt aria-label aria-hidden async autocomplete bgcolor border bordercolor cellpadding cellspacing
		char charset checked class clear color cols colspan content datetime dir disabled face for frame headers height hidden href
		hspace http-equiv id label lang leftmargin link marginheight marginwidth max maxlength media method min multiple name noshade
		nowrap open placeholder property readonly rel required reversed role rows rowspan rules scope selected size span start style
		summary tabindex target text title topmargin type valign value vlink vspace width xml:lang xmlns `

	// styleWords make up the properties, values and class names that say nothing of anybody.
	styleWords = `absolute active adjust after alert align all alpha alt alternative and antialiased attr auto avoid back background bar
		baseline before between bidi black blank block blue body bold bolder border both bottom box break btn button calc caption
		capitalize card cell center char checkbox child circle cite clear clip col collapse color column columns container content
		contents cover cursor danger dark dashed data date decimal decoration default direction disc display dotted double email
		emphasis end even family field first fit fixed flex float flow focus font footer form full gap get gmail gray green grey grid
		groove group head header heading height hidden hide hover hsl hsla hyphens ideograph image important indent info inherit
		initial inline inner input inset inter italic italics item items justify keep label landscape large larger last layout left
		letter light lighter line link list lower lowercase lr ltr main margin maroon max media medium menu middle min mode moz ms mso
		name nav navy no nofollow none noopener noreferrer normal not note nowrap nth number numeric oblique odd of off on only
		opacity orange order orphans outer outline outset overflow padding page paragraph password plain pointer portrait position post
		pre prefix presentation primary print purple quote radio radius red relative repeat reset rgb rgba ridge right rl roman root row
		rtl ruby rule screen scroll section select self separate shadow side sig signature silver size sizing small smaller solid space
		spacing spacerun square start static stretch strict style sub submit subtitle super tab table tb teal tel text through title top
		transform transparent true false type underline unicode upper uppercase value variant vertical visibility visible visited warning
		webkit weight western cjk ctl white widows width window windowtext word wrap wrapper writing x xx yellow yes z index shrink grow basis `

	// fontWords make up the names of common fonts.
	fontWords = `apple arial blinkmacsystemfont calibri cambria cjk consolas courier cursive dejavu gothic helvetica hiragino ipagothic
		ipamincho jp kaku liberation light meiryo menlo mincho mono monospace ms neue new noto pgothic pmincho pro pron roboto roman
		sans segoe serif system tahoma times ui verdana yu aptos century georgia ｍｓ ゴシック 明朝 ｐゴシック ｐ明朝 メイリオ 游ゴシック 游明朝 ヒラギノ角ゴ `
)

var (
	isBlock         = words(blockNames + "paragraph list item footnote para")
	isHTMLName      = words(blockNames + inlineNames + otherNames)
	isHTMLAttribute = words(attributeNames)
	isVoid          = words("area base basefont br col embed frame hr img input link meta param source track wbr")
	isRawText       = words("script style title textarea iframe")
	isStyleWord     = words(styleWords)
	isFontWord      = words(fontWords)

	// holdsText names the known attributes whose values people wrote.
	holdsText = words("abbr alt aria-label content datetime label placeholder summary title value min max")
	isLink    = words("href cite action longdesc")
	// isSource names the attributes from which a browser would fetch something.
	isSource = words("src srcset background poster lowsrc dynsrc formaction ping manifest srcdoc usemap profile")

	isLanguage = matches(`(?i)[a-z]{2}(?:[-_][a-z]{2})?|x-none`)
	// isMeasure is too short for a date or a phone number.
	isMeasure = matches(`(?i)[-+]?(?:\d{1,4}(?:\.\d{1,4})?|\.\d{1,4})(?:px|pt|pc|r?em|ex|ch|cm|mm|in|vw|vh|fr|gd|%|\*)?|#(?:[\da-f]{3}|[\da-f]{6})`)
	// isPrefix accepts the namespace prefixes that are too short or too well known to be a name.
	isPrefix  = matches(`[a-zA-Z]{1,2}\d{0,2}|xml|xmlns|xs[id]|xlink|x?html|sdtc|voc|cda|mif|soap(?:env)?|env|rdf|atom|claim|mml(?:[A-Z][a-z]{1,2})?`)
	isDoctype = matches(`(?i)doctype\s+html(?:\s+public\s+"-//(?:W3C|IETF)//DTD X?HTML[ \d.]{0,6}(?:Transitional|Strict|Frameset|Final)? ?//EN"` +
		`(?:\s+"https?://www\.w3\.org/TR/(?:html4|xhtml11?|REC-html40)/(?:DTD/)?(?:loose|strict|frameset|xhtml11?(?:-strict|-transitional|-frameset)?)\.dtd")?)?\s*`)
	holdsTags = pattern(`<[a-zA-Z/!]`)
)

// unreadable returns the word that lists an element of HTML that is left out with its content.
func unreadable(name string) string {
	switch name {
	case "script":
		return "script"
	case "svg", "canvas":
		return "image"
	case "math":
		return "equation"
	case "object", "embed", "applet", "param", "iframe", "frame", "frameset", "audio", "video", "source", "track":
		return "embedded object"
	case "link", "base":
		return "linked file"
	case "xml":
		return "custom XML"
	}
	if strings.HasPrefix(name, "v:") {
		return "drawing"
	}
	return ""
}
