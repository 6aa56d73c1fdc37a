package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
)

// remoteOptions are those of the remote cache. A URL and a header are checked later, since an error here would repeat
// them, with any secret.
var remoteOptions = []definer{
	option[string]{
		name:  "remote-cache",
		usage: "share cooks through the Bazel cache at `URL`: grpcs, grpc, https or http",
		parse: parseText,
		set: func(c *config.Config, url string) {
			c.RemoteCache = url
			c.RemoteFromProject = false
		},
	},
	option[bool]{
		name:  "remote-upload",
		usage: "also send the remote cache what it lacks",
		parse: strconv.ParseBool,
		set:   func(c *config.Config, upload bool) { c.RemoteUpload = upload },
	},
	option[time.Duration]{
		name:  "remote-timeout",
		usage: "do without the remote cache once it stalls for this `TIME` (default 5s)",
		parse: config.ParseDuration,
		set:   func(c *config.Config, limit time.Duration) { c.RemoteTimeout = limit },
	},
	accessOption("remote-header", "send the remote cache the header `NAME=VALUE`; may be repeated", parseText,
		func(header string) config.RemoteAccess { return config.RemoteAccess{Headers: []string{header}} }),
	accessOption("credential-helper", "get headers from the Bazel credential helper `[HOST=]PROGRAM`", parseText,
		helperAccess),
	accessOption("tls-certificate", "trust the authority in this PEM `FILE`, and no other", parsePath,
		func(name string) config.RemoteAccess { return config.RemoteAccess{Authority: name} }),
	accessOption("tls-client-certificate", "show the remote cache the certificate in this PEM `FILE`", parsePath,
		func(name string) config.RemoteAccess { return config.RemoteAccess{ClientCertificate: name} }),
	accessOption("tls-client-key", "the PEM `FILE` with that certificate's key", parsePath,
		func(name string) config.RemoteAccess { return config.RemoteAccess{ClientKey: name} }),
}

func accessOption(
	name, usage string, parse func(string) (string, error), access func(string) config.RemoteAccess,
) definer {
	add := func(c *config.Config, text string) { c.RemoteAccess = append(c.RemoteAccess, access(text)) }
	return option[string]{name: name, usage: usage, parse: parse, set: add}
}

func parseText(text string) (string, error) { return text, nil }

func helperAccess(text string) config.RemoteAccess {
	if host, program, isScoped := strings.Cut(text, "="); isScoped && !strings.ContainsAny(host, `/\`) {
		return config.RemoteAccess{Server: host, CredentialHelper: program}
	}
	return config.RemoteAccess{CredentialHelper: text}
}

// trafficText says what a build has fetched, sent and given up on.
func trafficText(fetched int, traffic *cook.Traffic) string {
	text := fmt.Sprintf("Remote cache: fetched %d (%s), sent %d (%s)",
		fetched, humanize.Bytes(uint64(traffic.FetchedBytes)), traffic.Sent, humanize.Bytes(uint64(traffic.SentBytes)))
	var givenUp []string
	if traffic.Unanswered > 0 {
		givenUp = append(givenUp, plural(traffic.Unanswered, "look-up"))
	}
	if traffic.Unsent > 0 {
		givenUp = append(givenUp, plural(traffic.Unsent, "upload"))
	}
	if len(givenUp) > 0 {
		text += ", gave up on " + strings.Join(givenUp, " and ")
	}
	return text + "."
}
