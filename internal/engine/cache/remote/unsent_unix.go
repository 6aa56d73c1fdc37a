//go:build linux || darwin

package remote

import (
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// limitUnsent keeps the system from taking megabytes of an upload that it cannot send yet, which would look like
// progress at first, and then like a stall. It does not limit the bytes that are on the wire, so it costs no speed.
func limitUnsent(conn net.Conn) {
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := socket.SyscallConn(); err == nil {
		// Without the limit, only a very slow upload suffers.
		_ = raw.Control(func(fd uintptr) {
			_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, progressBytes)
		})
	}
}
