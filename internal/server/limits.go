package server

import (
	"context"
	"hash/maphash"
	"net/http"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"nanashi/internal/fault"
)

// maxSmallBodyBytes is for the routes that take a few names and numbers.
const maxSmallBodyBytes = 64 << 10

var takesLittle = regexp.MustCompile(`^/(me|users|projects$|projects/\{project\}(/(members|model|settings|erase))?$)`)

// bodyBytesOf is a route's limit, unless an option sets another.
func bodyBytesOf(path string) int64 {
	if takesLittle.MatchString(path) {
		return maxSmallBodyBytes
	}
	return maxBodyBytes
}

const (
	// burstSeconds of the rate may come at once.
	burstSeconds = 10
	// longestPause is how long a request waits for its turn. So a script that
	// waits for its answers is slowed down, and only a flood is refused.
	longestPause = 100 * time.Millisecond
)

// A rateLimit counts requests in a table of fixed size. Callers who share a slot share their rate.
type rateLimit struct {
	perSecond int
	mutex     sync.Mutex
	slots     [1 << 14]*rate.Limiter
}

// take returns how long a request has to wait. Only one that may wait so long is counted.
func (l *rateLimit) take(caller uint64, now time.Time) time.Duration {
	if l.perSecond == 0 {
		return 0
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	slot := &l.slots[caller%uint64(len(l.slots))]
	if *slot == nil {
		*slot = rate.NewLimiter(rate.Limit(l.perSecond), l.perSecond*burstSeconds)
	}
	turn := (*slot).ReserveN(now, 1)
	wait := turn.DelayFrom(now)
	if wait > longestPause {
		turn.CancelAt(now)
	}
	return wait
}

var (
	addressSeed    = maphash.MakeSeed()
	problemTooFast = newProblem(http.StatusTooManyRequests, "too-fast", "too many requests: wait a moment and try again")
)

// paced holds a request to its user's rate or, for user 0, its address's. It has answered if it returns false.
func (s *Server) paced(w http.ResponseWriter, r *http.Request, user int64) bool {
	if s.alone != nil {
		return true
	}
	limit, caller := &s.userRate, uint64(user)
	if user == 0 {
		limit, caller = &s.addressRate, maphash.String(addressSeed, s.clientOf(r))
	}
	now := time.Now
	if s.Store != nil {
		now = s.Store.Now
	}
	wait := limit.take(caller, now())
	if wait > longestPause {
		retryAfter(w, wait)
		writeProblem(w, problemTooFast)
		return false
	}
	time.Sleep(wait)
	return true
}

// isPage reports whether a path is served without asking who calls.
func isPage(path string) bool {
	return !strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/api/openapi")
}

func retryAfter(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", strconv.Itoa(int((wait+time.Second-1)/time.Second)))
}

// A weight is a kind of heavy call. Each has a gate of its own, so that an hour's release holds up no page.
type weight int

const (
	examinesText weight = iota + 1
	examinesLongText
	rewritesText
	scansProject
	writesProject
)

var heavyRoutes = map[string]weight{
	"POST /detect":    examinesText,
	"POST /anonymize": examinesText,
	"POST /reveal":    rewritesText,

	"POST /document/examine":     examinesLongText,
	"POST /document/occurrences": rewritesText,
	"POST /document/preview":     rewritesText,
	"POST /document/write":       rewritesText,
	"POST /document/mapping":     rewritesText,

	"GET /projects/{project}/export/summary":   scansProject,
	"GET /projects/{project}/export/readiness": scansProject,
	"GET /projects/{project}/estimate":         scansProject,
	"POST /projects/{project}/columns/preview": scansProject,
	"GET /projects/{project}/sweep":            scansProject,
	"POST /projects/{project}/rarity/count":    scansProject,
	"GET /projects/{project}/groups/columns":   scansProject,
	"POST /projects/{project}/groups/trial":    scansProject,
	"PUT /projects/{project}/groups":           scansProject,
	"POST /audit/verify":                       scansProject,
	"POST /projects/{project}/audit/verify":    scansProject,

	"GET /audit/export":                                    writesProject,
	"GET /projects/{project}/audit/export":                 writesProject,
	"GET /projects/{project}/export":                       writesProject,
	"GET /projects/{project}/releases/{release}/zip":       writesProject,
	"GET /projects/{project}/labels":                       writesProject,
	"POST /projects/{project}/releases":                    writesProject,
	"POST /projects/{project}/releases/{release}/download": writesProject,
}

// longTextBytes is about a third of a second's work.
const longTextBytes = 8 << 10

// weightOf sends a long text through a gate of its own, where no short one waits behind it.
func weightOf(route string, r *http.Request) weight {
	if w := heavyRoutes[route]; w != examinesText || r.ContentLength >= 0 && r.ContentLength <= longTextBytes {
		return w
	}
	return examinesLongText
}

// maxAtGate bounds the calls that run or wait at one gate, each holding its body.
const maxAtGate = 128

// A gate lets a few calls run at once, and the others wait in order.
type gate struct {
	slots   *semaphore.Weighted
	present atomic.Int64
}

// newGates leaves most of the 16 connections that read to the reviewers.
func newGates() map[weight]*gate {
	cores := int64(runtime.GOMAXPROCS(0))
	ofProjects := min(max(cores/4, 1), 3)
	return map[weight]*gate{
		examinesText:     {slots: semaphore.NewWeighted(max(cores/2, 1))},
		examinesLongText: {slots: semaphore.NewWeighted(max(cores/2, 1))},
		rewritesText:     {slots: semaphore.NewWeighted(max(cores/2, 2))},
		scansProject:     {slots: semaphore.NewWeighted(ofProjects)},
		writesProject:    {slots: semaphore.NewWeighted(ofProjects)},
	}
}

// pass runs work in its turn. A nil gate is open.
func (g *gate) pass(ctx context.Context, work func() error) error {
	if g == nil {
		return work()
	}
	defer g.present.Add(-1)
	if g.present.Add(1) > maxAtGate {
		retryAfter(exchangeOf(ctx).writer, outagePause)
		return fault.New(fault.TooOften, "busy", "too many such calls are waiting: try again later")
	}
	if err := g.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer g.slots.Release(1)
	return work()
}
