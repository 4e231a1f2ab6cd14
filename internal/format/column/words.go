package column

import "nanashi/internal/lang"

// A sense is what a word means in a header. The last word of a header decides,
// and the word before it, its owner, says whose name or number that is.
type sense int

const (
	unknown sense = iota

	// Words that say what a column holds.
	personName
	birthDate
	date
	age
	address
	phone
	email
	contact
	url
	identifier
	subjectNumber
	code
	measurement
	// moment is a time of day, or a date if its values count from an epoch.
	moment
	prose

	// Words that need an owner.
	nameOf
	idOf
	numberOf

	// Owners. Some also head a column alone: 主治医, 紹介元.
	subject
	// dossier owns a subject's number, but alone it heads text: カルテ, subject.
	dossier
	person
	facility
	paper
	exam
	thing

	// qualifier is any other word that is at home in a header.
	qualifier
	// modifier is a last word that changes nothing: 氏名カナ, phone.value.
	modifier
	// reading is a modifier that alone means a name: フリガナ.
	reading
)

var senses = func() map[string]sense {
	senses := map[string]sense{}
	for s, list := range map[sense]string{
		personName: "person-name", birthDate: "birth-date", date: "date", age: "age", address: "address", phone: "phone",
		email: "email", contact: "contact", url: "url", identifier: "identifier", subjectNumber: "subject-number", code: "code",
		measurement: "measurement", moment: "moment", prose: "prose", nameOf: "name-of", idOf: "id-of", numberOf: "number-of",
		subject: "subject", dossier: "dossier", person: "person", facility: "facility", paper: "paper", exam: "exam",
		thing: "thing", qualifier: "qualifier", modifier: "modifier", reading: "reading",
	} {
		for _, word := range lang.Words("header-" + list) {
			senses[word] = s
		}
	}
	return senses
}()
