// Package nginx runs a real HTTP cache or web server on loopback, for the tests and the bench.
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

// configuration takes the directives that must come first, and then those of the http block.
const configuration = `%s
daemon off; master_process off; pid nginx.pid;
events {}
http {
  access_log access.log; sendfile on;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  %s
}`

// Start serves dir/data as a cache with the nginx at program, until stop.
func Start(program, dir string) (url string, stop func(), err error) {
	const server = "server { listen %s; root data; dav_methods PUT; create_full_put_path on; client_max_body_size 0; }"
	return start(program, dir, func(address string) string {
		return fmt.Sprintf(configuration, "", fmt.Sprintf(server, address))
	})
}

// StartSite runs the server block that a function gives for an address. The Brotli module and the media types of the
// installation that program belongs to are loaded, as in Debian's own configuration.
func StartSite(program, dir string, server func(address string) string) (url string, stop func(), err error) {
	installation := filepath.Join(program, "..", "..", "..")
	module := filepath.Join(installation, "usr/lib/nginx/modules/ngx_http_brotli_static_module.so")
	types := filepath.Join(installation, "etc/nginx/mime.types")
	return start(program, dir, func(address string) string {
		http := fmt.Sprintf("include %q;\n%s", types, server(address))
		return fmt.Sprintf(configuration, fmt.Sprintf("load_module %q;", module), http)
	})
}

func start(program, dir string, text func(address string) string) (url string, stop func(), err error) {
	address, err := configure(dir, text)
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
func configure(dir string, text func(address string) string) (address string, err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer free.Close()
	address = free.Addr().String()
	if err := os.MkdirAll(filepath.Join(dir, "data"), 0o777); err != nil {
		return "", err
	}
	return address, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(text(address)), 0o666)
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
