// Package protocol gives the packcook program the JavaScript that it shares with the npm package. Because both run
// this code, an importer or a cooker is called alike whether it is a plugin or is given inline to the Vite plugin.
package protocol

import "embed"

// Sources are the modules of this folder.
//
//go:embed *.js
var Sources embed.FS
