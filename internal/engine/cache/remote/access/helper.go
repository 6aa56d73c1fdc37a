package access

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	// helperTimeout and defaultLifetime are Bazel's defaults.
	helperTimeout   = 10 * time.Second
	defaultLifetime = 30 * time.Minute
	// leastLifetime lets the requests that wait for one run share its answer, or its failure.
	leastLifetime  = time.Second
	maxAnswerBytes = 1 << 20
)

// A helper is a program that speaks Bazel's credential helper protocol. It runs when its last answer has expired.
type helper struct {
	program, dir string
	uri          string

	mu                sync.Mutex
	answer            http.Header
	err               error
	answered, expires time.Time
}

func newHelper(program string, server Server) *helper {
	// Helpers are written for Bazel, which names a gRPC server to them as an HTTP one.
	uri := url.URL{Scheme: "http", Host: server.URL.Host, Path: server.URL.Path}
	if server.Encrypted() {
		uri.Scheme = "https"
	}
	program = strings.Replace(program, "%workspace%", server.Project, 1)
	return &helper{program: program, dir: server.Project, uri: uri.String()}
}

func (h *helper) headers(ctx context.Context) (http.Header, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Now().Before(h.expires) {
		return h.answer.Clone(), h.err
	}
	h.answer, h.expires, h.err = h.run(ctx)
	h.answered = time.Now()
	if soonest := h.answered.Add(leastLifetime); h.expires.Before(soonest) {
		h.expires = soonest
	}
	if h.err != nil {
		h.err = fmt.Errorf("the credential helper %s %w; run it by hand to see why", h.program, h.err)
	}
	return h.answer.Clone(), h.err
}

// expire drops the answer that was in use at some time. A later one stays.
func (h *helper) expire(inUse time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.answered.After(inUse) {
		h.expires = time.Time{}
	}
}

// run quotes nothing that the program has printed, since that may be a secret.
func (h *helper) run(ctx context.Context) (headers http.Header, expires time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, helperTimeout)
	defer cancel()
	request, _ := json.Marshal(map[string]string{"uri": h.uri}) // A string can always be encoded.
	var output cappedOutput
	command := exec.CommandContext(ctx, h.program, "get")
	command.Dir = h.dir
	command.Stdin = bytes.NewReader(request)
	command.Stdout = &output
	command.WaitDelay = 100 * time.Millisecond // It may leave an agent running, which holds the pipe open.
	err = command.Run()
	if ctx.Err() != nil {
		return nil, time.Time{}, fmt.Errorf("did not answer within %s", helperTimeout)
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, time.Time{}, fmt.Errorf("failed (%w)", err)
	}
	return parseAnswer(output.data)
}

func parseAnswer(printed []byte) (headers http.Header, expires time.Time, err error) {
	answer := struct {
		Headers map[string][]string `json:"headers"`
		Expires time.Time           `json:"expires"`
	}{Expires: time.Now().Add(defaultLifetime)}
	text, err := decodeText(printed)
	if err != nil || json.Unmarshal(text, &answer) != nil {
		return nil, time.Time{}, errors.New(`did not print JSON of the form {"headers": {"NAME": ["VALUE"]}}`)
	}
	headers = http.Header{}
	for name, values := range answer.Headers {
		for _, value := range values {
			if !isHeader(name, value) {
				return nil, time.Time{}, errors.New("printed a header with a character that no header may have")
			}
			headers.Add(name, value)
		}
	}
	return headers, answer.Expires, nil
}

type cappedOutput struct{ data []byte }

func (o *cappedOutput) Write(data []byte) (int, error) {
	if len(o.data)+len(data) > maxAnswerBytes {
		return 0, errors.New("it printed too much")
	}
	o.data = append(o.data, data...)
	return len(data), nil
}
