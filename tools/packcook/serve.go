package main

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/driver/server"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

var serveCommand = command{
	name:      "serve",
	arguments: "[ROOT...]",
	summary:   "keep the project cooked, and serve it to a running game",
	help: `Serves the engine's dev transport, and sends each change of an asset to the game as you save it.
Its own page, at /, shows every asset, error and cache.

Examples:
  packcook serve --project-ddc-root .forgeax/ddc/v2
  packcook serve --project-ddc-root .forgeax/ddc/v2 --scope orbit --readiness on-demand --json`,
	define: defineServe,
}

// maxWaitingOrders is how many of a host's orders may queue before reading them stops.
const maxWaitingOrders = 1024

// serving holds the flags of the dev server.
type serving struct {
	*buildFlags
	server.Options
	ddcRoot, scope, listen, readiness, base string
}

func defineServe(flags *pflag.FlagSet) action {
	s := new(serving)
	const rootUsage = "the `DIR` of this game's published entries, usually .forgeax/ddc/v2; required"
	flags.Func("project-ddc-root", rootUsage, func(name string) (err error) {
		s.ddcRoot, err = parsePath(name)
		return err
	})
	flags.StringVar(&s.scope, "scope", "default", "the `ID` of the runtime binding")
	flags.StringVar(&s.listen, "listen", "127.0.0.1:5174", "the `ADDRESS` to listen on; port 0 takes any that is free")
	flags.StringVar(&s.readiness, "readiness", "before-consume",
		"the `MODE`: before-consume cooks everything first; on-demand imports each source when it is asked for")
	flags.StringArrayVar(&s.Hosts, "allow-host", nil, "a `NAME` of this machine besides localhost; may be repeated")
	flags.StringArrayVar(&s.Origins, "allow-origin", nil,
		"the `ORIGIN` of a page that is not on localhost; may be repeated")
	s.buildFlags = defineProjectFlag(flags)
	defineCookFlags(s.buildFlags, flags)
	defineStdioFlag(s.buildFlags, flags)
	return func(ctx context.Context, out *printer, roots []string) int {
		s.roots = append(roots, s.roots...)
		if flags.Changed("base") { // the base in packcook.json is for the release
			settings, _ := s.settings(nil)
			s.base = settings.Base
		}
		return s.run(ctx, out)
	}
}

func (s *serving) run(ctx context.Context, out *printer) int {
	if s.readiness != "on-demand" && s.readiness != "before-consume" {
		const modes, hint = "before-consume or on-demand", "correct it, or leave it out"
		fault := pack.Fault(diag.Readiness, "the readiness", modes, strconv.Quote(s.readiness), hint)
		out.fail(fault.Saying("--readiness %q: it must be %s", s.readiness, modes))
		return exitUsage
	}
	listener, err := net.Listen("tcp", s.listen)
	if err != nil {
		const expected, hint = "a free address of this machine", "choose another address, such as 127.0.0.1:0"
		fault := pack.Fault(diag.ConfigInvalid, "--listen "+s.listen, expected, err.Error(), hint)
		return out.fail(fault.Saying("--listen %q: %v", s.listen, err))
	}
	orders := make(chan *authored.Object, maxWaitingOrders)
	ctx = s.connect(ctx, out, func(order *authored.Object) { orders <- order })
	running := server.Start(listener, s.serverOptions(out))
	defer running.Close()

	report := serveReport{outcome: outcomeOf(nil), URL: "http://" + listener.Addr().String()}
	if s.host == nil || s.ddcRoot != "" { // otherwise the host sends a binding of its own
		report.Binding = new(server.Standalone(s.scope, s.base))
		if err := running.Bind(*report.Binding, nil, s.ddcRoot); err != nil {
			return out.fail(err)
		}
	}
	if status := out.finish(report.outcome, report, report.summary()); status != exitOK {
		return status
	}
	for {
		select {
		case order := <-orders:
			running.Obey(ctx, s.host.Host, order)
		case <-ctx.Done():
			return exitOK
		}
	}
}

// serverOptions sends the server's news to the host if there is one, and otherwise to the terminal.
func (s *serving) serverOptions(out *printer) server.Options {
	options := s.Options
	options.OnDemand = s.readiness == "on-demand"
	if address, err := url.Parse(s.base); err == nil {
		options.Base = address.EscapedPath()
	}
	options.Settings = s.currentSettings
	options.Log = func(diagnostics pack.Diagnostics) { fmt.Fprint(out.stderr, diagnostics.Text()) }
	if s.host != nil {
		options.Inline = s.host.Host
		options.Events = s.host.TellEvent
		options.Unwatched = s.host.Unwatched
		options.TellsStages = s.host.Progress
	} else {
		options.Cooked = func(cooked []pass.Explanation) { fmt.Fprintln(out.stderr, cookedText(cooked)) }
	}
	return options
}

// currentSettings reads the project's settings anew. The roots of a binding, if any, win over all others.
func (s *serving) currentSettings(roots []string) (config.Config, pack.Diagnostics) {
	settings, diagnostics := s.options(nil)
	if len(roots) > 0 {
		settings.Roots = roots
	}
	return settings, diagnostics
}

func cookedText(cooked []pass.Explanation) string {
	if len(cooked) == 1 {
		return "cooked " + wording.Printable(cooked[0].Declaration+": "+cooked[0].Cause)
	}
	return "cooked " + plural(len(cooked), "declaration")
}

type serveReport struct {
	outcome
	URL     string          `json:"url"`
	Binding *server.Binding `json:"binding,omitzero"`
}

func (r serveReport) summary() string {
	if r.Binding == nil {
		return ""
	}
	return "Serving at " + r.URL + "/, with the Catalog at " + r.Binding.CatalogURL + "."
}
