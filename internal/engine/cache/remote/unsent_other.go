//go:build !linux && !darwin

package remote

import "net"

// limitUnsent has no option to set here. Windows sizes a socket's buffer by what the line carries.
func limitUnsent(net.Conn) {}
