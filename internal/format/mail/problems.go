package mail

import "nanashi/internal/fault"

func errNotMail() error {
	return fault.Errorf("not-mail", "not mail: it does not start with headers such as From and Subject; save it from the mail program as .eml or .mbox")
}

func errLineEnds() error {
	return fault.Errorf("mail-line-ends", "the lines of the message end in CR alone: save it again with CRLF or LF")
}

func errTooLarge() error {
	return fault.Errorf("mail-too-large", "the message passes a limit: %d MiB, %d MiB of headers, %d parts, %d levels of nesting or %d values",
		MaxMessageBytes>>20, maxHeaderBytes>>20, maxParts, maxDepth, maxFields)
}

func errDamaged() error {
	return fault.Errorf("mail-damaged", "the message's headers, parts or transfer encoding are damaged: save it again from the mail program")
}

func errGarbled() error {
	return fault.Errorf("mail-garbled", "the message has text that is not in the character set it declares: name the real one with --encoding, such as utf-8 or cp932")
}

func errUnknownCharset() error {
	return fault.Errorf("mail-unknown-charset", "the message declares a character set that cannot be read: save it again as UTF-8")
}

func errEncrypted() error {
	return fault.Errorf("mail-encrypted", "the message is encrypted, or sealed in its signature: save a decrypted copy from the mail program")
}
