package release

import (
	"context"
	"sync"

	"nanashi/internal/store"
)

// A meter tells a task how far its work has come. A nil one counts nothing.
type meter struct {
	mutex sync.Mutex
	now   store.TaskProgress
}

type meterKey struct{}

func meterOf(ctx context.Context) *meter {
	m, _ := ctx.Value(meterKey{}).(*meter)
	return m
}

// begin starts a stage of so many records, or of an unknown number if that is 0.
func (m *meter) begin(stage string, total int) {
	if m != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.now = store.TaskProgress{Stage: stage, Total: int64(total)}
	}
}

func (m *meter) step() {
	if m != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.now.Done = min(m.now.Done+1, m.now.Total)
	}
}

func (m *meter) read() store.TaskProgress {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.now
}

// inProject is the number of records, written or not.
func (s *Summary) inProject() int {
	return s.Confirmed + s.Automatic + s.Unreviewed + s.LeftOut.Total()
}
