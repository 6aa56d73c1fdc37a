package js

// A conversation is one request to a program. While it works, the program may make calls, each of which gets an
// answer, and then it sends a last frame.

import "github.com/packcook/packcook/pack/authored"

// An Answerer replies to a call that a program makes while it works. An error ends the conversation.
type Answerer func(call *authored.Object) (*authored.Object, error)

// IsLast reports whether a frame ends a conversation.
func IsLast(frame *authored.Object) bool {
	op := frame.Text("op")
	return op == "result" || op == "error" || op == "stuck"
}

// A Failure is the program's own: it could not start, it crashed, or it broke the protocol.
type Failure struct{ error }

// An exchange sends one frame and returns the next that comes back.
type exchange func(*authored.Object) (*authored.Object, error)

// converse sends a request, answers calls, and returns the last frame. An error of the exchange is a Failure.
func converse(exchange exchange, request *authored.Object, answer Answerer) (*authored.Object, error) {
	outgoing := request
	for {
		incoming, err := exchange(outgoing)
		if err != nil {
			return nil, Failure{error: err}
		}
		if IsLast(incoming) {
			return incoming, nil
		}
		outgoing, err = answer(incoming)
		if err != nil {
			return nil, err
		}
	}
}
