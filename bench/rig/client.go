package rig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"
)

// A Client calls one project's API.
type Client struct{ Project, Token string }

// ErrTooFast is the server's refusal of more requests than one person makes.
var ErrTooFast = errors.New("the server limits the rate")

// keptOpen has a connection for each simulated person, as their browsers would.
var keptOpen = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000}}

// Call returns the time from sending a request to the last byte of its answer.
func (c Client) Call(method, path string, body, answer any) (time.Duration, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequest(method, c.Project+path, bytes.NewReader(encoded))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	began := time.Now()
	response, err := keptOpen.Do(request)
	if err != nil {
		return 0, err
	}
	received, err := io.ReadAll(response.Body)
	took := time.Since(began)
	switch err = errors.Join(err, response.Body.Close()); {
	case err != nil:
		return took, err
	case response.StatusCode == http.StatusTooManyRequests:
		return took, ErrTooFast
	case response.StatusCode == http.StatusNoContent:
		return took, nil
	case response.StatusCode != http.StatusOK:
		return took, fmt.Errorf("%s %s: %s", method, path, received)
	}
	return took, json.Unmarshal(received, answer)
}

// Percentile sorts times, of which there is at least one, and returns one in milliseconds.
func Percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return times[(len(times)*percent+99)/100-1].Seconds() * 1000
}
