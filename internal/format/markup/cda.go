package markup

import (
	"cmp"
	"slices"
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/format/fhir"
	"nanashi/internal/format/hl7"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

var (
	// isCDAName knows the common elements and attributes. Any other name is examined.
	isCDAName = words(`ClinicalDocument realmCode typeId templateId effectiveTime confidentialityCode languageCode setId versionNumber
		recordTarget patientRole addr telecom patient prefix suffix delimiter administrativeGenderCode birthTime maritalStatusCode
		religiousAffiliationCode raceCode ethnicGroupCode guardian guardianPerson birthplace place languageCommunication modeCode
		proficiencyLevelCode preferenceInd providerOrganization streetAddressLine streetName houseNumber city state county country
		postalCode precinct additionalLocator useablePeriod validTime author assignedAuthor assignedPerson assignedAuthoringDevice
		manufacturerModelName softwareName representedOrganization asOrganizationPartOf wholeOrganization standardIndustryClassCode
		dataEnterer informant assignedEntity relatedEntity relatedPerson custodian assignedCustodian representedCustodianOrganization
		informationRecipient intendedRecipient receivedOrganization legalAuthenticator authenticator signatureCode signatureText
		participant functionCode associatedEntity associatedPerson scopingOrganization inFulfillmentOf order documentationOf
		serviceEvent performer relatedDocument parentDocument authorization consent componentOf encompassingEncounter
		dischargeDispositionCode responsibleParty encounterParticipant location healthCareFacility serviceProviderOrganization
		component structuredBody nonXMLBody paragraph list content linkHtml footnote footnoteRef renderMultiMedia entryRelationship
		act observation observationMedia organizer procedure encounter supply substanceAdministration statusCode priorityCode
		repeatNumber interpretationCode methodCode targetSiteCode approachSiteCode routeCode doseQuantity rateQuantity quantity
		maxDoseQuantity administrationUnitCode consumable product manufacturedProduct manufacturedMaterial manufacturedLabeledDrug
		manufacturerOrganization lotNumberText participantRole playingEntity playingDevice scopingEntity specimen specimenRole
		specimenPlayingEntity referenceRange observationRange precondition criterion reference externalDocument externalObservation
		subject relatedSubject originalText translation qualifier low high center width period phase numerator denominator desc
		sequenceNumber root extension assigningAuthorityName codeSystem codeSystemName codeSystemVersion displayName nullFlavor use
		classCode moodCode typeCode determinerCode contextControlCode contextConductionInd inversionInd negationInd inclusive operator
		institutionSpecified mediaType representation compression styleCode listType referencedObject ID IDREF valueSet
		schemaLocation noNamespaceSchemaLocation nil`)
	// isStructural names the attributes whose values are the standard's own short codes.
	isStructural = words(`nullFlavor use qualifier classCode moodCode typeCode determinerCode contextControlCode contextConductionInd
		inversionInd negationInd inclusive operator institutionSpecified representation compression listType mediaType alignment`)
	isStructuralCode = matches(`(?:[A-Z_]{1,12}|B64)(?: [A-Z]{1,5}){0,3}|true|false|(?:un)?ordered|text/(?:plain|html|xml|rtf)|application/pdf|image/(?:jpeg|png|gif|tiff)`)
	isCode           = matches(`[\w.+*/()<>=^-]{1,40}`)
	isTemplate       = matches(`POCD_[A-Z]{2}\d{6}(?:[A-Z]{2}\d*)?|20\d\d-\d\d-\d\d|\d{1,4}(?:\.\d{1,3})*`)
	isTimeElement    = matches(`time|\w+Time|useablePeriod|phase`)
	isPersonElement  = matches(`patient|subject|informationRecipient|\w*[pP]erson`)
	isPlaceElement   = matches(`\w*Organization|location|place`)
	// longArc finds a facility's or person's code within an OID.
	longArc = pattern(`^((?:\d{1,6}\.)+)(\d{7}[\d.]*)$`)
)

// patientOf returns the ID, or else the name, of a document's recordTarget.
func patientOf(document *node) string {
	role := document.child("recordTarget").child("patientRole")
	if role == nil {
		return ""
	}
	for _, id := range role.children {
		if id.local == "id" && id.get("extension") != "" {
			return text.Key(id.get("extension"))
		}
	}
	return text.Key(cmp.Or(role.child("id").get("root"), role.child("patient").child("name").shortText()))
}

// cdaCaption is an element's name after its parent's: patient.name.
func cdaCaption(n *node) string {
	if n.parent.parent == nil {
		return n.local
	}
	if n.parent.local == "name" || n.parent.local == "addr" {
		return cdaCaption(n.parent) + "." + n.local
	}
	return n.parent.local + "." + n.local
}

// question returns the name of the observation whose value an element is, or is a bound of.
func question(n *node) string {
	if n.local != "value" {
		n = n.parent
	}
	if n.local != "value" {
		return ""
	}
	code := n.parent.child("code")
	if among("445518008", "30525-0", "21612-7", "424144002")(code.get("code")) {
		return "age"
	}
	return cmp.Or(code.get("displayName"), code.child("originalText").shortText())
}

func (b *builder) cdaContent(n *node) {
	if n.local == "ClinicalDocument" {
		b.rec.Subject = patientOf(n)
	}
	caption, dataType := cdaCaption(n), localName(n.get("type"))
	switch label := nameLabel(n, dataType); {
	case label != "":
		b.parts(n, label)
	case n.local == "addr" || dataType == "AD":
		b.parts(n, record.Address)
	case n.local == "title" && n.parent.local == "section", n.local == "text" && n.parent.local == "section" && n.hasElements():
		b.running(n, b.story("Body"))
	case n.local == "text" && n.parent.local == "section":
		body := b.story("Body")
		body.collapses = false // Its lines are all the layout that it has.
		b.running(n, body)
		body.collapses = true
	case n.hasElements() && n.hasText():
		b.running(n, &story{template: typed(caption, "", record.FreeText, ""), collapses: true})
	case n.hasText():
		treatment := cmp.Or(record.Treatment(answer(question(n), n.shortText())), record.FreeText)
		if n.local == "lotNumberText" {
			treatment = record.Treatment(record.ID)
		} else if !isCDAName(n.local) && !isGeneric(n.local) && !isHTMLName(n.local) {
			treatment = cmp.Or(record.Treatment(answer(n.local, n.shortText())), treatment)
		}
		b.value(n, typed(caption, "", treatment, ""))
	default:
		b.data(n.children)
	}
}

// nameLabel says whose name an element is, or "" for a drug's or a department's.
func nameLabel(n *node, dataType string) record.Label {
	switch {
	case dataType == "PN", n.local == "name" && (isPersonElement(n.parent.local) || n.child("family") != nil || n.child("given") != nil || n.parent.get("classCode") == "PSN"):
		return record.Name
	case dataType == "ON", n.local == "name" && (isPlaceElement(n.parent.local) || n.parent.get("classCode") == "PLC"):
		if name := n.shortText(); n.parent.parent != nil && n.parent.parent.local == "birthplace" {
			return record.Address
		} else if !isDepartment(name) {
			return record.Facility
		}
	}
	return ""
}

var isDepartment = matches(`(?:総合|一般|消化器|循環器|呼吸器|腎臓|血液|神経|脳神経|整形|形成|心臓血管|糖尿病)?(?:内|外|小児|皮膚|眼|産婦人|泌尿器|精神|放射線|救急|耳鼻咽喉)科`)

// parts reads a name or an address, each part of which is replaced whole.
func (b *builder) parts(n *node, label record.Label) {
	if !n.hasElements() {
		if n.hasText() {
			b.value(n, typed(cdaCaption(n), "", label, ""))
		} else {
			b.data(n.children)
		}
		return
	}
	var family, given []string
	for _, part := range n.children {
		switch {
		case part.kind == textKind && !isBlank(part.text), part.kind == cdataKind:
			b.value(&node{children: []*node{part}}, typed(cdaCaption(n), "", label, ""))
		case part.kind != elementKind || !part.hasText():
			b.data([]*node{part})
		default:
			value, treatment := part.shortText(), record.Treatment(label)
			if part.local == "delimiter" || fhir.IsHarmless(part.local, value) {
				treatment = record.Keep
			}
			switch part.local {
			case "family":
				family = append(family, value)
			case "given":
				given = append(given, value)
			}
			b.element(part, nil, func() { b.value(part, typed(cdaCaption(part), "", treatment, "")) })
		}
	}
	if label == record.Name && len(family) > 0 && len(given) > 0 {
		b.add(typed(cdaCaption(n), fhir.FullName(strings.Join(family, " "), given), label, "")) // It is sought, and not written.
	}
}

func (b *builder) cdaAttribute(n *node, a attribute, value string) {
	name, caption := localName(a.name), cdaCaption(n)
	isDefinition := n.local == "templateId" || n.local == "typeId"
	field := func(treatment record.Treatment, kind record.Kind) {
		b.valued(a, typed(caption+"."+name, "", treatment, kind), asAttribute)
	}
	switch {
	case b.schemaAttribute(a, value):
	case value == "", isStructural(name) && isStructuralCode(value), name == "extension" && isDefinition && isTemplate(value):
		b.keep(a, value)
	case among("ID", "IDREF", "referencedObject", "headers")(name):
		b.keep(a, b.aliasAll(value))
	case name == "href", name == "value" && (n.local == "telecom" || n.get("type") == "TEL") && schemeOf(value) != "":
		b.link(a, value)
	case name == "value" && (n.local == "telecom" || n.get("type") == "TEL"):
		field(record.Treatment(fhir.ContactLabel(value)), "")
	case name == "value" && n.local == "reference" && strings.HasPrefix(value, "#"):
		b.link(a, value)
	case name == "value" && n.local == "reference":
		b.omit("linked file")
	case name == "integrityCheck":
		b.omit("signature")
	case name == "root" || name == "codeSystem" || name == "valueSet":
		b.root(a, caption+"."+name, value, name == "root" && !isDefinition && n.get("extension") == "" && n.get("nullFlavor") == "")
	case name == "extension" && fhir.IsPrescriptionOrder("urn:oid:"+n.get("root"), value):
		field(record.Keep, "")
	case name == "extension":
		b.valued(a, typed(caption, fhir.Marked(value), record.ID, record.KindToken), asToken)
	case name == "assigningAuthorityName":
		field(record.Treatment(record.Facility), "")
	case name == "displayName" || name == "codeSystemName":
		field(record.FreeText, record.KindDisplay)
	case name == "value":
		b.cdaValue(n, a, value)
	case name == "unit":
		field(hl7.Treat("unit", value))
	case name == "code" && isCode(value), name == "codeSystemVersion" && isTemplate(value):
		field(record.Keep, "")
	case (name == "styleCode" || isHTMLAttribute(name) && !holdsText(name)) && isStyleValue(value, false):
		b.keep(a, value)
	default:
		b.described(a, name, value)
	}
}

// root writes an OID or UUID. One that names a scheme stays, but for a facility's code at its end.
func (b *builder) root(a attribute, caption, root string, isInstance bool) {
	token := typed(caption, root, record.ID, record.KindToken)
	switch arcs := longArc().FindStringSubmatch(root); {
	case isUUID(root):
		b.valued(a, token, asUUID)
	case !isOID(root):
		token.Text = fhir.Marked(root)
		b.valued(a, token, asToken)
	case isInstance && !fhir.IsPublic("urn:oid:"+root) || strings.HasPrefix(root, "2.25."):
		b.valued(a, token, asOID)
	case arcs != nil:
		token.Text = arcs[2]
		b.attribute(a, func() { b.write(arcs[1]); b.whole(token, asOIDTail) })
	case fhir.IsPublic("urn:oid:"+root) || strings.HasPrefix(root, "2.16.840.1.113883.10."):
		b.keep(a, root)
	default:
		b.valued(a, typed(caption, "", record.Keep, ""), asAttribute)
	}
}

// cdaValue writes the attribute "value" of a time, a quantity or anything else.
func (b *builder) cdaValue(n *node, a attribute, value string) {
	holder, caption, unit := n, cdaCaption(n), n.get("unit")
	if slices.Contains([]string{"low", "high", "center"}, n.local) {
		holder = n.parent
	}
	dataType := localName(cmp.Or(n.get("type"), holder.get("type")))
	f := typed(caption, "", record.FreeText, "")
	switch label := column.Answer(question(n), value, unit); {
	case unit == "" && (isTimeElement(holder.local) || strings.HasSuffix(dataType, "TS")):
		if f.Treatment, f.Kind = hl7.Treat("time", value); f.Kind != record.KindTime {
			f.Treatment, f.Kind = record.Treatment(record.Date), ""
		}
	case label != "" && isNumber(value):
		b.whole(typed(caption, value, label, record.KindNumber), asQuantity)
		return
	case label != "":
		f.Treatment = record.Treatment(label)
	case value == "true" || value == "false", isNumber(value) && (unit != "" || dataType != "" || len(value) < len("200601")):
		f.Treatment = record.Keep
	default:
		f.Treatment, f.Kind = hl7.Treat("text", value)
	}
	b.valued(a, f, asAttribute)
}
