package cacheserver

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
)

// Listen opens a free port on loopback.
func Listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	return listener
}

// Serve answers on a listener until stop. The scheme is grpc or http, or with TLS settings grpcs or https.
func (s *Server) Serve(listener net.Listener, scheme string, security *tls.Config) (url string, stop func()) {
	var serve func(net.Listener) error
	var end func()
	if strings.HasPrefix(scheme, "grpc") {
		var options []grpc.ServerOption
		if security != nil {
			options = append(options, grpc.Creds(credentials.NewTLS(security)))
		}
		server := s.GRPC(options...)
		serve, end = server.Serve, server.Stop
	} else {
		if security != nil {
			listener = tls.NewListener(listener, security)
		}
		server := &http.Server{Handler: s, ErrorLog: log.New(io.Discard, "", 0)}
		serve, end = server.Serve, func() { _ = server.Close() }
	}
	var serving sync.WaitGroup
	serving.Go(func() { _ = serve(listener) }) // Its error says that it was stopped.
	return scheme + "://" + path.Join(listener.Addr().String(), s.Instance), func() {
		end()
		serving.Wait()
	}
}
