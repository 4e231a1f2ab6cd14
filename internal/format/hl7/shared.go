package hl7

import "nanashi/internal/record"

// Treat says what happens to a value of a simple type that CDA shares: "time", "unit" or "text".
func Treat(kind, value string) (record.Treatment, record.Kind) { return treat(kind, value) }
