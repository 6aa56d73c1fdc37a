// Package nginx runs a real HTTP cache on loopback, for the tests and the bench.
package nginx

import (
	"errors"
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

// Start serves dir/data with a program, until stop.
func Start(program, dir string) (url string, stop func(), err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	address := free.Addr().String()
	if err = errors.Join(free.Close(), os.MkdirAll(filepath.Join(dir, "data"), 0o777)); err != nil {
		return "", nil, err
	}
	command := exec.Command(program, "-p", dir, "-e", "error.log", "-c", "nginx.conf")
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, configuration, address), 0o666), command.Start()); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = command.Process.Kill(), command.Wait() }
	for range 1000 {
		if connection, err := net.Dial("tcp", address); err == nil {
			return "http://" + address, stop, connection.Close()
		}
		time.Sleep(10 * time.Millisecond)
	}
	stop()
	log, _ := os.ReadFile(filepath.Join(dir, "error.log"))
	return "", nil, fmt.Errorf("nginx did not start: %s", log)
}
