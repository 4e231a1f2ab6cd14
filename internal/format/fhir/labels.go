package fhir

import (
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// typeLabels says what the text of a data type is, that of its extensions too.
var typeLabels = map[string]record.Label{
	"HumanName": record.Name, "Address": record.Address, "ContactPoint": record.Phone,
}

// elementLabels lists the plain strings that are identifiers.
var elementLabels = func() map[string]record.Label {
	labels := map[string]record.Label{}
	for label, list := range map[record.Label]string{
		record.Name: `Annotation.authorString FamilyMemberHistory.name ContactDetail.name Contributor.name
			AuditEventAgent.name`,
		record.Facility: `Organization.name Organization.alias Location.name Location.alias HealthcareService.name
			Endpoint.name InsurancePlan.name InsurancePlan.alias CoverageClass.name AuditEventSource.site
			MessageHeaderSource.name MessageHeaderDestination.name`,
		record.ID: `Identifier.value Device.serialNumber Device.distinctIdentifier Device.lotNumber
			DeviceUdiCarrier.deviceIdentifier DeviceUdiCarrier.carrierHRF Immunization.lotNumber
			MedicationBatch.lotNumber Coverage.subscriberId Coverage.dependent Coverage.network CoverageClass.value
			AuditEventAgent.altId AuditEventAgentNetwork.address ClaimInsurance.preAuthRef ClaimResponse.preAuthRef
			ExplanationOfBenefit.preAuthRef ExplanationOfBenefitInsurance.preAuthRef
			CoverageEligibilityResponse.preAuthRef`,
	} {
		for name := range set(list) {
			labels[name] = label
		}
	}
	return labels
}()

var (
	isJapanese = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]`)
	isPosition = regexp.MustCompile(`(?i)geolocation$|geojson$|latitude$|longitude$|coordinates$`)

	// extensionLabels go by how an extension's URL ends.
	extensionLabels = []struct {
		ending *regexp.Regexp
		label  record.Label
	}{
		{regexp.MustCompile(`(?i)(maiden|family|given|mothers|fathers|patient|person|doctor|nick|kana|full)[-_]?name$`), record.Name},
		{regexp.MustCompile(`(?i)(birth[-_]?place|address)$`), record.Address},
		{regexp.MustCompile(`(?i)(phone|fax)([-_]?number)?$`), record.Phone},
		{regexp.MustCompile(`(?i)(InsuredPerson(Symbol|Number|SubNumber)|OrganizationNo|(serial|card|record|chart)[-_]?(number|no)|patient[-_]?id)$`), record.ID},
	}
)

func extensionLabel(url string) record.Label {
	for _, e := range extensionLabels {
		if e.ending.MatchString(url) {
			return e.label
		}
	}
	return ""
}

var (
	personTypes   = set("Patient Practitioner PractitionerRole RelatedPerson Person")
	facilityTypes = set("Organization Location HealthcareService Endpoint")
	personKeys    = set(`subject patient beneficiary subscriber policyHolder practitioner generalPractitioner individual
		requester recorder asserter performer author authorReference authenticator enterer actor who sender recipient
		collector resultsInterpreter interpreter referrer prescriber operator member receiver informationSource provider`)
	facilityKeys = set(`organization managingOrganization serviceProvider custodian location locationReference assigner
		insurer payor facility issuer providedBy origin destination`)
)

// displayLabel says what a Reference's display is, or "" if it is to be examined.
func displayLabel(targetType, key string) record.Label {
	switch {
	case personTypes[targetType], targetType == "" && personKeys[key]:
		return record.Name
	case facilityTypes[targetType], targetType == "" && facilityKeys[key]:
		return record.Facility
	}
	return ""
}

func contactLabel(system, text string) record.Label {
	switch {
	case system == "email" || strings.Contains(text, "@"):
		return record.Email
	case system == "url":
		return record.URL
	}
	return record.Phone
}

var roleWord = regexp.MustCompile(`医|患者|看護|薬剤師|技師|担当|作成者|記載者|本人`)

// isRole reports whether a Reference's display says only what its target is: 紹介元医師.
func isRole(display string) bool {
	runes := []rune(display)
	return column.NamesField(display) || roleWord.MatchString(display) && !strings.Contains(display, "院") &&
		!slices.ContainsFunc(text.Words(runes), func(w text.Word) bool {
			return w.Kind != text.Ordinary && text.IsWordy(runes[w.Start]) && !IsResourceType(string(runes[w.Start:w.End]))
		})
}
