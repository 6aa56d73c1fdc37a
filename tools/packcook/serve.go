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
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

var serveCommand = command{
	name: "serve", arguments: "[ROOT...]",
	summary: "keep the project cooked, and serve it to a running game",
	help: `Serves the engine's dev transport, and sends each change of an asset to the game as you save it.
Its own page, at /, shows every asset, error and cache.

Examples:
  packcook serve --project-ddc-root .forgeax/ddc/v2
  packcook serve --project-ddc-root .forgeax/ddc/v2 --scope orbit --readiness on-demand --json`,
	define: func(flags *pflag.FlagSet) func(context.Context, *printer, []string) int {
		s := new(serving)
		flags.Func("project-ddc-root", "the `DIR` of this game's published entries, usually .forgeax/ddc/v2; required", func(name string) (err error) {
			s.ddcRoot, err = parsePath(name)
			return err
		})
		flags.StringVar(&s.scope, "scope", "default", "the `ID` of the runtime binding")
		flags.StringVar(&s.listen, "listen", "127.0.0.1:5174", "the `ADDRESS` to listen on; port 0 takes any that is free")
		flags.StringVar(&s.readiness, "readiness", "before-consume", "the `MODE`: before-consume cooks everything first; on-demand imports each source when it is asked for")
		flags.StringArrayVar(&s.Hosts, "allow-host", nil, "a `NAME` of this machine besides localhost; may be repeated")
		flags.StringArrayVar(&s.Origins, "allow-origin", nil, "the `ORIGIN` of a page that is not on localhost; may be repeated")
		s.buildFlags = defineProjectFlag(flags)
		defineCookFlags(s.buildFlags, flags)
		defineStdioFlag(s.buildFlags, flags)
		return func(ctx context.Context, out *printer, roots []string) int {
			s.roots = append(roots, s.roots...)
			if flags.Changed("base") { // that of packcook.json is for the release
				settings, _ := s.settings(nil)
				s.base = settings.Base
			}
			return s.run(ctx, out)
		}
	},
}

type serving struct {
	*buildFlags
	server.Options
	ddcRoot, scope, listen, readiness, base string
}

func (s *serving) run(ctx context.Context, out *printer) int {
	if s.OnDemand = s.readiness == "on-demand"; !s.OnDemand && s.readiness != "before-consume" {
		out.reject(pack.Diagnostics{pack.Fault(pack.CodeReadiness, "the readiness", "before-consume or on-demand", strconv.Quote(s.readiness), "correct it, or leave it out")})
		return exitUsage
	}
	listener, err := net.Listen("tcp", s.listen)
	if err != nil {
		return out.fail(pack.Fault(pack.CodeConfigInvalid, "--listen "+s.listen, "a free address of this machine", err.Error(), "choose another, such as 127.0.0.1:0"))
	}
	if address, err := url.Parse(s.base); err == nil {
		s.Base = address.EscapedPath()
	}
	s.Log = func(diagnostics pack.Diagnostics) { fmt.Fprint(out.stderr, diagnostics.Text()) }
	s.Settings = func(roots []string) (config.Config, pack.Diagnostics) {
		settings, diagnostics := s.options(nil)
		if len(roots) > 0 {
			settings.Roots = roots
		}
		return settings, diagnostics
	}
	orders := make(chan *authored.Object, 1024)
	ctx, host := s.connect(ctx, out, func(order *authored.Object) { orders <- order })
	if host != nil {
		s.Inline = host
		s.Events = server.Relay(host)
	} else {
		s.Cooked = func(cooked []pass.Explanation) {
			if len(cooked) == 1 {
				fmt.Fprintln(out.stderr, "cooked", pack.Printable(cooked[0].Declaration+": "+cooked[0].Cause))
			} else {
				fmt.Fprintln(out.stderr, "cooked", plural(len(cooked), "declaration"))
			}
		}
	}
	running := server.Start(listener, s.Options)
	defer running.Close()

	report := struct {
		outcome
		URL     string          `json:"url"`
		Binding *server.Binding `json:"binding,omitzero"`
	}{outcome: outcome{OK: true}, URL: "http://" + listener.Addr().String()}
	summary := ""
	if host == nil || s.ddcRoot != "" {
		report.Binding = new(server.Standalone(s.scope, s.base))
		summary = "Serving at " + report.URL + "/, with the Catalog at " + report.Binding.CatalogURL + "."
		if err := running.Bind(*report.Binding, nil, s.ddcRoot); err != nil {
			return out.fail(err)
		}
	}
	for out.finish(report.outcome, report, summary); ; {
		select {
		case order := <-orders:
			running.Obey(ctx, host, order)
		case <-ctx.Done():
			return exitOK
		}
	}
}
