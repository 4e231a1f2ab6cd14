package store

// confirmed starts what follows from an agreed result, in the transaction that stores it.
func (t *tx) confirmed(project, record int64) error {
	if err := t.takeLearnedTerms(project, record); err != nil {
		return err
	}
	return t.countForTraining(project)
}
