package opc

// What the parts that tie a package together are written with.
const (
	XMLHeader     = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	LinkNamespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	schemas       = "http://schemas.openxmlformats.org/package/2006"
)

// ContentType declares a part to be of a kind such as "spreadsheetml.styles".
func ContentType(part, kind string) string {
	return `<Override PartName="/` + part + `" ContentType="application/vnd.openxmlformats-officedocument.` + kind + `+xml"/>`
}

// ContentTypes returns the part [Content_Types].xml, given each ContentType.
func ContentTypes(types string) string {
	return `<Types xmlns="` + schemas + `/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` + types + `</Types>`
}

// LinkTo returns one entry of a LinkList.
func LinkTo(id, kind, target string) string {
	return `<Relationship Id="` + id + `" Type="` + LinkNamespace + "/" + kind + `" Target="` + target + `"/>`
}

// LinkList returns a .rels part.
func LinkList(links string) string {
	return `<Relationships xmlns="` + schemas + `/relationships">` + links + `</Relationships>`
}
