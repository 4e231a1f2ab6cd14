package docx

import (
	"regexp"
	"strings"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// elements are the only ones that are written back.
var elements = setOf(`document body hdr ftr footnotes endnotes footnote endnote comments comment
	p r t br cr tab ptab sym noBreakHyphen softHyphen ins del hyperlink bookmarkStart bookmarkEnd fldChar instrText fldSimple
	footnoteReference endnoteReference footnoteRef endnoteRef separator continuationSeparator txbxContent
	commentRangeStart commentRangeEnd commentReference annotationRef
	ruby rubyPr rubyAlign hps hpsRaise hpsBaseText lid rt rubyBase
	pPr pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr ilvl numId suppressLineNumbers pBdr shd tabs
	suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid
	spacing ind contextualSpacing mirrorIndents jc textDirection textAlignment outlineLvl
	rPr rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof vanish webHidden
	color w kern position sz szCs highlight u bdr fitText vertAlign rtl cs em lang eastAsianLayout
	top left bottom right start end between bar insideH insideV tl2br tr2bl
	tbl tblPr tblPrEx tblStyle tblpPr tblOverlap tblStyleRowBandSize tblStyleColBandSize tblW tblCellSpacing tblInd tblBorders
	tblLayout tblCellMar tblLook tblGrid gridCol tr trPr gridBefore gridAfter wBefore wAfter cantSplit trHeight tblHeader
	tc tcPr tcW gridSpan hMerge vMerge tcBorders noWrap tcMar tcFitText vAlign hideMark
	sectPr headerReference footerReference type pgSz pgMar pgBorders lnNumType pgNumType cols col titlePg docGrid
	footnotePr endnotePr pos numFmt numStart numRestart
	styles docDefaults rPrDefault pPrDefault style name basedOn next link uiPriority semiHidden unhideWhenUsed qFormat tblStylePr
	numbering abstractNum multiLevelType styleLink numStyleLink lvl lvlRestart isLgl suff lvlText lvlJc num abstractNumId lvlOverride startOverride
	settings mirrorMargins defaultTabStop evenAndOddHeaders characterSpacingControl compat compatSetting
	spaceForUL balanceSingleByteDoubleByteWidth doNotLeaveBackslashAlone ulTrailSpace doNotExpandShiftReturn adjustLineHeightInTable useFELayout`)

// wrappers give way to their content. What they say of it is left out.
var wrappers = setOf(`sdt sdtContent smartTag customXml dir bdo`)

// attributes are written back if their value is a measure or a keyword.
var attributes = setOf(`val id type w h sz space color fill top left bottom right start end header footer gutter orient code
	before after line lineRule beforeLines afterLines beforeAutospacing afterAutospacing
	firstLine hanging leftChars rightChars startChars endChars firstLineChars hangingChars pos leader alignment relativeTo clear
	hRule num sep equalWidth linePitch charSpace fmt countBy restart distance offsetFrom hint char eastAsia bidi
	leftFromText rightFromText topFromText bottomFromText vertAnchor horzAnchor tblpX tblpY tblpXSpec tblpYSpec
	hSpace vSpace wrap hAnchor vAnchor x y xAlign yAlign dropCap lines combine vert vertCompress
	firstRow lastRow firstColumn lastColumn noHBand noVBand default customStyle ilvl numId abstractNumId
	fldCharType customMarkFollows name uri`)

var keywords = setOf(`true false on off auto none nil clear solid default first even left right center both start end distribute
	top bottom baseline inside outside bar decimal num dot hyphen underscore middleDot heavy exact atLeast dxa pct fixed autofit
	single double thick dotted dashed dash dotDash dotDotDash dashSmallGap triple wave wavyDouble wavyHeavy doubleWave words inset outset
	thinThickSmallGap thickThinSmallGap thinThickMediumGap thickThinMediumGap thinThickLargeGap thickThinLargeGap comma circle underDot
	superscript subscript restart continue continuous page column textWrapping nextPage evenPage oddPage nextColumn newPage newSection
	portrait landscape lines linesAndChars snapToChars margin text indent around notBeside never overlap drop all
	lrTb tbRl btLr lrTbV tbRlV tbLrV eastAsia cs begin separate separator continuationSeparator continuationNotice normal
	black blue cyan green magenta red yellow white darkBlue darkCyan darkGreen darkMagenta darkRed darkYellow darkGray lightGray
	distributeLetter distributeSpace rightVertical paragraph character table numbering
	firstRow lastRow firstCol lastCol band1Vert band2Vert band1Horz band2Horz neCell nwCell seCell swCell wholeTable
	singleLevel multilevel hybridMultilevel tab space nothing bullet upperRoman lowerRoman upperLetter lowerLetter ordinal decimalZero
	decimalFullWidth decimalHalfWidth decimalEnclosedCircle decimalEnclosedParen decimalEnclosedFullstop aiueo aiueoFullWidth iroha irohaFullWidth
	japaneseCounting japaneseLegal japaneseDigitalTenThousand ideographDigital ideographTraditional ideographZodiac numberInDash chicago
	pageBottom beneathText sectEnd docEnd eachPage eachSect doNotCompress compressPunctuation compressPunctuationAndJapaneseKana
	ja-JP en-US en-GB zh-CN zh-TW ko-KR ar-SA de-DE fr-FR es-ES compatibilityMode http://schemas.microsoft.com/office/word`)

var (
	// measure matches a size, a colour or a set of flags.
	measure = regexp.MustCompile(`^(?:-?\d{1,5}(?:\.\d{1,4})?(?:pt|mm|cm|in|%)?|[0-9A-Fa-f]{4}|[0-9A-Fa-f]{6}|pct\d\d)$`)

	knownFont = regexp.MustCompile(`(?i)^(?:(?:ＭＳ|MS) (?:Ｐ|P|UI )?(?:明朝|ゴシック|Mincho|Gothic)|(?:游|Yu )(?:明朝|ゴシック|Mincho|Gothic)(?: Light| Medium| Demibold| UI)?|` +
		`メイリオ|Meiryo(?: UI)?|BIZ UDP?(?:ゴシック|明朝 Medium)|HG[PS]?(?:丸ｺﾞｼｯｸM-PRO|ｺﾞｼｯｸ[EM]|明朝[BE]|創英角ｺﾞｼｯｸUB|創英角ﾎﾟｯﾌﾟ体|教科書体|行書体|正楷書体-PRO)|` +
		`ヒラギノ(?:明朝|角ゴ) ProN? W[36]|IPA(?:ex| ?P|mj)?(?:明朝|ゴシック)|Noto (?:Sans|Serif)(?: CJK)?(?: JP)?|Liberation (?:Sans|Serif|Mono)|` +
		`Century(?: Gothic)?|Times(?: New Roman)?|Arial(?: Narrow| Black| Unicode MS)?|Calibri(?: Light)?|Aptos(?: Display)?|Cambria(?: Math)?|` +
		`Courier(?: New)?|Consolas|Georgia|Helvetica|Tahoma|Verdana|Segoe UI(?: Symbol| Emoji)?|(?:Open)?Symbol|Wingdings(?: [23])?|Webdings)$`)

	builtinStyle = regexp.MustCompile(`(?i)^(?:Normal(?: Table| Indent| \(Web\))?|Default Paragraph Font|No List|No Spacing|Table Grid|` +
		`(?:heading|toc|index) [1-9]|Title|Subtitle|header|footer|caption|Hyperlink|Strong|Emphasis|Quote|Date|Closing|Salutation|Note Heading|` +
		`Body Text|Plain Text|page number|List(?: Paragraph| Bullet| Number)?(?: [2-5])?|(?:footnote|endnote|annotation) (?:text|reference))$`)

	// plainNumbering matches a list marker without words.
	plainNumbering = regexp.MustCompile(`^(?:%[1-9]|[\pP\pS\pZ\p{Co}第章節条項]|^o$)*$`)

	// pageField matches the field codes that stay live, none of which has an argument.
	pageField = regexp.MustCompile(`(?i)^\s*(?:PAGE|NUMPAGES|SECTIONPAGES|TOC)(?:\s+(?:\\\* ?(?:MERGEFORMAT|Arabic|ArabicDash|roman)|\\[a-z]|"\d-\d"))*\s*$`)
)

// omissions names what the links of these kinds lead to.
var omissions = map[string]string{
	"image": "image", "thumbnail": "thumbnail", "oleObject": "embedded object", "package": "embedded object", "control": "embedded object",
	"chart": "chart", "chartEx": "chart", "diagramData": "diagram", "customXml": "custom XML", "vbaProject": "macro",
	"aFChunk": "embedded document", "subDocument": "embedded document", "origin": "signature", "hyperlink": "link target",
}
