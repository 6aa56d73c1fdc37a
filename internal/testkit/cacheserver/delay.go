package cacheserver

import (
	"net"
	"time"
)

// Delay stands in for a long line. It passes each connection of a listener on to an address, until the listener is
// closed. A round trip takes longer by the latency, and a new connection costs one more, as TCP's handshake does.
func Delay(listener net.Listener, address string, latency time.Duration) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			time.Sleep(latency)
			far, err := net.Dial("tcp", address)
			if err != nil {
				_ = near.Close()
				return
			}
			go relay(far, near, latency/2)
			relay(near, far, latency/2)
		}()
	}
}

// relay copies bytes, each as late as the others. Many are on their way at once, so the delay costs no bandwidth.
func relay(to, from net.Conn, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	line := make(chan packet, 1024)
	go func() {
		defer close(line)
		buffer := make([]byte, 64<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			line <- packet{data: append([]byte(nil), buffer[:n]...), due: time.Now().Add(delay)}
		}
	}()
	defer to.Close()
	for next := range line {
		time.Sleep(time.Until(next.due))
		_, _ = to.Write(next.data) // The other direction notices a closed connection, and closes this one.
	}
}
