package charset

// Holds returns a test of whether the encoding of that canonical name has a character.
// It is not safe for concurrent use.
func Holds(name string) func(rune) bool {
	if _, isUnicode := byteOrderMarks[name]; isUnicode || encodings[name] == nil {
		return func(rune) bool { return true }
	}
	fit := fitTo(name)
	return func(r rune) bool { return fit(r) == r }
}
