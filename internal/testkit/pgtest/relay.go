package pgtest

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// A Relay stands between a test's program and its database, and loses the answer to a commit.
type Relay struct {
	// URL reaches the database through the relay.
	URL string
	// CommitsLeft counts down. The commit that brings it to 0 takes effect, but its connection
	// is closed in place of an answer.
	CommitsLeft atomic.Int64
}

// NewRelay relays to the database at a URL until the test ends.
func NewRelay(t testing.TB, database string) *Relay {
	t.Helper()
	config, err := pgconn.ParseConfig(database)
	if err != nil {
		t.Fatal(err)
	}
	network, target := pgconn.NetworkAddress(config.Host, config.Port)
	listener := listen(t)
	t.Cleanup(func() { _ = listener.Close() })
	address := url.URL{Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Host: listener.Addr().String(), Path: config.Database, RawQuery: "sslmode=disable"}
	r := &Relay{URL: address.String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, err := new(net.Dialer).DialContext(t.Context(), network, target)
			if err != nil {
				_ = client.Close()
				continue
			}
			go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
			go r.answer(client, server)
		}
	}()
	return r
}

func (r *Relay) answer(client, server net.Conn) {
	defer client.Close() //nolint:errcheck // A test.
	// The server's CommandComplete message for a commit.
	committed := []byte("C\x00\x00\x00\x0bCOMMIT\x00")
	buffer := make([]byte, 64<<10)
	for {
		n, err := server.Read(buffer)
		if err != nil || bytes.HasPrefix(buffer[:n], committed) && r.CommitsLeft.Add(-1) == 0 {
			return
		}
		if _, err := client.Write(buffer[:n]); err != nil {
			return
		}
	}
}
