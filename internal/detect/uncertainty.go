package detect

import "nanashi/internal/record"

// Uncertainty says how unsure the machine is of a record. A span at even odds adds
// 1,000, a near miss less, and a sure one next to nothing.
func Uncertainty(findings record.Findings) int64 {
	var sum float64
	for _, spans := range findings {
		for _, span := range spans {
			// A rule's score is a doubt only if it keeps the match from being masked.
			if span.Label.IsIdentifier() && (span.Reason == record.ByModel || !isCandidate(span)) {
				sum += 4 * span.Score * (1 - span.Score)
			}
		}
	}
	return int64(1000 * sum)
}
