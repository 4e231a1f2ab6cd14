package e2e

import (
	"net/http"
	"net/http/httptest"
	"sync"
)

// A lineState is how the connection between a browser and its server behaves.
type lineState int

const (
	lineUp lineState = iota
	lineCut
	// lineHangs keeps requests waiting until the state changes.
	lineHangs
	// lineLosesAnswers breaks after the server has done the work.
	lineLosesAnswers
)

// A line stands between the browsers and a site.
type line struct {
	server  http.Handler
	mutex   sync.Mutex
	state   lineState
	changed chan struct{}
}

// addLine makes the tabs that are opened from now on go through a line.
func (s *site) addLine() *line {
	l := &line{server: s.Server, changed: make(chan struct{})}
	listening := httptest.NewServer(l)
	s.t.Cleanup(func() {
		l.set(lineCut)
		listening.Close()
	})
	s.url = listening.URL
	return l
}

func (l *line) set(state lineState) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	close(l.changed)
	l.state, l.changed = state, make(chan struct{})
}

func (l *line) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mutex.Lock()
	state, changed := l.state, l.changed
	l.mutex.Unlock()
	switch state {
	case lineUp:
		l.server.ServeHTTP(w, r)
	case lineHangs:
		<-changed
		l.ServeHTTP(w, r)
	case lineLosesAnswers:
		l.server.ServeHTTP(httptest.NewRecorder(), r)
		fallthrough
	case lineCut:
		panic(http.ErrAbortHandler)
	}
}
