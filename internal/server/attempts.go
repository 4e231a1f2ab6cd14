package server

import (
	"context"
	"hash/maphash"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"nanashi/internal/fault"
)

// Failed attempts allowed at once, and how soon each is forgiven.
const (
	failuresByName    = 5
	forgiveNameIn     = time.Minute
	failuresByAddress = 30
	forgiveAddressIn  = 6 * time.Second
)

// A failureLimit counts failures by key in a table of fixed size. A flood of new
// keys can neither grow it nor push an old key out; keys that collide share a count.
type failureLimit struct {
	allowed   int
	forgiveIn time.Duration
	seed      maphash.Seed

	mutex sync.Mutex
	// clearAt is when all of a slot's failures will have been forgiven.
	clearAt [1 << 14]time.Time
}

func newFailureLimit(allowed int, forgiveIn time.Duration) *failureLimit {
	return &failureLimit{allowed: allowed, forgiveIn: forgiveIn, seed: maphash.MakeSeed()}
}

func (l *failureLimit) slot(key string) *time.Time {
	return &l.clearAt[maphash.String(l.seed, key)%uint64(len(l.clearAt))]
}

// charge counts a failure in advance, so that parallel guesses gain nothing. At
// the limit it counts none, and returns how long to wait.
func (l *failureLimit) charge(key string, now time.Time) (wait time.Duration) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	slot := l.slot(key)
	debt := max(slot.Sub(now), 0) + l.forgiveIn
	if wait = debt - time.Duration(l.allowed)*l.forgiveIn; wait > 0 {
		return wait
	}
	*slot = now.Add(debt)
	return 0
}

func (l *failureLimit) refund(key string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	slot := l.slot(key)
	*slot = slot.Add(-l.forgiveIn)
}

// attempt runs the check of a password or link within the limits on failures.
// name is "" for a link, which is too long to guess.
func (s *Server) attempt(ctx context.Context, name string, check func() error) error {
	call, now := exchangeOf(ctx), s.Store.Now()
	address := s.clientOf(call.request)
	wait := s.addressFailures.charge(address, now)
	if wait == 0 && name != "" {
		if wait = s.nameFailures.charge(name, now); wait > 0 {
			s.addressFailures.refund(address)
		}
	}
	if wait > 0 {
		seconds := int(wait/time.Second) + 1
		call.writer.Header().Set("Retry-After", strconv.Itoa(seconds))
		return fault.New(fault.TooOften, "too-often", "too many failed attempts: try again in %d seconds", seconds)
	}
	err := check()
	if err == nil {
		s.addressFailures.refund(address)
		if name != "" {
			s.nameFailures.refund(name)
		}
	}
	return err
}

// clientOf returns the caller's address or, in IPv6, its network, where addresses are free.
func (s *Server) clientOf(r *http.Request) string {
	client := r.RemoteAddr
	if forwarded := r.Header.Values("X-Forwarded-For"); s.options.BehindProxy && len(forwarded) > 0 {
		// Only the last entry is the proxy's own word.
		last := forwarded[len(forwarded)-1]
		client = strings.TrimSpace(last[strings.LastIndex(last, ",")+1:])
	}
	address, _ := netip.ParseAddr(hostName(client)) // All that are unreadable count as one.
	if address = address.Unmap(); address.Is6() {
		return netip.PrefixFrom(address.WithZone(""), 64).Masked().String()
	}
	return address.String()
}
