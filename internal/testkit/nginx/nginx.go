// Package nginx runs a real HTTP cache on loopback, for the tests and the bench.
//
// The server is one process, and keeps all its files, logs included, in the folder that it is given.
package nginx

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const configuration = `daemon off; master_process off; pid nginx.pid;
events {}
http {
  access_log access.log; sendfile on;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server { listen %s; root data; dav_methods PUT; create_full_put_path on; client_max_body_size 0; }
}`

// Start serves dir/data with the nginx at program, until stop.
func Start(program, dir string) (url string, stop func(), err error) {
	address, err := configure(dir)
	if err != nil {
		return "", nil, err
	}
	command := exec.Command(program, "-p", dir, "-e", "error.log", "-c", "nginx.conf")
	if err := command.Start(); err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	if !listens(address) {
		stop()
		log, _ := os.ReadFile(filepath.Join(dir, "error.log"))
		return "", nil, fmt.Errorf("nginx did not start: %s", log)
	}
	return "http://" + address, stop, nil
}

// configure prepares the folder for a server on a free port, and returns that address.
func configure(dir string) (address string, err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer free.Close()
	address = free.Addr().String()
	if err := os.MkdirAll(filepath.Join(dir, "data"), 0o777); err != nil {
		return "", err
	}
	return address, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, configuration, address), 0o666)
}

// listens waits up to ten seconds for a server to accept a connection.
func listens(address string) bool {
	for range 1000 {
		if connection, err := net.Dial("tcp", address); err == nil {
			_ = connection.Close()
			return true
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}
