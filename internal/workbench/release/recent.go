package release

import (
	"sync"
	"time"
)

const (
	mostRecent = 128
	// What is kept holds names, which must not long outlive their erasure.
	keptFor = 10 * time.Minute
)

type subjectKey struct {
	project int64
	subject string
}

// recent keeps something costly for each of the subjects whom people are reviewing. The zero
// value is ready, and a nil one keeps nothing.
type recent[V any] struct {
	mutex   sync.Mutex
	entries map[subjectKey]*recentEntry[V]
}

type recentEntry[V any] struct {
	value  V
	expiry *time.Timer
}

func (r *recent[V]) get(key subjectKey) (value V, found bool) {
	if r == nil {
		return value, false
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if e := r.entries[key]; e != nil {
		return e.value, true
	}
	return value, false
}

// put keeps a value for a while, if there is room.
func (r *recent[V]) put(key subjectKey, value V) {
	if r == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if e := r.entries[key]; e != nil {
		e.value = value
		e.expiry.Reset(keptFor)
		return
	}
	if r.entries == nil {
		r.entries = map[subjectKey]*recentEntry[V]{}
	}
	if len(r.entries) < mostRecent {
		r.entries[key] = &recentEntry[V]{value, time.AfterFunc(keptFor, func() {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			delete(r.entries, key)
		})}
	}
}
