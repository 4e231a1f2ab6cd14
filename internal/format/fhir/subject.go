package fhir

import (
	"cmp"
	"net/url"
	"strings"

	"nanashi/internal/text"
)

// A target is a resource that references may point to.
type target struct {
	resourceType string
	// subject is set for a Patient.
	subject string
}

// An index knows the resources of one Bundle by each way to refer to them.
type index struct {
	targets map[string]target
	// onlyPatient is the subject of a Bundle that is about one patient.
	onlyPatient string
}

func resourceOf(entry *value) *value {
	if entry.get("resourceType") != nil {
		return entry
	}
	return entry.get("resource")
}

func indexOf(entries []*value) *index {
	x := &index{targets: map[string]target{}}
	for _, entry := range entries {
		resource := resourceOf(entry)
		t := target{resourceType: roleOf(resource)}
		if t.resourceType == "Patient" {
			t.subject = patientKey(resource, entry.str("fullUrl"))
			for _, identifier := range resource.get("identifier").list() {
				x.add("|", identifier.str("value"), t)
			}
		}
		x.add("", entry.str("fullUrl"), t)
		x.add(resource.str("resourceType")+"/", resource.str("id"), t)
	}
	subjects := map[string]bool{}
	for _, entry := range entries {
		if subject := x.subjectOfEntry(entry); subject != "" {
			subjects[subject] = true
		}
	}
	if len(subjects) == 1 {
		for x.onlyPatient = range subjects {
			break
		}
	}
	return x
}

func (x *index) add(prefix, name string, t target) {
	if name != "" {
		x.targets[prefix+name] = t
	}
}

// department stands for an Organization such as 内科, whose name is no identifier by itself.
const department = "department"

// roleOf returns the type of a resource, or department.
func roleOf(resource *value) string {
	name := resource.str("resourceType")
	for _, concept := range resource.get("type").list() {
		if name == "Organization" && concept.get("coding").first().str("code") == "dept" {
			return department
		}
	}
	return name
}

func patientKey(patient *value, fullURL string) string {
	last := fullURL[strings.LastIndexAny(fullURL, ":/")+1:]
	return text.Key(cmp.Or(patient.str("id"), last, patient.get("identifier").first().str("value")))
}

// resolve says what a Reference in a resource points to, as far as that can be told.
func (x *index) resolve(reference, resource *value) target {
	link := reference.str("reference")
	if id, ok := strings.CutPrefix(link, "#"); ok {
		return resource.contained(id)
	}
	if t, ok := x.targets[link]; ok {
		return t
	}
	path, query, _ := strings.Cut(link, "?")
	_, segments := splitBase(path)
	t := target{resourceType: reference.str("type")}
	t.resourceType = t.resourceType[strings.LastIndex(t.resourceType, "/")+1:]
	if len(segments) > 0 {
		t.resourceType = segments[0]
	}
	parameters, _ := url.ParseQuery(query) // what can be parsed is enough
	identifier := cmp.Or(parameters.Get("identifier"), reference.get("identifier").str("value"))
	identifier = identifier[strings.LastIndex(identifier, "|")+1:]
	id := parameters.Get("_id")
	if len(segments) > 1 {
		id = segments[1]
	} else if strings.HasPrefix(link, "urn:") {
		id = link[strings.LastIndex(link, ":")+1:]
	}
	if t.resourceType == "" && patientKeys[reference.key] {
		t.resourceType = "Patient"
	}
	if known, ok := x.targets[t.resourceType+"/"+id]; ok {
		return known
	}
	if t.resourceType == "Patient" {
		t.subject = cmp.Or(x.targets["|"+identifier].subject, text.Key(cmp.Or(id, identifier)))
	}
	return t
}

// contained returns the contained resource of that id.
func (v *value) contained(id string) target {
	if v == nil {
		return target{}
	}
	if v.inside == nil {
		v.inside = map[string]target{}
		for _, inner := range v.get("contained").list() {
			t := target{resourceType: roleOf(inner)}
			if t.resourceType == "Patient" {
				// Its id means nothing outside its container.
				t.subject = text.Key(inner.get("identifier").first().str("value"))
			}
			v.inside[inner.str("id")] = t
		}
	}
	return v.inside[id]
}

var patientKeys = set("subject patient beneficiary for")

func (x *index) subjectOfEntry(entry *value) string {
	resource := resourceOf(entry)
	if resource.str("resourceType") == "Patient" {
		return patientKey(resource, entry.str("fullUrl"))
	}
	return cmp.Or(x.subjectOf(resource), x.onlyPatient)
}

// subjectOf returns the key of the patient whom a resource is about, or "".
func (x *index) subjectOf(resource *value) string {
	switch resource.str("resourceType") {
	case "":
		return ""
	case "Patient":
		return patientKey(resource, "")
	case "Bundle":
		return indexOf(resource.get("entry").list()).onlyPatient
	}
	// A policy's holder or a note's author may be another patient, so these keys come first.
	for _, member := range resource.items {
		if patientKeys[member.key] {
			if subject := x.resolve(member, resource).subject; subject != "" {
				return subject
			}
		}
	}
	return x.firstPatient(resource, resource)
}

func (x *index) firstPatient(v, resource *value) string {
	if v.str("reference") != "" {
		return x.resolve(v, resource).subject
	}
	for _, item := range v.items {
		if subject := x.firstPatient(item, resource); subject != "" {
			return subject
		}
	}
	return ""
}
