// Package protocol gives the packcook program the JavaScript that it shares with the npm package.
package protocol

import "embed"

// Sources are the modules of this folder.
//
//go:embed *.js
var Sources embed.FS
